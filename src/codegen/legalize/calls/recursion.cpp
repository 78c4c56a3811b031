#include "codegen/legalize/calls/recursion.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

#include <algorithm>
#include <unordered_map>

#include "codegen/ir/cxx_api.h"
#include "codegen/legalize/calls/calls.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"

namespace kzig::codegen::legalize {
namespace {

/// Of every frame, and of the variables in it.
constexpr unsigned kFrameAlignment = 8;
/// Of saved values, which so fill whole cells of the stack.
constexpr unsigned kWordBytes = 4;

IrValue stackBytes(Builder& ir) { return callPure(ir, calls::kStackBytes, ir.intType(32), {}); }

/// Offsets from the start of a frame, whose first word is the case to return to.
struct FrameLayout {
  std::vector<std::pair<IrValue, uint64_t>> variables;
  std::vector<std::pair<SavedValue, uint64_t>> saved;
  uint64_t size = kWordBytes;
};

/// The calls of a function use the same bytes for what they save, since they do not overlap.
FrameLayout layOutFrame(IrValue function, std::span<const IrValue> calls) {
  LLVMTargetDataRef sizes = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
  FrameLayout frame;
  for (IrValue variable : instructionsOf(function)) {
    if (LLVMIsAAllocaInst(variable) == nullptr) continue;
    const uint64_t offset = roundUp(frame.size, kFrameAlignment);
    frame.variables.emplace_back(variable, offset);
    const uint64_t slack = std::max(LLVMGetAlignment(variable), kFrameAlignment) - kFrameAlignment;
    frame.size = offset + slack +
                 LLVMABISizeOfType(sizes, LLVMGetAllocatedType(variable)) * constantOperand(variable, 0);
  }
  const uint64_t firstSaved = roundUp(frame.size, kWordBytes);
  std::unordered_map<IrValue, uint64_t> used;
  for (const SavedValue& saved : demoteAcrossCalls(function, calls)) {
    frame.saved.emplace_back(saved, firstSaved + used[saved.call]);
    used[saved.call] += roundUp(LLVMStoreSizeOfType(sizes, LLVMGetAllocatedType(saved.home)), kWordBytes);
    frame.size = std::max(frame.size, firstSaved + used[saved.call]);
  }
  // No stack holds a larger one, and sums of offsets keep to 32 bits.
  frame.size = std::min<uint64_t>(roundUp(frame.size, kFrameAlignment), INT32_MAX);
  return frame;
}

}  // namespace

/// Makes one function of those that can reach each other. Each of them is left as a call of it.
class RecursionLowering::Loop {
 public:
  Loop(RecursionLowering& owner, std::span<const IrValue> functions) : owner_(owner), ir_(owner.ir_) {
    open();
    for (IrValue function : functions) {
      // The case to return to travels as a last argument.
      std::vector<IrValue> passed = parametersOf(function);
      passed.push_back(ir_.i32(0));
      callees_[function] = {addCase(LLVMGetEntryBasicBlock(function)),
                            owner.transfers_.transferVariables(passed)};
    }
    for (IrValue function : functions) {
      const WorkOn work(function);
      absorb(function);
      callLoopFrom(function);
    }
  }

 private:
  static constexpr uint32_t kExit = 0;

  struct Callee {
    IrValue startCase;
    std::vector<IrValue> parameters;
  };

  /// The loop takes the case at which to start.
  void open() {
    IrType word = ir_.intType(32);
    loop_ = LLVMAddFunction(ir_.module(), "recursion", LLVMFunctionType(ir_.voidType(), &word, 1, 0));
    LLVMSetLinkage(loop_, LLVMInternalLinkage);
    LLVMSetCurrentDebugLocation2(ir_.get(), nullptr);
    ir_.startFunction(loop_);
    header_ = ir_.newBlock("dispatch");
    nextCase_ = LLVMBuildAlloca(ir_.get(), word, "");
    goTo(LLVMGetParam(loop_, 0));
    ir_.start(header_);
    IrBlock exit = ir_.newBlock("exit");
    choice_ = LLVMBuildSwitch(ir_.get(), readSlot(ir_, nextCase_), exit, 0);
    ir_.start(exit);
    LLVMBuildRetVoid(ir_.get());
  }

  IrValue addCase(IrBlock block) {
    IrValue number = ir_.i32(LLVMGetNumSuccessors(choice_));
    LLVMAddCase(choice_, number, block);
    return number;
  }

