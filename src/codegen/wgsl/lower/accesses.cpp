/// Loads, stores and atomic updates, and which of them a barrier must order.

#include <algorithm>

#include "codegen/legalize/ir.h"
#include "codegen/legalize/memory/access.h"
#include "codegen/wgsl/lower/kernel.h"
#include "codegen/wgsl/lower/literals.h"
#include "support/format.h"
#include "support/lookup.h"

namespace kzig::codegen::wgsl {
namespace {

using legalize::Access;

IrValue arrayOf(IrValue access) { return LLVMGetOperand(legalize::pointerOperandOf(access), 0); }

/// Between `u32`, `i32` and `f32`, keeping the bits.
Expression reinterpret(Expression value, std::string_view from, std::string_view to) {
  if (from == to) return value;
  const bool areIntegers = from != "f32" && to != "f32";
  return call(areIntegers ? std::string(to) : fmt::format("bitcast<{}>", to), {std::move(value)});
}

class AccessLowering {
 public:
  AccessLowering(Kernel& kernel, IrValue instruction)
      : kernel_(kernel),
        instruction_(instruction),
        access_(legalize::accessOf(instruction).value()),
        array_(kernel.arrays[arrayOf(instruction)]) {}

  Statement lower() {
    if (access_.kind == Access::Kind::store) return store();
    Expression old = access_.kind == Access::Kind::load ? load() : update();
    if (LLVMGetFirstUse(instruction_) == nullptr) {
      return access_.kind == Access::Kind::load
                 ? Statement{}
                 : Statement{.kind = Statement::Kind::effect, .value = std::move(old)};
    }
    return assign(kernel_.variableOf(instruction_),
                  reinterpret(std::move(old), array_.scalarType(), toText(typeOf(access_.type))));
  }

 private:
  static constexpr Traits kOfAtomic = {.varies = true, .hasEffect = true};

  /// A constant index beyond the end is an error in WGSL, even in code that never runs.
  Expression index() const {
    IrValue value = LLVMGetOperand(legalize::pointerOperandOf(instruction_), 1);
    if (LLVMIsConstant(value) == 0) return kernel_.valueOf(value);
    return word(std::min(bitsOfConstant(value), array_.length.value_or(INT32_MAX / sizeof(uint32_t)) - 1));
  }

  Expression cell() const {
    if (array_.rowLength == 0) return element(name(array_.name), index());
    Expression row = element(name(array_.name), infix(index(), "/", word(array_.rowLength)));
    return element(std::move(row), infix(index(), "%", word(array_.rowLength)));
  }

  Expression forCell(IrValue value) const {
    if (LLVMIsConstant(value) != 0 && array_.cell == Array::Cell::atomic_i32)
      return signedWord(bitsOfConstant(value));
    if (LLVMIsConstant(value) != 0 && array_.cell != Array::Cell::f32) return word(bitsOfConstant(value));
    return reinterpret(kernel_.valueOf(value), toText(typeOf(access_.type)), array_.scalarType());
  }

  Expression atomically(std::string function, IrValue value) const {
    return call(std::move(function), {prefix("&", cell()), forCell(value)}).with(kOfAtomic);
  }

  Expression load() const {
    const Traits ofRead = {.varies = !array_.isUniform, .readsMemory = array_.isWritable};
    if (!array_.isAtomic()) return cell().with(ofRead);
    if (!access_.isAtomic() && !access_.isVolatile)
      return call("atomicLoad", {prefix("&", cell())}).with(ofRead);
    // Mesa deletes a loop that only waits on loads, and WGSL has no fence to keep it.
    if (kernel_.isOrdered) return atomically("atomicOr", LLVMConstNull(access_.type));
    return call("atomicLoad", {prefix("&", cell())}).with(kOfAtomic);
  }

  Statement store() const {
    if (array_.isAtomic())
      return {.kind = Statement::Kind::effect, .value = atomically("atomicStore", access_.value)};
    return {.kind = Statement::Kind::store, .place = cell(), .value = forCell(access_.value)};
  }

