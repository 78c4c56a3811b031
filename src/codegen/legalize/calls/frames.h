#pragma once

/// What a stack would hold, for calls through a dispatch loop. Each of the loop's variables takes a register
/// all the way round, so functions that cannot be running together use the same ones.

#include <span>
#include <unordered_map>
#include <vector>

#include "codegen/ir/builder.h"

namespace kzig::codegen::legalize {

class Frames {
 public:
  explicit Frames(LLVMModuleRef module) : ir_(module) {}

  /// Has no value of `function` stay in a register during a call of one of `callees`. A function's turn must
  /// come after those of its callers.
  void saveAroundCalls(IrValue function, std::span<const IrValue> callees);

  /// Holds where `function` returns to.
  IrValue returnVariable(IrValue function);
  /// Variables that carry values of these types into or out of a call, and must be read at once.
  std::vector<IrValue> transferVariables(std::span<const IrValue> values);

  /// Until this call the variables are globals. It gives each function that uses one its own `alloca`.
  void localize();

 private:
  /// How many variables of each type are in use.
  using Height = std::unordered_map<IrType, size_t>;
  using Pool = std::unordered_map<IrType, std::vector<IrValue>>;

  IrValue variableAt(Pool& pool, IrType type, size_t index);

  Builder ir_;
  Pool saved_;
  Pool transferred_;
  std::vector<IrValue> all_;
  /// Where each function's frame starts.
  std::unordered_map<IrValue, Height> bases_;
};

/// An `alloca` whose content the function needs after a call.
struct SavedValue {
  IrValue call;
  IrValue home;
};

/// Leaves no value of `function` in a register during one of `calls`. A fixed address is worked out again
/// where it is used, and each other value gets a home.
std::vector<SavedValue> demoteAcrossCalls(IrValue function, std::span<const IrValue> calls);

IrValue readVariable(Builder& ir, IrValue variable);

/// Gives `function` one copy of each of `callees` that it reaches. Those have callers first, and they and the
/// function have been through `saveAroundCalls`.
void callThroughLoop(IrValue function, std::span<const IrValue> callees, Frames& frames);

/// A call like the direct one `call`, with other arguments.
IrValue copyCall(Builder& ir, IrValue call, std::span<const IrValue> arguments);

}  // namespace kzig::codegen::legalize
