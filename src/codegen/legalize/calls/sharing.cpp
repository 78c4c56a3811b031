/// Inlining alone can make a kernel enormous: `@sin` of an `f128` calls the routines for its arithmetic
/// hundreds of times. In such a kernel, a large function keeps one copy, which a dispatch loop runs.

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "codegen/legalize/calls/calls.h"
#include "codegen/legalize/calls/frames.h"
#include "codegen/legalize/flow/convergence.h"
#include "codegen/legalize/ir.h"

namespace kzig::codegen::legalize {
namespace {

// In instructions. A call through the loop is slow, so a kernel of ordinary size has none.
constexpr double kLargeKernel = 20'000;
constexpr double kLargeFunction = 150;
constexpr double kLeastSaving = 1500;
/// What a shared function's argument points to cannot stay in registers.
constexpr double kLeastSavingWithPointers = 10'000;

/// Even in `debug`, since the driver's time goes with the blocks of the loop times its variables.
constexpr const char* kTidyShared =
    "kzig-promote-slots,sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,"
    "correlated-propagation,adce,simplifycfg";

struct Facts {
  /// With all that it calls inlined.
  double size = 0;
  /// How often it will be inlined.
  double copies = 0;
  /// Whether it may reach a barrier or wave operation, which items must not reach in different rounds of a
  /// loop.
  bool mayMeet = false;
  std::vector<IrValue> callees = {};
};
using FactsOf = std::unordered_map<IrValue, Facts>;

/// Inlining already merges the calls of such a function.
bool isFinal(IrValue call) { return opcodeOf(LLVMGetNextInstruction(call)) == LLVMUnreachable; }

FactsOf gatherFacts(LLVMModuleRef module, std::span<const IrValue> callersFirst) {
  const bool anyMeets = std::ranges::any_of(functionsOf(module), [](IrValue function) {
    return std::ranges::any_of(instructionsOf(function), isMeeting);
  });
  FactsOf all;
  for (IrValue function : std::views::reverse(callersFirst)) {
    Facts facts;
    for (IrValue instruction : instructionsOf(function)) {
      facts.size += 1;
      IrValue callee = directCallee(instruction);
      const bool staysCall = callee != nullptr ? !all.contains(callee) : isIndirectCall(instruction);
      facts.mayMeet = facts.mayMeet || isMeeting(instruction) || (anyMeets && staysCall);
      if (callee == nullptr || staysCall) continue;
      facts.mayMeet = facts.mayMeet || all.at(callee).mayMeet;
      if (isFinal(instruction)) continue;
      facts.size += all.at(callee).size;
      facts.callees.push_back(callee);
    }
    all[function] = std::move(facts);
  }
  return all;
}

bool isWorthSharing(IrValue function, const Facts& facts, Inlining inlining) {
  const bool takesPointer =
      std::ranges::any_of(parametersOf(function), [](IrValue value) { return isPointer(LLVMTypeOf(value)); });
  const double leastSaving =
      takesPointer && inlining == Inlining::for_speed ? kLeastSavingWithPointers : kLeastSaving;
  return !facts.mayMeet && facts.size >= kLargeFunction && (facts.copies - 1) * facts.size >= leastSaving;
}

/// In each list, callers come first.
struct Choice {
  std::vector<IrValue> kernels;
  std::vector<IrValue> shared;
  std::vector<IrValue> inlined;
};

Choice choose(std::span<const IrValue> callersFirst, FactsOf& all, Inlining inlining) {
  Choice choice;
  for (IrValue function : callersFirst) {
    Facts& facts = all.at(function);
    if (isKernel(function) && facts.size >= kLargeKernel) {
      choice.kernels.push_back(function);
      facts.copies = 1;
    } else if (isWorthSharing(function, facts, inlining)) {
      choice.shared.push_back(function);
      facts.copies = 1;
    } else if (facts.copies > 0) {
      choice.inlined.push_back(function);
    }
    for (IrValue callee : facts.callees) all.at(callee).copies += facts.copies;
  }
  return choice;
}

/// Has `calls` go to a new function, which does their callee's work with a dispatch loop of its own.
void redirectToOwnLoop(std::span<const IrValue> calls, std::span<const IrValue> shared, Frames& frames) {
  IrValue callee = directCallee(calls.front());
  Builder ir(LLVMGetGlobalParent(callee));
  IrValue wrapper = LLVMAddFunction(ir.module(), "looped", LLVMGlobalGetValueType(callee));
  LLVMSetLinkage(wrapper, LLVMInternalLinkage);
  LLVMSetFunctionCallConv(wrapper, LLVMGetFunctionCallConv(callee));
  ir.startFunction(wrapper);
  IrValue result = copyCall(ir, calls.front(), parametersOf(wrapper));
  LLVMBuildRet(ir.get(), LLVMTypeOf(result) == ir.voidType() ? nullptr : result);
  callThroughLoop(wrapper, shared, frames);
  for (IrValue call : calls) LLVMSetOperand(call, LLVMGetNumArgOperands(call), wrapper);
}

}  // namespace

void shareLargeFunctions(LLVMModuleRef module, LLVMTargetMachineRef machine, Inlining inlining) {
  const std::vector<IrValue> callersFirst = inliningOrder(module);
  FactsOf facts = gatherFacts(module, callersFirst);
  const Choice choice = choose(callersFirst, facts, inlining);
  if (choice.shared.empty()) return;

  Frames frames(module);
  for (const std::vector<IrValue>& hosts : {choice.kernels, choice.shared}) {
    inlineInto(hosts, choice.inlined);
    for (IrValue host : hosts) {
      const WorkOn work(host);
      runPasses(host, machine,
                isKernel(host) ? "kzig-promote-slots,sroa,early-cse,simplifycfg" : kTidyShared);
      if (!facts.at(host).mayMeet) frames.saveAroundCalls(host, choice.shared);
    }
  }
  for (IrValue kernel : choice.kernels) {
    const WorkOn work(kernel);
    if (!facts.at(kernel).mayMeet) {
      callThroughLoop(kernel, choice.shared, frames);
      continue;
    }
    for (IrValue callee : choice.shared) {
      const std::vector<IrValue> calls = callsOf(callee, kernel);
      if (!calls.empty()) redirectToOwnLoop(calls, choice.shared, frames);
    }
  }
  frames.localize();
}

}  // namespace kzig::codegen::legalize
