#include "sema/types/fields.h"

#include <charconv>

#include "sema/comptime/comptime_memory.h"
#include "sema/core/error.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

/// The number that names a tuple's field: decimal, with no leading zero.
std::optional<uint32_t> tupleIndex(std::string_view name) {
  if (name.size() > 1 && name.front() == '0') return std::nullopt;
  uint32_t index = 0;
  const auto [end, problem] = std::from_chars(name.begin(), name.end(), index);
  return problem == std::errc() && end == name.end() ? std::optional(index) : std::nullopt;
}

}  // namespace

std::optional<uint32_t> findField(Block& block, Type container, Name name, Location where) {
  resolveLayout(block, container, where);
  if (!container.isTuple()) return container.container().fieldNamed(name);
  const std::optional<uint32_t> index = tupleIndex(name.text());
  return index && *index < container.length() ? index : std::nullopt;
}

uint32_t requireField(Block& block, Type container, Name name, Location where) {
  if (const std::optional<uint32_t> index = findField(block, container, name, where)) return *index;
  if (container.isTuple()) {
    if (const auto index = tupleIndex(name.text())) failTupleIndex(block, container, *index, where);
    fail(block, where, "no field named '{}' in tuple '{}'", name, container);
  }
  Error(block, where, "no field named '{}' in {} '{}'", name, keywordOf(container.kind()), container)
      .noteDeclaration(container)
      .raise();
}

void failTupleIndex(const Block& block, Type tuple, uint64_t index, Location where) {
  fail(block, where, "index '{}' out of bounds of tuple '{}'", index, tuple);
}

Type unwrapped(Type type) {
  while (type.isOptional() || type.isErrorUnion()) type = type.child();
  return type;
}

Value outlineOf(Block& block, Result whole, Location where) {
  const Type type = whole.type();
  resolveLayout(block, type, where);
  if (!whole.isPlace()) return whole.ref().value();
  if (type.typeClass() == TypeClass::one_value) return block.pool.onlyValue(type);
  const Value pointer = definedValue(block, {whole.ref(), where});
  if (!pointer) return {};
  return type.isAddress() ? loadKnown(block, pointer, where) : loadOutline(block, pointer, where);
}

}  // namespace kzig::sema
