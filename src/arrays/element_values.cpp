#include "arrays/element_values.h"

#include <fmt/core.h>

#include <algorithm>

#include "arrays/python_literal.h"
#include "support/failure.h"

namespace kzig::arrays {
namespace {

using Kind = ElementType::Kind;

constexpr uint32_t kWidestNumpyScalar = 64;
constexpr uint32_t kLongDoubleBits = 80;

const ElementType& typeOf(const ElementField& field) { return *field.type; }

// ---- Zeros

RecordField padding(uint64_t size) { return {RecordField::kPadding, {.size = size}}; }

RecordField describe(const ElementType& type);

Dtype recordDtype(const ElementType& type) {
  std::vector<ElementField> fields = type.fields;
  std::ranges::sort(fields, {}, &ElementField::offset);

  Dtype record;
  for (const ElementField& field : fields) {
    if (field.offset > record.size) record.fields.push_back(padding(field.offset - record.size));
    record.fields.push_back(describe(*field.type));
    record.fields.back().name = quotePython(field.name);
    record.size = field.offset + field.type->size;
  }
  if (type.size > record.size) record.fields.push_back(padding(type.size - record.size));
  record.size = type.size;
  return record;
}

/// A field with no name yet.
RecordField describe(const ElementType& type) {
  if (type.kind == Kind::struct_) return {.dtype = recordDtype(type)};
  if (type.kind != Kind::array) return {.dtype = scalarDtype(type).value_or(Dtype{.size = type.size})};
  RecordField element = describe(type.element());
  element.shape.insert(element.shape.begin(), type.size / type.element().size);
  return element;
}

bool hasSentinels(const ElementType& type) {
  return !type.sentinel.empty() || std::ranges::any_of(type.fields, hasSentinels, typeOf);
}

void writeSentinels(const ElementType& type, char* start, uint64_t count) {
  if (!hasSentinels(type)) return;
  for (char* value = start; value != start + count * type.size; value += type.size) {
    if (type.kind == Kind::array) {
      writeSentinels(type.element(), value, type.length);
      std::ranges::copy(type.sentinel, value + type.length * type.element().size);
    } else {
      for (const ElementField& field : type.fields) writeSentinels(*field.type, value + field.offset, 1);
    }
  }
}

// ---- Checking values

/// What is wrong with a part of a value.
struct InvalidPart {
  /// From the value to the part, such as `.corners[2]`.
  std::string path;
  std::string problem;
};

std::optional<InvalidPart> within(std::string_view step, InvalidPart part) {
  part.path.insert(0, step);
  return part;
}

bool isInteger(const ElementType& type) { return type.kind == Kind::integer || type.kind == Kind::bool_; }

/// Whether some bytes are no value of the type.
bool isRestricted(const ElementType& type) {
  return (isInteger(type) && type.bits != type.size * 8) || type.isExhaustive || !type.sentinel.empty() ||
         std::ranges::any_of(type.fields, isRestricted, typeOf);
}

std::optional<InvalidPart> checkInteger(const ElementType& type, const BigInt& value) {
  if (!value.fits(type.bits, type.isSigned)) {
    return InvalidPart{"", fmt::format("is {}, which does not fit in '{}'", toText(value), type.name)};
  }
  if (type.isExhaustive && !std::ranges::binary_search(type.members, value, {}, &EnumMember::value)) {
    return InvalidPart{"", fmt::format("is {}, which is no value of '{}'", toText(value), type.name)};
  }
  for (const ElementField& field : type.fields) {
    if (!isInteger(*field.type)) continue;
    const BigInt part = (value >> field.offset).wrap(field.type->bits, field.type->isSigned);
    if (const auto invalid = checkInteger(*field.type, part)) return within("." + field.name, *invalid);
  }
  return std::nullopt;
}

/// `bytes` start with the value.
std::optional<InvalidPart> checkValue(const ElementType& type, std::string_view bytes) {
  if (isInteger(type)) {
    const std::span stored(reinterpret_cast<const uint8_t*>(bytes.data()), type.size);
    return checkInteger(type, BigInt::fromBytes(stored, type.size * 8, type.isSigned));
  }
  if (type.kind != Kind::array) {
    for (const ElementField& field : type.fields) {
      if (const auto invalid = checkValue(*field.type, bytes.substr(field.offset))) {
        return within("." + field.name, *invalid);
      }
    }
    return std::nullopt;
  }
  const ElementType& element = type.element();
  if (!bytes.substr(type.length * element.size).starts_with(type.sentinel)) {
    return InvalidPart{"", fmt::format("does not end with the sentinel of '{}'", type.name)};
  }
  if (!isRestricted(element)) return std::nullopt;
  for (uint64_t index = 0; index < type.length; ++index) {
    if (const auto invalid = checkValue(element, bytes.substr(index * element.size))) {
      return within(fmt::format("[{}]", index), *invalid);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Dtype> scalarDtype(const ElementType& type) {
  if (type.kind == Kind::bool_) return Dtype{'b', 1};
  const bool isNarrow = type.bits <= kWidestNumpyScalar;
  const bool isLongDouble = type.bits == kLongDoubleBits && type.size == kLongDoubleSize;
  if (type.kind == Kind::float_ && (isNarrow || isLongDouble)) return Dtype{'f', type.size};
  if (type.kind == Kind::integer && isNarrow) return Dtype{type.isSigned ? 'i' : 'u', type.size};
  return std::nullopt;
}

std::string zeroElements(const ElementType& type, uint64_t count) {
  std::string bytes(sizeOf({.size = type.size}, {count}), '\0');
  writeSentinels(type, bytes.data(), count);
  return bytes;
}

Array zeroArray(const ElementType& type, uint64_t count) {
  RecordField form = describe(type);
  form.shape.insert(form.shape.begin(), count);
  return {form.dtype, form.shape, zeroElements(type, count)};
}

void checkValues(const ElementType& type, std::string_view elements) {
  if (!isRestricted(type)) return;
  for (uint64_t index = 0; index < elements.size() / type.size; ++index) {
    if (const auto invalid = checkValue(type, elements.substr(index * type.size))) {
      const std::string place = invalid->path.empty() ? "" : fmt::format("'{}' of ", invalid->path);
      throw Failure(fmt::format("{}element {} {}", place, index, invalid->problem));
    }
  }
}

}  // namespace kzig::arrays
