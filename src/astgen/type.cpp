// The types that are written with operators, and error sets.

#include "astgen/lowering.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::astgen {

namespace {

/// Whether the node's syntax makes it a type, with no need to check or to enter a comptime scope.
bool isPlainlyType(Context& cx, Node node) {
  switch (cx.tree.kind(node)) {
    case NodeKind::optional_type:
    case NodeKind::pointer_type:
    case NodeKind::array_type:
    case NodeKind::error_union:
    case NodeKind::error_set:
    case NodeKind::fn_type:
    case NodeKind::container: return true;
    case NodeKind::identifier: {
      const Token token = cx.tree.mainToken(node);
      const Ref primitive = cx.symbols.identifier(token).primitive;
      // The primitives that are values come before `type`, and integer types after all of them.
      return primitive && !cx.symbols.isQuoted(token) &&
             primitive.index() >= Ref(Primitive::type_type).index();
    }
    default: return false;
  }
}

zir::PointerForm formOf(syntax::PointerType::Size size) {
  switch (size) {
    case syntax::PointerType::Size::one: return zir::PointerForm::one;
    case syntax::PointerType::Size::many: return zir::PointerForm::many;
    case syntax::PointerType::Size::slice: return zir::PointerForm::slice;
    case syntax::PointerType::Size::c: return zir::PointerForm::c;
  }
  bug("unknown size of pointer");
}

}  // namespace

Body lowerTypeBody(Context& cx, Node node) { return lowerComptimeBody(cx, node, Primitive::type_type); }

Ref lowerType(Context& cx, Node node) {
  if (isPlainlyType(cx, node)) return lower(cx, node);
  const Ref result = cx.open(Op::type_expr, node);
  return cx.close(result, zir::Nested{lowerTypeBody(cx, node)});
}

Ref lowerOptionalType(Context& cx, Node node) {
  const Ref result = cx.open(Op::optional_type, node);
  return cx.close(result, zir::Nested{lowerTypeBody(cx, cx.tree.operand(node))});
}

Ref lowerPointerType(Context& cx, Node node) {
  const auto pointer = cx.tree.get<syntax::PointerType>(node);
  const bool allowsZero = pointer.allowZero != Token::none;
  if (allowsZero && pointer.size == syntax::PointerType::Size::c) {
    cx.errors.fail(pointer.allowZero, "C pointers always allow address zero");
  }
  const Ref result = cx.open(Op::pointer_type, node);
  const auto part = [&](Node expression) { return lowerComptimeBody(cx, expression, result); };
  return cx.close(
      result,
      zir::PointerType{lowerTypeBody(cx, pointer.child), part(pointer.sentinel), part(pointer.alignment),
                       part(pointer.bitOffset), part(pointer.hostSize), part(pointer.addressSpace),
                       formOf(pointer.size), pointer.isConst, pointer.isVolatile, allowsZero});
}

Ref lowerArrayType(Context& cx, Node node, Ref inferredLength) {
  const auto array = cx.tree.get<syntax::ArrayType>(node);
  const bool isInferred = isUnderscore(cx, array.length);
  if (isInferred && !inferredLength) cx.errors.fail(array.length, "unable to infer array size");
  const Ref result = cx.open(Op::array_type, node);
  const Body length = isInferred ? cx.body(array.length, [&] { return inferredLength; })
                                 : lowerComptimeBody(cx, array.length, Primitive::usize_type);
  return cx.close(result, zir::ArrayType{length, lowerTypeBody(cx, array.child),
                                         lowerComptimeBody(cx, array.sentinel, result)});
}

Ref lowerErrorUnionType(Context& cx, Node node) {
  const auto [errorSet, payload] = cx.tree.get<syntax::Binary>(node);
  const Ref result = cx.open(Op::error_union_type, node);
  return cx.close(result, zir::ErrorUnionType{lowerTypeBody(cx, errorSet), lowerTypeBody(cx, payload)});
}

Ref lowerErrorSetType(Context& cx, Node node) {
  std::vector<Spelling> errors;
  for (Token token = cx.tree.mainToken(node) + 2; cx.tree.kind(token) != TokenKind::r_brace; ++token) {
    if (cx.tree.kind(token) == TokenKind::identifier)
      errors.push_back({&cx.symbols.identifier(token), token});
  }
  for (const std::vector<Spelling>& group : cx.symbols.findDuplicates(errors)) {
    cx.errors.report(group[1].token, fmt::format("duplicate error set field '{}'", group[1].symbol->name))
        .note(group[0].token, "previous declaration here");
  }
  const std::span<Name> names = cx.makeList<Name>(errors.size());
  for (size_t i = 0; i < errors.size(); ++i) names[i] = errors[i].symbol->name;
  return cx.emit(Op::error_set_type, node, zir::ErrorSetType{names});
}

}  // namespace kzig::astgen
