#pragma once

/// The functions by which AstGen's topic files call one another. Each adds instructions to the current
/// routine and returns the operand that holds the result.

#include "astgen/context.h"

namespace kzig::astgen {

// ---- expression.cpp

Ref lower(Context& cx, Node node, Want want = {});
/// Like `lower`, but reports `user` as unreachable if the operand never finishes.
Ref lowerOperand(Context& cx, Node node, Node user, Want want = {});
/// Like `lower` for a value, and gives `name` to a container that the expression itself makes.
Ref lowerNamed(Context& cx, Node node, Want want, zir::TypeName name);
void checkReachable(Context& cx, Ref operand, Node node, Node user);

/// Turns the value of an expression, or the place that `want.access()` asked for, into what is wanted.
Ref deliver(Context& cx, Ref result, Node node, Want want);

Body lowerBody(Context& cx, Node node, Want want = {});
/// A body that Sema evaluates at compile time. Absent if `node` is.
Body lowerComptimeBody(Context& cx, Node node, Ref type);
/// Evaluates the expression at compile time, wherever it stands.
Ref lowerAtComptime(Context& cx, Node node, Want want);

/// False if the expression ignores its result type, so that no instruction need work one out.
bool usesResultType(const syntax::Tree& tree, Node node);
Node skipParentheses(const syntax::Tree& tree, Node node);
bool isUnderscore(const Context& cx, Node node);

// ---- path.cpp: expressions that may denote a place

Ref lowerIdentifier(Context& cx, Node node, Access access, bool isDiscarded = false);
Ref lowerPath(Context& cx, Node node, Want want);
/// The base of an instruction that has this access.
Ref lowerBase(Context& cx, Node node, Access access);
Ref lowerSlice(Context& cx, Node node);

// ---- operator.cpp

Ref lowerBinary(Context& cx, Node node);
Ref lowerShortCircuit(Context& cx, Node node, Op op);
Ref lowerNegation(Context& cx, Node node);
Ref lowerAddressOf(Context& cx, Node node, Want want);
void lowerCompoundAssignment(Context& cx, Node node);

// ---- literal.cpp

Ref lowerNumber(Context& cx, Node node);
Ref lowerCharacter(Context& cx, Node node);
Ref lowerMultilineString(Context& cx, Node node);
Ref lowerEnumLiteral(Context& cx, Node node, Want want);
Ref lowerInit(Context& cx, Node node, Want want);
/// The names in a struct literal. Reports those that are repeated.
std::vector<Spelling> checkedFieldNames(Context& cx, Node node);
/// Whether the node is `.{ ... }`.
bool isAnonymousInit(const syntax::Tree& tree, Node node);
/// Lowers `.{ ... }` with a `target` that the caller chose.
Ref lowerInitTo(Context& cx, Node node, Ref target, zir::InitMode mode);

// ---- statement.cpp

Ref lowerBlock(Context& cx, Node node, Want want);
/// The body of a function or of a branch, where `@branchHint` may come first.
Ref lowerBranch(Context& cx, Node node, Want want = {});
/// The `unreachable` that the node is, within any parentheses and unlabelled braces; or `Node::none`.
Node loneUnreachable(const syntax::Tree& tree, Node node);
/// Requires the result of a statement to be void.
void ignore(Context& cx, Ref result, Node node);

// ---- assignment.cpp

void lowerLocal(Context& cx, Node node);
void lowerAssignment(Context& cx, Node node);
void lowerDestructure(Context& cx, Node node);
/// One branch of a destructured expression, which is `.{ ... }` or else has given `whole`. Its elements for
/// places are stored at once. The result is a tuple of those for new locals, with `{}` for the others.
Ref destructureInit(Context& cx, Node literal, const Destructuring& destructuring);
Ref destructureValue(Context& cx, Ref whole, Node node, const Destructuring& destructuring);
/// The place on the left of an assignment.
Ref lowerTarget(Context& cx, Node node);
/// Evaluates `value` into `place`, part by part if it is `.{ ... }`. `user` is the node of the `assign`.
void lowerInto(Context& cx, Ref place, Node value, Node user);

// ---- branch.cpp

/// None where no error can be traced.
Ref saveErrorTrace(Context& cx, Node node);

/// The condition of an `if` or `while`, once evaluated.
struct Test {
  Node node;
  /// The `bool` to branch on.
  Ref holds;
  /// The optional or error union, if there are captures.
  Ref subject;
  /// The `save_error_trace`, if any.
  Ref trace;
  syntax::Capture payload;
  Token errorName;
};

Test lowerTest(Context& cx, Node node, Node condition, Token captures, Token errorName);
/// Declares the payload capture, at the start of the branch where the test holds.
void bindPayload(Context& cx, const Test& test);
/// The other branch, with its error capture. `body` may be absent.
Ref lowerElse(Context& cx, const Test& test, Node body, Want want);
/// False for `_`, which must then not be captured by pointer.
bool isNamedCapture(Context& cx, syntax::Capture capture);
void bindCapture(Context& cx, Node node, const Binding& capture);

Ref lowerIf(Context& cx, Node node, Want want);
/// `orelse` and `catch`.
Ref lowerFallback(Context& cx, Node node, Want want);

// ---- loop.cpp, switch.cpp

Ref lowerWhile(Context& cx, Node node, Want want);
Ref lowerFor(Context& cx, Node node, Want want);
Ref lowerSwitch(Context& cx, Node node, Want want);

// ---- jump.cpp

/// Makes the block, loop or switch `target.node`, with its label, a target of jumps.
void enterTarget(Context& cx, Exit target);
/// Ends the innermost target, and returns what became of it. `what` names it if its label is unused.
Exit leaveTarget(Context& cx, std::string_view what);
void lowerDefer(Context& cx, Node node);
/// Runs the `defer`s from `exits[first]` on, for a block that ends.
void runDefers(Context& cx, size_t first);
Ref lowerBreak(Context& cx, Node node);
Ref lowerContinue(Context& cx, Node node);
Ref lowerReturn(Context& cx, Node node);
Ref lowerTry(Context& cx, Node node, Want want);

// ---- call.cpp, builtin.cpp, assembly.cpp

Ref lowerCall(Context& cx, Node node, Want want);
/// Whether the node is `.name(...)`.
bool isDeclLiteralCall(const syntax::Tree& tree, Node node);
bool isCallOfBuiltin(const syntax::Tree& tree, Node node, std::string_view spelling);
Ref lowerBuiltin(Context& cx, Node node, Want want, zir::TypeName name = {});
Ref lowerAsm(Context& cx, Node node);

// ---- type.cpp

/// An expression that must be a type.
Ref lowerType(Context& cx, Node node);
Body lowerTypeBody(Context& cx, Node node);
Ref lowerOptionalType(Context& cx, Node node);
Ref lowerPointerType(Context& cx, Node node);
/// `inferredLength` stands for the `_` of `[_]T`, where that is allowed.
Ref lowerArrayType(Context& cx, Node node, Ref inferredLength = {});
Ref lowerErrorUnionType(Context& cx, Node node);
Ref lowerErrorSetType(Context& cx, Node node);

// ---- container.cpp, declaration.cpp, function.cpp, zon.cpp

zir::Container lowerRoot(Context& cx);
Ref lowerContainer(Context& cx, Node node, zir::TypeName name = {});
zir::Decl lowerDeclaration(Context& cx, Node node);
/// Fills in the signature and code of a function's declaration.
void lowerFunction(Context& cx, zir::Decl& decl);
/// The code of a function or test.
Body lowerCode(Context& cx, Node block);
Ref lowerFunctionType(Context& cx, Node node);
void checkZon(Context& cx);

}  // namespace kzig::astgen
