/// Values, and the statements that the blocks of `legalize::structure` stand for.

#include "codegen/wgsl/lower/kernel.h"

#include <algorithm>
#include <map>

#include "codegen/ir/source_names.h"
#include "codegen/legalize/ir.h"
#include "codegen/wgsl/lower/literals.h"

namespace kzig::codegen::wgsl {
namespace {

namespace calls = legalize::calls;

bool isConstant(IrValue value) { return LLVMIsConstant(value) != 0; }

bool isHidden(IrValue instruction, unsigned index) {
  return index == 0 && std::ranges::all_of(operandsOf(instruction), isConstant);
}

class FlowLowering {
 public:
  FlowLowering(Kernel& kernel, const legalize::Merges& merges)
      : kernel_(kernel), merges_(merges), barriersForBuffers_(barriersForBuffers(kernel.symbol, merges)) {
    for (IrValue instruction : instructionsOf(kernel.symbol)) {
      if (LLVMIsAPHINode(instruction) != nullptr) noteCopies(instruction);
    }
  }

  Block run() {
    Block body;
    lowerBlocks(LLVMGetEntryBasicBlock(kernel_.symbol), nullptr, nullptr, body);
    return body;
  }

 private:
  /// What a phi gets on one edge.
  struct Copy {
    IrValue phi;
    IrValue value;
  };

  const legalize::Merge* mergeOf(IrBlock block) const {
    const auto found = merges_.find(block);
    return found != merges_.end() ? &found->second : nullptr;
  }

  bool isHeader(IrBlock block) const { return mergeOf(block) != nullptr && mergeOf(block)->latch != nullptr; }

  /// A loop's variable is assigned before the loop even if it is undefined there, so that it is declared
  /// there.
  void noteCopies(IrValue phi) {
    IrBlock block = LLVMGetInstructionParent(phi);
    for (unsigned index = 0; index < LLVMCountIncoming(phi); ++index) {
      IrValue value = LLVMGetIncomingValue(phi, index);
      IrBlock from = LLVMGetIncomingBlock(phi, index);
      const bool entersLoop = isHeader(block) && from != mergeOf(block)->latch;
      if (entersLoop || (LLVMIsUndef(value) == 0 && value != phi))
        copies_[{from, block}].push_back({phi, value});
    }
  }

  /// The copies happen at once, so one whose source is an earlier one's target goes through a new variable.
  void lowerEdge(IrBlock from, IrBlock to, Block& out) {
    Block assignments;
    std::unordered_set<IrValue> assigned;
    for (const auto& [phi, value] : copies_[{from, to}]) {
      Expression source = kernel_.valueOf(value);
      if (assigned.contains(value)) {
        const VariableId saved = kernel_.function.addVariable(typeOf(LLVMTypeOf(value)));
        out.push_back(assign(saved, std::exchange(source, read(saved))));
      }
      assignments.push_back(assign(kernel_.variableOf(phi), std::move(source)));
      assigned.insert(phi);
    }
    append(out, std::move(assignments));
  }

  /// From `block` up to `end`. A jump to `loopExit` is a `break`.
  void lowerBlocks(IrBlock block, IrBlock end, IrBlock loopExit, Block& out) {
    while (block != end) block = isHeader(block) ? lowerLoop(block, out) : lowerBlock(block, loopExit, out);
  }

  // The next two give the block that follows, or null at the function's end.

  IrBlock lowerLoop(IrBlock header, Block& out) {
    Statement loop = {Statement::Kind::loop};
    IrBlock exit = mergeOf(header)->block;
    lowerBlocks(lowerBlock(header, exit, loop.body), header, exit, loop.body);
    out.push_back(std::move(loop));
    return exit;
  }

  IrBlock lowerBlock(IrBlock block, IrBlock loopExit, Block& out) {
    for (IrValue instruction : instructionsOf(block)) lowerInstruction(instruction, out);
    const std::vector<IrBlock> successors = successorsOf(block);
    if (successors.empty()) return nullptr;
    if (successors.size() == 1) {
      lowerEdge(block, successors[0], out);
      return successors[0];
    }

    std::array<Block, 2> arms;
    const legalize::Merge* merge = mergeOf(block);
    for (const size_t side : {0, 1}) {
      lowerEdge(block, successors[side], arms[side]);
      if (merge != nullptr) lowerBlocks(successors[side], merge->block, loopExit, arms[side]);
      if (successors[side] == loopExit) arms[side].push_back({Statement::Kind::break_});
    }
    Expression condition = kernel_.valueOf(LLVMGetCondition(LLVMGetBasicBlockTerminator(block)));
    out.push_back(branch(std::move(condition), std::move(arms[0]), std::move(arms[1])));
    return merge != nullptr ? merge->block : successors[successors[0] == loopExit ? 1 : 0];
  }

