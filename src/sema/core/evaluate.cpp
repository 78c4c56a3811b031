#include "sema/core/evaluate.h"

#include <bit>

#include "sema/coerce/coerce.h"
#include "sema/comptime/comptime_memory.h"
#include "sema/core/error.h"

namespace kzig::sema {

Operand evaluate(Block& block, const zir::Body& body, Type hint) {
  setOwnSlot(block, hint ? hint : block.pool.unknownType);
  const Result result = walk(block, body);
  if (result.isExit()) leave();
  return {result.ref(), block.at(body.node)};
}

Operand evaluateAs(Block& block, const zir::Body& body, Type type) {
  return coerce(block, evaluate(block, body, type), type);
}

Value evaluateComptime(Block& block, const zir::Body& body, Type type, std::string_view reason) {
  if (block.isComptime()) return requireKnown(block, evaluateAs(block, body, type), reason);

  const ComptimeReason why{block.at(body.node), reason};
  Block inner = block;
  inner.comptime = &why;
  const Operand operand = evaluate(inner, body, type);
  requireKnown(inner, operand, reason);
  return requireKnown(inner, coerce(inner, operand, type), reason);
}

Value evaluateDefined(Block& block, const zir::Body& body, Type type, std::string_view reason) {
  const Value value = evaluateComptime(block, body, type, reason);
  if (value.isUndefined()) failUndefined(block, block.at(body.node));
  return value;
}

Type evaluateType(Block& block, const zir::Body& body) {
  return evaluateDefined(block, body, block.pool.typeType, "types must be comptime-known").asType();
}

std::string evaluateString(Block& block, const zir::Body& body, std::string_view reason) {
  return loadString(block, evaluateDefined(block, body, block.pool.stringType, reason), block.at(body.node));
}

uint32_t evaluateAlignment(Block& block, const zir::Body& body) {
  if (!body) return 0;
  const Type u29 = block.pool.intType(29, false);
  const Value alignment = evaluateDefined(block, body, u29, "alignment must be comptime-known");
  return checkAlignment(block, alignment.toU64(), block.at(body.node));
}

uint32_t checkAlignment(const Block& block, uint64_t alignment, Location where) {
  constexpr uint64_t kLargestAlignment = uint64_t{1} << 28;
  if (alignment == 0) fail(block, where, "alignment must be >= 1");
  if (!std::has_single_bit(alignment)) {
    fail(block, where, "alignment value '{}' is not a power of two", alignment);
  }
  if (alignment > kLargestAlignment) {
    fail(block, where, "alignment value '{}' is more than the largest, '{}'", alignment, kLargestAlignment);
  }
  return static_cast<uint32_t>(alignment);
}

Type castResultType(const Block& block, zir::Ref resultType) {
  Type type = typeOperand(block, resultType);
  while (type.isOptional() || type.isErrorUnion()) type = type.child();
  if (!type.isUnknown()) return type;
  Error(block, block.here(), "{} must have a known result type", zir::spellingOf(block.op()))
      .note(block.here(), "use @as to provide explicit result type")
      .raise();
}

}  // namespace kzig::sema
