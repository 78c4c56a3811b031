// `a ++ b`.

#include <array>
#include <string>

#include "sema/coerce/coerce.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/ops/addressing.h"
#include "sema/ops/composite.h"
#include "sema/ops/literal_rules.h"
#include "sema/ops/memory.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

/// The most elements that are spelled out one by one.
constexpr uint64_t kMaxElements = uint64_t{1} << 26;

/// The array or tuple that an operand is or points to.
Operand elementsOf(Block& block, const Operand& operand) {
  const Type type = operand.type();
  if (type.isArray() || type.isTuple()) return operand;
  if (type.isSinglePointer() && type.child().isArray()) return operand.with(load(block, operand));
  if (!type.isSlice()) {
    Error(block, operand.location, "expected indexable; found '{}'", type).noteDeclaration(type).raise();
  }
  const Value slice = requireKnown(block, operand, "slice being concatenated must be comptime-known");
  if (block.pool.part(slice, Type::kLengthPart).isUndefined()) failUndefined(block, operand.location);
  return operand.with(load(block, operand.with(arrayPointerOf(block, slice))));
}

/// Each element is coerced to `element` unless that is unknown.
std::vector<Operand> joinElements(Block& block, const Operand& lhs, const Operand& rhs, Type element) {
  std::vector<Operand> parts;
  parts.reserve(lhs.type().length() + rhs.type().length());
  for (const Operand& side : {lhs, rhs}) {
    for (uint64_t i = 0; i < side.type().length(); ++i) {
      parts.push_back(coerce(block, side.with(extractPart(block, side.ref, i)), element));
    }
  }
  return parts;
}

Type commonElement(Block& block, const Operand& lhs, const Operand& rhs) {
  if (lhs.type().isTuple()) return rhs.type().child();
  if (rhs.type().isTuple() || lhs.type().child() == rhs.type().child()) return lhs.type().child();
  const std::array peers = {lhs.with(block.pool.undefined(lhs.type().child())),
                            rhs.with(block.pool.undefined(rhs.type().child()))};
  return peerType(block, peers, block.here());
}

/// That of either side, unless they have different ones.
Value commonSentinel(Block& block, const Operand& lhs, const Operand& rhs, Type element) {
  const auto sentinelOf = [&](const Operand& side) {
    const Value own = side.type().sentinel();
    return own ? coerce(block, side.with(own), element).value() : Value();
  };
  const Value left = sentinelOf(lhs);
  const Value right = sentinelOf(rhs);
  if (left && right) return left == right ? left : Value();
  return left ? left : right;
}

/// The text of a known array of defined bytes, in whichever form it is stored.
std::optional<std::string> textOf(const Block& block, Value array) {
  if (!array || !array.type().isArray() || array.type().child() != block.pool.u8) return std::nullopt;
  if (array.type().length() == 0) return "";
  if (array.hasUndefined()) return std::nullopt;
  if (const Value byte = array.repeated()) {
    return std::string(array.type().length(), static_cast<char>(byte.toU64()));
  }
  return std::optional<std::string>(array.bytes());
}

air::Ref joinArrays(Block& block, const Operand& lhs, const Operand& rhs) {
  const Type element = commonElement(block, lhs, rhs);
  const uint64_t length = lhs.type().length() + rhs.type().length();
  const Type type = block.pool.arrayType(length, element, commonSentinel(block, lhs, rhs, element));
  if (const std::optional<std::string> left = textOf(block, lhs.value())) {
    if (const std::optional<std::string> right = textOf(block, rhs.value())) {
      return block.pool.bytes(type, *left + *right);
    }
  }
  return finishAggregate(block, type, joinElements(block, lhs, rhs, element));
}

}  // namespace

Result analyzeConcat(Block& block, const zir::Binary& inst) {
  const Operand left = operandOf(block, inst.lhs, Piece::lhs);
  const Operand right = operandOf(block, inst.rhs, Piece::rhs);
  const Operand lhs = elementsOf(block, left);
  const Operand rhs = elementsOf(block, right);
  if (BigInt(lhs.type().length()) + rhs.type().length() > kMaxElements) {
    fail(block, block.here(), "result of concatenation has more than {} elements", kMaxElements);
  }

  if (lhs.type().isTuple() && rhs.type().isTuple()) {
    const std::vector<Operand> parts = joinElements(block, lhs, rhs, block.pool.unknownType);
    return finishAggregate(block, anonymousType(block, parts, {}), parts);
  }
  const air::Ref joined = joinArrays(block, lhs, rhs);
  const bool isPointer = left.type().isPointer() || right.type().isPointer();
  return isPointer ? addressOf(block, joined, block.here()).ref : joined;
}

}  // namespace kzig::sema
