#pragma once

/// The state of writing one kernel, and the writers of each family of instructions.

#include <map>
#include <set>
#include <unordered_map>

#include "codegen/spirv/declarations.h"

namespace kzig::codegen::spirv {

struct Kernel {
  Declarations& module;
  IrValue function;

  std::unordered_map<IrValue, Id> values = {};
  /// The arrays that are the function's own: `alloca`s, and dynamic shared memory on OpenCL.
  std::unordered_map<IrValue, ArrayVariable> arrays = {};
  /// The module's variables that the entry point must list.
  std::set<Id> interface = {};
  /// The widths of the floats whose rounding, infinities, NaNs and zeros must keep their meaning.
  std::set<unsigned> strictFloats = {};

  /// Vulkan's parameters: their variable, and the number of the member at each offset.
  Id pushConstants = 0;
  std::map<uint32_t, uint32_t> pushedMembers = {};
  /// The sizes of the group, where they are constants.
  Words groupSize = {};
  /// OpenCL's last parameter, in a kernel with dynamic shared memory.
  Id dynamicSharedBytes = 0;

  Id valueOf(IrValue value) {
    return LLVMIsAConstant(value) != nullptr ? module.constant(value) : values.at(value);
  }
  Id operand(IrValue user, unsigned index) { return valueOf(LLVMGetOperand(user, index)); }
  Id typeOf(IrValue value) { return module.registerType(LLVMTypeOf(value)); }

  /// An instruction with no result, and one with.
  void effect(spv::Op op, const Words& operands) { module.out.add(Assembler::Section::code, op, operands); }
  Id compute(spv::Op op, Id type, const Words& operands) {
    const Id id = module.out.newId();
    effect(op, wordsOf(type, id, operands));
    return id;
  }
};

// ---- Integers in their registers

/// An integer, or a bool as 0 or 1, with zeros or its sign above its own bits.
Id widened(Kernel& kernel, IrValue value, bool isSigned);
/// The type of that.
Id widenedType(Kernel& kernel, IrType type);
/// The reverse: drops what lies above the bits of `type`.
Id narrowed(Kernel& kernel, Id wide, IrType type);
/// From a value of `memoryType` to one of `registerType`.
Id toRegister(Kernel& kernel, Id value, IrType type);

// ---- Instructions. Each gives the result, or 0 if there is none.

Id writeArithmetic(Kernel& kernel, IrValue instruction);
Id writeComparison(Kernel& kernel, IrValue instruction);
Id writeSelect(Kernel& kernel, IrValue select);
Id writeCast(Kernel& kernel, IrValue instruction);
/// Gives 0 for a call of something else.
Id writeMathIntrinsic(Kernel& kernel, IrValue call);

Id writeAccess(Kernel& kernel, IrValue instruction);
Id writeDisplacement(Kernel& kernel, IrValue gep);
void writeFence(Kernel& kernel, IrValue fence);
void writeBarrier(Kernel& kernel);
const ArrayVariable& arrayOf(Kernel& kernel, IrValue variable);

/// An integer zero of 32 or 64 bits that a driver cannot know beforehand.
Id opaqueZero(Kernel& kernel, unsigned bits = 64);
Id writeCall(Kernel& kernel, IrValue call);

}  // namespace kzig::codegen::spirv
