/// Making aggregates in their canonical forms, and taking them apart.

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "pool/tables.h"
#include "support/bug.h"

namespace kzig {
namespace {

bool hasOneValue(Type type) { return type.hasLayout() && type.typeClass() == TypeClass::one_value; }

template <typename Range>
bool isUniform(const Range& items) {
  return !items.empty() && std::equal(items.begin() + 1, items.end(), items.begin());
}

/// Whether some stored field is undefined, and the others are too or carry no information.
bool isAllUndefined(Type type, std::span<const Value> parts) {
  if (std::ranges::none_of(parts, &Value::isUndefined)) return false;
  bool someIsUndefined = false;
  for (size_t index = 0; index < parts.size(); ++index) {
    if (type.isContainer() && type.container().fields[index].isComptime) continue;
    if (parts[index].isUndefined()) {
      someIsUndefined = true;
    } else if (!hasOneValue(parts[index].type())) {
      return false;
    }
  }
  return someIsUndefined;
}

Value packStruct(Pool& pool, Type type, std::span<const Value> parts) {
  if (isAllUndefined(type, parts)) return pool.undefined(type);
  const std::span<const Field> fields = type.fields();
  BigInt bits;
  for (size_t index = 0; index < parts.size(); ++index) {
    if (!parts[index].isUndefined()) bits |= pool.toBits(parts[index]) << fields[index].offset;
  }
  return pool.fromBits(type, bits);
}

Value partOfUndefined(Pool& pool, Type whole, uint64_t index) {
  Type type;
  if (whole.isContainer()) {
    const Field& field = whole.container().fields[index];
    if (field.isComptime) return field.value;
    type = field.type;
  } else {
    type = whole.isArrayOrVector() ? whole.child() : whole.part(index).type;
  }
  return hasOneValue(type) ? pool.onlyValue(type) : pool.undefined(type);
}

}  // namespace

Value Pool::Tables::internBytes(Type type, std::string_view bytes) {
  const auto matches = [&](const AggregateNode& node) { return node.hasBytes && node.bytes == bytes; };
  return internValue<AggregateNode>(ValueKind::aggregate, type, hashBytes(bytes), matches,
                                    [&](AggregateNode& node) {
                                      node.hasBytes = true;
                                      node.bytes = pool.arena.copyText(bytes);
                                    });
}

Value Pool::Tables::internParts(Type type, std::span<const Value> parts) {
  uint64_t hash = 0;
  for (const Value part : parts) hash = hashMix(hash, part.id());
  const auto matches = [&](const AggregateNode& node) { return std::ranges::equal(node.parts, parts); };
  return internValue<AggregateNode>(ValueKind::aggregate, type, hash, matches, [&](AggregateNode& node) {
    node.hasUndefined = std::ranges::any_of(parts, &Value::hasUndefined);
    node.reachesComptimeVariable = std::ranges::any_of(parts, &Value::reachesComptimeVariable);
    node.parts = pool.arena.copy(parts);
  });
}

Value Pool::aggregate(Type type, std::span<const Value> parts) {
  if (!type.isArrayOrVector()) {
    if (type.isPacked()) return packStruct(*this, type, parts);
    return isAllUndefined(type, parts) ? undefined(type) : tables_->internParts(type, parts);
  }
  invariant(parts.size() == type.length(), "an array or vector is given the wrong number of elements");
  if (isUniform(parts)) return repeated(type, parts.front());
  if (type.child() != u8 || std::ranges::any_of(parts, &Value::isUndefined)) {
    return tables_->internParts(type, parts);
  }
  std::string text(parts.size(), '\0');
  std::ranges::transform(parts, text.begin(), [](Value part) { return static_cast<char>(part.toU64()); });
  return tables_->internBytes(type, text);
}

Value Pool::repeated(Type type, Value element) {
  if (type.length() == 0) return aggregate(type, {});
  if (element.isUndefined()) return undefined(type);
  const auto matches = [&](const AggregateNode& node) { return node.repeated == element; };
  return tables_->internValue<AggregateNode>(
      ValueKind::aggregate, type, element.id(), matches, [&](AggregateNode& node) {
        node.hasUndefined = element.hasUndefined();
        node.reachesComptimeVariable = element.reachesComptimeVariable();
        node.repeated = element;
        node.hasBytes = type.child() == u8 && type.length() <= Value::kMaxRepeatedBytes;
        if (node.hasBytes)
          node.bytes = arena.copyText(std::string(type.length(), static_cast<char>(element.toU64())));
      });
}

Value Pool::bytes(Type type, std::string_view elements) {
  invariant(elements.size() == type.length(), "an array or vector is given the wrong number of bytes");
  if (isUniform(elements)) return repeated(type, integer(u8, static_cast<uint8_t>(elements.front())));
  return tables_->internBytes(type, elements);
}

Value Pool::slice(Type type, Value start, Value length) { return aggregate(type, std::array{start, length}); }

Value Pool::string(std::string_view text) {
  const Type array = arrayType(text.size(), u8, terminatedStringType.sentinel());
  return pointer(pointerType({.child = array, .isConst = true}),
                 {.base = Address::Base::constant, .constant = bytes(array, text)});
}

Value Pool::stringSlice(Type type, std::string_view text) {
  const Value content = bytes(arrayType(text.size(), u8, terminatedStringType.sentinel()), text);
  const Value start =
      pointer(type.part(Type::kPointerPart).type, {.base = Address::Base::constant, .constant = content});
  return slice(type, start, usizeValue(text.size()));
}

Value Pool::part(Value whole, uint64_t index) {
  const Type type = whole.type();
  if (type.isArray() && index == type.length()) return type.sentinel();
  if (whole.isUndefined()) return partOfUndefined(*this, type, index);
  if (whole.kind() == ValueKind::integer) {
    const Field& field = type.fields()[index];
    return fromBits(field.type, whole.toInt() >> field.offset);
  }
  invariant(whole.kind() == ValueKind::aggregate, "only an aggregate or packed value has parts");
  const auto& node = *static_cast<const AggregateNode*>(whole.node());
  if (node.repeated) return node.repeated;
  invariant(index < std::max(node.bytes.size(), node.parts.size()), "an aggregate has no such part");
  return node.hasBytes ? integer(u8, static_cast<uint8_t>(node.bytes[index])) : node.parts[index];
}

Value Pool::onlyValue(Type type) {
  if (type.isVoid()) return voidValue;
  if (type.isOptional()) return null(type);
  if (type.isArrayOrVector()) {
    return type.length() == 0 ? aggregate(type, {}) : repeated(type, onlyValue(type.child()));
  }
  if (type.backingInt()) return integer(type, 0);

  invariant(type.isContainer(), "the type has more than one value");
  const Container& container = type.container();
  if (const std::optional<uint32_t> active = container.onlyField) {
    return unionValue(type, *active, onlyValue(container.fields[*active].type));
  }
  std::vector<Value> parts;
  parts.reserve(container.fields.size());
  for (const Field& field : container.fields)
    parts.push_back(field.isComptime ? field.value : onlyValue(field.type));
  return aggregate(type, parts);
}

}  // namespace kzig
