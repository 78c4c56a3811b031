/// Calls without a stack. A function's whole body becomes a loop round a `switch`, with a case for the start
/// of each callee and for the place after each call. With no recursion, one set of variables for a callee
/// will do.

#include <llvm-c/DebugInfo.h>

#include <algorithm>

#include "codegen/ir/cxx_api.h"
#include "codegen/legalize/calls/calls.h"
#include "codegen/legalize/calls/frames.h"
#include "codegen/legalize/ir.h"

namespace kzig::codegen::legalize {
namespace {

class DispatchLoop {
 public:
  DispatchLoop(IrValue function, Frames& frames)
      : ir_(LLVMGetGlobalParent(function)), function_(function), frames_(frames) {}

  /// Replaces the calls of one function with jumps to one copy of it.
  void share(std::span<const IrValue> calls) {
    if (choice_ == nullptr) open();
    IrValue model = calls.front();
    const std::vector<IrValue> parameters = frames_.transferVariables(parametersOf(directCallee(model)));
    IrValue result =
        LLVMTypeOf(model) == ir_.voidType() ? nullptr : frames_.transferVariables({&model, 1})[0];
    IrValue returnCase = frames_.returnVariable(directCallee(model));

    LLVMPositionBuilderAtEnd(ir_.get(), LLVMAppendBasicBlockInContext(ir_.context(), function_, "callee"));
    IrValue startCase = addCase(ir_.currentBlock());
    std::vector<IrValue> arguments(parameters.size());
    std::ranges::transform(parameters, arguments.begin(),
                           [&](IrValue from) { return readVariable(ir_, from); });
    IrValue only = copyCall(ir_, model, arguments);
    if (result != nullptr) LLVMBuildStore(ir_.get(), only, result);
    goTo(readVariable(ir_, returnCase));

    for (IrValue call : calls) {
      splitBefore(ir_, call);
      for (unsigned index = 0; index < parameters.size(); ++index) {
        LLVMBuildStore(ir_.get(), LLVMGetOperand(call, index), parameters[index]);
      }
      LLVMBuildStore(ir_.get(), addCase(LLVMGetInstructionParent(call)), returnCase);
      goTo(startCase);
      LLVMPositionBuilderBefore(ir_.get(), call);
      if (result != nullptr) LLVMReplaceAllUsesWith(call, readVariable(ir_, result));
      LLVMInstructionEraseFromParent(call);
    }
    inlineCall(only);
  }

 private:
  /// The function's own start is the default case, since the loop must have only one way in.
  void open() {
    IrBlock start = LLVMGetEntryBasicBlock(function_);
    IrBlock entry = LLVMInsertBasicBlockInContext(ir_.context(), start, "");
    header_ = LLVMInsertBasicBlockInContext(ir_.context(), start, "dispatch");
    LLVMPositionBuilderAtEnd(ir_.get(), entry);
    for (IrValue instruction : instructionsOf(start)) {
      if (LLVMIsAAllocaInst(instruction) == nullptr) continue;
      LLVMInstructionRemoveFromParent(instruction);
      LLVMInsertIntoBuilder(ir_.get(), instruction);
    }
    nextCase_ = addSlot(function_, ir_.intType(32));
    goTo(ir_.i32(0));
    LLVMPositionBuilderAtEnd(ir_.get(), header_);
    choice_ = LLVMBuildSwitch(ir_.get(), readSlot(ir_, nextCase_), start, 0);
  }

  IrValue addCase(IrBlock block) {
    IrValue number = ir_.i32(LLVMGetNumSuccessors(choice_));
    LLVMAddCase(choice_, number, block);
    return number;
  }

  void goTo(IrValue number) {
    LLVMBuildStore(ir_.get(), number, nextCase_);
    ir_.jump(header_);
  }

  Builder ir_;
  IrValue function_;
  Frames& frames_;
  IrBlock header_ = nullptr;
  IrValue choice_ = nullptr;
  IrValue nextCase_ = nullptr;
};

}  // namespace

IrValue copyCall(Builder& ir, IrValue call, std::span<const IrValue> arguments) {
  IrValue copy = ir.call(directCallee(call), arguments);
  LLVMSetInstructionCallConv(copy, LLVMGetInstructionCallConv(call));
  LLVMInstructionSetDebugLoc(copy, LLVMInstructionGetDebugLoc(call));
  return copy;
}

void callThroughLoop(IrValue function, std::span<const IrValue> callees, Frames& frames) {
  DispatchLoop loop(function, frames);
  for (IrValue callee : callees) {
    const std::vector<IrValue> calls = callsOf(callee, function);
    if (calls.size() == 1) inlineCall(calls.front());
    if (calls.size() > 1) loop.share(calls);
  }
}

}  // namespace kzig::codegen::legalize
