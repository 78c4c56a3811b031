#pragma once

#include <span>

#include "sema/core/block.h"

namespace kzig::sema {

/// In the order of `std.lang.CallModifier`.
enum class CallModifier : uint8_t {
  automatic,
  never_tail,
  never_inline,
  no_suspend,
  always_tail,
  always_inline,
  compile_time,
};

/// Those that are already evaluated come first. The others are bodies of the current instruction.
struct Arguments {
  std::span<const Operand> evaluated;
  std::span<const zir::Body> pending;
  /// Whether the first is the object before the dot.
  bool hasReceiver = false;

  size_t size() const { return evaluated.size() + pending.size(); }
};

/// Any call: at run time, inline or at compile time, of a function or of an instance of it.
Result performCall(Block& block, const Operand& callee, const Arguments& arguments,
                   CallModifier modifier = CallModifier::automatic);

/// Calls a function or function pointer as a program would, with arguments that are already evaluated.
/// In a comptime block, or if the result is comptime-only, the call runs now.
inline Result callFunction(Block& block, const Operand& callee, std::span<const Operand> arguments) {
  return performCall(block, callee, {.evaluated = arguments});
}

}  // namespace kzig::sema
