#include "arrays/scalar_text.h"

#include <fmt/core.h>

#include "abi/type_names.h"
#include "support/failure.h"
#include "support/number_text.h"

namespace kzig::arrays {
namespace {

using Kind = ElementType::Kind;

BigInt integerWithin(const BigInt& least, const BigInt& greatest, std::string_view text) {
  const std::optional<BigInt> value = parseInteger(text);
  if (value && *value >= least && *value <= greatest) return *value;
  throw Failure(
      fmt::format("expected an integer from {} to {}, found '{}'", toText(least), toText(greatest), text));
}

BigInt integerValue(const ElementType& type, std::string_view text) {
  return integerWithin(BigInt::minOf(type.bits, type.isSigned), BigInt::maxOf(type.bits, type.isSigned),
                       text);
}

FloatFormat floatFormatOf(uint32_t bits) {
  switch (bits) {
    case 16: return FloatFormat::f16;
    case 32: return FloatFormat::f32;
    case 64: return FloatFormat::f64;
    case 80: return FloatFormat::f80;
    default: return FloatFormat::f128;
  }
}

BigInt floatBits(const ElementType& type, std::string_view text) {
  const FloatFormat format = floatFormatOf(type.bits);
  if (isTooLarge(text, format)) throw Failure(fmt::format("{} is too large for '{}'", text, type.name));
  const std::optional<Float> value = parseFloat(text, format);
  if (!value) throw Failure(fmt::format("expected a number, found '{}'", text));
  return value->toBits(format);
}

BigInt enumValue(const ElementType& type, std::string_view text) {
  const std::optional<BigInt> number = parseInteger(text);
  for (const EnumMember& member : type.members) {
    if (member.name == text || member.value == number) return member.value;
  }
  if (!type.isExhaustive) return integerValue(type, text);
  throw Failure(fmt::format("expected the name or number of a field of '{}', found '{}'", type.name, text));
}

BigInt scalarBits(const ElementType& type, std::string_view text) {
  if (type.kind == Kind::bool_) {
    if (text == "true" || text == "1") return 1;
    if (text == "false" || text == "0") return 0;
    throw Failure(fmt::format("expected true or false, found '{}'", text));
  }
  if (type.kind == Kind::float_) return floatBits(type, text);
  if (type.kind == Kind::integer)
    return type.members.empty() ? integerValue(type, text) : enumValue(type, text);
  throw Failure(fmt::format("expected a .npy file with one value of {} bytes, found '{}'", type.size, text));
}

std::string bytesOf(const BigInt& bits, uint64_t size) {
  std::vector<uint8_t> bytes(size);
  bits.toBytes(bytes);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

std::string parseScalar(const ElementType& type, std::string_view text) {
  return bytesOf(scalarBits(type, text), type.size);
}

std::string parseIntegerOfEitherSign(uint64_t size, std::string_view text) {
  if (text == "true" || text == "false") return bytesOf(text == "true" ? 1 : 0, size);
  return bytesOf(integerWithin(BigInt::minOf(size * 8, true), BigInt::maxOf(size * 8, false), text), size);
}

std::string parseBits(uint64_t size, std::string_view text) {
  const abi::SharedType integer = abi::layoutNamed(fmt::format("u{}", size * 8));
  if (integer == nullptr || integer->size != size) return parseScalar({.size = size}, text);
  const abi::SharedType real = abi::layoutNamed(fmt::format("f{}", size * 8));
  const bool isInteger = text == "true" || text == "false" || parseInteger(text);
  return isInteger || real == nullptr ? parseIntegerOfEitherSign(size, text) : parseScalar(*real, text);
}

}  // namespace kzig::arrays
