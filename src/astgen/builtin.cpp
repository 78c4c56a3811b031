// Calls of builtins, driven by the rows of zir/builtins.def.

#include <algorithm>

#include "astgen/lowering.h"
#include "support/format.h"

namespace kzig::astgen {

using zir::BuiltinTrait;

struct BuiltinRow {
  std::string_view spelling;
  /// A letter for each argument, and maybe a final `*`.
  std::string_view arguments;
  Op op;
};

namespace {

constexpr BuiltinRow kBuiltins[] = {
#define ZIR_BUILTIN(name, spelling, arguments, trait) {spelling, arguments, Op::name},
#define ZIR_SPECIAL_BUILTIN(spelling, arguments, op) {spelling, arguments, Op::op},
#include "zir/builtins.def"
};

std::span<const Node> argumentsOf(const syntax::Tree& tree, Node call) {
  return tree.list(tree.get<syntax::Call>(call).arguments);
}

/// The row of the builtin that is called, once the number of arguments is known to fit it.
const BuiltinRow& checkedRow(Context& cx, Node call) {
  Symbol& symbol = cx.symbols.intern(cx.tree.text(cx.tree.mainToken(call)));
  if (symbol.builtin == nullptr) {
    const BuiltinRow* found = std::ranges::find(kBuiltins, symbol.name.text(), &BuiltinRow::spelling);
    if (found == std::end(kBuiltins))
      cx.errors.fail(call, fmt::format("invalid builtin function: '{}'", symbol.name));
    symbol.builtin = found;
  }
  const BuiltinRow& row = *symbol.builtin;
  const bool isVariadic = row.arguments.ends_with('*');
  const size_t needed = row.arguments.size() - (isVariadic ? 1 : 0);
  const size_t given = argumentsOf(cx.tree, call).size();
  if (given < needed || (given > needed && !isVariadic)) {
    cx.errors.fail(call, fmt::format("expected {}{} argument{}, found {}", isVariadic ? "at least " : "",
                                     needed, needed == 1 ? "" : "s", given));
  }
  return row;
}

void requireResultType(Context& cx, Node node, std::string_view spelling, Want want) {
  if (want.type) return;
  cx.errors.report(node, fmt::format("{} must have a known result type", spelling));
  if (want.kind == Want::Kind::destructure) {
    cx.errors.note(want.destructuring->node, "destructure expressions do not provide a single result type");
  }
  cx.errors.note(node, "use @as to provide explicit result type").raise();
}

Ref lowerImport(Context& cx, Node node, Want want) {
  const Node operand = argumentsOf(cx.tree, node).front();
  if (cx.tree.kind(operand) != NodeKind::string_literal)
    cx.errors.fail(operand, "@import operand must be a string literal");
  Symbol& path = cx.symbols.nameInString(cx.tree.mainToken(operand), "import path");
  if (!std::exchange(path.isImported, true)) cx.file.imports.push_back({path.name, node});
  return cx.emit(Op::import_, node, zir::NameWithType{path.name, want.typeOperand()});
}

Ref lowerComputedMember(Context& cx, Node node, Access access) {
  const std::span<const Node> arguments = argumentsOf(cx.tree, node);
  const Ref base = lowerBase(cx, arguments[0], access);
  const Ref result = cx.open(Op::computed_member, node);
  return cx.close(result, zir::ComputedMember{base, lowerComptimeBody(cx, arguments[1], result), access});
}

/// Null for `@fieldParentPtr`.
bool* flagOf(zir::PointerCast& cast, std::string_view spelling) {
  if (spelling == "@ptrCast") return &cast.ptrCast;
  if (spelling == "@alignCast") return &cast.alignCast;
  if (spelling == "@addrSpaceCast") return &cast.addrSpaceCast;
  if (spelling == "@constCast") return &cast.constCast;
  return spelling == "@volatileCast" ? &cast.volatileCast : nullptr;
}

/// The builtin that a missing result type is blamed on; empty if the nest needs none.
std::string_view neediestCast(const zir::PointerCast& cast, bool hasParentField) {
  if (hasParentField) return "@fieldParentPtr";
  if (cast.ptrCast) return "@ptrCast";
  if (cast.alignCast) return "@alignCast";
  return cast.addrSpaceCast ? "@addrSpaceCast" : "";
}

Ref lowerPointerCast(Context& cx, Node node, Want want) {
  zir::PointerCast cast{.resultType = want.typeOperand()};
  Node operand = node;
  Node parentField = Node::none;
  while (parentField == Node::none && cx.tree.kind(operand) == NodeKind::builtin_call) {
    const BuiltinRow& row = checkedRow(cx, operand);
    if (row.op != Op::pointer_cast) break;
    const std::span<const Node> arguments = argumentsOf(cx.tree, operand);
    if (bool* flag = flagOf(cast, row.spelling)) {
      if (std::exchange(*flag, true)) cx.errors.fail(operand, fmt::format("redundant {}", row.spelling));
    } else if (cast.ptrCast) {
      break;  // The result type says nothing about the parent.
    } else {
      parentField = arguments.front();
    }
    operand = skipParentheses(cx.tree, arguments.back());
  }

  const std::string_view needy = neediestCast(cast, parentField != Node::none);
  if (!needy.empty()) requireResultType(cx, node, needy, want);
  cast.operand = lower(cx, operand);
  const Ref result = cx.open(Op::pointer_cast, node);
  cast.parentField = lowerComptimeBody(cx, parentField, result);
  return cx.close(result, cast);
}

void checkPlacement(Context& cx, Node node, const BuiltinRow& row) {
  if (zir::traitOf(row.op) == BuiltinTrait::needs_function && !cx.here.inFunction) {
    cx.errors.fail(node, fmt::format("'{}' outside function scope", row.spelling));
  }
  if (row.op == Op::branch_hint && node != cx.here.hintSite) {
    cx.errors.fail(node,
                   "'@branchHint' must appear as the first statement in a function or conditional branch");
  }
  if (row.op == Op::c_va_start && !cx.here.isVariadic)
    cx.errors.fail(node, "'@cVaStart' in a non-variadic function");
  if (row.op == Op::in_comptime && cx.here.isComptime)
    cx.errors.fail(node, "redundant '@inComptime' in comptime scope");
}

/// The float functions, whose argument's result type comes from their own.
bool handsOnResultType(Op op) { return op >= Op::sqrt && op <= Op::round; }

/// Zig lets `comptime` stand before the compile-time arguments of these, where elsewhere it is redundant.
bool toleratesComptimeKeyword(Op op) {
  constexpr Op kTolerant[] = {Op::type_name,          Op::reduce,        Op::atomic_load,
                              Op::atomic_store,       Op::atomic_rmw,    Op::cmpxchg_strong,
                              Op::cmpxchg_weak,       Op::embed_file,    Op::set_eval_branch_quota,
                              Op::set_runtime_safety, Op::set_float_mode};
  return std::ranges::find(kTolerant, op) != std::end(kTolerant);
}

Ref lowerRegularBuiltin(Context& cx, Node node, const BuiltinRow& row, Want want, zir::TypeName name) {
  checkPlacement(cx, node, row);
  if (zir::traitOf(row.op) == BuiltinTrait::needs_result_type)
    requireResultType(cx, node, row.spelling, want);

  // `@TypeOf` runs nothing, at compile time or later.
  const bool isTypeOf = row.op == Op::type_of;
  const Override inTypeOf(cx.here.inTypeOf, cx.here.inTypeOf || isTypeOf);
  const Override isComptime(cx.here.isComptime, cx.here.isComptime && !isTypeOf);

  const Ref result = cx.open(row.op, node);
  const std::span<const Node> nodes = argumentsOf(cx.tree, node);
  const std::span<Body> arguments = cx.makeList<Body>(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    const char letter = i < row.arguments.size() ? row.arguments[i] : 'v';
    if (letter == 'c' && !toleratesComptimeKeyword(row.op)) {
      arguments[i] = lowerComptimeBody(cx, nodes[i], result);
      continue;
    }
    const bool isTyped = (letter == 'c' || letter == 't') && (want.type || !handsOnResultType(row.op));
    arguments[i] = lowerBody(cx, nodes[i], Want::value(isTyped ? result : Ref()));
    if (isTypeOf) checkReachable(cx, arguments[i].result, nodes[i], node);
  }
  if (row.op == Op::as) checkReachable(cx, arguments[1].result, nodes[1], node);
  return cx.close(result, zir::Builtin{arguments, want.typeOperand(), name});
}

}  // namespace

bool isCallOfBuiltin(const syntax::Tree& tree, Node node, std::string_view spelling) {
  return tree.kind(node) == NodeKind::builtin_call && tree.text(tree.mainToken(node)) == spelling;
}

Ref lowerBuiltin(Context& cx, Node node, Want want, zir::TypeName name) {
  const BuiltinRow& row = checkedRow(cx, node);
  if (row.op == Op::import_) return lowerImport(cx, node, want);
  if (row.op == Op::computed_member) return lowerComputedMember(cx, node, want.access());
  if (row.op == Op::pointer_cast) return lowerPointerCast(cx, node, want);
  return lowerRegularBuiltin(cx, node, row, want, name);
}

}  // namespace kzig::astgen
