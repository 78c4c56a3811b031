/// Loads, stores, atomics, fences and barriers.

#include <algorithm>

#include "codegen/dxil/kernel.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/memory/access.h"
#include "support/bug.h"

namespace kzig::codegen::dxil {
namespace {

using legalize::Access;

constexpr uint32_t kWordBytes = 4;

/// The modes of `Op::barrier`.
constexpr uint32_t kWaitForGroup = 1;
constexpr uint32_t kOrderBuffers = 2;
constexpr uint32_t kOrderShared = 8;

/// The place of an access.
struct Element {
  const Array& array;
  /// In units of the access's size.
  IrValue index;
  uint32_t bytes;
};

/// The element's position in smaller units, and then `extra` on.
Value positionOf(Kernel& kernel, const Element& element, uint32_t unitBytes, uint32_t extra = 0) {
  const uint32_t scale = element.bytes / unitBytes;
  if (LLVMIsAConstantInt(element.index) != nullptr) {
    const uint64_t position = LLVMConstIntGetZExtValue(element.index) * scale + extra;
    // No right program runs an access outside its array, but the validator refuses one that it can see.
    const bool isOutside = !element.array.isBuffer() && position >= element.array.length;
    return kernel.module.word(isOutside ? 0 : position);
  }
  Value position = kernel.valueOf(element.index);
  if (scale != 1) position = kernel.code.binary(bitc::BINOP_SHL, position, std::countr_zero(scale));
  return extra != 0 ? kernel.code.binary(bitc::BINOP_OR, position, extra) : position;
}

Value byteOffsetOf(Kernel& kernel, const Element& element) { return positionOf(kernel, element, 1); }

uint32_t cellBytesOf(const Kernel& kernel, const Array& array) {
  return array.cell == kernel.module.types.i64 ? 8 : kWordBytes;
}

Value pointerTo(Kernel& kernel, const Element& element, uint32_t cell = 0) {
  const Array& array = element.array;
  const Value index = positionOf(kernel, element, cellBytesOf(kernel, array), cell);
  return kernel.code.element(array.base, array.cell, array.length, array.space, index);
}

/// For the operands of an operation that raw buffers have no use for.
Value unused(Kernel& kernel) { return kernel.module.undefined(kernel.module.types.i32); }

Value maskOf(Kernel& kernel, const Element& element) {
  return kernel.module.number(kernel.module.types.i8, (1U << element.bytes / kWordBytes) - 1);
}

// ---- Plain accesses

Value loadFromBuffer(Kernel& kernel, const Element& element, Type type) {
  const bool isRaw = kernel.model >= ShaderModel::subnormals;
  std::vector<Value> arguments = {element.array.base, byteOffsetOf(kernel, element), unused(kernel)};
  if (isRaw) arguments.insert(arguments.end(), {maskOf(kernel, element), kernel.module.word(kWordBytes)});
  const Value loaded = kernel.code.call(isRaw ? Op::raw_buffer_load : Op::buffer_load, arguments);
  std::vector<Value> words;
  for (unsigned word = 0; word < element.bytes / kWordBytes; ++word)
    words.push_back(kernel.code.extract(loaded, word, kernel.module.types.i32));
  return kernel.code.join(words, type);
}

void storeInBuffer(Kernel& kernel, const Element& element, Value value) {
  const bool isRaw = kernel.model >= ShaderModel::subnormals;
  std::vector<Value> words = kernel.code.split(value);
  words.resize(4, unused(kernel));
  std::vector<Value> arguments = {element.array.base, byteOffsetOf(kernel, element), unused(kernel)};
  arguments.insert(arguments.end(), words.begin(), words.end());
  arguments.push_back(maskOf(kernel, element));
  if (isRaw) arguments.push_back(kernel.module.word(kWordBytes));
  kernel.code.call(isRaw ? Op::raw_buffer_store : Op::buffer_store, arguments);
}

Value loadFromArray(Kernel& kernel, const Element& element, Type type, bool isVolatile) {
  const Type cellType = element.array.cell;
  std::vector<Value> cells;
  for (uint32_t cell = 0; cell < element.bytes / cellBytesOf(kernel, element.array); ++cell)
    cells.push_back(kernel.code.load(pointerTo(kernel, element, cell), cellType, isVolatile));
  return cellType == type ? cells.front() : kernel.code.join(cells, type);
}

void storeInArray(Kernel& kernel, const Element& element, Value value, bool isVolatile) {
  const std::vector<Value> cells =
      element.array.cell == value.type ? std::vector{value} : kernel.code.split(value);
  for (uint32_t cell = 0; cell < cells.size(); ++cell)
    kernel.code.store(pointerTo(kernel, element, cell), cells[cell], isVolatile);
}

// ---- Atomics

struct Update {
  LLVMAtomicRMWBinOp operation;
  bitc::RMWOperations inSharedMemory;
  /// An operand of `Op::atomic_update`.
  uint32_t inBuffer;
};

constexpr auto kUpdates = std::to_array<Update>({
    {LLVMAtomicRMWBinOpAdd, bitc::RMW_ADD, 0},
    {LLVMAtomicRMWBinOpAnd, bitc::RMW_AND, 1},
    {LLVMAtomicRMWBinOpOr, bitc::RMW_OR, 2},
    {LLVMAtomicRMWBinOpXor, bitc::RMW_XOR, 3},
    {LLVMAtomicRMWBinOpMin, bitc::RMW_MIN, 4},
    {LLVMAtomicRMWBinOpMax, bitc::RMW_MAX, 5},
    {LLVMAtomicRMWBinOpUMin, bitc::RMW_UMIN, 6},
    {LLVMAtomicRMWBinOpUMax, bitc::RMW_UMAX, 7},
    {LLVMAtomicRMWBinOpXchg, bitc::RMW_XCHG, 8},
});

Value update(Kernel& kernel, const Element& element, LLVMAtomicRMWBinOp operation, Value value) {
  if (operation == LLVMAtomicRMWBinOpSub)
    return update(kernel, element, LLVMAtomicRMWBinOpAdd, kernel.code.negate(value));
  const auto* row = std::ranges::find(kUpdates, operation, &Update::operation);
  invariant(row != kUpdates.end(), "DXIL has no such atomic operation");
  if (!element.array.isBuffer())
    return kernel.code.update(row->inSharedMemory, pointerTo(kernel, element), value);
  return kernel.code.call(Op::atomic_update,
                          {element.array.base, kernel.module.word(row->inBuffer),
                           byteOffsetOf(kernel, element), unused(kernel), unused(kernel), value});
}

Value compareExchange(Kernel& kernel, const Element& element, Value expected, Value value) {
  if (!element.array.isBuffer())
    return kernel.code.compareExchange(pointerTo(kernel, element), expected, value);
  return kernel.code.call(Op::compare_exchange, {element.array.base, byteOffsetOf(kernel, element),
                                                 unused(kernel), unused(kernel), expected, value});
}

/// A driver may move a plain load out of a loop, or make it twice, which shows where other items write.
Value loadAtomically(Kernel& kernel, const Element& element, Type type) {
  const bool isPlain = element.array.isBuffer() && !element.array.isWritten && element.bytes == kWordBytes;
  if (isPlain) return loadFromBuffer(kernel, element, type);
  return update(kernel, element, LLVMAtomicRMWBinOpOr, kernel.module.number(type, 0));
}

/// DXIL has no atomic load or store.
Value writeRelaxed(Kernel& kernel, const Access& access, const Element& element, Type type) {
  switch (access.kind) {
    case Access::Kind::load: return loadAtomically(kernel, element, type);
    case Access::Kind::store:
      return update(kernel, element, LLVMAtomicRMWBinOpXchg, kernel.valueOf(access.value));
    case Access::Kind::update: return update(kernel, element, access.operation, kernel.valueOf(access.value));
    case Access::Kind::compare_exchange: break;
  }
  const Value expected = kernel.valueOf(access.expected);
  return compareExchange(kernel, element, expected, kernel.valueOf(access.value));
}

/// Direct3D's atomics order nothing, whatever the instruction says.
Value writeAtomic(Kernel& kernel, const Access& access, const Element& element, Type type) {
  const bool isOrdered = access.order > LLVMAtomicOrderingMonotonic;
  if (isOrdered && access.order != LLVMAtomicOrderingAcquire) writeFence(kernel);
  const Value old = writeRelaxed(kernel, access, element, type);
  if (isOrdered && access.order != LLVMAtomicOrderingRelease) writeFence(kernel);
  return old;
}

}  // namespace

Value writeAccess(Kernel& kernel, IrValue instruction) {
  const std::optional<Access> access = legalize::accessOf(instruction);
  if (!access) bug("not an access");
  IrValue pointer = legalize::pointerOperandOf(instruction);
  const Element element = {kernel.arrays.at(LLVMGetOperand(pointer, 0)), LLVMGetOperand(pointer, 1),
                           bytesOf(access->type)};
  const Type type = kernel.typeOf(access->value != nullptr ? access->value : instruction);
  if (access->isAtomic()) return writeAtomic(kernel, *access, element, type);

  const bool isVolatile = access->isVolatile && element.array.space == AddressSpace::group;
  if (access->kind == Access::Kind::load) {
    return element.array.isBuffer() ? loadFromBuffer(kernel, element, type)
                                    : loadFromArray(kernel, element, type, isVolatile);
  }
  if (element.array.isBuffer()) {
    storeInBuffer(kernel, element, kernel.valueOf(access->value));
  } else {
    storeInArray(kernel, element, kernel.valueOf(access->value), isVolatile);
  }
  return {};
}

void writeFence(Kernel& kernel) {
  kernel.code.call(Op::barrier, {kernel.module.word(kOrderBuffers | kOrderShared)});
}

void writeBarrier(Kernel& kernel) {
  kernel.code.call(Op::barrier, {kernel.module.word(kWaitForGroup | kOrderBuffers | kOrderShared)});
}

}  // namespace kzig::codegen::dxil
