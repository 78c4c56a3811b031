/// An item that stops cannot just return while a barrier lies ahead: the others would wait for it, or a
/// device would drag it along. Nor does it know which barrier they are heading for. So in a kernel with both,
/// all barriers become one, in a block that every item passes through before it goes on or returns. A stopped
/// item raises a flag there, and the whole group returns.

#include <algorithm>

#include "codegen/spirv/flow/convergence.h"
#include "codegen/spirv/ir.h"
#include "codegen/spirv/memory/access.h"
#include "codegen/spirv/passes.h"

namespace kzig::codegen::spirv {
namespace {

bool isTrap(IrValue instruction) { return isCallOf(instruction, "llvm.trap"); }

bool isReturn(IrValue instruction) { return LLVMIsAReturnInst(instruction) != nullptr; }

std::vector<IrValue> findAll(IrValue kernel, bool (*matches)(IrValue)) {
  std::vector<IrValue> found = instructionsOf(kernel);
  std::erase_if(found, [&](IrValue instruction) { return !matches(instruction); });
  return found;
}

/// Erases an instruction that ends the item, and the rest of its block. The builder goes on there.
void reopenAt(Builder& ir, IrValue last) {
  IrBlock block = LLVMGetInstructionParent(last);
  while (LLVMGetLastInstruction(block) != last) LLVMInstructionEraseFromParent(LLVMGetLastInstruction(block));
  LLVMInstructionEraseFromParent(last);
  LLVMPositionBuilderAtEnd(ir.get(), block);
}

void emitBarrier(Builder& ir) { callByName(ir, calls::kBarrier, ir.voidType(), {}); }

IrBlock appendReturn(Builder& ir, IrValue kernel) {
  IrBlock end = LLVMAppendBasicBlockInContext(ir.context(), kernel, "end");
  LLVMPositionBuilderAtEnd(ir.get(), end);
  LLVMBuildRetVoid(ir.get());
  return end;
}

/// A word of shared memory, which the kernel clears as it starts. The builder goes on just after that.
class StopFlag {
 public:
  StopFlag(Builder& ir, IrValue kernel)
      : ir_(ir), flag_(LLVMAddGlobalInAddressSpace(ir.module(), ir.intType(32), "kzig.stopped", kShared)) {
    LLVMSetInitializer(flag_, LLVMGetUndef(ir.intType(32)));
    LLVMPositionBuilderBefore(ir.get(), LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel)));
    write(ir.i32(0));
    emitBarrier(ir);
  }

  IrValue read() const { return access(Access::Kind::load, nullptr); }
  void write(IrValue value) const { access(Access::Kind::store, value); }

 private:
  IrValue access(Access::Kind kind, IrValue value) const {
    const Access relaxed = {.kind = kind,
                            .type = ir_.intType(32),
                            .alignment = 4,
                            .value = value,
                            .order = LLVMAtomicOrderingMonotonic,
                            .scope = groupScope(ir_.context())};
    return emit(ir_, relaxed, flag_);
  }

  Builder& ir_;
  IrValue flag_;
};

class CommonBarrier {
 public:
  CommonBarrier(IrValue kernel, LLVMTargetMachineRef machine)
      : ir_(LLVMGetGlobalParent(kernel)), kernel_(kernel), machine_(machine) {}

  void build() {
    const std::vector<IrValue> pauses = splitAtBarriers();
    // No value may stay in a register across a barrier, since its definition will not dominate what follows.
    runPasses(kernel_, machine_, "reg2mem");
    const std::vector<IrValue> returns = findAll(kernel_, isReturn);
    const StopFlag flag(ir_, kernel_);
    resume_ = {addSlot(kernel_, word_), 4};
    round_ = {addSlot(kernel_, word_), 4};
    ir_.store(ir_.i32(1), round_);
    IrValue dispatch = buildMeeting(flag);

    for (uint32_t index = 0; index < pauses.size(); ++index) {
      LLVMAddCase(dispatch, ir_.i32(index + 1), LLVMGetSuccessor(pauses[index], 0));
      reopenAt(ir_, pauses[index]);
      goToMeeting(index + 1);
    }
    for (IrValue trap : findAll(kernel_, isTrap)) {
      reopenAt(ir_, trap);
      flag.write(ir_.load(word_, round_));
      goToMeeting(kFinished);
    }
    for (IrValue end : returns) {
      reopenAt(ir_, end);
      goToMeeting(kFinished);
    }
    runPasses(kernel_, machine_, "mem2reg");
  }

