#pragma once

/// The parts of LLVM IR as lists, for passes over finished IR. Lists are copies, so a loop over one may edit.

#include <optional>
#include <vector>

#include "codegen/ir/builder.h"

namespace kzig::codegen {

std::vector<IrValue> allFunctionsOf(LLVMModuleRef module);
/// Those with a body.
std::vector<IrValue> functionsOf(LLVMModuleRef module);
std::vector<IrValue> aliasesOf(LLVMModuleRef module);
std::vector<IrValue> globalsOf(LLVMModuleRef module);
std::vector<IrValue> parametersOf(IrValue function);
std::vector<IrBlock> blocksOf(IrValue function);
/// The blocks that can be reached, each after all that dominate it.
std::vector<IrBlock> reversePostorder(IrValue function);
std::vector<IrBlock> successorsOf(IrBlock block);
std::vector<IrValue> instructionsOf(IrBlock block);
std::vector<IrValue> instructionsOf(IrValue function);
std::vector<IrValue> instructionsOf(LLVMModuleRef module);
/// For a call, the callee comes last.
std::vector<IrValue> operandsOf(IrValue user);
/// A user appears once for each use.
std::vector<IrValue> usersOf(IrValue value);

/// Of an instruction or a constant expression; nothing for other values.
std::optional<LLVMOpcode> opcodeOf(IrValue value);

void replaceAndErase(IrValue instruction, IrValue replacement);

}  // namespace kzig::codegen
