#include "runtime/message.h"

#include <algorithm>
#include <charconv>

#include "runtime/value_format.h"

namespace kzig::runtime {
namespace {

constexpr uint64_t kWordBits = 32;

/// A template comes from a file, and must not make one value fill the memory.
constexpr uint32_t kWidestField = 1 << 20;

std::optional<FloatFormat> floatFormatOf(uint64_t bits) {
  using enum FloatFormat;
  for (const FloatFormat format : {f16, f32, f64, f80, f128}) {
    if (bitsOf(format) == bits) return format;
  }
  return std::nullopt;
}

/// The N of `uN`, `iN` or `fN`.
std::optional<uint16_t> bitsOfNumber(std::string_view type) {
  if (type.find_first_of("uif") != 0) return std::nullopt;
  uint16_t bits = 0;
  const char* end = type.data() + type.size();
  const std::from_chars_result parsed = std::from_chars(type.data() + 1, end, bits);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(bits) : std::nullopt;
}

/// Each step returns false if the words do not hold what it needs, or the template is malformed.
class Formatter {
 public:
  Formatter(std::span<const uint32_t> words, const MessageTables& tables) : words_(words), tables_(tables) {}

  std::string run() && {
    while (!words_.empty()) {
      const uint32_t number = *takeWord();
      if (number == 0) continue;
      if (number >= tables_.templates.size() || !expand(tables_.templates[number])) return text_ + "...";
    }
    return std::move(text_);
  }

 private:
  std::optional<uint32_t> takeWord() {
    if (words_.empty()) return std::nullopt;
    const uint32_t word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  /// The words that hold this many bits, or all that are left.
  std::span<const uint8_t> takeBits(uint64_t bits) {
    const std::span taken = words_.first(std::min((bits + kWordBits - 1) / kWordBits, words_.size()));
    words_ = words_.subspan(taken.size());
    return {reinterpret_cast<const uint8_t*>(taken.data()), taken.size_bytes()};
  }

  bool expand(std::string_view rest) {
    for (size_t brace = 0; (brace = rest.find_first_of("{}")) != std::string_view::npos;) {
      text_ += rest.substr(0, brace);
      rest.remove_prefix(brace);
      if (rest.starts_with("{{") || rest.starts_with("}}")) {
        text_ += rest[0];
        rest.remove_prefix(2);
        continue;
      }
      const size_t end = rest.find('}', 1);
      if (rest[0] != '{' || end == std::string_view::npos || !showValue(rest.substr(1, end - 1)))
        return false;
      rest.remove_prefix(end + 1);
    }
    text_ += rest;
    return true;
  }

  bool showValue(std::string_view placeholder) {
    const std::string_view type = placeholder.substr(0, placeholder.find(' '));
    const FormatOptions options =
        parseFormatOptions(placeholder.substr(std::min(type.size() + 1, placeholder.size())));
    if (std::max(options.width, options.precision.value_or(0)) > kWidestField) return false;
    if (type == "text") return showText(options);
    if (type == "error") return showError(options);

    const std::optional<uint16_t> bits = bitsOfNumber(type);
    if (!bits) return false;
    const std::span<const uint8_t> bytes = takeBits(*bits);
    if (bytes.size() * 8 < *bits) return false;
    const bool isSigned = type[0] == 'i';
    const BigInt value = BigInt::fromBytes(bytes, *bits, isSigned);
    if (type[0] != 'f') {
      text_ += formatInteger(value, isSigned, options);
      return true;
    }
    const std::optional<FloatFormat> format = floatFormatOf(*bits);
    if (format) text_ += formatFloat(Float::fromBits(value, *format), *format, options);
    return format.has_value();
  }

  bool showText(const FormatOptions& options) {
    const std::optional<uint32_t> length = takeWord();
    if (!length) return false;
    const std::span<const uint8_t> bytes = takeBits(uint64_t{*length} * 8);
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    text_ += formatText(text.substr(0, *length), options);
    return text.size() >= *length;
  }

  bool showError(const FormatOptions& options) {
    const uint32_t code = takeWord().value_or(0);
    if (code == 0 || code > tables_.errors.size()) return false;
    text_ += formatText(tables_.errors[code - 1], options);
    return true;
  }

  std::span<const uint32_t> words_;
  const MessageTables& tables_;
  std::string text_;
};

}  // namespace

std::string formatMessage(std::span<const uint32_t> words, const MessageTables& tables) {
  return Formatter(words, tables).run();
}

}  // namespace kzig::runtime
