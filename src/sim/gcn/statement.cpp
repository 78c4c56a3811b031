#include "sim/gcn/statement.h"

#include <algorithm>
#include <charconv>

#include "support/split_join.h"
#include "support/text.h"

namespace kzig::sim::gcn {
namespace {

bool removePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool removeSuffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

bool unwrap(std::string_view& text, std::string_view opening, std::string_view closing) {
  return removePrefix(text, opening) && removeSuffix(text, closing);
}

std::optional<uint64_t> parseInteger(std::string_view text) {
  const bool isNegative = removePrefix(text, "-");
  const int base = removePrefix(text, "0x") ? 16 : 10;
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return isNegative ? -value : value;
}

std::optional<Operand> parseConstant(std::string_view text) {
  unwrap(text, "lit(", ")");
  if (const std::optional<uint64_t> value = parseInteger(text))
    return Operand{.kind = text.starts_with("0x") ? Operand::Kind::literal : Operand::Kind::integer,
                   .bits = *value};
  double real = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), real);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return Operand{.kind = Operand::Kind::real, .bits = std::bit_cast<uint64_t>(real)};
}

std::optional<Operand> parseNamed(std::string_view text) {
  if (text == "off" || text == "null") return Operand();
  if (text == "m0") return Operand::scalars(m0);
  if (text == "src_scc") return Operand::scalars(scc);
  if (text == "src_shared_base") return Operand::constant(kSharedAperture);
  if (text == "src_shared_limit") return Operand::constant(kSharedAperture + UINT32_MAX);
  if (text == "src_private_base") return Operand::constant(kPrivateAperture);
  if (text == "src_private_limit") return Operand::constant(kPrivateAperture + UINT32_MAX);
  const bool isHigh = removeSuffix(text, "_hi");
  const uint32_t count = isHigh || removeSuffix(text, "_lo") ? 1 : 2;
  constexpr std::array<std::pair<std::string_view, ScalarRegister>, 4> kPairs = {
      {{"vcc", vcc}, {"exec", exec}, {"flat_scratch", flat_scratch}, {"xnack_mask", xnack_mask}}};
  for (const auto& [name, index] : kPairs) {
    if (text == name) return Operand::scalars(index + (isHigh ? 1 : 0), count);
  }
  return std::nullopt;
}

/// Such as `v1`, `v1.h` or `s[2:3]`.
std::optional<Operand> parseNumbered(std::string_view text) {
  Operand operand = {.kind = Operand::Kind::scalar};
  if (removePrefix(text, "v")) {
    operand.kind = Operand::Kind::vector;
  } else if (removePrefix(text, "a")) {
    operand = {.kind = Operand::Kind::vector, .index = kFirstAccumulator};
  } else if (removePrefix(text, "ttmp")) {
    operand.index = first_trap_temporary;
  } else if (!removePrefix(text, "s")) {
    return std::nullopt;
  }
  if (removeSuffix(text, ".l")) operand.halves = Halves::low;
  if (removeSuffix(text, ".h")) operand.halves = Halves::high;
  unwrap(text, "[", "]");
  const size_t colon = text.find(':');
  const std::optional<uint64_t> first = parseInteger(text.substr(0, colon));
  const std::optional<uint64_t> last = colon == text.npos ? first : parseInteger(text.substr(colon + 1));
  if (!first || !last) return std::nullopt;
  return operand.part(*first, *last - *first + 1);
}

/// Words end at a space or comma that is not within brackets. Empty if there is none left.
std::string_view takeWord(std::string_view& text) {
  constexpr std::string_view kSeparators = " \t,";
  text.remove_prefix(std::min(text.find_first_not_of(kSeparators), text.size()));
  size_t length = 0;
  for (int depth = 0; length < text.size(); ++length) {
    const char byte = text[length];
    if (depth == 0 && kSeparators.find(byte) != kSeparators.npos) break;
    if (byte == '(' || byte == '[') ++depth;
    if (byte == ')' || byte == ']') --depth;
  }
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

}  // namespace

std::optional<Operand> parseOperand(std::string_view text) {
  const bool isNumber = text.size() > 1 && isDigit(text[1]);
  const bool isNegated = (!isNumber && removePrefix(text, "-")) || unwrap(text, "neg(", ")");
  const bool isAbsolute = unwrap(text, "|", "|");
  const bool isSignExtended = unwrap(text, "sext(", ")");
  std::optional<Operand> operand = parseNumbered(text);
  if (!operand) operand = parseNamed(text);
  if (!operand) operand = parseConstant(text);
  if (!operand) return std::nullopt;
  operand->isNegated = isNegated;
  operand->isAbsolute = isAbsolute;
  operand->isSignExtended = isSignExtended;
  return operand;
}

Statement::Statement(std::string_view text, uint32_t firstWord, Isa target)
    : isa(target), immediate(firstWord) {
  std::string_view mnemonic = takeWord(text);
  for (const std::string_view suffix : {"_dpp", "_sdwa", "_e32", "_e64"})
    hasEncodingSuffix |= removeSuffix(mnemonic, suffix);
  if (removePrefix(mnemonic, "v_dual_")) name_ = "v_";
  name_ += mnemonic;
  for (std::string_view word = takeWord(text); !word.empty(); word = takeWord(text)) addWord(word);
}

void Statement::addWord(std::string_view word) {
  if (const std::optional<Operand> parsed = parseOperand(word)) return operands.push_back(*parsed);
  const std::string_view modifier = word.substr(0, word.find_first_of(":("));
  word.remove_prefix(modifier.size());
  if (!removePrefix(word, ":")) unwrap(word, "(", ")");
  modifiers_.push_back({modifier, word});
}

const Operand& Statement::operand(size_t index) const {
  if (index >= operands.size()) throw NotCovered();
  return operands[index];
}

std::optional<std::string_view> Statement::takeText(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier, &Modifier::name);
  if (found == modifiers_.end()) return std::nullopt;
  const std::string_view value = found->value;
  modifiers_.erase(found);
  return value;
}

std::optional<int64_t> Statement::takeNumber(std::string_view modifier) {
  const std::optional<std::string_view> text = takeText(modifier);
  if (!text) return std::nullopt;
  if (const std::optional<uint64_t> value = parseInteger(*text)) return *value;
  throw NotCovered();
}

std::optional<uint32_t> Statement::takeList(std::string_view modifier, uint32_t bitsEach) {
  std::optional<std::string_view> text = takeText(modifier);
  if (!text) return std::nullopt;
  unwrap(*text, "[", "]");
  uint32_t packed = 0;
  uint32_t position = 0;
  for (const std::string_view element : split(*text, ',')) {
    packed |= parseInteger(element).value_or(0) << position;
    position += bitsEach;
  }
  return packed;
}

}  // namespace kzig::sim::gcn
