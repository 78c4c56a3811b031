#include "codegen/llvm/shapes.h"

#include <algorithm>
#include <bit>

#include "codegen/ir/edit.h"
#include "codegen/llvm/platform.h"
#include "support/bug.h"

namespace kzig::codegen {
namespace {

bool storesBits(const Field& field) { return !field.isComptime && field.type.hasRuntimeBits(); }

/// A program may rely on the bytes between an extern struct's fields, as `std.mem.zeroes` does, and leaves
/// would drop them.
bool hasVisiblePadding(Type container) {
  if (container.container().layout != ContainerLayout::extern_) return false;
  uint64_t filled = 0;
  for (const Field& field : container.fields()) filled += field.type.size();
  return filled < container.size();
}

/// LLVM's constants of `x86_fp80` do not keep every pattern of bits. If a union were accessed as one, the
/// optimiser could hold all its fields in that type, and so change them.
bool isAccessedAsInteger(const Leaf& leaf) {
  return LLVMGetTypeKind(laneType(leaf.inMemory)) == LLVMX86_FP80TypeKind;
}

}  // namespace

bool isScalar(Type type) {
  switch (type.kind()) {
    case TypeKind::bool_:
    case TypeKind::int_:
    case TypeKind::float_:
    case TypeKind::enum_:
    case TypeKind::error_set:
    case TypeKind::vector: return true;
    default: return type.isAddress() || type.isPacked();
  }
}

bool isSignedScalar(Type type) {
  const Type lane = type.scalar();
  return lane.isContainer() ? lane.backingInt().isSigned() : lane.isSigned();
}

size_t Shape::firstLeafAt(uint64_t offset) const {
  return std::ranges::lower_bound(leaves(), offset, {}, &Leaf::offset) - leaves().begin();
}

void Shape::add(const Leaf& leaf) {
  if (count_ == kMaxLeaves) {
    isInMemory_ = true;
    return;
  }
  const size_t position = firstLeafAt(leaf.offset);
  ++count_;
  std::shift_right(leaves_.begin() + position, leaves_.begin() + count_, 1);
  leaves_[position] = leaf;
}

const Shape& Shapes::of(Type type) {
  if (const auto found = shapes_.find(type); found != shapes_.end()) return found->second;
  Shape shape = compute(type);
  if (shape.isInMemory_) shape.count_ = 0;
  return shapes_.emplace(type, shape).first->second;
}

Shape Shapes::compute(Type type) {
  Shape shape;
  if (!type.hasRuntimeBits()) return shape;
  if (isScalar(type)) {
    IrType inRegister = scalarType(type);
    shape.add({type, 0, inRegister, memoryType(type, inRegister)});
    return shape;
  }
  switch (type.kind()) {
    case TypeKind::optional:
      if (!type.optionalHasFlag()) return of(type.child());
      [[fallthrough]];
    case TypeKind::pointer:
    case TypeKind::error_union:
      addPart(shape, type.part(0));
      addPart(shape, type.part(1));
      break;
    case TypeKind::union_:
      shape.isInMemory_ = type.container().layout == ContainerLayout::extern_ ||
                          std::ranges::count_if(type.fields(), storesBits) > 1;
      if (type.container().storesTag()) addPart(shape, type.part(Type::kTagPart));
      [[fallthrough]];
    case TypeKind::struct_:
      for (size_t index = 0; index < type.fields().size() && !shape.isInMemory_; ++index) {
        if (storesBits(type.fields()[index])) addPart(shape, type.part(index));
      }
      shape.isInMemory_ |= hasVisiblePadding(type);
      break;
    default: shape.isInMemory_ = true;
  }
  return shape;
}

void Shapes::addPart(Shape& shape, const Part& part) {
  const Shape& inner = of(part.type);
  shape.isInMemory_ |= inner.isInMemory_;
  for (Leaf leaf : inner.leaves()) {
    leaf.offset += part.offset;
    shape.add(leaf);
  }
}

IrType Shapes::scalarType(Type type) const {
  switch (type.kind()) {
    case TypeKind::float_: return floatType(type);
    case TypeKind::vector: return LLVMVectorType(scalarType(type.child()), type.length());
    case TypeKind::optional: return scalarType(type.child());
    case TypeKind::pointer: return ir_.pointerType(platform_.addressSpace(type.pointer().space));
    default: return ir_.intType(std::max(type.backingInt().bits(), uint32_t{1}));
  }
}

bool Shapes::isSoftFloat(Type type) const {
  return type.scalar().isFloat() && platform_.target.isSoftFloat(type.scalar().bits());
}

IrType Shapes::floatType(Type type) const {
  if (isSoftFloat(type)) return ir_.intType(8 * type.size());
  switch (type.floatFormat()) {
    case FloatFormat::f16: return LLVMHalfTypeInContext(ir_.context());
    case FloatFormat::f32: return LLVMFloatTypeInContext(ir_.context());
    case FloatFormat::f64: return LLVMDoubleTypeInContext(ir_.context());
    case FloatFormat::f80: return LLVMX86FP80TypeInContext(ir_.context());
    case FloatFormat::f128: return LLVMFP128TypeInContext(ir_.context());
  }
  bug("unknown float format");
}

IrType Shapes::memoryType(Type type, IrType inRegister) const {
  if (!isInteger(laneType(inRegister))) return inRegister;
  const unsigned bits = laneBits(inRegister);
  if (isVector(inRegister) && bits >= 8 && std::has_single_bit(bits)) return inRegister;
  return ir_.intType(8 * type.size());
}

IrValue toMemoryType(Builder& ir, const Leaf& leaf, IrValue value) {
  if (leaf.inMemory == leaf.inRegister) return value;
  IrValue bits = ir.joinLanes(value, totalBits(leaf.inRegister));
  return ir.resize(bits, leaf.inMemory, !leaf.type.isVector() && isSignedScalar(leaf.type));
}

IrValue fromMemoryType(Builder& ir, const Leaf& leaf, IrValue stored) {
  if (leaf.inMemory == leaf.inRegister) return stored;
  return ir.splitLanes(ir.resize(stored, ir.intType(totalBits(leaf.inRegister))), leaf.inRegister);
}

IrValue loadLeaf(Builder& ir, const Leaf& leaf, const Place& place) {
  const Place own = ir.at(place, leaf.offset);
  if (!isAccessedAsInteger(leaf)) return fromMemoryType(ir, leaf, ir.load(leaf.inMemory, own));
  IrValue whole = ir.load(ir.intType(8 * leaf.type.size()), own);
  return ir.cast(LLVMBitCast, ir.resize(whole, ir.intType(totalBits(leaf.inRegister))), leaf.inRegister);
}

void storeLeaf(Builder& ir, const Leaf& leaf, const Place& place, IrValue value) {
  IrValue stored = toMemoryType(ir, leaf, value);
  if (isAccessedAsInteger(leaf)) {
    IrValue bits = ir.cast(LLVMBitCast, stored, ir.intType(totalBits(leaf.inRegister)));
    stored = ir.resize(bits, ir.intType(8 * leaf.type.size()));
  }
  ir.store(stored, ir.at(place, leaf.offset));
}

}  // namespace kzig::codegen
