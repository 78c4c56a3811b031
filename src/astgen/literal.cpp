// Numbers, characters, strings, and the literals of enums, structs and arrays.

#include "astgen/lowering.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::astgen {

using zir::InitMode;

namespace {

/// What `decode` makes of the node's token.
template <typename Decode>
auto decodeToken(Context& cx, Node node, Decode decode) {
  const Token token = cx.tree.mainToken(node);
  try {
    return decode(cx.tree.text(token));
  } catch (const syntax::LiteralError& error) {
    cx.symbols.failInLiteral(token, error);
  }
}

/// One field or element of `literal`, whose slot holds its result type or place. `entry` spans it.
Body lowerPart(Context& cx, Node value, Node entry, Ref literal, Ref target, InitMode mode) {
  if (mode != InitMode::in_place) {
    return lowerBody(cx, value, Want::value(target == Primitive::unknown_type ? Ref() : literal));
  }
  return cx.body(value, [&] {
    lowerInto(cx, literal, value, entry);
    return Primitive::void_value;
  });
}

Ref lowerStructInit(Context& cx, Node node, Ref target, InitMode mode) {
  const std::span<const Node> entries = cx.tree.list(cx.tree.get<syntax::Init>(node).items);
  const std::vector<Spelling> names = checkedFieldNames(cx, node);
  const Ref literal = cx.open(Op::struct_init, node);
  const std::span<zir::FieldInit> fields = cx.makeList<zir::FieldInit>(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    fields[i] = {names[i].symbol->name,
                 lowerPart(cx, cx.tree.operand(entries[i]), entries[i], literal, target, mode)};
  }
  return cx.close(literal, zir::StructInit{fields, target, mode});
}

Ref lowerArrayInit(Context& cx, Node node, Ref target, InitMode mode) {
  const std::span<const Node> entries = cx.tree.list(cx.tree.get<syntax::Init>(node).items);
  const Ref literal = cx.open(Op::array_init, node);
  const std::span<Body> elements = cx.makeList<Body>(entries.size());
  for (size_t i = 0; i < entries.size(); ++i)
    elements[i] = lowerPart(cx, entries[i], entries[i], literal, target, mode);
  return cx.close(literal, zir::ArrayInit{elements, target, mode});
}

Ref lowerWrittenType(Context& cx, Node node, syntax::Init init) {
  if (cx.tree.kind(init.type) != NodeKind::array_type) return lowerType(cx, init.type);
  const size_t count = cx.tree.list(init.items).size();
  if (cx.tree.kind(node) == NodeKind::struct_init && count != 0) {
    cx.errors.fail(init.type, "initializing array with struct syntax");
  }
  return lowerArrayType(cx, init.type, cx.symbols.integerConstant(count));
}

}  // namespace

Ref lowerNumber(Context& cx, Node node) {
  using Kind = syntax::NumberLiteral::Kind;
  const syntax::NumberLiteral number = decodeToken(cx, node, syntax::decodeNumber);
  if (number.kind == Kind::small_integer) return cx.symbols.integerConstant(number.value);
  if (number.kind == Kind::big_integer) {
    if (std::optional<BigInt> value = BigInt::parse(number.digits, number.base)) {
      return cx.symbols.bigIntegerConstant(std::move(*value));
    }
  } else if (const std::optional<Float> value =
                 Float::parse((number.base == 16 ? "0x0" : "") + number.digits)) {
    return cx.symbols.floatConstant(*value);
  }
  bug("a checked number literal does not parse");
}

Ref lowerCharacter(Context& cx, Node node) {
  return cx.symbols.integerConstant(decodeToken(cx, node, syntax::decodeCharacter));
}

Ref lowerMultilineString(Context& cx, Node node) {
  std::string text;
  for (Token line = cx.tree.mainToken(node); cx.tree.kind(line) == TokenKind::string_line; ++line) {
    text += cx.tree.text(line).substr(2);
    text += '\n';
  }
  text.pop_back();
  return cx.symbols.stringConstant(cx.symbols.intern(text));
}

Ref lowerEnumLiteral(Context& cx, Node node, Want want) {
  Symbol& tag = cx.symbols.identifier(cx.tree.mainToken(node));
  if (!want.type) return cx.symbols.enumConstant(tag);
  return cx.emit(Op::decl_literal, node, zir::NameWithType{tag.name, want.type});
}

std::vector<Spelling> checkedFieldNames(Context& cx, Node node) {
  const std::span<const Node> entries = cx.tree.list(cx.tree.get<syntax::Init>(node).items);
  std::vector<Spelling> names;
  names.reserve(entries.size());
  for (const Node entry : entries) {
    const Token token = cx.tree.mainToken(entry);
    names.push_back({&cx.symbols.identifier(token), token});
  }
  for (const std::vector<Spelling>& group : cx.symbols.findDuplicates(names)) {
    cx.errors.report(group.front().token, "duplicate struct field name");
    for (const Spelling& again : std::span(group).subspan(1))
      cx.errors.note(again.token, "duplicate name here");
    cx.errors.note(node, "struct declared here");
  }
  return names;
}

bool isAnonymousInit(const syntax::Tree& tree, Node node) {
  return (tree.kind(node) == NodeKind::struct_init || tree.kind(node) == NodeKind::array_init) &&
         tree.get<syntax::Init>(node).type == Node::none;
}

Ref lowerInit(Context& cx, Node node, Want want) {
  const auto init = cx.tree.get<syntax::Init>(node);
  if (init.type != Node::none)
    return lowerInitTo(cx, node, lowerWrittenType(cx, node, init), InitMode::typed);
  if (want.kind == Want::Kind::destructure) return destructureInit(cx, node, *want.destructuring);
  if (want.destination && init.items != syntax::NodeList::empty) {
    lowerInitTo(cx, node, want.destination, InitMode::in_place);
    return cx.emit(Op::read, node, want.destination);
  }
  return lowerInitTo(cx, node, want.typeOperand(), InitMode::hinted);
}

Ref lowerInitTo(Context& cx, Node node, Ref target, InitMode mode) {
  if (cx.tree.kind(node) == NodeKind::struct_init) return lowerStructInit(cx, node, target, mode);
  return lowerArrayInit(cx, node, target, mode);
}

}  // namespace kzig::astgen