  void goTo(IrValue number) {
    write(nextCase_, number);
    ir_.jump(header_);
  }

  void write(IrValue variable, IrValue value) { LLVMBuildStore(ir_.get(), value, variable); }

  /// One for each type, so that a function's result is also that of whoever ended in a tail call of it.
  IrValue resultVariable(IrValue value) {
    IrValue& variable = results_[LLVMTypeOf(value)];
    if (variable == nullptr) variable = owner_.transfers_.transferVariables({&value, 1}).front();
    return variable;
  }

  /// Gives the case at which the callee starts.
  IrValue passArguments(IrValue callee, std::span<const IrValue> arguments, IrValue returnCase) {
    const auto& [startCase, parameters] = callees_.at(callee);
    for (size_t index = 0; index + 1 < parameters.size(); ++index) write(parameters[index], arguments[index]);
    write(parameters.back(), returnCase);
    return startCase;
  }

  // ---- The frame of the function that is being absorbed, which is the top one whenever its code runs

  IrValue frameOffset(uint64_t offset) {
    return ir_.binary(LLVMSub, readVariable(ir_, owner_.top_), frame_.size - offset);
  }

  Place inFrame(uint64_t offset) { return {addBytes(ir_, owner_.stack_, frameOffset(offset)), kWordBytes}; }

  /// Gives the case to return to.
  IrValue popFrame() {
    IrValue returnCase = ir_.load(ir_.intType(32), inFrame(0));
    write(owner_.top_, frameOffset(0));
    return returnCase;
  }

  void pushFrame(IrValue function) {
    IrBlock body = LLVMGetEntryBasicBlock(function);
    splitBefore(ir_, LLVMGetFirstInstruction(body));
    const std::vector<IrValue>& passed = callees_.at(function).parameters;
    for (unsigned index = 0; index < LLVMCountParams(function); ++index) {
      LLVMReplaceAllUsesWith(LLVMGetParam(function, index), readVariable(ir_, passed[index]));
    }
    IrValue top = ir_.binary(LLVMAdd, readVariable(ir_, owner_.top_), frame_.size);
    write(owner_.top_, top);
    IrBlock overflow = ir_.newBlock("overflow");
    ir_.branch(ir_.compare(LLVMIntULE, top, stackBytes(ir_)), body, overflow);
    ir_.start(overflow);
    reportOverflow(function);
    LLVMPositionBuilderBefore(ir_.get(), LLVMGetFirstInstruction(body));
    ir_.store(readVariable(ir_, passed.back()), inFrame(0));
  }

  void reportOverflow(IrValue function) {
    const std::vector<uint32_t> site = metadataNumbers(function, kSiteMetadata);
    if (IrValue handler = LLVMGetNamedFunction(ir_.module(), kStackOverflowHandler)) {
      ir_.call(handler, std::array{ir_.i32(site.empty() ? 0 : site.front()), stackBytes(ir_)});
    } else {
      ir_.intrinsic("llvm.trap", {}, {});
    }
    LLVMBuildUnreachable(ir_.get());
  }

  void moveToFrame(IrValue variable, uint64_t offset) {
    const unsigned alignment = LLVMGetAlignment(variable);
    owner_.stackAlignment_ = std::max({owner_.stackAlignment_, alignment, kFrameAlignment});
    replaceEachUse(ir_, variable, [&] {
      IrValue start = frameOffset(offset);
      if (alignment > kFrameAlignment) {
        start = ir_.binary(LLVMAnd, ir_.binary(LLVMAdd, start, alignment - 1), -BigInt(alignment));
      }
      return addBytes(ir_, owner_.stack_, start);
    });
    LLVMInstructionEraseFromParent(variable);
  }

  void saveAroundCall(const SavedValue& saved, uint64_t offset) {
    LLVMPositionBuilderBefore(ir_.get(), saved.call);
    IrValue value = readSlot(ir_, saved.home);
    ir_.store(value, inFrame(offset));
    LLVMPositionBuilderBefore(ir_.get(), LLVMGetNextInstruction(saved.call));
    write(saved.home, ir_.load(LLVMTypeOf(value), inFrame(offset)));
  }

  // ---- Calls and returns

