#include "support/number_text.h"

#include <string>

namespace kzig {
namespace {

struct SignedText {
  bool isNegative;
  /// Without underscores.
  std::string magnitude;
};

SignedText splitSign(std::string_view text) {
  const bool isNegative = text.starts_with('-');
  std::string magnitude(text.substr(isNegative || text.starts_with('+') ? 1 : 0));
  std::erase(magnitude, '_');
  return {isNegative, std::move(magnitude)};
}

}  // namespace

std::optional<BigInt> parseInteger(std::string_view text) {
  const auto [isNegative, digits] = splitSign(text);
  unsigned base = 10;
  if (digits.starts_with("0x")) base = 16;
  if (digits.starts_with("0o")) base = 8;
  if (digits.starts_with("0b")) base = 2;
  const std::optional<BigInt> value = BigInt::parse(digits.substr(base == 10 ? 0 : 2), base);
  return value && isNegative ? -*value : value;
}

std::optional<Float> parseFloat(std::string_view text, FloatFormat format) {
  const auto [isNegative, digits] = splitSign(text);
  std::optional<Float> value = Float::parse(digits, format);
  if (value && value->isInf()) return std::nullopt;
  if (digits == "inf") value = Float::infinity();
  if (digits == "nan") value = Float::nan();
  return value && isNegative ? value->negate() : value;
}

bool isTooLarge(std::string_view text, FloatFormat format) {
  const std::optional<Float> value = Float::parse(splitSign(text).magnitude, format);
  return value && value->isInf();
}

}  // namespace kzig
