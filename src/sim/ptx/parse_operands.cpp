#include "sim/ptx/parse_operands.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "support/format.h"

namespace kzig::sim::ptx {
namespace {

using enum Operand::Kind;

constexpr std::string_view kWarpSize = "WARP_SZ";

template <typename Number, typename... Base>
Number parseDigits(const Token& token, std::string_view digits, Base... base) {
  Number value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base...);
  if (error != std::errc() || end != digits.data() + digits.size())
    failOnLine(token.line, fmt::format("'{}' is not a number of up to 64 bits", token.text));
  return value;
}

Operand parseLiteral(const Token& token) {
  std::string_view text = token.text;
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
  if (prefix == 'f') return {.kind = single_float, .value = parseDigits<uint32_t>(token, text.substr(2), 16)};
  if (prefix == 'd') return {.kind = double_float, .value = parseDigits<uint64_t>(token, text.substr(2), 16)};
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos)
    return {.kind = double_float, .value = std::bit_cast<uint64_t>(parseDigits<double>(token, text))};
  if (text.ends_with('U')) text.remove_suffix(1);
  if (prefix == 'x' || prefix == 'b')
    return {.kind = integer, .value = parseDigits<uint64_t>(token, text.substr(2), prefix == 'x' ? 16 : 2)};
  return {.kind = integer, .value = parseDigits<uint64_t>(token, text, text[0] == '0' ? 8 : 10)};
}

uint64_t integerOf(const Tokens& tokens, const Operand& number) {
  if (number.kind != integer) failOnLine(tokens.peek().line, "expected an integer, found a float");
  return number.value;
}

Operand parseUnary(Tokens& tokens) {
  if (tokens.isAt(Token::Kind::number)) return parseLiteral(tokens.take());
  if (tokens.take(kWarpSize)) return {.kind = integer, .value = 32};
  const Tokens::Nesting nesting(tokens);
  if (tokens.take("+")) return parseUnary(tokens);
  if (tokens.take("~")) return {.kind = integer, .value = ~integerOf(tokens, parseUnary(tokens))};
  if (tokens.take("-")) {
    Operand number = parseUnary(tokens);
    const uint64_t signBit = uint64_t{1} << (number.kind == single_float ? 31 : 63);
    number.value = number.kind == integer ? -number.value : number.value ^ signBit;
    return number;
  }
  if (!tokens.take("(")) tokens.failToFind("an operand");
  Operand number = parseNumber(tokens);
  tokens.expect(")");
  return number;
}

struct BinaryOperator {
  std::string_view text;
  int precedence;
  uint64_t (*apply)(uint64_t a, uint64_t b);
};

uint64_t signedQuotient(uint64_t a, uint64_t b) {
  return b == UINT64_MAX ? -a : static_cast<int64_t>(a) / static_cast<int64_t>(b);
}

constexpr int kSumPrecedence = 5;

constexpr auto kOperators = std::to_array<BinaryOperator>({
    {"|", 1, [](uint64_t a, uint64_t b) { return a | b; }},
    {"^", 2, [](uint64_t a, uint64_t b) { return a ^ b; }},
    {"&", 3, [](uint64_t a, uint64_t b) { return a & b; }},
    {"<<", 4, [](uint64_t a, uint64_t b) { return a << b % 64; }},
    {">>", 4, [](uint64_t a, uint64_t b) -> uint64_t { return static_cast<int64_t>(a) >> b % 64; }},
    {"+", kSumPrecedence, [](uint64_t a, uint64_t b) { return a + b; }},
    {"-", kSumPrecedence, [](uint64_t a, uint64_t b) { return a - b; }},
    {"*", 6, [](uint64_t a, uint64_t b) { return a * b; }},
    {"/", 6, signedQuotient},
    {"%", 6, [](uint64_t a, uint64_t b) { return a % b; }},
});

/// Goes on from `left` for as long as the operators bind at least as tightly as `least`.
Operand parseBinary(Tokens& tokens, Operand left, int least) {
  while (!tokens.isAt(",") && !tokens.isAt(";")) {
    const auto* found = std::ranges::find(kOperators, tokens.peek().text, &BinaryOperator::text);
    if (found == kOperators.end() || found->precedence < least) break;
    const Token sign = tokens.take();
    const uint64_t right = integerOf(tokens, parseBinary(tokens, parseUnary(tokens), found->precedence + 1));
    if (right == 0 && (sign.text == "/" || sign.text == "%")) failOnLine(sign.line, "division by zero");
    left.value = found->apply(integerOf(tokens, left), right);
  }
  return left;
}

bool isAtName(const Tokens& tokens) { return tokens.isAt(Token::Kind::word) && !tokens.isAt(kWarpSize); }

Operand parseName(Tokens& tokens) {
  Operand operand = {.name = tokens.expect(Token::Kind::word, "a name")};
  if (tokens.isAt(Token::Kind::dotted)) operand.component = tokens.take().text.substr(1);
  operand.value = parseOffset(tokens);
  return operand;
}

Operand parseAddress(Tokens& tokens) {
  Operand operand = isAtName(tokens) ? parseName(tokens) : Operand{.value = parseInteger(tokens)};
  operand.kind = address;
  // Textures and tensors have coordinates here. No instruction takes them, but the error should say which.
  while (tokens.take(",")) operand.parts.push_back(parseOperand(tokens, false));
  tokens.expect("]");
  return operand;
}

Operand parseList(Tokens& tokens, std::string_view end) {
  Operand operand = {.kind = list};
  while (!tokens.take(end)) {
    if (!operand.parts.empty()) tokens.expect(",");
    operand.parts.push_back(parseOperand(tokens, false));
  }
  return operand;
}

Operand parseUnpaired(Tokens& tokens, bool isInCall) {
  if (isAtName(tokens)) return parseName(tokens);
  if (tokens.take("!")) return {.isNegated = true, .name = tokens.expect(Token::Kind::word, "a name")};
  const Tokens::Nesting nesting(tokens);
  if (tokens.take("[")) return parseAddress(tokens);
  if (tokens.take("{")) return parseList(tokens, "}");
  if (isInCall && tokens.take("(")) return parseList(tokens, ")");
  return parseNumber(tokens);
}

}  // namespace

uint64_t parseInteger(Tokens& tokens) { return integerOf(tokens, parseNumber(tokens)); }

Operand parseNumber(Tokens& tokens) { return parseBinary(tokens, parseUnary(tokens), 0); }

uint64_t parseOffset(Tokens& tokens) {
  if (!tokens.isAt("+") && !tokens.isAt("-")) return 0;
  return parseBinary(tokens, {.kind = integer}, kSumPrecedence).value;
}

Operand parseOperand(Tokens& tokens, bool isInCall) {
  Operand first = parseUnpaired(tokens, isInCall);
  if (!tokens.take("|")) return first;
  return {.kind = pair, .parts = {std::move(first), parseName(tokens)}};
}

std::optional<uint64_t> bitsOfNumber(const Operand& number, const Type& type) {
  const bool isWideFloat = type.isFloat() && type.lanes == 1 && type.format.bits() >= 32;
  if (number.kind == integer)
    return isWideFloat ? encodeFloat(static_cast<int64_t>(number.value), type.format) : number.value;
  const FloatFormat own = number.kind == single_float ? kSingle : kDouble;
  if (own.bits() == type.bits()) return number.value;
  if (type.isFloat() && type.lanes == 1) return encodeFloat(decodeFloat(number.value, own), type.format);
  return std::nullopt;
}

}  // namespace kzig::sim::ptx
