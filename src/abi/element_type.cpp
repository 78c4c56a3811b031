#include "abi/element_type.h"

#include <algorithm>
#include <bit>

namespace kzig::abi {
namespace {

using Kind = ElementType::Kind;

constexpr uint32_t kWidestInteger = UINT16_MAX;

/// Whether `size` units from `offset` lie within `total`.
bool fitsIn(uint64_t offset, uint64_t size, uint64_t total) {
  return offset <= total && size <= total - offset;
}

/// Up to 64 bits, a number takes the least power of two that holds it. Wider ones depend on the target.
bool hasStorageForBits(const ElementType& type) {
  const uint64_t bytes = (uint64_t{type.bits} + 7) / 8;
  if (type.bits <= 64) return type.size == std::bit_ceil(bytes);
  return type.size >= bytes && type.size <= std::bit_ceil(bytes);
}

bool isSoundInteger(const ElementType& type) {
  if (type.bits == 0 || type.bits > kWidestInteger || !hasStorageForBits(type)) return false;
  const auto fits = [&](const EnumMember& member) { return member.value.fits(type.bits, type.isSigned); };
  const auto isInPlace = [&](const ElementField& field) {
    return field.type->isScalar() && fitsIn(field.offset, field.type->bits, type.bits);
  };
  return std::ranges::all_of(type.members, fits) &&
         std::ranges::is_sorted(type.members, {}, &EnumMember::value) &&
         std::ranges::all_of(type.fields, isInPlace);
}

bool isSoundFloat(const ElementType& type) {
  const bool isKnown =
      type.bits == 80 || (std::has_single_bit(type.bits) && type.bits >= 16 && type.bits <= 128);
  return isKnown && hasStorageForBits(type);
}

bool isSoundArray(const ElementType& type) {
  if (type.fields.size() != 1) return false;
  const uint64_t elementSize = type.element().size;
  if (type.size % elementSize != 0) return false;
  if (type.sentinel.empty()) return type.length <= type.size / elementSize;
  return type.sentinel.size() == elementSize && type.length < type.size / elementSize;
}

bool isSoundStruct(const ElementType& type) {
  std::vector<ElementField> fields = type.fields;
  std::ranges::sort(fields, {}, &ElementField::offset);
  uint64_t end = 0;
  for (const ElementField& field : fields) {
    if (field.offset < end || !fitsIn(field.offset, field.type->size, type.size)) return false;
    end = field.offset + field.type->size;
  }
  return !fields.empty();
}

}  // namespace

SharedType share(ElementType type) {
  for (const ElementField& field : type.fields) {
    type.parts += field.type->parts;
    type.depth = std::max(type.depth, field.type->depth + 1);
  }
  if (type.parts > kMostTypeParts || type.depth > kDeepestType)
    return std::make_shared<ElementType>(ElementType{.name = type.name, .size = type.size});
  return std::make_shared<ElementType>(std::move(type));
}

bool isSound(const ElementType& type) {
  if (type.size == 0) return false;
  switch (type.kind) {
    case Kind::bool_: return type.size == 1 && type.bits == 1 && type.fields.empty();
    case Kind::integer: return isSoundInteger(type);
    case Kind::float_: return isSoundFloat(type) && type.fields.empty();
    case Kind::array: return isSoundArray(type);
    case Kind::struct_: return isSoundStruct(type);
    case Kind::bytes: return type.fields.empty();
  }
  return false;
}

}  // namespace kzig::abi
