// The builtins that answer one question about a type.

#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/decls/decls.h"
#include "sema/types/fields.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

Value number(const Block& block, uint64_t value) { return block.pool.integer(block.pool.comptimeInt, value); }

/// An error at the first argument, which is `type`.
[[noreturn]] void refuse(const Block& block, fmt::format_string<const Type&> message, Type type) {
  Error(block, block.here(Piece::item, 0), message, type).noteDeclaration(type).raise();
}

Type evaluateLaidOutType(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateType(block, inst.arguments[0]);
  resolveLayout(block, type, block.here(Piece::item, 0));
  return type;
}

Name evaluateFieldName(Block& block, const zir::Builtin& inst) {
  return block.pool.name(evaluateString(block, inst.arguments[1], "field name must be comptime-known"));
}

/// An error set, or an enum whose integer type is the compiler's choice, has a width but makes no array of
/// bits.
bool hasBitSize(Type type, bool isElement) {
  switch (type.kind()) {
    case TypeKind::void_:
    case TypeKind::bool_:
    case TypeKind::int_:
    case TypeKind::float_: return true;
    case TypeKind::error_set: return !isElement;
    case TypeKind::enum_:
      return type.backingInt().isInt() && (!isElement || type.container().hasWrittenBacking);
    case TypeKind::array:
    case TypeKind::vector: return hasBitSize(type.child(), true);
    default: return type.isPacked() || type.isAddress();
  }
}

}  // namespace

Result analyzeTypeName(Block& block, const zir::Builtin& inst) {
  return block.pool.string(toText(evaluateType(block, inst.arguments[0])));
}

Result analyzeFieldType(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateType(block, inst.arguments[0]);
  const Name name = evaluateFieldName(block, inst);
  if (!type.is(TypeKind::struct_) && !type.is(TypeKind::union_)) {
    refuse(block, "expected struct or union; found '{}'", type);
  }
  const uint32_t index = requireField(block, type, name, block.here(Piece::item, 1));
  return type.fields()[index].type;
}

Result analyzeHasDecl(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateType(block, inst.arguments[0]);
  const std::string name =
      evaluateString(block, inst.arguments[1], "declaration name must be comptime-known");
  if (!type.isContainer()) refuse(block, "expected struct, enum, union, or opaque; found '{}'", type);
  const Decl* decl = findDecl(block, type, block.pool.name(name));
  return block.pool.boolean(decl != nullptr && isPublic(*decl));
}

Result analyzeHasField(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateType(block, inst.arguments[0]);
  const Name name = evaluateFieldName(block, inst);
  if (type.isArray()) return block.pool.boolean(name == "len");
  if (type.isSlice()) return block.pool.boolean(name == "len" || name == "ptr");
  if (!type.isContainer() || type.is(TypeKind::opaque)) {
    refuse(block, "type '{}' does not support '@hasField'", type);
  }
  return block.pool.boolean(findField(block, type, name, block.here(Piece::item, 0)).has_value());
}

Result analyzeSizeOf(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateLaidOutType(block, inst);
  if (type.typeClass() == TypeClass::no_values) {
    refuse(block, "no size available for uninstantiable type '{}'", type);
  }
  if (type.isComptimeOnly()) refuse(block, "no size available for comptime-only type '{}'", type);
  return number(block, type.size());
}

Result analyzeBitSizeOf(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateLaidOutType(block, inst);
  if (!hasBitSize(type, false)) refuse(block, "no bit size available for type '{}'", type);
  return number(block, type.bitSize());
}

Result analyzeAlignOf(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateLaidOutType(block, inst);
  if (type.typeClass() == TypeClass::no_values) {
    refuse(block, "no align available for uninstantiable type '{}'", type);
  }
  return number(block, type.alignment());
}

Result analyzeOffsetOf(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateType(block, inst.arguments[0]);
  const Name name = evaluateFieldName(block, inst);
  if (!type.is(TypeKind::struct_)) refuse(block, "expected struct type, found '{}'", type);
  const uint32_t index = requireField(block, type, name, block.here(Piece::item, 1));
  if (type.fields()[index].isComptime) fail(block, block.here(), "no offset available for comptime field");

  const BigInt bits = type.isPacked() ? type.fields()[index].offset : BigInt(type.part(index).offset) * 8;
  return block.pool.integer(block.pool.comptimeInt, block.op() == zir::Op::offset_of ? bits >> 3 : bits);
}

}  // namespace kzig::sema
