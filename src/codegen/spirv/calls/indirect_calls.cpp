#include <algorithm>
#include <unordered_set>

#include "codegen/spirv/calls/calls.h"
#include "codegen/spirv/ir.h"

namespace kzig::codegen::spirv {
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

/// Follows a pointer back through choices and constant tables.
class CalleeSearch {
 public:
  /// Whether the search has found all that the pointer may be.
  bool follow(IrValue value) {
    if (!seen_.insert(value).second) return true;
    if (LLVMIsAFunction(value) != nullptr) return true;
    if (LLVMIsAGlobalVariable(value) != nullptr) {
      return LLVMIsGlobalConstant(value) != 0 && LLVMIsDeclaration(value) == 0 &&
             follow(LLVMGetInitializer(value));
    }
    std::vector<IrValue> sources = operandsOf(value);
    if (LLVMIsAConstant(value) == nullptr) {
      switch (opcodeOf(value).value_or(LLVMCall)) {
        case LLVMPHI: break;
        case LLVMSelect: sources.erase(sources.begin()); break;
        case LLVMAddrSpaceCast:
        case LLVMGetElementPtr:
        case LLVMLoad: sources.resize(1); break;
        default: return false;
      }
    } else if (opcodeOf(value) == LLVMIntToPtr) {
      return false;
    }
    return std::ranges::all_of(sources, [&](IrValue source) { return follow(source); });
  }

  bool hasMet(IrValue function) const { return seen_.contains(function); }

 private:
  std::unordered_set<IrValue> seen_;
};

/// The functions of the call's type that it may reach, if their addresses are taken.
std::unordered_set<IrValue> possibleCallees(IrValue call, const std::vector<IrValue>& functions) {
  CalleeSearch search;
  const bool isComplete = search.follow(LLVMGetCalledValue(call));
  std::unordered_set<IrValue> callees;
  for (IrValue function : functions) {
    if (LLVMGlobalGetValueType(function) == LLVMGetCalledFunctionType(call) &&
        LLVMGetFunctionCallConv(function) == LLVMGetInstructionCallConv(call) &&
        (!isComplete || search.hasMet(function))) {
      callees.insert(function);
    }
  }
  return callees;
}

std::vector<Numbered> numberFunctions(Builder& ir) {
  std::vector<Numbered> numbered;
  uint64_t next = kLeastSpacing;
  for (IrValue function : functionsOf(ir.module())) {
    std::vector<IrValue> calls = usersOf(function);
    const size_t uses = calls.size();
    std::erase_if(calls, [&](IrValue user) { return directCallee(user) != function; });
    const auto passesItself = [&](IrValue call) {
      return std::ranges::count(operandsOf(call), function) > 1;
    };
    if (calls.size() == uses && std::ranges::none_of(calls, passesItself)) continue;

    const uint64_t alignment = std::max<uint64_t>(LLVMGetAlignment(function), kLeastSpacing);
    const uint64_t address = (next + alignment - 1) / alignment * alignment;
    next = address + 1;
    numbered.push_back({function, ir.i64(address)});
    LLVMReplaceAllUsesWith(function, LLVMConstIntToPtr(ir.i64(address), LLVMTypeOf(function)));
    for (IrValue call : calls) LLVMSetOperand(call, LLVMGetNumArgOperands(call), function);
  }
  return numbered;
}

void switchCall(Builder& ir, IrValue call, const std::unordered_set<IrValue>& callees,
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
    if (!callees.contains(function)) continue;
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
  const std::vector<IrValue> functions = functionsOf(module);
  std::vector<std::pair<IrValue, std::unordered_set<IrValue>>> calls;
  for (IrValue call : indirectCallsOf(module)) calls.emplace_back(call, possibleCallees(call, functions));
  const std::vector<Numbered> numbered = numberFunctions(ir);
  for (const auto& [call, callees] : calls) {
    const WorkOn work(functionOf(call));
    switchCall(ir, call, callees, numbered);
  }
}

}  // namespace kzig::codegen::spirv
