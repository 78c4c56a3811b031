/// Interning of all values but aggregates.

#include <algorithm>

#include "pool/tables.h"

namespace kzig {
namespace {

/// The integers from 0 up to this many bits have a slot in `TypeNode::smallValues`.
constexpr uint32_t kSmallValueBits = 10;

constexpr auto kAlways = [](const ValueNode&) { return true; };

size_t smallValueCount(Type type) {
  return size_t{1} << (type.isInt() ? std::min(type.bits(), kSmallValueBits) : kSmallValueBits);
}

uint64_t baseNumber(const Address& address) {
  switch (address.base) {
    case Address::Base::integer: return 0;
    case Address::Base::global: return address.global->index;
    case Address::Base::function: return address.function->index;
    case Address::Base::constant:
    case Address::Base::comptime_field: return address.constant.id();
    case Address::Base::variable: break;
  }
  return address.variable;
}

}  // namespace

Value Pool::undefined(Type type) {
  return tables_->internValue<ValueNode>(ValueKind::undefined, type, 0, kAlways,
                                         [](ValueNode& node) { node.hasUndefined = true; });
}

Value Pool::null(Type type) {
  return tables_->internValue<ValueNode>(ValueKind::null, type, 0, kAlways, [](ValueNode&) {});
}

Value Pool::integer(Type type, const BigInt& value) {
  if (!value.fits(kSmallValueBits, false) || !type.isAnyInt()) return tables_->internInteger(type, value);

  std::span<Value>& smallValues = type.data().smallValues;
  if (smallValues.empty()) smallValues = arena.array<Value>(smallValueCount(type));
  const uint64_t number = value.lowWord();
  if (number >= smallValues.size()) return tables_->internInteger(type, value);
  Value& known = smallValues[number];
  if (!known) known = tables_->internInteger(type, value);
  return known;
}

Value Pool::Tables::internInteger(Type type, const BigInt& value) {
  using Range = IntegerNode::Range;
  const uint64_t lowWord = value.lowWord();
  if (value.fits(64, value.isNegative())) [[likely]] {
    const Range range = value.isNegative() ? Range::negative_i64 : Range::u64;
    const auto matches = [&](const IntegerNode& node) {
      return node.lowWord == lowWord && node.range == range;
    };
    return internValue<IntegerNode>(ValueKind::integer, type, lowWord, matches, [&](IntegerNode& node) {
      node.range = range;
      node.lowWord = lowWord;
    });
  }
  const auto matches = [&](const IntegerNode& node) {
    return node.range == Range::wide && value == static_cast<const WideIntegerNode&>(node).value;
  };
  return internValue<WideIntegerNode>(ValueKind::integer, type, value.hash(), matches,
                                      [&](WideIntegerNode& node) {
                                        node.range = Range::wide;
                                        node.lowWord = lowWord;
                                        node.value = value.store(pool.arena);
                                      });
}

Value Pool::floating(Type type, Float value) {
  return tables_->internValue<FloatNode>(
      ValueKind::float_, type, value.hash(),
      [&](const FloatNode& node) { return node.value.identical(value); },
      [&](FloatNode& node) { node.value = value; });
}

Value Pool::Tables::internName(ValueKind kind, Type type, Name name) {
  return internValue<NameNode>(
      kind, type, name.id(), [&](const NameNode& node) { return node.name == name; },
      [&](NameNode& node) { node.name = name; });
}

Value Pool::enumLiteral(Name literal) {
  return tables_->internName(ValueKind::enum_literal, enumLiteralType, literal);
}

Value Pool::error(Type type, Name errorName) {
  errorCode(errorName);
  return tables_->internName(ValueKind::error, type, errorName);
}

Value Pool::Tables::internPayload(ValueKind kind, Type type, uint32_t activeField, Value payload) {
  const auto matches = [&](const PayloadNode& node) {
    return node.activeField == activeField && node.payload == payload;
  };
  const uint64_t hash = uint64_t{activeField} << 32 | payload.id();
  return internValue<PayloadNode>(kind, type, hash, matches, [&](PayloadNode& node) {
    node.hasUndefined = payload.hasUndefined();
    node.reachesComptimeVariable = payload.reachesComptimeVariable();
    node.activeField = activeField;
    node.payload = payload;
  });
}

Value Pool::wrapped(Type type, Value payload) {
  return tables_->internPayload(ValueKind::wrapped, type, 0, payload);
}

Value Pool::unionValue(Type type, uint32_t field, Value payload) {
  if (type.isPacked()) return payload.isUndefined() ? undefined(type) : fromBits(type, toBits(payload));
  return tables_->internPayload(ValueKind::union_, type, field, payload);
}

Value Pool::pointer(Type type, const Address& address) {
  const auto matches = [&](const PointerNode& node) { return node.address == address; };
  const uint64_t hash =
      hashMix(baseNumber(address) << 32 | static_cast<uint64_t>(address.base), address.offset << 3);
  return tables_->internValue<PointerNode>(ValueKind::pointer, type, hash, matches, [&](PointerNode& node) {
    node.reachesComptimeVariable = address.base == Address::Base::variable ||
                                   (address.constant && address.constant.reachesComptimeVariable());
    node.address = address;
  });
}

Value Pool::Tables::internFunction(Type type, Function& function) {
  return internValue<FunctionNode>(
      ValueKind::function, type, function.index,
      [&](const FunctionNode& node) { return node.function == &function; },
      [&](FunctionNode& node) { node.function = &function; });
}

Value Pool::function(Function& function) { return tables_->internFunction(function.type, function); }

}  // namespace kzig
