#include "sema/ops/literal_rules.h"

#include <algorithm>
#include <optional>
#include <string>

#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/ops/composite.h"
#include "sema/types/fields.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

std::string describeMissing(Type type, size_t index) {
  const std::string name(type.fields()[index].name.text());
  return (type.isTuple() ? "missing tuple field with index " : "missing struct field: ") + name;
}

[[noreturn]] void failMissing(const Block& block, Type type, std::span<const size_t> missing) {
  Error error(block, block.here(), "{}", describeMissing(type, missing.front()));
  for (const size_t index : missing.subspan(1)) error.note(block.here(), "{}", describeMissing(type, index));
  error.noteDeclaration(type).raise();
}

}  // namespace

void checkArrayLiteral(Block& block, Type type, size_t count) {
  const Location where = block.here();
  if (type.isTuple()) {
    if (count > type.length()) {
      fail(block, where, "expected at most {} tuple fields; found {}", type.length(), count);
    }
  } else if (type.isArrayOrVector()) {
    if (count != type.length()) {
      fail(block, where, "expected {} {} elements; found {}", type.length(),
           type.isArray() ? "array" : "vector", count);
    }
  } else {
    const Location written = block.here(Piece::type);
    Error error(block, written, "type '{}' does not support array initialization syntax", type);
    if (type.isSlice()) {
      error.note(written, "inferred array length is specified with an underscore: '[_]{}'", type.child());
    }
    error.raise();
  }
  resolveLayout(block, type, where);
}

std::vector<uint32_t> checkStructLiteral(Block& block, Type type, std::span<const zir::FieldInit> fields) {
  const Location where = block.here();

  if (!type.is(TypeKind::struct_) && !type.is(TypeKind::union_)) {
    fail(block, where, "type '{}' does not support struct initialization syntax", type);
  }
  std::vector<uint32_t> indices;
  indices.reserve(fields.size());
  for (const zir::FieldInit& field : fields) {
    indices.push_back(requireField(block, type, field.name, block.here(Piece::item_name, indices.size())));
  }
  if (type.is(TypeKind::union_)) {
    if (fields.size() != 1) fail(block, where, "union initialization expects exactly one field");
    checkUnionField(block, type, indices.front());
  }
  return indices;
}

void checkUnionField(const Block& block, Type type, uint32_t index) {
  const Type payload = type.fields()[index].type;
  if (payload.typeClass() != TypeClass::no_values) return;
  Error(block, block.here(), "cannot initialize union field with uninstantiable type '{}'", payload)
      .noteDeclaration(type)
      .raise();
}

std::vector<Value> omittedFields(Block& block, Type type, std::span<const uint32_t> given) {
  const size_t count = type.fields().size();
  std::vector<Value> defaults(count);
  if (given.size() == count) return defaults;

  resolveDefaults(block, type, block.here());
  std::vector<bool> isGiven(count);
  for (const uint32_t index : given) isGiven[index] = true;
  std::vector<size_t> missing;
  for (size_t i = 0; i < count; ++i) {
    if (isGiven[i]) continue;
    defaults[i] = type.fields()[i].value;
    if (!defaults[i]) missing.push_back(i);
  }
  if (!missing.empty()) failMissing(block, type, missing);
  return defaults;
}

Type anonymousType(Block& block, std::span<const Operand> values, std::span<const zir::FieldInit> names) {
  std::vector<Field> fields(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const Value known = values[i].value();
    if (!names.empty()) fields[i].name = names[i].name;
    fields[i].type = values[i].type();
    // A type must not keep a comptime variable alive.
    fields[i].isComptime = known && !known.reachesComptimeVariable();
    if (fields[i].isComptime) fields[i].value = known;
  }
  return names.empty() ? block.pool.tupleType(fields) : plannedContainer(block, {.fields = fields});
}

void checkRuntimeInitializer(const Block& block, Type type, const Operand& part) {
  if (!type.isComptimeOnly()) {
    requireRuntime(block, part.location);
    return;
  }
  Error error(block, part.location, "unable to resolve comptime value");
  error.note(part.location, "initializer of comptime-only {} '{}' must be comptime-known",
             type.isContainer() ? keywordOf(type.kind()) : "array", type);
  explainComptimeOnly(error, type, part.location);
  error.raise();
}

air::Ref finishAggregate(Block& block, Type type, std::span<const Operand> parts) {
  resolveLayout(block, type, block.here());
  const auto runtime = std::ranges::find_if(parts, [](const Operand& part) { return !part.value(); });
  if (runtime != parts.end()) {
    checkRuntimeInitializer(block, type, *runtime);
    for (const Operand& part : parts) checkRuntimeValue(block, part);
  }
  std::vector<air::Ref> refs(parts.size());
  std::ranges::transform(parts, refs.begin(), &Operand::ref);
  return makeAggregate(block, type, refs);
}

air::Ref emptyLiteral(Block& block, Type type) {
  if (type.is(TypeKind::union_)) fail(block, block.here(), "union initializer must initialize one field");
  if (!type.is(TypeKind::struct_)) {
    checkArrayLiteral(block, type, 0);
    return block.pool.aggregate(type, {});
  }
  resolveLayout(block, type, block.here());
  return block.pool.aggregate(type, omittedFields(block, type, {}));
}

}  // namespace kzig::sema
