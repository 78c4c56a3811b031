// libFuzzer's hooks for making new inputs. Changing bytes seldom leaves a program that parses, so these
// mostly exchange whole operands, operators and statements.

#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <string_view>

#include "syntax/token.h"
#include "target.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's own mutator, which a replaying build lacks.
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace kzig::fuzz {
namespace {

using syntax::TokenKind;
using Random = std::minstd_rand;

/// Values and types at the edges of the language. `$` stands for the operand that is replaced.
constexpr auto kOperands = std::to_array<std::string_view>({
    "0",
    "-1",
    "1.5",
    "(1 << 63)",
    "0xffffffffffffffff",
    "\"\"",
    "true",
    "null",
    "undefined",
    "({})",
    ".{}",
    ".a",
    "error.A",
    "u0",
    "i1",
    "u129",
    "f16",
    "f128",
    "usize",
    "bool",
    "void",
    "noreturn",
    "type",
    "anyopaque",
    "anyerror",
    "comptime_int",
    "comptime_float",
    "error{}",
    "enum {}",
    "struct {}",
    "union(enum) { a }",
    "packed struct {}",
    "struct { noreturn_field: noreturn }",
    "(fn () void)",
    "@This()",
    "@EnumLiteral()",
    "(&$)",
    "$.*",
    "$.?",
    "$[0]",
    "$[0..0]",
    "$[1..]",
    "$.len",
    "$()",
    "${}",
    "(-$)",
    "(!$)",
    "(try $)",
    "(comptime $)",
    ".{$}",
    "(&.{$})",
    ".{ .a = $ }",
    "(?$)",
    "(*$)",
    "([]$)",
    "([*c]$)",
    "([0]$)",
    "([2:0]$)",
    "(anyerror!$)",
    "@Vector(0, $)",
    "@Vector(3, $)",
    "struct { $, u8 }",
    "@TypeOf($)",
    "@as($, undefined)",
    "@as(@TypeOf($), undefined)",
    "@splat($)",
    "@ptrCast($)",
    "@bitCast($)",
    "@constCast($)",
    "($ ++ $)",
    "($ == $)",
    "($ orelse $)",
    "($ catch $)",
    "(if (@inComptime()) $ else undefined)",
    "(if (@returnAddress() == 0) $ else $)",
    "(if (@returnAddress() == 0) $ else unreachable)",
    "(if (true) return else $)",
    "switch ($) { else => |it| it }",
    "switch ($) { inline else => |it| it }",
});

constexpr auto kBuiltins = std::to_array<std::string_view>({
#define ZIR_BUILTIN(name, spelling, arguments, trait) spelling,
#define ZIR_SPECIAL_BUILTIN(spelling, arguments, op) spelling,
#include "zir/builtins.def"
});

constexpr auto kOperators = std::to_array<std::string_view>({
    "+", "-", "*",  "/",  "%", "+%", "-|", "*|", "<<",  "<<|", ">>",     "&",
    "|", "^", "==", "!=", "<", ">=", "++", "||", "and", "or",  "orelse", "catch",
});

template <typename Items>
const auto& pick(const Items& items, Random& random) {
  return items[random() % items.size()];
}

/// The pieces of a text that can be exchanged for others of their kind. They are views of that text.
struct Pieces {
  /// Names and literals, with or without the brackets that follow them.
  std::vector<std::string_view> operands;
  std::vector<std::string_view> statements;
  std::vector<std::string_view> builtins;
  std::vector<std::string_view> operators;
};

class PieceFinder {
 public:
  explicit PieceFinder(const std::string& text) : text_(text), tokens_(syntax::tokenize(text)) {}

  Pieces find() const {
    Pieces pieces;
    for (size_t at = 1; at + 1 < tokens_.kinds.size(); ++at) {
      if (isOneOf(at, {TokenKind::builtin})) pieces.builtins.push_back(textOf(at, at));
      if (std::ranges::count(kOperators, textOf(at, at)) != 0) pieces.operators.push_back(textOf(at, at));
      if (startsOperand(at)) pieces.operands.push_back(textOf(at, opens(at + 1) ? closerOf(at + 1) : at));
      if (isOneOf(at - 1, {TokenKind::semicolon, TokenKind::l_brace})) {
        const size_t last = skipTo(at, TokenKind::semicolon);
        if (isOneOf(last, {TokenKind::semicolon})) pieces.statements.push_back(textOf(at, last));
      }
    }
    return pieces;
  }

 private:
  bool isOneOf(size_t at, std::initializer_list<TokenKind> kinds) const {
    return std::ranges::count(kinds, tokens_.kinds[at]) != 0;
  }

  bool opens(size_t at) const { return isOneOf(at, {TokenKind::l_paren, TokenKind::l_bracket}); }

  bool startsOperand(size_t at) const {
    return isOneOf(at, {TokenKind::identifier, TokenKind::builtin, TokenKind::number, TokenKind::string}) &&
           !isOneOf(at - 1, {TokenKind::dot, TokenKind::kw_const, TokenKind::kw_var, TokenKind::kw_fn}) &&
           !isOneOf(at + 1, {TokenKind::colon});
  }

  /// The first `wanted` from `at` on that is in no brackets, or else the token that ends the enclosing ones.
  size_t skipTo(size_t at, TokenKind wanted) const {
    for (int depth = 0; at + 1 < tokens_.kinds.size(); ++at) {
      if (opens(at) || isOneOf(at, {TokenKind::l_brace})) ++depth;
      if (isOneOf(at, {TokenKind::r_paren, TokenKind::r_bracket, TokenKind::r_brace})) --depth;
      if (depth < 0 || (depth == 0 && tokens_.kinds[at] == wanted)) break;
    }
    return at;
  }

  size_t closerOf(size_t opener) const { return skipTo(opener + 1, TokenKind::end_of_file); }

  std::string_view textOf(size_t first, size_t last) const {
    const uint32_t start = tokens_.starts[first];
    return text_.substr(start,
                        syntax::findTokenEnd(text_, tokens_.starts[last], tokens_.kinds[last]) - start);
  }

  std::string_view text_;
  syntax::TokenList tokens_;
};

/// Replaces one of `targets`, which are views of `text`, by one of `patterns`.
template <typename Patterns>
std::string replaceOne(std::string_view text, std::span<const std::string_view> targets,
                       const Patterns& patterns, Random& random) {
  if (targets.empty() || patterns.empty()) return std::string(text);
  const std::string_view target = pick(targets, random);
  const size_t start = target.data() - text.data();
  std::string result(text.substr(0, start));
  for (const char byte : pick(patterns, random)) result += byte == '$' ? target : std::string_view(&byte, 1);
  return result.append(text.substr(start + target.size()));
}

std::string mutate(const std::string& text, Random& random) {
  constexpr auto kStatements =
      std::to_array<std::string_view>({"", "$ $", "comptime { $ }", "defer { $ }",
                                       "if (@returnAddress() == 0) { $ }", "inline for (0..2) |_| { $ }"});
  const Pieces pieces = PieceFinder(text).find();
  switch (random() % 8) {
    case 0: return replaceOne(text, pieces.builtins, kBuiltins, random);
    case 1: return replaceOne(text, pieces.operators, kOperators, random);
    case 2: return replaceOne(text, pieces.statements, kStatements, random);
    case 3: return replaceOne(text, pieces.operands, pieces.operands, random);
    default: return replaceOne(text, pieces.operands, kOperands, random);
  }
}

std::string crossOver(const std::string& text, const std::string& donor, Random& random) {
  const auto kind = random() % 2 == 0 ? &Pieces::operands : &Pieces::statements;
  return replaceOne(text, PieceFinder(text).find().*kind, PieceFinder(donor).find().*kind, random);
}

size_t deliver(std::string_view text, uint8_t* buffer, size_t capacity) {
  const std::string_view kept = text.substr(0, capacity);
  std::ranges::copy(kept, buffer);
  return kept.size();
}

}  // namespace
}  // namespace kzig::fuzz

using namespace kzig::fuzz;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  Random random(seed);
  if (random() % 8 == 0) return LLVMFuzzerMutate(data, size, capacity);
  return deliver(mutate(toText(data, size), random), data, capacity);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* donor,
                                            size_t donorSize, uint8_t* result, size_t capacity,
                                            unsigned seed) {
  Random random(seed);
  return deliver(crossOver(toText(data, size), toText(donor, donorSize), random), result, capacity);
}
// NOLINTEND(readability-identifier-naming)
