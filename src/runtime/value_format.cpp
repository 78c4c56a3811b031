#include "runtime/value_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace kzig::runtime {
namespace {

constexpr std::string_view kAlignments = "<^>";

/// Reads any digits at the start of `text`, and removes them.
std::optional<uint32_t> takeNumber(std::string_view& text) {
  uint32_t number = 0;
  const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(result.ptr - text.data());
  return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

/// A width counts bytes.
std::string pad(std::string_view text, const FormatOptions& options) {
  const size_t spare = std::max<size_t>(options.width, text.size()) - text.size();
  size_t before = spare;
  if (options.alignment == '<') before = 0;
  if (options.alignment == '^') before = spare / 2;
  return std::string(before, options.fill).append(text).append(spare - before, options.fill);
}

std::string inCase(std::string digits, const FormatOptions& options) {
  if (options.specifier != 'X') return digits;
  for (char& digit : digits) digit = digit >= 'a' ? static_cast<char>(digit - 'a' + 'A') : digit;
  return digits;
}

std::string utf8Of(uint64_t codepoint) {
  const bool isSurrogate = codepoint >= 0xd800 && codepoint <= 0xdfff;
  if (isSurrogate || codepoint > 0x10ffff) return "\uFFFD";
  if (codepoint < 0x80) return {static_cast<char>(codepoint)};
  std::string bytes;
  // Each further byte takes six bits, and leaves one fewer in the first.
  uint32_t firstLimit = 0x40;
  for (; codepoint >= firstLimit; codepoint >>= 6, firstLimit >>= 1) {
    bytes.insert(bytes.begin(), static_cast<char>(0x80 | (codepoint & 0x3f)));
  }
  return static_cast<char>(codepoint - 2 * firstLimit) + bytes;
}

unsigned baseOf(char specifier) {
  switch (specifier) {
    case 'b': return 2;
    case 'o': return 8;
    case 'x':
    case 'X': return 16;
    default: return 10;
  }
}

/// The number `0.digits` times ten to the power `point`. It has no zero at either end, so 0 has no digits.
class Decimal {
 public:
  /// `text` has digits, perhaps with a point, and perhaps an exponent.
  explicit Decimal(std::string_view text) {
    const size_t exponent = std::min(text.find('e'), text.size());
    digits_ = text.substr(0, exponent);
    point_ = static_cast<int64_t>(std::min(digits_.find('.'), digits_.size()));
    if (exponent != text.size()) point_ += std::stoi(std::string(text.substr(exponent + 1)));
    std::erase(digits_, '.');
    trim();
  }

  std::string positional(std::optional<uint32_t> precision) && {
    if (precision) keep(point_ + *precision);
    return withPointAt(point_, precision);
  }

  std::string scientific(std::optional<uint32_t> precision) && {
    if (precision) keep(int64_t{1} + *precision);
    return fmt::format("{}e{}", withPointAt(1, precision), point_ - 1);
  }

 private:
  void trim() {
    const size_t zeros = std::min(digits_.find_first_not_of('0'), digits_.size());
    digits_.erase(0, zeros).erase(digits_.find_last_not_of('0') + 1);
    point_ = digits_.empty() ? 1 : point_ - static_cast<int64_t>(zeros);
  }

  char digitAt(int64_t index) const {
    return index >= 0 && index < std::ssize(digits_) ? digits_[index] : '0';
  }

  /// Rounds to `count` digits, with halves going up.
  void keep(int64_t count) {
    const bool roundsUp = digitAt(count) >= '5';
    digits_.resize(std::clamp<int64_t>(count, 0, std::ssize(digits_)));
    if (roundsUp) {
      digits_.insert(0, "0");
      ++point_;
      digits_.erase(digits_.find_last_not_of('9') + 1);
      ++digits_.back();
    }
    trim();
  }

  std::string withPointAt(int64_t point, std::optional<uint32_t> precision) const {
    const int64_t end = precision ? point + *precision : std::max(point, std::ssize(digits_));
    std::string text;
    for (int64_t index = std::min<int64_t>(point - 1, 0); index < end; ++index) {
      if (index == point) text += '.';
      text += digitAt(index);
    }
    return text;
  }

  std::string digits_;
  int64_t point_ = 0;
};

/// The fewest digits that read back as this value of this format.
Decimal shortestDecimal(Float magnitude, FloatFormat format) {
  if (format >= FloatFormat::f64) return Decimal(magnitude.toText(format));
  if (format == FloatFormat::f32) return Decimal(fmt::format("{}", static_cast<float>(magnitude.toDouble())));
  for (int precision = 0;; ++precision) {
    const std::string text = fmt::format("{:.{}e}", magnitude.toDouble(), precision);
    if (Float::parse(text, format) == magnitude) return Decimal(text);
  }
}

}  // namespace

FormatOptions parseFormatOptions(std::string_view text) {
  FormatOptions options;
  if (!text.empty() && text[0] != ':') options.specifier = text[0];
  if (text.find(':') == std::string_view::npos) return options;
  text.remove_prefix(text.find(':') + 1);

  if (text.find_first_of(kAlignments, 1) == 1) {
    options.fill = text[0];
    text.remove_prefix(1);
  } else if (text.starts_with('0')) {
    options.fill = '0';
  }
  if (text.find_first_of(kAlignments) == 0) {
    options.alignment = text[0];
    text.remove_prefix(1);
  }
  options.width = takeNumber(text).value_or(0);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    options.precision = takeNumber(text);
  }
  return options;
}

std::string formatInteger(const BigInt& value, bool isSigned, const FormatOptions& options) {
  if (options.specifier == 'u') return utf8Of(value.toU64().value_or(UINT64_MAX));
  if (options.specifier == 'c')
    return pad(std::string(1, static_cast<char>(*value.wrap(8, false).toU64())), options);
  // Given a width, a signed type always shows its sign.
  std::string text = isSigned && options.width != 0 ? "+" : "";
  if (value.isNegative()) text = "-";
  return pad(text + inCase(toText(value.abs(), baseOf(options.specifier)), options), options);
}

std::string formatFloat(Float value, FloatFormat format, const FormatOptions& options) {
  if (!value.isFinite()) return pad(value.toText(format), options);
  Decimal decimal = shortestDecimal(value.abs(), format);
  const bool isScientific = options.specifier == 'e' || options.specifier == 'E';
  const std::string digits = isScientific ? std::move(decimal).scientific(options.precision)
                                          : std::move(decimal).positional(options.precision);
  return pad((value.isNegative() ? "-" : "") + digits, options);
}

std::string formatText(std::string_view text, const FormatOptions& options) {
  if (baseOf(options.specifier) != 16) return pad(text, options);
  std::string digits;
  for (const char byte : text) digits += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  return inCase(digits, options);
}

}  // namespace kzig::runtime
