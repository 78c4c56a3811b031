#include "pool/value.h"

#include "pool/nodes.h"

namespace kzig {
namespace {

/// Null for an undefined aggregate, which is in none of the forms.
const AggregateNode* asAggregate(Value value) {
  return value.kind() == ValueKind::aggregate ? static_cast<const AggregateNode*>(value.node()) : nullptr;
}

}  // namespace

Float Value::toFloat() const { return static_cast<const FloatNode*>(node_)->value; }

Name Value::name() const { return static_cast<const NameNode*>(node_)->name; }

Value Value::payload() const { return static_cast<const PayloadNode*>(node_)->payload; }

uint32_t Value::activeField() const { return static_cast<const PayloadNode*>(node_)->activeField; }

Function& Value::function() const { return *static_cast<const FunctionNode*>(node_)->function; }

Value Value::repeated() const {
  const AggregateNode* aggregate = asAggregate(*this);
  return aggregate != nullptr ? aggregate->repeated : Value();
}

std::optional<std::string_view> Value::bytes() const {
  const AggregateNode* aggregate = asAggregate(*this);
  return aggregate != nullptr && aggregate->hasBytes ? std::optional(aggregate->bytes) : std::nullopt;
}

std::span<const Value> Value::parts() const {
  const AggregateNode* aggregate = asAggregate(*this);
  return aggregate != nullptr ? aggregate->parts : std::span<const Value>();
}

}  // namespace kzig