 private:
  static constexpr uint32_t kFinished = 0;

  /// Replaces each barrier with a jump to a new block, and gives those jumps.
  std::vector<IrValue> splitAtBarriers() {
    std::vector<IrValue> jumps;
    for (IrValue barrier : findAll(kernel_, isGroupBarrier)) {
      splitBefore(ir_, barrier);
      jumps.push_back(LLVMBuildBr(ir_.get(), LLVMGetInstructionParent(barrier)));
      LLVMInstructionEraseFromParent(barrier);
    }
    return jumps;
  }

  /// Gives the `switch` that sends items on. The flag holds the round, 1 or 2 in turn, in which it was
  /// raised: a fast item may raise it for the next barrier while a slow one is still reading it for this one.
  IrValue buildMeeting(const StopFlag& flag) {
    meeting_ = LLVMAppendBasicBlockInContext(ir_.context(), kernel_, "meeting");
    IrBlock end = appendReturn(ir_, kernel_);

    LLVMPositionBuilderAtEnd(ir_.get(), meeting_);
    emitBarrier(ir_);
    IrValue round = ir_.load(word_, round_);
    IrValue hasStopped = ir_.compare(LLVMIntEQ, flag.read(), round);
    ir_.store(ir_.binary(LLVMXor, round, 3), round_);
    return LLVMBuildSwitch(ir_.get(), ir_.select(hasStopped, ir_.i32(kFinished), ir_.load(word_, resume_)),
                           end, 0);
  }

  void goToMeeting(uint32_t resume) {
    ir_.store(ir_.i32(resume), resume_);
    ir_.jump(meeting_);
  }

  Builder ir_;
  IrValue kernel_;
  LLVMTargetMachineRef machine_;
  IrType word_ = ir_.intType(32);
  /// The number of the barrier after which the item goes on.
  Place resume_;
  Place round_;
  IrBlock meeting_ = nullptr;
};

/// For OpenCL kernels with wave operations. PoCL runs those as barriers of the whole group, and miscompiles
/// them within the loop of a `CommonBarrier`. Here an item that stops raises the flag and returns, and so
/// does each that sees the flag after a barrier or wave operation, which catches one that PoCL has dragged
/// along.
void returnAfterMeetings(IrValue kernel) {
  const std::vector<IrValue> meetings = findAll(kernel, isMeeting);
  Builder ir(LLVMGetGlobalParent(kernel));
  const StopFlag flag(ir, kernel);
  for (IrValue trap : findAll(kernel, isTrap)) {
    LLVMPositionBuilderBefore(ir.get(), trap);
    flag.write(ir.i32(1));
  }
  IrBlock end = appendReturn(ir, kernel);
  for (IrValue meeting : meetings) {
    IrValue next = LLVMGetNextInstruction(meeting);
    splitBefore(ir, next);
    ir.branch(ir.compare(LLVMIntNE, flag.read(), 0), end, LLVMGetInstructionParent(next));
  }
}

}  // namespace

void lowerTraps(IrValue kernel, LLVMTargetMachineRef machine, Environment environment) {
  const std::vector<IrValue> traps = findAll(kernel, isTrap);
  if (traps.empty()) return;
  if (environment == Environment::opencl && !findAll(kernel, isWaveOperation).empty()) {
    returnAfterMeetings(kernel);
  } else if (!findAll(kernel, isGroupBarrier).empty()) {
    return CommonBarrier(kernel, machine).build();
  }
  Builder ir(LLVMGetGlobalParent(kernel));
  for (IrValue trap : traps) {
    reopenAt(ir, trap);
    LLVMBuildRetVoid(ir.get());
  }
}

}  // namespace kzig::codegen::spirv
