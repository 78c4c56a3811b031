#include <algorithm>

#include "codegen/legalize/calls/calls.h"
#include "codegen/legalize/ir.h"

namespace kzig::codegen::legalize {
namespace {

/// Between the numbers of functions, which so have any alignment that the optimiser may have counted on.
constexpr uint64_t kLeastSpacing = 16;

struct Numbered {
  IrValue function;
  IrValue number;
};

std::vector<IrValue> indirectCallsOf(LLVMModuleRef module) {
  std::vector<IrValue> calls;
  for (IrValue function : functionsOf(module)) {
    std::ranges::copy_if(instructionsOf(function), std::back_inserter(calls), isIndirectCall);
  }
  return calls;
}

std::vector<Numbered> numberFunctions(Builder& ir) {
  std::vector<Numbered> numbered;
  uint64_t next = kLeastSpacing;
  for (IrValue function : functionsOf(ir.module())) {
    if (!isAddressTaken(function)) continue;
    std::vector<IrValue> calls = usersOf(function);
    std::erase_if(calls, [&](IrValue user) { return directCallee(user) != function; });

    const uint64_t alignment = std::max<uint64_t>(LLVMGetAlignment(function), kLeastSpacing);
    const uint64_t address = (next + alignment - 1) / alignment * alignment;
    next = address + 1;
    numbered.push_back({function, ir.i64(address)});
    LLVMReplaceAllUsesWith(function, LLVMConstIntToPtr(ir.i64(address), LLVMTypeOf(function)));
    for (IrValue call : calls) LLVMSetOperand(call, LLVMGetNumArgOperands(call), function);
  }
  return numbered;
}

void switchCall(Builder& ir, IrValue call, std::span<const IrValue> callees,
                const std::vector<Numbered>& numbered) {
  IrBlock rest = LLVMGetInstructionParent(call);
  IrBlock invalid = ir.newBlock("no_function");
  splitBefore(ir, call);
  IrValue address = ir.cast(LLVMPtrToInt, LLVMGetCalledValue(call), ir.intType(64));
  IrValue choice = LLVMBuildSwitch(ir.get(), address, invalid, 0);
  ir.start(invalid);
  ir.intrinsic("llvm.trap", {}, {});
  LLVMBuildUnreachable(ir.get());

  LLVMPositionBuilderBefore(ir.get(), call);
  IrValue result = LLVMTypeOf(call) == ir.voidType() ? nullptr : ir.phi(LLVMTypeOf(call));
  for (const auto [function, number] : numbered) {
    if (std::ranges::count(callees, function) == 0) continue;
    ir.start(ir.newBlock("callee"));
    LLVMAddCase(choice, number, ir.currentBlock());
    IrValue direct = LLVMInstructionClone(call);
    LLVMSetOperand(direct, LLVMGetNumArgOperands(direct), function);
    LLVMSetTailCallKind(direct, LLVMTailCallKindNone);
    LLVMInsertIntoBuilder(ir.get(), direct);
    if (result != nullptr) Builder::addIncoming(result, direct, ir.currentBlock());
    ir.jump(rest);
  }
  if (result != nullptr) LLVMReplaceAllUsesWith(call, result);
  LLVMInstructionEraseFromParent(call);
}

}  // namespace

bool hasIndirectCalls(LLVMModuleRef module) { return !indirectCallsOf(module).empty(); }

void switchIndirectCalls(LLVMModuleRef module) {
  Builder ir(module);
  const IndirectCallees candidates(module);
  std::vector<std::pair<IrValue, std::vector<IrValue>>> calls;
  for (IrValue call : indirectCallsOf(module)) calls.emplace_back(call, candidates.of(call));
  const std::vector<Numbered> numbered = numberFunctions(ir);
  for (const auto& [call, callees] : calls) {
    const WorkOn work(functionOf(call));
    switchCall(ir, call, callees, numbered);
  }
}

}  // namespace kzig::codegen::legalize
