#pragma once

/// Recursion, with a stack in each item's private memory.
///
/// The functions that can reach each other become one: a loop round a `switch`, with a case for the start of
/// each and for the place after each of their calls. A frame holds the case to return to, the function's
/// variables, and the values that it needs after a call.

#include "codegen/legalize/calls/frames.h"

namespace kzig::codegen::legalize {

class RecursionLowering {
 public:
  explicit RecursionLowering(LLVMModuleRef module) : ir_(module), transfers_(module) {}

  /// Leaves no cycle of direct calls.
  void removeCycles();
  /// Once all is inlined, gives a stack to each kernel that needs one.
  void addStacks();

 private:
  class Loop;

  Builder ir_;
  Frames transfers_;
  /// Until `addStacks`, these are globals: the stack, and how many of its bytes are in use.
  IrValue stack_ = nullptr;
  IrValue top_ = nullptr;
  unsigned stackAlignment_ = 1;
};

}  // namespace kzig::codegen::legalize
