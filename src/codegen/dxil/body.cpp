/// The kernel's blocks, and the values that flow between them.

#include "codegen/dxil/kernel.h"
#include "codegen/ir/constants.h"
#include "codegen/legalize/ir.h"
#include "support/bug.h"
#include "support/lookup.h"

namespace kzig::codegen::dxil {
namespace {

using BlockNumbers = std::unordered_map<IrBlock, uint32_t>;

/// A branch whose two ways agree becomes one edge.
void writeBranch(Kernel& kernel, IrValue branch, const BlockNumbers& numbers) {
  const std::vector<IrBlock> successors = successorsOf(LLVMGetInstructionParent(branch));
  const uint32_t first = numbers.at(successors.front());
  const uint32_t last = numbers.at(successors.back());
  if (first == last) return kernel.code.jump(first);
  kernel.code.branch(kernel.valueOf(LLVMGetCondition(branch)), first, last);
}

void completePhi(Kernel& kernel, IrValue phi, const BlockNumbers& numbers) {
  std::unordered_set<IrBlock> seen;
  for (unsigned index = 0; index < LLVMCountIncoming(phi); ++index) {
    IrBlock from = LLVMGetIncomingBlock(phi, index);
    if (!seen.insert(from).second) continue;
    kernel.code.addIncoming(kernel.values.at(phi), kernel.valueOf(LLVMGetIncomingValue(phi, index)),
                            numbers.at(from));
  }
}

Value writeInstruction(Kernel& kernel, IrValue instruction, const BlockNumbers& numbers) {
  if (LLVMIsACastInst(instruction) != nullptr) return writeCast(kernel, instruction);
  switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca: return {};
    case LLVMRet: kernel.code.leave(); return {};
    case LLVMBr: writeBranch(kernel, instruction, numbers); return {};
    case LLVMFence: writeFence(kernel); return {};
    case LLVMPHI: return kernel.code.phi(kernel.typeOf(instruction));
    case LLVMSelect: {
      const std::array values = {kernel.operand(instruction, 1), kernel.operand(instruction, 2)};
      return kernel.code.select(kernel.operand(instruction, 0), values[0], values[1]);
    }
    // The only aggregate is that of a `cmpxchg`, of which only the old value is read.
    case LLVMExtractValue: return kernel.operand(instruction, 0);
    case LLVMICmp:
    case LLVMFCmp: return writeComparison(kernel, instruction);
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return writeAccess(kernel, instruction);
    case LLVMCall: return writeCall(kernel, instruction);
    default: return writeArithmetic(kernel, instruction);
  }
}

}  // namespace

Type Kernel::typeOf(IrValue value) const {
  const Types& types = module.types;
  IrType type = LLVMTypeOf(value);
  if (isInteger(type)) return lookUp<Type>(bitsOf(type), {{1, types.i1}, {32, types.i32}, {64, types.i64}});
  return lookUp<Type>(LLVMGetTypeKind(type),
                      {{LLVMFloatTypeKind, types.f32}, {LLVMDoubleTypeKind, types.f64}});
}

Value Kernel::valueOf(IrValue value) {
  if (const auto known = values.find(value); known != values.end()) return known->second;
  invariant(LLVMIsConstant(value) != 0, "a value is used before it is written");
  const uint64_t bits = evaluate(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)), value, {});
  return values[value] = module.number(typeOf(value), bits);
}

void writeBody(Kernel& kernel) {
  // In this order only a phi can name a later value.
  const std::vector<IrBlock> blocks = reversePostorder(kernel.function);
  BlockNumbers numbers;
  for (IrBlock block : blocks) numbers.emplace(block, numbers.size());

  std::vector<IrValue> phis;
  for (IrBlock block : blocks) {
    for (IrValue instruction : instructionsOf(block)) {
      kernel.values.emplace(instruction, writeInstruction(kernel, instruction, numbers));
      if (LLVMIsAPHINode(instruction) != nullptr) phis.push_back(instruction);
    }
  }
  for (IrValue phi : phis) completePhi(kernel, phi, numbers);
}

}  // namespace kzig::codegen::dxil
