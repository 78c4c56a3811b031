/// A pointer plus or minus a count of elements, and the distance between two pointers.

#include <algorithm>
#include <bit>

#include "sema/coerce/coerce.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/operators.h"
#include "sema/types/types.h"

namespace kzig::sema {
namespace {

/// The pointer's type once it has moved by some multiple of `step` bytes.
Type movedType(Pool& pool, Type type, uint64_t step) {
  PointerInfo info = type.pointer();
  if (info.alignment == 0 || step == 0) return type;
  info.alignment = 1U << std::min(std::countr_zero(info.alignment), std::countr_zero(step));
  return pool.pointerType(info);
}

air::Ref movePointer(Block& block, bool isBackward, const Operands& written) {
  Pool& pool = block.pool;
  const Operands operands = {written.lhs, coerce(block, written.rhs, pool.usize)};
  const Type element = operands.lhs.type().child();
  resolveLayout(block, element, block.here());

  const Value count = definedValue(block, operands.rhs);
  const uint64_t step = count ? count.toU64() * element.size() : element.size();
  const Type type = movedType(pool, operands.lhs.type(), step);
  if (isKnownUndefined(operands.lhs.ref)) return pool.undefined(type);
  if (step == 0) return operands.lhs.ref;
  if (!operands.areKnown()) {
    requireRuntime(block, operands);
    checkRuntimeValue(block, operands.lhs);
    return emit(block, isBackward ? air::Op::ptr_sub : air::Op::ptr_add, type,
                {operands.lhs.ref, operands.rhs.ref});
  }

  const Address& address = operands.lhs.value().address();
  if (isBackward && step > address.offset) {
    Error(block, block.here(), "pointer computation here causes illegal behavior")
        .note(block.here(), "resulting pointer exceeds bounds of containing value which may trigger overflow")
        .raise();
  }
  return pool.pointer(type, address.plus(isBackward ? -step : step));
}

/// What a distance is counted in.
Type unitOf(Type pointer) {
  const Type child = pointer.child();
  return pointer.isSinglePointer() && child.isArray() ? child.child() : child;
}

air::Ref distance(Block& block, const Operands& operands) {
  Pool& pool = block.pool;
  const Type unit = unitOf(operands.lhs.type());
  if (unit != unitOf(operands.rhs.type())) {
    fail(block, block.here(), "incompatible pointer arithmetic operands '{}' and '{}'", operands.lhs.type(),
         operands.rhs.type());
  }
  resolveLayout(block, unit, block.here());
  if (!unit.hasRuntimeBits()) {
    fail(block, block.here(), "pointer subtraction requires element type '{}' to have runtime bits", unit);
  }

  const Value to = definedValue(block, operands.lhs);
  const Value from = definedValue(block, operands.rhs);
  if (to && from && to.address().sameBase(from.address())) {
    if (to.address().offset < from.address().offset)
      fail(block, block.here(), "operation results in overflow");
    return pool.usizeValue((to.address().offset - from.address().offset) / unit.size());
  }
  requireRuntime(block, operands);
  const air::Ref end = emit(block, air::Op::int_from_ptr, pool.usize, {operands.lhs.ref});
  const air::Ref start = emit(block, air::Op::int_from_ptr, pool.usize, {operands.rhs.ref});
  const air::Ref bytes = combine(block, air::Op::sub_wrap, end, start);
  return emit(block, air::Op::div_exact, pool.usize, {bytes, pool.usizeValue(unit.size())});
}

[[noreturn]] void failOperator(const Block& block, std::string_view rhs, std::string_view supported) {
  Error(block, block.here(), "invalid pointer-{} arithmetic operator", rhs)
      .note(block.here(), "pointer-{} arithmetic only supports {}", rhs, supported)
      .raise();
}

}  // namespace

air::Ref pointerArithmetic(Block& block, zir::Op op, const Operands& operands) {
  const Type lhs = operands.lhs.type();
  const Type rhs = operands.rhs.type();
  if (!lhs.isPointer() || lhs.isSlice() || rhs.isSlice()) return {};
  if (rhs.isPointer()) {
    if (op != zir::Op::sub) failOperator(block, "pointer", "subtraction");
    return distance(block, operands);
  }
  if (lhs.isSinglePointer()) return {};
  if (op != zir::Op::add && op != zir::Op::sub) failOperator(block, "integer", "addition and subtraction");
  return movePointer(block, op == zir::Op::sub, operands);
}

}  // namespace kzig::sema
