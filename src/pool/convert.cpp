/// Values under other types, and as bits.

#include <vector>

#include "pool/tables.h"
#include "support/bug.h"

namespace kzig {
namespace {

Address nullAddress(const Pool& pool, Type pointer) {
  return {.offset = pool.target.nullAddress(pointer.pointer().space)};
}

Value retypeAggregate(Pool& pool, Value value, Type type) {
  if (const Value element = value.repeated()) return pool.repeated(type, pool.retype(element, type.child()));
  if (const std::optional<std::string_view> text = value.bytes(); text && type.child() == pool.u8) {
    return pool.bytes(type, *text);
  }
  const bool hasElements = type.isArrayOrVector();
  std::vector<Value> parts(hasElements ? type.length() : value.parts().size());
  for (size_t index = 0; index < parts.size(); ++index) {
    parts[index] = pool.retype(pool.part(value, index), hasElements ? type.child() : type.part(index).type);
  }
  return pool.aggregate(type, parts);
}

/// `value` is a pointer or slice, and `type` an optional one.
Value wrapPointer(Pool& pool, Value value, Type type) {
  const bool isNull = type.isAddress() && value.address() == nullAddress(pool, type.child());
  return isNull ? pool.null(type) : pool.wrapped(type, pool.retype(value, type.child()));
}

}  // namespace

Value Pool::retype(Value value, Type type) {
  if (value.type() == type) return value;
  if (value.isUndefined()) return undefined(type);
  if (value.type().isPointer() && type.isOptional()) return wrapPointer(*this, value, type);

  switch (value.kind()) {
    case ValueKind::null: return type.isPointer() ? pointer(type, nullAddress(*this, type)) : null(type);
    case ValueKind::integer:
      return type.isInt() ? fromBits(type, value.toInt()) : integer(type, value.toInt());
    case ValueKind::float_: return floating(type, value.toFloat());
    case ValueKind::error: return error(type, value.name());
    case ValueKind::wrapped:
      if (type.isPointer()) return retype(value.payload(), type);
      return wrapped(type, retype(value.payload(), type.child()));
    case ValueKind::pointer: return pointer(type, value.address());
    case ValueKind::aggregate: return retypeAggregate(*this, value, type);
    case ValueKind::function: return tables_->internFunction(type, value.function());
    case ValueKind::type:
    case ValueKind::undefined:
    case ValueKind::unit:
    case ValueKind::enum_literal:
    case ValueKind::union_: break;
  }
  bug("a value of type '" + toText(value.type()) + "' cannot be retyped as '" + toText(type) + "'");
}

BigInt Pool::toBits(Value value) {
  switch (value.kind()) {
    case ValueKind::unit: return 0;
    case ValueKind::integer: return value.toInt().wrap(value.type().bitSize(), false);
    case ValueKind::float_: return value.toFloat().toBits(value.type().floatFormat());
    case ValueKind::error: return errorCode(value.name());
    default: bug("'" + toText(value) + "' has no logical bits");
  }
}

Value Pool::fromBits(Type type, const BigInt& bits) {
  if (type.isVoid()) return voidValue;
  if (type.isFloat()) return floating(type, Float::fromBits(bits, type.floatFormat()));
  const Type backing = type.backingInt();
  invariant(backing && backing.isInt() && !type.isErrorSet(), "no value of the type can be made from bits");
  return integer(type, bits.wrap(backing.bits(), backing.isSigned()));
}

}  // namespace kzig
