#pragma once

/// The rewrites behind the table of workarounds.cpp, which says what fault each avoids.

#include "codegen/ir/edit.h"
#include "codegen/llvm/workarounds/workarounds.h"

namespace llvm {
class TargetInstrInfo;
}

namespace kzig::codegen::workarounds {

/// The same number, or vector of them, of which LLVM knows nothing. It costs no instruction, and a value that
/// is the same in all lanes of a wave still counts as such.
IrValue opaque(Builder& ir, IrValue value);
void hideOperand(Builder& ir, IrValue instruction, unsigned operand);
/// Has all users take the `opaque` value. The builder goes on after the instruction.
void hideResult(Builder& ir, IrValue instruction);
/// The value itself, or if it only moves lanes about, the values that those come from. LLVM looks through
/// such moves when it selects instructions.
std::vector<IrValue> sourcesOfLanes(IrValue value);

// Those that take an instruction see each in turn, with the builder just before it. They may erase that one.

// ---- features.cpp
/// An intrinsic or inline assembly.
bool isDotProduct(IrValue instruction);
/// Inline assembly with an operand such as `v0.h`.
bool namesHalfRegister(IrValue instruction);

// ---- vectors.cpp
void scalarizeSingleLanes(const Target& target, IrValue function);
void scalarizeLongOddLanes(const Target& target, IrValue function);
void scalarizeOddLanes(const Target& target, IrValue function);
void keepConversionFromAccess(Builder& ir, IrValue instruction);
void padCastToVector(Builder& ir, IrValue instruction);

// ---- memory.cpp
void loadWholeBytes(Builder& ir, IrValue instruction);
void expandMemmove(Builder& ir, IrValue instruction);
void freezeLargeStore(Builder& ir, IrValue instruction);
void keepSubnormalsInAtomicAdd(Builder& ir, IrValue instruction);
void spellInitializersAsBytes(LLVMModuleRef module);

// ---- integers.cpp
void hideDividend(Builder& ir, IrValue instruction);
void freezeTruncatedSum(Builder& ir, IrValue instruction);
void freezeSumInSignedIndex(Builder& ir, IrValue instruction);
void dropPromiseOfSignShift(Builder& ir, IrValue instruction);
void widenOddRotation(Builder& ir, IrValue instruction);
void hideOperandsOfWideShift(Builder& ir, IrValue instruction);
void hideProductsBesideDotProduct(const Target& target, IrValue function);
void hideProductOf24Bits(Builder& ir, IrValue instruction);
void hideSignBytes(Builder& ir, IrValue instruction);
void hideSumBeforeCarry(Builder& ir, IrValue instruction);
void hideMaskedItemId(Builder& ir, IrValue instruction);

// ---- floats.cpp
void widenConversion(Builder& ir, IrValue instruction);
void hideSelectedConstant(Builder& ir, IrValue instruction);

// ---- signed_zeros.cpp
void invertChoiceOfZero(Builder& ir, IrValue instruction);
void hideProductBeforeHalf(Builder& ir, IrValue instruction);
void hideConstantsBesideHalves(const Target& target, IrValue function);
void hideSubtractionFromZero(Builder& ir, IrValue instruction);

// ---- control.cpp
void haltByAssembly(Builder& ir, IrValue instruction);
void splitEdgeAfterFreeValue(Builder& ir, IrValue instruction);
void hideSelectedStackAddress(Builder& ir, IrValue instruction);

// ---- units.cpp
/// Completes `opaque`, whose marker could not follow a value from the scalar unit to the vector unit.
void unmarkScalarValues(llvm::MachineFunction& function);
void shiftAndAddInLanes(llvm::MachineFunction& function);
void carryInLanes(llvm::MachineFunction& function);

// ---- machine_code.cpp
void keepBranchCondition(llvm::MachineFunction& function);
void foldOrWithAllOnes(llvm::MachineFunction& function);
void splitWideLiterals(llvm::MachineFunction& function);
/// It searches all opcodes, so keep it for instructions that need a rewrite.
unsigned opcodeNamed(const llvm::TargetInstrInfo& instructions, std::string_view name);

}  // namespace kzig::codegen::workarounds
