// Struct, union and array literals that give a value, `@unionInit` and `@splat`.

#include <numeric>

#include "sema/coerce/coerce.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/ops/composite.h"
#include "sema/ops/literal_rules.h"
#include "sema/types/fields.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

/// The pointer type in the result type of `&x`, or the unknown type.
Type expectedPointer(const Block& block, Type resultType) {
  const Type type = unwrapped(resultType);
  if (type.isUnknown() || type.isPointer()) return type;
  Error(block, block.here(), "expected type '{}', found pointer", resultType)
      .note(block.here(), "address-of operator always returns a pointer")
      .noteDeclaration(resultType)
      .raise();
}

/// What `x` should be for `&x` to be such a pointer to one item. `*anyopaque` takes anything.
Type expectedPointee(const Block& block, Type pointer) {
  return pointer.isSinglePointer() && pointer.child() != block.pool.anyopaque ? pointer.child()
                                                                              : block.pool.unknownType;
}

/// The type that a literal should end up with, which may be unknown. `length` is absent if it has named
/// fields.
Type wantedType(Block& block, zir::Ref target, zir::InitMode mode, std::optional<size_t> length) {
  const Type type = typeOperand(block, target);
  if (mode == zir::InitMode::typed) return type;
  if (mode == zir::InitMode::hinted) return unwrapped(type);

  const Type pointer = expectedPointer(block, type);
  if (pointer.isCPointer()) return pointer.child();
  if (!pointer.isSlice() && !pointer.isManyPointer()) return expectedPointee(block, pointer);
  return length ? block.pool.arrayType(*length, pointer.child(), pointer.sentinel()) : pointer.child();
}

Operand evaluateField(Block& block, Type type, uint32_t index, const zir::Body& body) {
  const Operand value = evaluateAs(block, body, type.fields()[index].type);
  if (!type.fields()[index].isComptime) return value;

  const Value known = requireKnown(block, value, "value stored to a comptime field must be comptime-known");
  resolveDefaults(block, type, value.location);
  if (known != type.fields()[index].value) {
    fail(block, value.location,
         "value stored in comptime field does not match the default value of the field");
  }
  return value;
}

/// `bodyOf(i)` is the initialiser of the field `indices[i]`.
template <typename BodyOf>
air::Ref structLiteral(Block& block, Type type, std::span<const uint32_t> indices, BodyOf bodyOf) {
  std::vector<Operand> parts(type.fields().size());
  for (size_t i = 0; i < indices.size(); ++i) {
    parts[indices[i]] = evaluateField(block, type, indices[i], bodyOf(i));
  }
  const std::vector<Value> defaults = omittedFields(block, type, indices);
  for (size_t i = 0; i < parts.size(); ++i) {
    if (defaults[i]) parts[i] = {defaults[i], block.here()};
  }
  return finishAggregate(block, type, parts);
}

air::Ref unionLiteral(Block& block, Type type, uint32_t index, const zir::Body& body) {
  const Operand payload = evaluateAs(block, body, type.fields()[index].type);
  if (!payload.value()) checkRuntimeInitializer(block, type, payload);
  return makeUnion(block, type, index, payload.ref);
}

air::Ref literalWithNames(Block& block, Type type, std::span<const zir::FieldInit> fields) {
  if (type.isUnknown()) {
    std::vector<Operand> parts;
    parts.reserve(fields.size());
    for (const zir::FieldInit& field : fields) parts.push_back(evaluate(block, field.value));
    return finishAggregate(block, anonymousType(block, parts, fields), parts);
  }
  if (fields.empty()) return emptyLiteral(block, type);

  const std::vector<uint32_t> indices = checkStructLiteral(block, type, fields);
  if (type.is(TypeKind::union_)) return unionLiteral(block, type, indices.front(), fields.front().value);
  return structLiteral(block, type, indices, [&](size_t i) { return fields[i].value; });
}

air::Ref literalWithElements(Block& block, Type type, std::span<const zir::Body> elements) {
  if (!type.isUnknown()) checkArrayLiteral(block, type, elements.size());
  if (type.isTuple()) {
    std::vector<uint32_t> indices(elements.size());
    std::iota(indices.begin(), indices.end(), 0);
    return structLiteral(block, type, indices, [&](size_t i) { return elements[i]; });
  }

  std::vector<Operand> parts;
  parts.reserve(elements.size());
  for (const zir::Body& element : elements) {
    parts.push_back(type.isUnknown() ? evaluate(block, element) : evaluateAs(block, element, type.child()));
  }
  return finishAggregate(block, type.isUnknown() ? anonymousType(block, parts, {}) : type, parts);
}

}  // namespace

Result analyzeStructInit(Block& block, const zir::StructInit& inst) {
  if (inst.mode == zir::InitMode::in_place) {
    initStructInPlace(block, inst);
    return block.pool.voidValue;
  }
  const std::optional<size_t> length = inst.fields.empty() ? std::optional<size_t>(0) : std::nullopt;
  const Type type = wantedType(block, inst.target, inst.mode, length);
  const Type built = inst.mode == zir::InitMode::typed && type.isOptional() ? type : unwrapped(type);
  return coerce(block, {literalWithNames(block, built, inst.fields), block.here()}, type);
}

Result analyzeArrayInit(Block& block, const zir::ArrayInit& inst) {
  if (inst.mode == zir::InitMode::in_place) {
    initArrayInPlace(block, inst);
    return block.pool.voidValue;
  }
  const Type type = wantedType(block, inst.target, inst.mode, inst.elements.size());
  return coerce(block, {literalWithElements(block, unwrapped(type), inst.elements), block.here()}, type);
}

Result analyzeUnionInit(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateType(block, inst.arguments[0]);
  if (!type.is(TypeKind::union_)) {
    Error(block, block.here(Piece::item, 0), "expected union type, found '{}'", type)
        .noteDeclaration(type)
        .raise();
  }
  const std::string name =
      evaluateString(block, inst.arguments[1], "union field names must be comptime-known");
  const uint32_t index = requireField(block, type, block.pool.name(name), block.here(Piece::item, 1));
  checkUnionField(block, type, index);
  return unionLiteral(block, type, index, inst.arguments[2]);
}

Result analyzePointeeType(Block& block, const zir::Unary& inst) {
  return expectedPointee(block, expectedPointer(block, typeOperand(block, inst.operand)));
}

Result analyzeCoercePointee(Block& block, const zir::Binary& inst) {
  const Type pointer = unwrapped(typeOperand(block, inst.lhs));
  const Operand value = operandOf(block, inst.rhs);
  const Type found = value.type();
  if ((pointer.isSlice() || pointer.isManyPointer()) && (found.isVector() || found.isTuple())) {
    return coerce(block, value, block.pool.arrayType(found.length(), pointer.child(), pointer.sentinel()));
  }
  // A pointer to one item coerces to a pointer to an array of one, although the item does not to the array.
  const Type pointee = expectedPointee(block, pointer);
  const bool isOnlyElement = pointee.isArray() && pointee.length() == 1 && pointee.child() == found;
  return isOnlyElement ? value : coerce(block, value, pointee);
}

Result analyzeSplat(Block& block, const zir::Builtin& inst) {
  const Type type = castResultType(block, inst.resultType);
  if (!type.isArrayOrVector()) {
    Error(block, block.here(), "expected array or vector type, found '{}'", type)
        .noteDeclaration(type)
        .raise();
  }
  return makeSplat(block, type, evaluateAs(block, inst.arguments[0], type.child()).ref);
}

}  // namespace kzig::sema
