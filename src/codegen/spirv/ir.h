#pragma once

/// Ways to walk and edit LLVM IR that the SPIR-V passes share. Lists are copies, so a loop over one may edit.

#include <llvm-c/TargetMachine.h>

#include <optional>
#include <string_view>
#include <vector>

#include "codegen/llvm/builder.h"

namespace kzig::codegen::spirv {

/// Those with a body.
std::vector<IrValue> functionsOf(LLVMModuleRef module);
std::vector<IrValue> kernelsOf(LLVMModuleRef module);
std::vector<IrValue> globalsOf(LLVMModuleRef module);
std::vector<IrValue> parametersOf(IrValue function);
std::vector<IrBlock> blocksOf(IrValue function);
/// The blocks that can be reached, each after all that dominate it.
std::vector<IrBlock> reversePostorder(IrValue function);
std::vector<IrBlock> successorsOf(IrBlock block);
std::vector<IrValue> instructionsOf(IrBlock block);
std::vector<IrValue> instructionsOf(IrValue function);
/// For a call, the callee comes last.
std::vector<IrValue> operandsOf(IrValue user);
/// A user appears once for each use.
std::vector<IrValue> usersOf(IrValue value);

/// Of an instruction or a constant expression; nothing for other values.
std::optional<LLVMOpcode> opcodeOf(IrValue value);
bool isPointer(IrType type);
bool isInteger(IrType type);
/// The bits of an integer, a float or a pointer.
unsigned bitsOf(IrType type);
inline unsigned bytesOf(IrType type) { return (bitsOf(type) + 7) / 8; }
constexpr uint64_t roundUp(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit * unit; }
/// An operand that is known to be a constant integer.
uint64_t constantOperand(IrValue user, unsigned index);
/// Whether `value` is a call of the function `name`, or of one named so up to a dot.
bool isCallOf(IrValue value, std::string_view name);
/// The integers of a function's or global's metadata node; none if it has no such node.
std::vector<uint32_t> metadataNumbers(IrValue symbol, std::string_view kind);

/// Calls the function `name`, declaring it if need be.
IrValue callByName(Builder& ir, std::string_view name, IrType result,
                   std::initializer_list<IrValue> arguments);
/// The same for a function that touches no memory. The result's type becomes the suffix of its name.
IrValue callPure(Builder& ir, std::string_view name, IrType result, std::initializer_list<IrValue> arguments);
/// `getelementptr i8`, with no promise of bounds.
IrValue addBytes(Builder& ir, IrValue pointer, IrValue bytes);
/// An `alloca` in the function's first block.
IrValue addSlot(IrValue function, IrType type);
IrValue readSlot(Builder& ir, IrValue slot);
void replaceAndErase(IrValue instruction, IrValue replacement);
/// Changes no phi.
void redirect(IrValue terminator, IrBlock from, IrBlock to);
/// Moves what precedes `instruction` into a new block, which takes over the edges into the old one and has no
/// terminator yet. The builder goes on at the new block's end.
IrBlock splitBefore(Builder& ir, IrValue instruction);

/// In the syntax of `LLVMRunPasses`.
void runPasses(LLVMModuleRef module, LLVMTargetMachineRef machine, const char* passes);
void runPasses(IrValue function, LLVMTargetMachineRef machine, const char* passes);

}  // namespace kzig::codegen::spirv
