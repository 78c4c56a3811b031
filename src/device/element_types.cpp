#include "device/element_types.h"

#include <algorithm>

#include "support/bug.h"
#include "support/format.h"
#include "support/text.h"

namespace kzig::device {
namespace {

constexpr uint32_t kWidestNumpyScalar = 64;

/// Enums and packed types are their integers.
Type storageOf(Type type) { return type.is(TypeKind::enum_) || type.isPacked() ? type.backingInt() : type; }

RecordField padding(uint64_t size) { return {RecordField::kPadding, {.size = size}}; }

RecordField describe(Type type);

Dtype recordDtype(Type type) {
  std::vector<Field> fields(type.fields().begin(), type.fields().end());
  std::erase_if(fields, [](const Field& field) { return field.isComptime || !field.type.hasRuntimeBits(); });
  std::ranges::sort(fields, {}, &Field::offset);

  Dtype record;
  for (const Field& field : fields) {
    if (field.offset > record.size) record.fields.push_back(padding(field.offset - record.size));
    record.fields.push_back(describe(field.type));
    // Python reads the escapes that Zig writes.
    record.fields.back().name = quoteString(field.name.text());
    record.size = field.offset + field.type.size();
  }
  if (type.size() > record.size) record.fields.push_back(padding(type.size() - record.size));
  record.size = type.size();
  return record;
}

/// A field with no name yet.
RecordField describe(Type type) {
  if (const std::optional<Dtype> scalar = scalarDtype(storageOf(type))) return {.dtype = *scalar};
  if (type.is(TypeKind::struct_) && !type.isPacked()) return {.dtype = recordDtype(type)};
  const bool isBitVector = type.isVector() && type.child().bitSize() != type.child().size() * 8;
  if (!type.isArrayOrVector() || isBitVector) return {.dtype = {.size = type.size()}};
  RecordField element = describe(type.child());
  element.shape.insert(element.shape.begin(), type.size() / type.child().size());
  return element;
}

/// Removes any sign, and returns whether it was a minus.
bool takeSign(std::string_view& text) {
  const bool isNegative = text.starts_with('-');
  if (isNegative || text.starts_with('+')) text.remove_prefix(1);
  return isNegative;
}

std::optional<BigInt> parseInteger(std::string_view text) {
  const bool isNegative = takeSign(text);
  unsigned base = 10;
  if (text.starts_with("0x")) base = 16;
  if (text.starts_with("0o")) base = 8;
  if (text.starts_with("0b")) base = 2;
  const std::optional<BigInt> magnitude = BigInt::parse(text.substr(base == 10 ? 0 : 2), base);
  return magnitude && isNegative ? -*magnitude : magnitude;
}

std::string withoutUnderscores(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '_');
  return digits;
}

BigInt integerValue(Type type, std::string_view text) {
  const std::optional<BigInt> value = parseInteger(withoutUnderscores(text));
  if (value && value->fits(type.bits(), type.isSigned())) return *value;
  const BigInt limit = BigInt(1) << (type.bits() - (type.isSigned() ? 1 : 0));
  throw UserError(fmt::format("expected an integer from {} to {}, found '{}'",
                              toText(type.isSigned() ? -limit : BigInt(0)), toText(limit - 1), text));
}

BigInt floatBits(Type type, std::string_view text) {
  std::string_view digits = text;
  const bool isNegative = takeSign(digits);
  std::optional<Float> value = Float::parse(withoutUnderscores(digits), type.floatFormat());
  if (value && value->isInf()) throw UserError(fmt::format("{} is too large for '{}'", text, type));
  if (digits == "inf") value = Float::infinity();
  if (digits == "nan") value = Float::nan();
  if (!value) throw UserError(fmt::format("expected a number, found '{}'", text));
  return (isNegative ? value->negate() : *value).toBits(type.floatFormat());
}

BigInt enumValue(Type type, std::string_view text) {
  const std::optional<BigInt> number = parseInteger(withoutUnderscores(text));
  for (const Field& field : type.fields()) {
    if (field.name == text || field.value.toInt() == number) return field.value.toInt();
  }
  if (type.container().isNonExhaustive) return integerValue(type.backingInt(), text);
  throw UserError(fmt::format("expected the name or number of a field of '{}', found '{}'", type, text));
}

BigInt scalarBits(Type type, std::string_view text) {
  if (type.isBool()) {
    if (text == "true" || text == "1") return 1;
    if (text == "false" || text == "0") return 0;
    throw UserError(fmt::format("expected true or false, found '{}'", text));
  }
  if (type.isFloat()) return floatBits(type, text);
  if (type.is(TypeKind::enum_)) return enumValue(type, text);
  if (storageOf(type).isInt()) return integerValue(storageOf(type), text);
  throw UserError(
      fmt::format("expected a .npy file with one value of {} bytes, found '{}'", type.size(), text));
}

}  // namespace

std::optional<Dtype> scalarDtype(Type type) {
  if (type.isBool()) return Dtype{'b', 1};
  if (!(type.isInt() || type.isFloat()) || type.bits() > kWidestNumpyScalar) return std::nullopt;
  if (type.isFloat()) return Dtype{'f', type.size()};
  return Dtype{type.isSigned() ? 'i' : 'u', type.size()};
}

Array zeroArray(Type element, uint64_t count) {
  RecordField form = describe(element);
  form.shape.insert(form.shape.begin(), count);
  return {form.dtype, form.shape, std::string(form.size(), '\0')};
}

std::string parseScalar(Type type, std::string_view text) {
  std::vector<uint8_t> bytes(type.size());
  scalarBits(type, text).toBytes(bytes);
  return {bytes.begin(), bytes.end()};
}

void checkRange(Type element, const Array& array) {
  const uint64_t size = element.size();
  if (element.bits() == size * 8) return;
  const std::span bytes(reinterpret_cast<const uint8_t*>(array.bytes.data()), array.bytes.size());
  for (uint64_t index = 0; index < bytes.size() / size; ++index) {
    const BigInt value = BigInt::fromBytes(bytes.subspan(index * size, size), size * 8, element.isSigned());
    if (!value.fits(element.bits(), element.isSigned())) {
      throw UserError(
          fmt::format("element {} is {}, which does not fit in '{}'", index, toText(value), element));
    }
  }
}

}  // namespace kzig::device
