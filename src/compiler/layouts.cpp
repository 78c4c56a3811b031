#include "compiler/layouts.h"

#include <algorithm>

namespace kzig::compiler {
namespace {

using abi::ElementType;
using abi::EnumMember;
using Kind = ElementType::Kind;

std::vector<EnumMember> describeMembers(Type type) {
  std::vector<EnumMember> members;
  for (const Field& field : type.fields())
    members.push_back({std::string(field.name.text()), field.value.toInt()});
  std::ranges::sort(members, {}, &EnumMember::value);
  return members;
}

/// Enums and packed types are their integers.
Type storageOf(Type type) { return type.is(TypeKind::enum_) || type.isPacked() ? type.backingInt() : type; }

Kind kindOf(Type type) {
  if (type.isBool()) return Kind::bool_;
  if (type.isFloat()) return Kind::float_;
  if (storageOf(type).isInt() || type.isAddress()) return Kind::integer;
  if (type.is(TypeKind::struct_)) return Kind::struct_;
  const bool hasWholeLanes = type.isVector() && type.child().bitSize() == type.child().size() * 8;
  return type.isArray() || hasWholeLanes ? Kind::array : Kind::bytes;
}

}  // namespace

abi::SharedType LayoutDescriber::describe(Type type) {
  if (const auto found = known_.find(type.id()); found != known_.end()) return found->second;
  return known_.emplace(type.id(), share(describeAnew(type))).first->second;
}

std::vector<abi::ElementField> LayoutDescriber::describeFields(Type type) {
  std::vector<abi::ElementField> fields;
  for (const Field& field : type.fields()) {
    if (field.isComptime || !field.type.hasRuntimeBits()) continue;
    abi::SharedType layout = describe(field.type);
    if (type.isPacked() && !layout->isScalar()) continue;
    fields.push_back({std::string(field.name.text()), field.offset, std::move(layout)});
  }
  return fields;
}

ElementType LayoutDescriber::describeAnew(Type type) {
  ElementType result = {.kind = kindOf(type), .name = toText(type), .size = type.size()};
  if (result.kind == Kind::bytes) return result;
  if (result.kind == Kind::array) {
    result.length = type.length();
    result.isVector = type.isVector();
    result.sentinel = sentinelBytes(type);
    result.fields.push_back({.type = describe(type.child())});
    return result;
  }
  if (result.kind != Kind::struct_) {
    result.bits = type.isAddress() ? static_cast<uint32_t>(type.size() * 8) : storageOf(type).bits();
    result.isSigned = storageOf(type).isSigned();
  }
  if (type.is(TypeKind::enum_)) {
    result.members = describeMembers(type);
    result.isExhaustive = !type.container().isNonExhaustive;
  }
  if (type.is(TypeKind::struct_)) {
    result.fields = describeFields(type);
    result.isTuple = type.isTuple();
  }
  return result;
}

std::string sentinelBytes(Type type) {
  const Value sentinel = type.sentinel();
  const Type element = type.child();
  if (!sentinel || !element.hasLayout() || !element.hasRuntimeBits()) return "";
  std::vector<uint8_t> bytes(element.size());
  if (element.isFloat()) {
    sentinel.toFloat().toBits(element.floatFormat()).toBytes(bytes);
  } else if (element.isBool()) {
    bytes[0] = sentinel.toBool() ? 1 : 0;
  } else if (storageOf(element).isInt()) {
    sentinel.toInt().toBytes(bytes);
  } else {
    return "";
  }
  return {bytes.begin(), bytes.end()};
}

}  // namespace kzig::compiler
