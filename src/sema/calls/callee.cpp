// The ways in which a program names what it calls.

#include <vector>

#include "sema/calls/call.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/lang.h"
#include "sema/decls/decls.h"
#include "sema/ops/composite.h"
#include "sema/ops/memory.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

bool isOnePointer(Type type) { return type.isSinglePointer() || type.isCPointer(); }

Operand calledMember(Block& block, Result base, Name name) {
  const Location where = block.here(Piece::name);
  return {member(block, base, name, zir::Access::value, where).ref(), where};
}

bool hasField(Block& block, Type type, Name name) {
  if (!type.is(TypeKind::struct_) && !type.is(TypeKind::union_)) return false;
  resolveLayout(block, type, block.here(Piece::name));
  return type.container().fieldNamed(name).has_value();
}

enum class Receiver : uint8_t { none, by_value, by_pointer };

/// How a function takes the object of type `object`, if it is a method of that type.
Receiver receiverOf(Type callee, Type object) {
  if (!callee.is(TypeKind::function) || callee.signature().parameters.empty()) return Receiver::none;
  Type first = callee.signature().parameters.front().type;
  if (first.isUnknown()) return Receiver::by_pointer;
  if (first.isOptional() || first.isErrorUnion()) first = first.child();
  if (first == object) return Receiver::by_value;
  return isOnePointer(first) && first.child() == object ? Receiver::by_pointer : Receiver::none;
}

[[noreturn]] void failNoMethod(const Block& block, Type object, Name name, const Decl* other) {
  const Location where = block.here(Piece::name);
  Error error(block, where, "no field or member function named '{}' in '{}'", name, object);
  error.noteDeclaration(object);
  if (other != nullptr) error.note(locationOf(*other), "'{}' is not a member function", name);
  if (object.isErrorUnion()) error.note(where, "consider using 'try', 'catch', or 'if'");
  if (object.isOptional()) error.note(where, "consider using '.?', 'orelse' or 'if'");
  error.raise();
}

}  // namespace

Result analyzeCall(Block& block, const zir::Call& inst) {
  return performCall(block, operandOf(block, inst.callee, Piece::lhs), {.pending = inst.arguments});
}

Result analyzeCallMethod(Block& block, const zir::Call& inst) {
  const Result base = resultOf(block, inst.callee);
  const bool isIndirect = base.type().isSinglePointer();
  const Type object = isIndirect ? base.type().child() : base.type();
  if (object.is(TypeKind::type) || hasField(block, object, inst.name)) {
    return performCall(block, calledMember(block, base, inst.name), {.pending = inst.arguments});
  }

  Decl* decl = findDecl(block, object, inst.name);
  if (decl == nullptr) failNoMethod(block, object, inst.name, nullptr);
  const Location where = block.here(Piece::name);
  const Operand callee{useDecl(block, *decl, zir::Access::value, where).ref(), where};
  const Receiver passing = receiverOf(callee.type(), object);
  if (passing == Receiver::none) failNoMethod(block, object, inst.name, decl);

  const Result place = isIndirect ? Result::place(read(block, base, where).ref) : base;
  const Operand receiver =
      passing == Receiver::by_pointer ? addressOf(block, place, where) : read(block, place, where);
  return performCall(block, callee,
                     {.evaluated = {&receiver, 1}, .pending = inst.arguments, .hasReceiver = true});
}

Result analyzeCallDeclLiteral(Block& block, const zir::Call& inst) {
  Type type = typeOperand(block, inst.callee);
  while (type.isOptional() || type.isErrorUnion() || type.isSinglePointer()) type = type.child();
  if (type.isUnknown())
    fail(block, block.here(Piece::name), "type '{}' not a function", block.pool.enumLiteralType);
  const Operand callee = calledMember(block, type, inst.name);
  requireKnown(block, callee, "decl literal must be comptime-known");
  return performCall(block, callee, {.pending = inst.arguments});
}

Result analyzeCallWith(Block& block, const zir::Builtin& inst) {
  const auto modifier = static_cast<CallModifier>(
      evaluateLangEnum(block, inst.arguments[0], "CallModifier", "call modifier must be comptime-known"));
  const Operand callee = evaluate(block, inst.arguments[1]);
  const Operand tuple = evaluate(block, inst.arguments[2]);
  if (!tuple.type().isTuple()) fail(block, tuple.location, "expected a tuple, found '{}'", tuple.type());
  if (modifier == CallModifier::compile_time || modifier == CallModifier::always_inline) {
    if (!callee.value()) {
      fail(block, callee.location, "modifier '{}' requires a comptime-known function",
           modifier == CallModifier::compile_time ? "compile_time" : "always_inline");
    }
  }

  std::vector<Operand> arguments;
  for (uint64_t i = 0; i < tuple.type().length(); ++i)
    arguments.push_back(tuple.with(extractPart(block, tuple.ref, i)));
  return performCall(block, callee, {.evaluated = arguments}, modifier);
}

}  // namespace kzig::sema
