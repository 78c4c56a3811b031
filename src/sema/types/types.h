#pragma once

/// Resolving types, and the rules on which types may stand where.

#include <cstdint>
#include <span>

#include "sema/core/block.h"

namespace kzig::sema {

class Error;

void resolveLayoutSlowly(Block& block, Type type, Location where);

/// Makes the fields, size, alignment and class of a type readable: lays out every container that it holds by
/// value. Naming a type or pointing to it must not do this. `where` is the use that needs it.
inline void resolveLayout(Block& block, Type type, Location where) {
  if (!type.hasLayout()) resolveLayoutSlowly(block, type, where);
}

/// Also makes `Field::value` readable in a struct: its defaults, and the values of its comptime fields.
void resolveDefaults(Block& block, Type type, Location where);

/// Lays the type out, and gives its value if it has only one.
Value onlyValueOf(Block& block, Type type, Location where);

/// The members of an error set. For an inferred one this analyses its function, which must not be under way.
const ErrorSet& resolveErrorSet(Block& block, Type set, Location where);

/// Whether the set is certainly empty. Never fails for an inferred set that cannot be completed yet.
bool isEmptyErrorSet(Block& block, Type set, Location where);

/// If `set` is the inferred set of the function being analysed, adds the set `errors` to it and gives true.
bool absorbErrors(const Block& block, Type set, Type errors);

enum class ExternUse : uint8_t { parameter, result, field, variable };

/// Whether C has a type like this one, and notes on why it has not.
bool isExternCompatible(Block& block, Type type, ExternUse use, Location where);
void explainNotExtern(Block& block, Error& error, Type type, ExternUse use, Location where);

/// Notes on why a type that is laid out is comptime-only.
void explainComptimeOnly(Error& error, Type type, Location where);

/// Whether the bytes of a type that is laid out mean the same to every compiler, so that memory of this type
/// can be reinterpreted at compile time.
bool hasDefinedLayout(Type type);

/// An error unless a variable can have this type. One that is not comptime needs a run-time type.
void checkVariableType(Block& block, Type type, bool isComptime, Location where);

// These make a type after checking the language's rules for it, for both its syntax and its builtin.

Type makePointerType(Block& block, const PointerInfo& info, Location where);
Type makeArrayType(Block& block, uint64_t length, Type child, Value sentinel, Location where);
Type makeFunctionType(Block& block, const Signature& signature, Location where);
Type makeTupleType(Block& block, std::span<const Field> fields, Location where);
/// An error unless an error union can hold this type.
void checkErrorUnionPayload(const Block& block, Type payload, Location where);
/// An error unless a value of this type can be a sentinel.
void checkSentinelType(Block& block, Type type, Location where);

/// What `@Struct`, `@Union` or `@Enum` asks for, or the type of an anonymous struct literal.
struct ContainerPlan {
  TypeKind kind = TypeKind::struct_;
  ContainerLayout layout = ContainerLayout::automatic;
  /// Without offsets. An enum's values are integers of the type `argument`; a union's are absent.
  std::span<const Field> fields;
  /// The backing integer, or a union's tag type; none if there is none.
  Type argument;
  bool isNonExhaustive = false;
  zir::TypeName typeName;
  /// Such a type is the same wherever it is made.
  bool isRuntimeArray = false;
};

/// The type that the current instruction makes from this plan: the same one each time, for equal plans.
/// It is checked and laid out on first use, by the same rules as a declared one.
Type plannedContainer(Block& block, const ContainerPlan& plan);

}  // namespace kzig::sema
