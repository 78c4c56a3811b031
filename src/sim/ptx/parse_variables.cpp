#include <algorithm>
#include <bit>
#include <span>

#include "sim/ptx/parse_operands.h"
#include "support/format.h"

namespace kzig::sim::ptx {
namespace {

constexpr uint64_t kMostAlignment = uint64_t{1} << 20;

uint32_t parseAlignment(Tokens& tokens) {
  const uint32_t line = tokens.peek().line;
  const uint64_t alignment = parseInteger(tokens);
  if (!std::has_single_bit(alignment) || alignment > kMostAlignment)
    failOnLine(line, fmt::format("an alignment must be a power of two up to {}", kMostAlignment));
  return alignment;
}

/// `.ptr .global .align 4` is a promise about what a parameter points to.
void skipPointee(Tokens& tokens) {
  if (tokens.isAt(Token::Kind::dotted) && findSpace(tokens.peek().text.substr(1))) tokens.take();
  if (tokens.take(".align")) parseAlignment(tokens);
}

uint64_t multiplySize(const Variable& variable, uint64_t size, uint64_t count) {
  if (count != 0 && size > kMostVariableBytes / count) {
    failOnLine(variable.line, fmt::format("'{}' is too large; the limit is {} GiB", variable.name,
                                          kMostVariableBytes >> 30));
  }
  return size * count;
}

/// Reads an initial value into a variable.
class Initializer {
 public:
  Initializer(Tokens& tokens, Variable& variable) : tokens_(tokens), variable_(variable) {}

  /// `sizes` are the bytes of what is at `offset`, and then of its elements at each depth. Gives the bytes
  /// that the elements reach. As in C, inner braces may be left out.
  uint64_t parse(std::span<const uint64_t> sizes, uint64_t offset) {
    if (sizes.size() == 1 || !tokens_.take("{")) {
      parseScalar(offset);
      return sizes.back();
    }
    const Tokens::Nesting nesting(tokens_);
    uint64_t used = 0;
    for (bool isFirst = true; !tokens_.take("}"); isFirst = false) {
      if (!isFirst) tokens_.expect(",");
      const uint64_t size = tokens_.isAt("{") ? sizes[1] : sizes.back();
      if (used + size > sizes[0])
        failOnLine(tokens_.peek().line, fmt::format("'{}' has too many initial values", variable_.name));
      parse(sizes.subspan(1), offset + used);
      used += size;
    }
    return used;
  }

 private:
  void parseScalar(uint64_t offset) {
    if (tokens_.isAt(Token::Kind::word)) return parseAddress({offset, variable_.type->bytes()});
    const Operand number = parseNumber(tokens_);
    if (tokens_.take("(")) return parseMasked(offset, std::countr_zero(number.value) % 64);
    const std::optional<uint64_t> bits = bitsOfNumber(number, *variable_.type);
    if (!bits) tokens_.failToFind("an integer before this");
    place(offset, *bits);
  }

  /// `0xFF00(name)` is the second byte of an address or a number.
  void parseMasked(uint64_t offset, uint32_t shift) {
    if (tokens_.isAt(Token::Kind::word)) {
      parseAddress({.offset = offset, .size = 1, .shift = shift});
    } else {
      place(offset, static_cast<uint8_t>(parseInteger(tokens_) >> shift));
    }
    tokens_.expect(")");
  }

  void parseAddress(Relocation relocation) {
    relocation.symbol = tokens_.take().text;
    relocation.isGeneric = relocation.symbol == "generic" && tokens_.take("(");
    if (relocation.isGeneric) {
      relocation.symbol = tokens_.expect(Token::Kind::word, "a name");
      tokens_.expect(")");
    }
    relocation.addend = parseOffset(tokens_);
    variable_.relocations.push_back(relocation);
  }

  void place(uint64_t offset, uint64_t bits) {
    std::vector<Content>& content = variable_.content;
    if (content.empty() || content.back().offset + content.back().bytes.size() != offset)
      content.push_back({offset});
    content.back().bytes.append(reinterpret_cast<const char*>(&bits),
                                std::min<size_t>(variable_.type->bytes(), sizeof bits));
  }

  Tokens& tokens_;
  Variable& variable_;
};

}  // namespace

Variable parseVariableType(Tokens& tokens) {
  Variable variable = {.line = tokens.peek().line};
  const std::optional<Space> space =
      tokens.isAt(Token::Kind::dotted) ? findSpace(tokens.peek().text.substr(1)) : std::nullopt;
  if (!space) tokens.failToFind("a state space");
  variable.space = *space;
  tokens.take();
  std::optional<uint32_t> alignment;
  while (tokens.isAt(Token::Kind::dotted)) {
    if (tokens.take(".align")) {
      alignment = parseAlignment(tokens);
    } else if (tokens.take(".ptr")) {
      skipPointee(tokens);
    } else if (tokens.take(".attribute")) {
      for (const std::string_view text : {"(", ".managed", ")"}) tokens.expect(text);
    } else if (tokens.isAt(".v2") || tokens.isAt(".v4")) {
      variable.vectorLength = tokens.take().text.back() - '0';
    } else if (const Type* type = findType(tokens.peek().text.substr(1))) {
      variable.type = type;
      tokens.take();
    } else {
      break;
    }
  }
  if (variable.type == nullptr) tokens.failToFind("a type");
  variable.alignment = alignment.value_or(variable.type->bytes() * variable.vectorLength);
  return variable;
}

Variable parseDeclarator(Tokens& tokens, Variable variable) {
  variable.name = tokens.expect(Token::Kind::word, "a name");
  if (variable.space == Space::register_ && tokens.take("<")) {
    variable.registerCount = parseInteger(tokens);
    tokens.expect(">");
  }
  std::vector<uint64_t> lengths;
  bool isUnsized = false;
  while (variable.space != Space::register_ && tokens.take("[")) {
    const bool lacksLength = lengths.empty() && tokens.isAt("]");
    lengths.push_back(lacksLength ? 0 : parseInteger(tokens));
    isUnsized |= lacksLength;
    tokens.expect("]");
  }
  variable.isArray = !lengths.empty();
  if (variable.vectorLength > 1) lengths.push_back(variable.vectorLength);

  std::vector<uint64_t> sizes(lengths.size() + 1, variable.type->bytes());
  for (size_t depth = lengths.size(); depth-- > 0;)
    sizes[depth] = multiplySize(variable, sizes[depth + 1], lengths[depth]);
  variable.size = sizes[0];

  if ((variable.space == Space::global || variable.space == Space::constant) && tokens.take("=")) {
    if (isUnsized) sizes[0] = kMostVariableBytes;
    if (variable.isArray && !tokens.isAt("{")) tokens.failToFind("'{'");
    variable.size = std::max(variable.size, Initializer(tokens, variable).parse(sizes, 0));
  }
  return variable;
}

}  // namespace kzig::sim::ptx
