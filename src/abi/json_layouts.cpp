// The kernel info's list of layouts.

#include <algorithm>
#include <array>

#include "abi/json_parts.h"
#include "support/format.h"

namespace kzig::abi {
namespace {

using Kind = ElementType::Kind;

/// In the order of `ElementType::Kind`.
constexpr auto kKindNames =
    std::to_array<std::string_view>({"bool", "integer", "float", "array", "struct", "bytes"});

/// The values are text, since few readers of JSON keep all bits of a large number.
void writeMembers(Json& object, const ElementType& type) {
  Json names = Json::array();
  Json values = Json::array();
  for (const EnumMember& member : type.members) {
    names.push_back(member.name);
    values.push_back(toText(member.value));
  }
  object["names"] = std::move(names);
  object["values"] = std::move(values);
  object["is_exhaustive"] = type.isExhaustive;
}

BigInt readInteger(std::string_view text) {
  const bool isNegative = text.starts_with('-');
  const std::optional<BigInt> magnitude = BigInt::parse(text.substr(isNegative ? 1 : 0));
  if (!magnitude) failAsMalformed("a value of an enum is no integer");
  return isNegative ? -*magnitude : *magnitude;
}

std::vector<EnumMember> readMembers(const Json& object) {
  const Json& names = object.at("names");
  std::vector<EnumMember> members;
  for (size_t index = 0; index < names.size(); ++index)
    members.push_back({names.at(index), readInteger(object.at("values").at(index).get<std::string>())});
  return members;
}

}  // namespace

Json LayoutWriter::add(const SharedType& type) {
  if (type == nullptr) return nullptr;
  if (const auto known = indices_.find(type.get()); known != indices_.end()) return known->second;

  Json object = {
      {"type", type->name}, {"size", type->size}, {"kind", kKindNames.at(static_cast<size_t>(type->kind))}};
  if (type->isScalar()) object["bits"] = type->bits;
  if (type->kind == Kind::integer) object["is_signed"] = type->isSigned;
  if (!type->members.empty()) writeMembers(object, *type);
  if (type->kind == Kind::struct_) object["is_tuple"] = type->isTuple;
  if (type->kind == Kind::array) {
    object["element"] = add(type->fields.front().type);
    object["length"] = type->length;
    object["sentinel"] = toHex(type->sentinel);
    object["is_vector"] = type->isVector;
  } else {
    for (const ElementField& field : type->fields)
      object["fields"].push_back(
          {{"name", field.name}, {"offset", field.offset}, {"layout", add(field.type)}});
  }
  indices_.emplace(type.get(), list_.size());
  list_.push_back(std::move(object));
  return list_.size() - 1;
}

LayoutReader::LayoutReader(const Json& list) {
  for (const Json& object : list.get_ref<const Json::array_t&>()) {
    ElementType type = read(object);
    if (!isSound(type)) failAsMalformed(fmt::format("the layout of '{}' contradicts itself", type.name));
    types_.push_back(share(std::move(type)));
  }
}

const SharedType& LayoutReader::at(const Json& index) const {
  if (!index.is_number_unsigned() || index.get<uint64_t>() >= types_.size())
    failAsMalformed("a layout is used before it is listed");
  return types_[index.get<size_t>()];
}

ElementType LayoutReader::read(const Json& object) const {
  const auto* kind = std::ranges::find(kKindNames, object.at("kind").get<std::string>());
  if (kind == kKindNames.end()) failAsMalformed("a layout is of an unknown kind");
  ElementType type = {.kind = static_cast<Kind>(kind - kKindNames.begin()),
                      .name = object.at("type"),
                      .size = object.at("size")};
  if (type.isScalar()) type.bits = object.at("bits");
  if (type.kind == Kind::integer) type.isSigned = object.at("is_signed");
  if (type.kind == Kind::integer && object.contains("names")) {
    type.members = readMembers(object);
    type.isExhaustive = object.at("is_exhaustive");
  }
  if (type.kind == Kind::struct_) type.isTuple = object.at("is_tuple");
  if (type.kind == Kind::array) {
    type.fields.push_back({.type = at(object.at("element"))});
    type.length = object.at("length");
    type.sentinel = fromHex(object.at("sentinel"));
    type.isVector = object.at("is_vector");
  } else if (object.contains("fields")) {
    for (const Json& field : object.at("fields"))
      type.fields.push_back({field.at("name"), field.at("offset"), at(field.at("layout"))});
  }
  return type;
}

}  // namespace kzig::abi
