#pragma once

/// The parts of the SPIR-V platform. `codegen/legalize/legal.h` says what IR they must give.

#include "codegen/llvm/frame.h"

namespace kzig::codegen {

/// Calls a function of `legalize::calls` that depends on its arguments alone.
IrValue callPure(Builder& ir, std::string_view name, IrType result, std::initializer_list<IrValue> arguments);
/// Calls one that items carry out together.
IrValue callConvergent(Builder& ir, std::string_view name, IrType result,
                       std::initializer_list<IrValue> arguments);
/// One of the intrinsics that give an id or a size in a dimension.
IrValue readPosition(Builder& ir, std::string_view name, uint32_t dimension);

/// The instructions with which `std.spirv` makes barriers and specialisation constants.
Lowered lowerSpirvAssembly(Frame& frame, const air::Inst& inst);

// ---- These need the whole module.

/// Turns a library's tail calls of itself into loops, and gives a site to each function that may still recur.
void prepareRecursion(Unit& unit);
/// Checks that Vulkan's push constants can hold the parameters of each kernel.
void checkPushConstants(Unit& unit);
/// Gives each `extern` variable the meaning that its address space has, and each item its own private ones.
void bindVariables(Unit& unit);

}  // namespace kzig::codegen
