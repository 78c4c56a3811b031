#include "abi/type_names.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

#include "abi/parameters.h"

namespace kzig::abi {
namespace {

using Kind = ElementType::Kind;

/// These bound the recursion, and the products of lengths.
constexpr size_t kLongestName = 256;
constexpr uint64_t kLargestArray = uint64_t{1} << 46;
constexpr uint32_t kWidestScalar = 128;

/// Removes `start` from the text, if it is there.
bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

template <typename Number>
std::optional<Number> takeNumber(std::string_view& text) {
  Number number = 0;
  const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(result.ptr - text.data());
  return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

SharedType shareIfSound(ElementType type) { return isSound(type) ? share(std::move(type)) : nullptr; }

/// Empty unless the type is an integer.
std::string bytesOf(std::optional<int64_t> number, const ElementType& type) {
  if (!number || type.kind != Kind::integer) return "";
  std::vector<uint8_t> bytes(type.size);
  BigInt(*number).toBytes(bytes);
  return {bytes.begin(), bytes.end()};
}

SharedType scalarNamed(std::string_view name) {
  if (name == "bool") return share({.kind = Kind::bool_, .name = "bool", .size = 1, .bits = 1});
  if (name.find_first_of("uif") != 0) return nullptr;
  std::string_view width = name.substr(1);
  const std::optional<uint32_t> bits = take(width, "size") ? 64 : takeNumber<uint32_t>(width);
  if (!bits || !width.empty() || *bits > kWidestScalar) return nullptr;
  return shareIfSound({.kind = name[0] == 'f' ? Kind::float_ : Kind::integer,
                       .name = std::string(name),
                       .size = std::bit_ceil((*bits + 7) / 8),
                       .bits = *bits,
                       .isSigned = name[0] == 'i'});
}

/// `rest` follows the opening bracket.
SharedType arrayNamed(std::string_view name, std::string_view rest) {
  const std::optional<uint32_t> length = takeNumber<uint32_t>(rest);
  const bool hasSentinel = take(rest, ":");
  const std::optional<int64_t> sentinel = hasSentinel ? takeNumber<int64_t>(rest) : std::nullopt;
  const SharedType element = length && take(rest, "]") ? layoutNamed(rest) : nullptr;
  if (element == nullptr || *length >= kLargestArray / element->size) return nullptr;
  return shareIfSound({.kind = Kind::array,
                       .name = std::string(name),
                       .size = (uint64_t{*length} + (hasSentinel ? 1 : 0)) * element->size,
                       .length = *length,
                       .sentinel = bytesOf(sentinel, *element),
                       .fields = {{.type = element}}});
}

/// `rest` follows the opening parenthesis.
SharedType vectorNamed(std::string_view name, std::string_view rest) {
  const std::optional<uint32_t> length = takeNumber<uint32_t>(rest);
  if (!length || !take(rest, ", ") || !rest.ends_with(')')) return nullptr;
  const SharedType lane = scalarNamed(rest.substr(0, rest.size() - 1));
  if (lane == nullptr || lane->bits != lane->size * 8) return nullptr;
  return shareIfSound({.kind = Kind::array,
                       .name = std::string(name),
                       .size = std::bit_ceil(*length * lane->size),
                       .length = *length,
                       .isVector = true,
                       .fields = {{.type = lane}}});
}

/// Null unless it has this size too.
SharedType layoutWithSize(std::string_view name, uint64_t size) {
  const SharedType layout = layoutNamed(name);
  return layout != nullptr && layout->size == size ? layout : nullptr;
}

/// Null if that of some part is unknown.
SharedType layoutOfValue(const TypeInfo& type) {
  if (type.kind == TypeInfo::Kind::pointer && type.size == kAddressBytes)
    return share(
        {.kind = Kind::integer, .name = type.name, .size = kAddressBytes, .bits = kAddressBytes * 8});
  if (type.kind != TypeInfo::Kind::struct_) return layoutWithSize(type.name, type.size);
  ElementType layout = {.kind = Kind::struct_, .name = type.name, .size = type.size};
  for (const Member& field : type.fields) {
    layout.fields.push_back({field.name, field.offset, layoutOfValue(field.type)});
    if (layout.fields.back().type == nullptr) return nullptr;
  }
  return shareIfSound(std::move(layout));
}

AddressSpace spaceAmong(std::string_view qualifiers) {
  std::string_view rest = qualifiers.substr(std::min(qualifiers.find("addrspace(."), qualifiers.size()));
  if (!take(rest, "addrspace(.")) return AddressSpace::generic;
  return addressSpaceNamed(rest.substr(0, rest.find(')'))).value_or(AddressSpace::generic);
}

}  // namespace

SharedType layoutNamed(std::string_view name) {
  if (name.size() > kLongestName) return nullptr;
  std::string_view rest = name;
  if (take(rest, "[")) return arrayNamed(name, rest);
  return take(rest, "@Vector(") ? vectorNamed(name, rest) : scalarNamed(name);
}

void deriveFromNames(TypeInfo& parameter) {
  if (!parameter.pointsToMemory()) {
    parameter.layout = layoutOfValue(parameter);
    return;
  }
  // The pointer's name ends with the element's, which may have qualifiers of its own.
  std::string_view qualifiers = parameter.name;
  if (qualifiers.ends_with(parameter.element)) qualifiers.remove_suffix(parameter.element.size());
  parameter.addressSpace = spaceAmong(qualifiers);
  parameter.layout = layoutWithSize(parameter.element, parameter.elementSize.value_or(0));
  take(qualifiers, "?");
  if (parameter.layout != nullptr && (take(qualifiers, "[:") || take(qualifiers, "[*:"))) {
    const std::optional<int64_t> sentinel = takeNumber<int64_t>(qualifiers);
    parameter.sentinel = bytesOf(sentinel, *parameter.layout);
  }
}

}  // namespace kzig::abi
