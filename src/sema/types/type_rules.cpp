// Which types may stand where: in C's interfaces, in variables, and in reinterpreted memory.

#include <bit>

#include "sema/core/error.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

constexpr uint32_t kWidestCInt = 128;

std::string_view whyIntIsNotExtern(Type type) {
  const uint32_t bits = type.bits();
  if (bits != 0 && !std::has_single_bit(bits))
    return "only integers with 0 or power of two bits are extern compatible";
  const bool isKnownToC = bits == 0 || (bits >= 8 && bits <= kWidestCInt);
  return isKnownToC ? "" : "only integers with 0, 8, 16, 32, 64 and 128 bits are extern compatible";
}

std::string_view whyContainerIsNotExtern(Block& block, Type type, Location where) {
  if (type.is(TypeKind::enum_) || type.isPacked()) {
    resolveLayout(block, type, where);
    if (type.container().hasWrittenBacking && type.backingInt().isInt())
      return whyIntIsNotExtern(type.backingInt());
    if (type.is(TypeKind::enum_)) return "integer tag type of enum is inferred";
    return type.is(TypeKind::union_) ? "inferred backing integer of packed union has unspecified signedness"
                                     : "inferred backing integer of packed struct has unspecified signedness";
  }
  if (type.container().layout == ContainerLayout::extern_) return {};
  return type.is(TypeKind::union_)
             ? "union with automatic layout has no guaranteed in-memory representation"
             : "struct with automatic layout has no guaranteed in-memory representation";
}

std::string_view whyPointerIsNotExtern(Type type) {
  if (type.isSlice()) return "slices have no guaranteed in-memory representation";
  if (!type.child().is(TypeKind::function)) return {};
  if (!type.pointer().isConst) return "pointer to extern function must be 'const'";
  return type.child().signature().convention.isInternal() ? "extern function must specify calling convention"
                                                          : "";
}

/// Empty if C has such a type.
std::string_view whyNotExtern(Block& block, Type type, ExternUse use, Location where) {
  const bool isPassed = use == ExternUse::parameter || use == ExternUse::result;
  switch (type.kind()) {
    case TypeKind::bool_:
    case TypeKind::float_: return {};
    case TypeKind::int_: return whyIntIsNotExtern(type);
    case TypeKind::void_:
      return use == ExternUse::result || use == ExternUse::field ? "" : "'void' is a zero bit type";
    case TypeKind::noreturn:
      return use == ExternUse::result ? "" : "'noreturn' is only allowed as a return type";
    case TypeKind::opaque: return use == ExternUse::variable ? "" : "opaque types have unknown size";
    case TypeKind::pointer: return whyPointerIsNotExtern(type);
    case TypeKind::struct_:
    case TypeKind::union_:
    case TypeKind::enum_: return whyContainerIsNotExtern(block, type, where);
    case TypeKind::array:
      if (!isPassed) return whyNotExtern(block, type.child(), ExternUse::field, where);
      return use == ExternUse::result ? "arrays are not allowed as a return type"
                                      : "arrays are not allowed as a parameter type";
    case TypeKind::vector:
      if (isPassed || block.pool.target.arch == Arch::spirv64) return {};
      return "vectors have no guaranteed in-memory representation";
    case TypeKind::optional:
      if (type.isAddress()) return whyPointerIsNotExtern(type.child());
      return "non-pointer optionals have no guaranteed in-memory representation";
    case TypeKind::function:
      if (use != ExternUse::variable) return "type has no guaranteed in-memory representation";
      return type.signature().convention.isInternal() ? "extern function must specify calling convention"
                                                      : "";
    case TypeKind::type:
    case TypeKind::comptime_float:
    case TypeKind::comptime_int:
    case TypeKind::undefined:
    case TypeKind::null:
    case TypeKind::error_union:
    case TypeKind::error_set:
    case TypeKind::enum_literal:
    case TypeKind::unknown: break;
  }
  return "type has no guaranteed in-memory representation";
}

}  // namespace

bool isExternCompatible(Block& block, Type type, ExternUse use, Location where) {
  return whyNotExtern(block, type, use, where).empty();
}

void explainNotExtern(Block& block, Error& error, Type type, ExternUse use, Location where) {
  error.note(where, "{}", whyNotExtern(block, type, use, where));
}

void explainComptimeOnly(Error& error, Type type, Location where) {
  while (type.isArray() || type.isOptional() || type.isErrorUnion()) type = type.child();
  if (type.is(TypeKind::type)) error.note(where, "types are not available at runtime");
  if (type.is(TypeKind::function)) error.note(where, "use '*const {}' for a function pointer type", type);
  if (!type.is(TypeKind::struct_) && !type.is(TypeKind::union_)) return;

  for (size_t index = 0; index < type.fields().size(); ++index) {
    const Field& field = type.fields()[index];
    if (field.isComptime || !field.type.isComptimeOnly()) continue;
    const Location declared = type.isTuple() ? where : type.container().location.at(Piece::item, index);
    if (type.isTuple()) {
      error.note(where, "tuple requires comptime because of field of type '{}'", field.type);
    } else {
      error.note(declared, "{} requires comptime because of this field", keywordOf(type.kind()));
    }
    explainComptimeOnly(error, field.type, declared);
    return;
  }
}

bool hasDefinedLayout(Type type) {
  if (type.isArray()) return hasDefinedLayout(type.child());
  if (type.is(TypeKind::enum_)) return type.container().hasWrittenBacking;
  if (type.is(TypeKind::struct_) || type.is(TypeKind::union_)) {
    return type.container().layout != ContainerLayout::automatic;
  }
  return type.isInt() || type.isFloat() || type.isBool() || type.isVoid() || type.isAddress();
}

void checkVariableType(Block& block, Type type, bool isComptime, Location where) {
  if (type.is(TypeKind::opaque)) {
    Error(block, where, "non-extern variable with opaque type '{}'", type).noteDeclaration(type).raise();
  }
  // An array of scalars has a layout from the start, so nothing has checked its size yet.
  resolveLayoutSlowly(block, type, where);
  if (isComptime || !type.isComptimeOnly()) return;

  Error error(block, where, "variable of type '{}' must be const or comptime", type);
  if (type.is(TypeKind::comptime_int) || type.is(TypeKind::comptime_float)) {
    error.note(where,
               "to modify this variable at runtime, it must be given an explicit fixed-size number type");
  }
  explainComptimeOnly(error, type, where);
  error.raise();
}

}  // namespace kzig::sema