  void lowerCall(IrValue call) {
    IrBlock after = LLVMGetInstructionParent(call);
    splitBefore(ir_, call);
    IrValue nextCase = addCase(after);
    IrValue returnCase = LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail ? popFrame() : nextCase;
    goTo(passArguments(directCallee(call), operandsOf(call), returnCase));
    LLVMPositionBuilderBefore(ir_.get(), call);
    if (LLVMTypeOf(call) != ir_.voidType())
      LLVMReplaceAllUsesWith(call, readVariable(ir_, resultVariable(call)));
    LLVMInstructionEraseFromParent(call);
  }

  void lowerReturn(IrValue end) {
    LLVMPositionBuilderBefore(ir_.get(), end);
    for (IrValue result : operandsOf(end)) write(resultVariable(result), result);
    goTo(popFrame());
    LLVMInstructionEraseFromParent(end);
  }

  void absorb(IrValue function) {
    std::vector<IrValue> calls;
    for (IrValue instruction : instructionsOf(function)) {
      if (callees_.contains(directCallee(instruction))) {
        calls.push_back(instruction);
      } else if (LLVMIsACallInst(instruction) != nullptr) {
        LLVMSetTailCallKind(instruction, LLVMTailCallKindNone);
      }
    }
    frame_ = layOutFrame(function, calls);
    for (const auto& [variable, offset] : frame_.variables) moveToFrame(variable, offset);
    for (const auto& [saved, offset] : frame_.saved) saveAroundCall(saved, offset);
    pushFrame(function);
    for (IrValue call : calls) lowerCall(call);

    for (IrValue instruction : instructionsOf(function)) {
      if (LLVMIsAReturnInst(instruction) != nullptr) {
        lowerReturn(instruction);
      } else if (LLVMIsAAllocaInst(instruction) != nullptr) {
        replaceAndErase(instruction, addSlot(loop_, LLVMGetAllocatedType(instruction)));
      }
    }
    for (IrBlock block : blocksOf(function)) {
      LLVMRemoveBasicBlockFromParent(block);
      LLVMAppendExistingBasicBlock(loop_, block);
    }
  }

  void callLoopFrom(IrValue function) {
    LLVMSetSubprogram(function, nullptr);
    LLVMSetCurrentDebugLocation2(ir_.get(), nullptr);
    ir_.startFunction(function);
    ir_.call(loop_, std::array{passArguments(function, parametersOf(function), ir_.i32(kExit))});
    IrType result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMBuildRet(ir_.get(), result == ir_.voidType()
                                ? nullptr
                                : readVariable(ir_, resultVariable(LLVMGetPoison(result))));
  }

  RecursionLowering& owner_;
  Builder& ir_;
  IrValue loop_ = nullptr;
  IrBlock header_ = nullptr;
  IrValue choice_ = nullptr;
  IrValue nextCase_ = nullptr;
  std::unordered_map<IrValue, Callee> callees_;
  std::unordered_map<IrType, IrValue> results_;
  FrameLayout frame_;
};

void RecursionLowering::removeCycles() {
  const CallGraph graph(ir_.module(), CallGraph::Calls::direct);
  if (!graph.hasRecursion()) return;
  stack_ = LLVMAddGlobalInAddressSpace(ir_.module(), ir_.bytesType(0), "stack", kPrivate);
  top_ = LLVMAddGlobalInAddressSpace(ir_.module(), ir_.intType(32), "stack_top", kPrivate);
  for (const CallGraph::Component& component : graph.calleesFirst()) {
    if (component.isRecursive) const Loop loop(*this, component.functions);
  }
}

void RecursionLowering::addStacks() {
  if (stack_ == nullptr) return;
  transfers_.localize();
  LLVMSetCurrentDebugLocation2(ir_.get(), nullptr);
  std::unordered_map<IrValue, std::pair<IrValue, IrValue>> ofFunction;
  for (IrValue global : {stack_, top_}) {
    expandConstantUses(global);
    for (IrValue user : usersOf(global)) {
      IrValue function = functionOf(user);
      auto& [stack, top] = ofFunction[function];
      if (stack == nullptr) {
        top = addSlot(function, ir_.intType(32));
        LLVMPositionBuilderBefore(ir_.get(), LLVMGetNextInstruction(top));
        LLVMBuildStore(ir_.get(), ir_.i32(0), top);
        stack = LLVMBuildArrayAlloca(ir_.get(), ir_.intType(8), stackBytes(ir_), "stack");
        LLVMSetAlignment(stack, stackAlignment_);
      }
      replaceOperand(user, global, global == stack_ ? stack : top);
    }
    LLVMDeleteGlobal(global);
  }
}

}  // namespace kzig::codegen::legalize