  Expression byHelper(std::string_view helper, std::vector<Expression> arguments) const {
    return call(kernel_.helpers.useFor(helper, array_.name, array_.scalarType()), std::move(arguments))
        .with(kOfAtomic);
  }

  Expression update() const {
    if (access_.kind == Access::Kind::compare_exchange)
      return byHelper("compare_exchange", {index(), forCell(access_.expected), forCell(access_.value)});
    const LLVMAtomicRMWBinOp operation = access_.operation;
    const bool isSigned = operation == LLVMAtomicRMWBinOpMin || operation == LLVMAtomicRMWBinOpMax;
    if (isSigned && array_.cell != Array::Cell::atomic_i32) {
      return byHelper(operation == LLVMAtomicRMWBinOpMin ? "atomic_signed_min" : "atomic_signed_max",
                      {index(), forCell(access_.value)});
    }
    return atomically(lookUp<const char*>(operation, {{LLVMAtomicRMWBinOpXchg, "atomicExchange"},
                                                      {LLVMAtomicRMWBinOpAdd, "atomicAdd"},
                                                      {LLVMAtomicRMWBinOpSub, "atomicSub"},
                                                      {LLVMAtomicRMWBinOpAnd, "atomicAnd"},
                                                      {LLVMAtomicRMWBinOpOr, "atomicOr"},
                                                      {LLVMAtomicRMWBinOpXor, "atomicXor"},
                                                      {LLVMAtomicRMWBinOpMin, "atomicMin"},
                                                      {LLVMAtomicRMWBinOpMax, "atomicMax"},
                                                      {LLVMAtomicRMWBinOpUMin, "atomicMin"},
                                                      {LLVMAtomicRMWBinOpUMax, "atomicMax"}}),
                      access_.value);
  }

  Kernel& kernel_;
  IrValue instruction_;
  const Access access_;
  const Array& array_;
};

/// From the first to the last of some events. Empty at first.
struct Period {
  uint32_t first = UINT32_MAX;
  uint32_t last = 0;

  void add(uint32_t time) {
    first = std::min(first, time);
    last = std::max(last, time);
  }
};

struct BufferUse {
  Period accesses;
  Period writes;

  bool conflictsAcross(uint32_t time) const {
    return (writes.first <= time && time <= accesses.last) || (accesses.first <= time && time <= writes.last);
  }
};

}  // namespace

Statement lowerAccess(Kernel& kernel, IrValue instruction) {
  return AccessLowering(kernel, instruction).lower();
}

std::unordered_set<IrValue> barriersForBuffers(IrValue kernel, const legalize::Merges& merges) {
  std::unordered_map<IrValue, BufferUse> buffers;
  std::unordered_map<IrValue, uint32_t> barriers;
  // Time stands still in a loop, since all that it holds comes both before and after the rest.
  uint32_t time = 0;
  IrBlock loopExit = nullptr;
  for (IrBlock block : blocksOf(kernel)) {
    if (block == loopExit) loopExit = nullptr;
    if (const auto merge = merges.find(block); loopExit == nullptr && merge != merges.end()) {
      if (merge->second.latch != nullptr) loopExit = merge->second.block;
      ++time;
    }
    for (IrValue instruction : instructionsOf(block)) {
      if (loopExit == nullptr) ++time;
      if (isCallOf(instruction, legalize::calls::kBarrier)) barriers[instruction] = time;
      const std::optional<Access> access = legalize::accessOf(instruction);
      if (!access || addressSpaceOf(arrayOf(instruction)) != legalize::kStorageBuffer) continue;
      BufferUse& use = buffers[arrayOf(instruction)];
      use.accesses.add(time);
      if (access->kind != Access::Kind::load) use.writes.add(time);
    }
  }
  std::unordered_set<IrValue> result;
  for (const auto& [barrier, itsTime] : barriers) {
    if (std::ranges::any_of(buffers,
                            [&](const auto& buffer) { return buffer.second.conflictsAcross(itsTime); }))
      result.insert(barrier);
  }
  return result;
}

}  // namespace kzig::codegen::wgsl
