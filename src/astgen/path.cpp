// Expressions that may denote a place: names, members, elements and what pointers point to.

#include "astgen/lowering.h"
#include "support/format.h"

namespace kzig::astgen {

namespace {

[[noreturn]] void failBadIntegerType(Context& cx, Node node, std::string_view name) {
  if (name == "i0") cx.errors.fail(node, "signed integer cannot have bit width 0");
  if (name[1] == '0') cx.errors.fail(node, fmt::format("primitive integer type '{}' has leading zero", name));
  cx.errors.fail(
      node, fmt::format("primitive integer type '{}' exceeds maximum bit width of {}", name, kWidestInteger));
}

/// A local of a function that lies outside the current container.
Ref lowerCapturedLocal(Context& cx, Node node, const Binding& local, Access access) {
  if (local.isRuntimeVariable && !cx.here.inTypeOf) {
    cx.errors.report(node, fmt::format("mutable '{}' not accessible from here", local.symbol->name))
        .note(local.token, "declared mutable here")
        .note(cx.scopes.boundaryOf(local), "crosses namespace boundary here")
        .raise();
  }
  return cx.emit(Op::capture, node, zir::CaptureRef{cx.scopes.capture(local, access)});
}

Ref readIfValue(Context& cx, Node node, Ref place, Access access) {
  return access == Access::value ? cx.emit(Op::read, node, place) : place;
}

bool isZero(const syntax::Tree& tree, Node node) {
  return tree.kind(node) == NodeKind::number_literal && tree.text(tree.mainToken(node)) == "0";
}

}  // namespace

Ref lowerIdentifier(Context& cx, Node node, Access access, bool isDiscarded) {
  const Token token = cx.tree.mainToken(node);
  const Symbol& symbol = cx.symbols.identifier(token);
  if (!cx.symbols.isQuoted(token)) {
    if (symbol.primitive) return symbol.primitive;
    if (symbol.looksLikeIntegerType) failBadIntegerType(cx, node, symbol.name.text());
  }

  Binding& binding = cx.scopes.resolve(token, symbol);
  const uint32_t distance = cx.scopes.distanceTo(binding);
  if (binding.role == Role::declaration) {
    // There is only one of each file, so its declarations tell no two types apart.
    if (binding.level != 0) cx.scopes.capture(binding);
    return cx.emit(Op::decl, node, zir::DeclRef{distance, binding.index, access});
  }

  (isDiscarded ? binding.discard : binding.use) = token;
  binding.isMutated |= access == Access::place;
  if (distance != 0 && !binding.ref.isConstant()) return lowerCapturedLocal(cx, node, binding, access);
  return binding.isPlace ? readIfValue(cx, node, binding.ref, access) : binding.ref;
}

Ref lowerBase(Context& cx, Node node, Access access) {
  return lower(cx, node, Want::of(access == Access::place ? Access::place : Access::any));
}

Ref lowerPath(Context& cx, Node node, Want want) {
  const Access access = want.access();
  switch (cx.tree.kind(node)) {
    case NodeKind::identifier: return lowerIdentifier(cx, node, access);
    case NodeKind::field_access: {
      const Ref base = lowerBase(cx, cx.tree.operand(node), access);
      return cx.emit(Op::member, node,
                     zir::Member{cx.symbols.identifier(cx.tree.mainToken(node) + 1).name, base, access});
    }
    case NodeKind::index: {
      const auto [base, index] = cx.tree.get<syntax::Binary>(node);
      return cx.emit(Op::index, node,
                     zir::Index{lowerBase(cx, base, access),
                                lower(cx, index, Want::value(Primitive::usize_type)), access});
    }
    case NodeKind::deref:
      return readIfValue(cx, node, cx.emit(Op::deref, node, lower(cx, cx.tree.operand(node))), access);
    case NodeKind::unwrap_optional:
      return cx.emit(Op::optional_payload, node,
                     zir::Unwrap{lowerBase(cx, cx.tree.operand(node), access), access, true});
    case NodeKind::try_expr: return lowerTry(cx, node, want);
    default: return lowerBuiltin(cx, node, want);
  }
}

Ref lowerSlice(Context& cx, Node node) {
  auto slice = cx.tree.get<syntax::Slice>(node);
  bool endIsLength = false;
  if (cx.tree.kind(slice.operand) == NodeKind::slice && slice.end != Node::none &&
      isZero(cx.tree, slice.start)) {
    const auto inner = cx.tree.get<syntax::Slice>(slice.operand);
    endIsLength = inner.end == Node::none && inner.sentinel == Node::none;
    if (endIsLength) slice = {inner.operand, inner.start, slice.end, slice.sentinel};
  }

  const Want bound = Want::value(Primitive::usize_type);
  const Ref base = lowerBase(cx, slice.operand, Access::place);
  const Ref start = lower(cx, slice.start, bound);
  const Ref end = slice.end == Node::none ? Ref() : lower(cx, slice.end, bound);
  const Ref result = cx.open(Op::slice, node);
  const Body sentinel =
      slice.sentinel == Node::none ? Body() : lowerBody(cx, slice.sentinel, Want::value(result));
  return cx.close(result, zir::Slice{base, start, end, sentinel, endIsLength});
}

}  // namespace kzig::astgen
