#include "runtime/message.h"

#include <algorithm>

#include "runtime/value_format.h"
#include "support/bug.h"

namespace kzig::runtime {
namespace {

constexpr uint64_t kWordBits = 32;

FloatFormat floatFormatOf(uint64_t bits) {
  using enum FloatFormat;
  for (const FloatFormat format : {f16, f32, f64, f80, f128}) {
    if (bitsOf(format) == bits) return format;
  }
  bug("a template names an unknown float type");
}

/// Each step returns false if the words do not hold what it needs.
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
      invariant(rest[0] == '{' && end != std::string_view::npos, "a template has a lone brace");
      if (!showValue(rest.substr(1, end - 1))) return false;
      rest.remove_prefix(end + 1);
    }
    text_ += rest;
    return true;
  }

  bool showValue(std::string_view placeholder) {
    const std::string_view type = placeholder.substr(0, placeholder.find(' '));
    const FormatOptions options =
        parseFormatOptions(placeholder.substr(std::min(type.size() + 1, placeholder.size())));
    if (type == "text") return showText(options);
    if (type == "error") return showError(options);

    const uint64_t bits = std::stoul(std::string(type.substr(1)));
    const std::span<const uint8_t> bytes = takeBits(bits);
    if (bytes.size() * 8 < bits) return false;
    const bool isSigned = type[0] == 'i';
    const BigInt value = BigInt::fromBytes(bytes, bits, isSigned);
    if (type[0] == 'f') {
      text_ += formatFloat(Float::fromBits(value, floatFormatOf(bits)), floatFormatOf(bits), options);
    } else {
      text_ += formatInteger(value, isSigned, options);
    }
    return true;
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
