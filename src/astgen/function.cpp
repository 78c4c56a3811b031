// Signatures and the code of functions.

#include <algorithm>

#include "astgen/lowering.h"
#include "support/format.h"

namespace kzig::astgen {

namespace {

[[noreturn]] void failUnnamedParameter(Context& cx, Node node, Node type) {
  if (type == Node::none) cx.errors.fail(cx.tree.mainToken(node), "missing parameter name");
  if (cx.tree.kind(type) == NodeKind::identifier) {
    const Symbol& word = cx.symbols.identifier(cx.tree.mainToken(type));
    if (!word.primitive && cx.scopes.find(word) == nullptr) {
      cx.errors.report(type, "missing parameter name or type")
          .note(type, fmt::format("if this is a name, annotate its type: '{}: T'", word.name))
          .note(type, fmt::format("if this is a type, give it a name: 'name: {}'", word.name))
          .raise();
    }
  }
  cx.errors.fail(type, "missing parameter name");
}

/// Lowers a type of the signature, and says whether it mentions one of `parameters`.
bool lowerSignatureType(Context& cx, Node node, const Scopes::Block& parameters, Body& type) {
  type = lowerTypeBody(cx, node);
  return node != Node::none && std::ranges::any_of(parameters.bindings(), [&](const Binding& parameter) {
           const auto isInType = [&](Token use) {
             return use != Token::none && use >= cx.tree.firstToken(node);
           };
           return isInType(parameter.use) || isInType(parameter.discard);
         });
}

/// Only the parameters of a function with code have names that can be used.
zir::Parameter lowerParameter(Context& cx, Node node, const Scopes::Block& scope, bool hasCode) {
  const auto [name, type] = cx.tree.get<syntax::Parameter>(node);
  if (name == Token::none && hasCode) failUnnamedParameter(cx, node, type);

  zir::Parameter parameter{.isComptime = cx.tree.hasModifier(node, TokenKind::kw_comptime),
                           .isNoalias = cx.tree.hasModifier(node, TokenKind::kw_noalias)};
  parameter.isDependent = lowerSignatureType(cx, type, scope, parameter.type);
  parameter.slot = cx.emit(Op::placeholder, node);
  if (name == Token::none || cx.symbols.isUnderscore(name)) return parameter;
  parameter.name =
      hasCode ? cx.scopes.declareLocal({.role = Role::parameter, .token = name, .ref = parameter.slot})
              : cx.symbols.identifier(name).name;
  return parameter;
}

/// Declares the parameters in `scope`. `resultType` is the slot for that of the calling convention.
zir::Signature lowerSignature(Context& cx, Node node, const Scopes::Block& scope, Ref resultType) {
  const auto function = cx.tree.get<syntax::Function>(node);
  zir::Signature signature{.infersErrors = function.bang != Token::none,
                           .isInline = cx.tree.hasModifier(node, TokenKind::kw_inline),
                           .isNoinline = cx.tree.hasModifier(node, TokenKind::kw_noinline)};
  if (signature.isInline && function.callingConvention != Node::none) {
    cx.errors.fail(function.callingConvention, "explicit callconv incompatible with inline keyword");
  }
  signature.callingConvention = lowerComptimeBody(cx, function.callingConvention, resultType);

  std::span<const Node> nodes = cx.tree.list(function.parameters);
  signature.isVariadic =
      !nodes.empty() && cx.tree.kind(cx.tree.mainToken(nodes.back())) == TokenKind::ellipsis;
  if (signature.isVariadic) nodes = nodes.first(nodes.size() - 1);
  const std::span<zir::Parameter> parameters = cx.makeList<zir::Parameter>(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i)
    parameters[i] = lowerParameter(cx, nodes[i], scope, function.body != Node::none);
  signature.parameters = parameters;
  signature.returnIsDependent = lowerSignatureType(cx, function.returnType, scope, signature.returnType);
  return signature;
}

}  // namespace

Body lowerCode(Context& cx, Node block) {
  cx.here.inFunction = true;
  cx.here.isComptime = false;
  return cx.body(block, [&] { return lowerBranch(cx, block); });
}

void lowerFunction(Context& cx, zir::Decl& decl) {
  const auto function = cx.tree.get<syntax::Function>(decl.node);
  if (function.body == Node::none && !decl.isExtern) {
    cx.errors.fail(cx.tree.mainToken(decl.node), "non-extern function has no body");
  }
  if (function.body == Node::none && function.bang != Token::none) {
    cx.errors.fail(function.bang, "function prototype may not have inferred error set");
  }
  const Scopes::Block scope(cx.scopes);
  decl.signature = cx.file.arena.make(lowerSignature(cx, decl.node, scope, zir::Routine::kResultType));
  cx.here.isVariadic = decl.signature->isVariadic;
  if (function.body != Node::none) decl.value = lowerCode(cx, function.body);
  scope.close();
}

Ref lowerFunctionType(Context& cx, Node node) {
  const auto function = cx.tree.get<syntax::Function>(node);
  const auto refuse = [&](auto where, std::string_view what) {
    if (where != decltype(where)::none)
      cx.errors.fail(where, fmt::format("function type cannot have {}", what));
  };
  const Token name = cx.tree.mainToken(node) + 1;
  refuse(cx.tree.kind(name) == TokenKind::identifier ? name : Token::none, "a name");
  refuse(function.placement.alignment, "an alignment");
  refuse(function.placement.addressSpace, "an addrspace");
  refuse(function.placement.linkSection, "a linksection");
  refuse(function.bang, "an inferred error set");

  const Scopes::Block scope(cx.scopes);
  const Ref result = cx.open(Op::fn_type, node);
  return cx.close(result, lowerSignature(cx, node, scope, result));
}

}  // namespace kzig::astgen
