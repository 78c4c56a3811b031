#pragma once

/// From a kernel's IR to a tree: the state of that, and the part for each family of instructions.

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "codegen/legalize/passes.h"
#include "codegen/wgsl/helpers.h"
#include "codegen/wgsl/lower/arrays.h"
#include "codegen/wgsl/lower/parameters.h"
#include "codegen/wgsl/tree.h"

namespace kzig::codegen::wgsl {

/// A value that the entry point takes from the device.
struct Input {
  /// The call that stands for it in the IR.
  std::string_view call;
  /// In a `@builtin` attribute.
  std::string_view builtin;
  std::string_view parameter;
  bool isVector;
  bool varies;
};

struct Kernel {
  IrValue symbol;
  const Arrays& arrays;
  const Parameters& parameters;
  Helpers& helpers;
  /// The entry point's own.
  Scope& scope;

  Function function = {};
  std::unordered_map<IrValue, VariableId> variables = {};
  /// Those that it uses, with the names that they have got.
  std::map<const Input*, std::string> inputs = {};
  bool usesWaves = false;
  bool isOrdered = keepsOrders(symbol);

  VariableId variableOf(IrValue instruction);
  Expression valueOf(IrValue value);
  /// WGSL would evaluate an operation on constants itself, and make an error of an overflow. So if all the
  /// instruction's operands are constants, the first one is hidden.
  Expression operand(IrValue instruction, unsigned index);
  /// The same, as an `i32`.
  Expression signedOperand(IrValue instruction, unsigned index);
};

/// Fills in `kernel.function`, with a variable for each instruction that has a value.
void lowerKernel(Kernel& kernel, const legalize::Merges& merges);

// ---- Instructions

Expression lowerArithmetic(Kernel& kernel, IrValue instruction);
Expression lowerComparison(Kernel& kernel, IrValue instruction);
Expression lowerCast(Kernel& kernel, IrValue instruction);
Expression lowerSelect(Kernel& kernel, IrValue instruction);
/// Of any function with a result, but `kElement` and those of `readInput`.
Expression lowerCall(Kernel& kernel, IrValue call);
/// An expression of no kind if the value is not an `Input`.
Expression readInput(Kernel& kernel, IrValue value);

/// A load, a store or an atomic update.
Statement lowerAccess(Kernel& kernel, IrValue instruction);

/// Of the kernel's barriers, those that may have accesses to one buffer on both sides, of which one writes.
std::unordered_set<IrValue> barriersForBuffers(IrValue kernel, const legalize::Merges& merges);

}  // namespace kzig::codegen::wgsl