  void lowerInstruction(IrValue instruction, Block& out) {
    switch (LLVMGetInstructionOpcode(instruction)) {
      case LLVMAlloca:
      case LLVMPHI:
      case LLVMBr:
      case LLVMRet:
      // The only aggregate is that of a `cmpxchg`, whose variable holds the member that is read.
      case LLVMExtractValue:
      // See `keepsOrders`.
      case LLVMFence: return;
      case LLVMLoad:
      case LLVMStore:
      case LLVMAtomicRMW:
      case LLVMAtomicCmpXchg: return out.push_back(lowerAccess(kernel_, instruction));
      default: break;
    }
    if (isCallOf(instruction, calls::kBarrier)) return lowerBarrier(instruction, out);
    if (LLVMGetFirstUse(instruction) == nullptr || isCallOf(instruction, calls::kElement)) return;
    if (readInput(kernel_, instruction).kind != Expression::Kind::none) return;
    out.push_back(assign(kernel_.variableOf(instruction), compute(instruction)));
  }

  void lowerBarrier(IrValue barrier, Block& out) const {
    if (barriersForBuffers_.contains(barrier))
      out.push_back({.kind = Statement::Kind::barrier, .value = call("storageBarrier", {})});
    out.push_back({.kind = Statement::Kind::barrier, .value = call("workgroupBarrier", {})});
  }

  Expression compute(IrValue instruction) {
    if (LLVMIsACastInst(instruction) != nullptr) return lowerCast(kernel_, instruction);
    if (LLVMIsACmpInst(instruction) != nullptr) return lowerComparison(kernel_, instruction);
    if (LLVMIsASelectInst(instruction) != nullptr) return lowerSelect(kernel_, instruction);
    if (LLVMIsACallInst(instruction) != nullptr) return lowerCall(kernel_, instruction);
    return lowerArithmetic(kernel_, instruction);
  }

  Kernel& kernel_;
  const legalize::Merges& merges_;
  const std::unordered_set<IrValue> barriersForBuffers_;
  /// By the edge's start and end.
  std::map<std::pair<IrBlock, IrBlock>, std::vector<Copy>> copies_;
};

}  // namespace

VariableId Kernel::variableOf(IrValue instruction) {
  if (LLVMIsAExtractValueInst(instruction) != nullptr) return variableOf(LLVMGetOperand(instruction, 0));
  if (const auto found = variables.find(instruction); found != variables.end()) return found->second;
  Type type = LLVMIsAAtomicCmpXchgInst(instruction) != nullptr ? Type::u32 : typeOf(LLVMTypeOf(instruction));
  if (isCallOf(instruction, calls::kPushed)) type = parameters.typeOf(instruction);
  return variables[instruction] = function.addVariable(type, std::string(sourceNameOf(instruction)));
}

Expression Kernel::valueOf(IrValue value) {
  if (isConstant(value)) return constantOf(typeOf(LLVMTypeOf(value)), bitsOfConstant(value));
  if (Expression input = readInput(*this, value); input.kind != Expression::Kind::none) return input;
  return read(variableOf(value));
}

Expression Kernel::operand(IrValue instruction, unsigned index) {
  IrValue value = LLVMGetOperand(instruction, index);
  if (!isHidden(instruction, index)) return valueOf(value);
  switch (typeOf(LLVMTypeOf(value))) {
    case Type::u32: return call("at_run_time", {valueOf(value)});
    case Type::f32: return call("from_bits", {word(bitsOfConstant(value))});
    // Nothing that the writer does to these can overflow outside a helper.
    case Type::bool_:
    case Type::vec2u: break;
  }
  return valueOf(value);
}

Expression Kernel::signedOperand(IrValue instruction, unsigned index) {
  IrValue value = LLVMGetOperand(instruction, index);
  if (isConstant(value) && !isHidden(instruction, index)) return signedWord(bitsOfConstant(value));
  return call("i32", {operand(instruction, index)});
}

void lowerKernel(Kernel& kernel, const legalize::Merges& merges) {
  kernel.function.body = FlowLowering(kernel, merges).run();
}

}  // namespace kzig::codegen::wgsl
