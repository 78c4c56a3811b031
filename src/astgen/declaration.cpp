// The members of a container that are not fields. Each gets a routine of its own.

#include "astgen/lowering.h"
#include "support/format.h"

namespace kzig::astgen {

namespace {

constexpr Ref kResultType = zir::Routine::kResultType;

/// What variables and functions have in common.
void lowerHeader(Context& cx, zir::Decl& decl, const syntax::Placement& placement) {
  const Node node = decl.node;
  decl.name = cx.symbols.identifier(cx.tree.mainToken(node) + 1).name;
  decl.isPublic = cx.tree.hasModifier(node, TokenKind::kw_pub);
  decl.isExport = cx.tree.hasModifier(node, TokenKind::kw_export);
  decl.isExtern = cx.tree.hasModifier(node, TokenKind::kw_extern);
  if (const Token library = cx.tree.modifier(node, TokenKind::string); library != Token::none) {
    decl.library = cx.symbols.nameInString(library, "library name").name;
  }
  decl.alignment = lowerComptimeBody(cx, placement.alignment, kResultType);
  decl.section = lowerComptimeBody(cx, placement.linkSection, kResultType);
  decl.addressSpace = lowerComptimeBody(cx, placement.addressSpace, kResultType);
}

void lowerGlobal(Context& cx, zir::Decl& decl) {
  const Node node = decl.node;
  const auto variable = cx.tree.get<syntax::Variable>(node);
  const bool isConst = cx.tree.kind(cx.tree.mainToken(node)) == TokenKind::kw_const;
  decl.kind = isConst ? zir::DeclKind::constant : zir::DeclKind::variable;
  lowerHeader(cx, decl, variable.placement);

  const Token threadLocal = cx.tree.modifier(node, TokenKind::kw_threadlocal);
  decl.isThreadLocal = threadLocal != Token::none;
  if (decl.isThreadLocal && isConst) cx.errors.fail(threadLocal, "threadlocal variable cannot be constant");
  const bool hasValue = variable.value != Node::none;
  if (hasValue && decl.isExtern) cx.errors.fail(variable.value, "extern variables have no initializers");
  if (!hasValue && !decl.isExtern) cx.errors.fail(node, "variables must be initialized");
  if (!hasValue && variable.type == Node::none) cx.errors.fail(node, "unable to infer variable type");

  decl.type = lowerTypeBody(cx, variable.type);
  if (!hasValue) return;
  decl.value = cx.body(variable.value, [&] {
    return lowerNamed(cx, variable.value, Want::value(decl.type ? kResultType : Ref()),
                      {.source = zir::NameSource::declaration});
  });
}

/// The name in `test name { ... }`, which must be that of a declaration.
Name resolveTestedName(Context& cx, Token token) {
  const Symbol& symbol = cx.symbols.identifier(token);
  if (symbol.primitive && !cx.symbols.isQuoted(token)) cx.errors.fail(token, "cannot test a primitive");
  const Binding& binding = cx.scopes.resolve(token, symbol);
  if (binding.role != Role::declaration) {
    cx.errors.report(token, fmt::format("cannot test a {}", binding.role))
        .note(binding.token, fmt::format("{} declared here", binding.role))
        .raise();
  }
  return symbol.name;
}

void lowerTestDecl(Context& cx, zir::Decl& decl) {
  const auto [name, code] = cx.tree.get<syntax::Test>(decl.node);
  decl.kind = zir::DeclKind::test;
  if (name != Token::none && cx.tree.kind(name) == TokenKind::identifier) {
    decl.kind = zir::DeclKind::decl_test;
    decl.name = resolveTestedName(cx, name);
  } else if (name != Token::none) {
    if (cx.tree.text(name) == "\"\"") cx.errors.fail(name, "empty test name must be omitted");
    decl.name = cx.symbols.nameInString(name, "test name").name;
  }
  decl.value = lowerCode(cx, code);
}

}  // namespace

zir::Decl lowerDeclaration(Context& cx, Node node) {
  RoutineBuilder routine(cx, node);
  zir::Decl decl{.node = node};
  switch (cx.tree.kind(node)) {
    case NodeKind::variable: lowerGlobal(cx, decl); break;
    case NodeKind::test_decl: lowerTestDecl(cx, decl); break;
    case NodeKind::fn_decl:
      if (cx.tree.kind(cx.tree.mainToken(node) + 1) != TokenKind::identifier)
        cx.errors.fail(node, "missing function name");
      decl.kind = zir::DeclKind::function;
      lowerHeader(cx, decl, cx.tree.get<syntax::Function>(node).placement);
      lowerFunction(cx, decl);
      break;
    default: decl.kind = zir::DeclKind::comptime_block; decl.value = lowerBody(cx, cx.tree.operand(node));
  }
  decl.routine = routine.finish();
  return decl;
}

}  // namespace kzig::astgen
