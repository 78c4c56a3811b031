#pragma once

/// The nodes that only the pool's own files see.

#include <span>

#include "pool/type.h"

namespace kzig {

struct FloatNode : ValueNode {
  Float value;
};

/// An enum literal or an error.
struct NameNode : ValueNode {
  Name name;
};

/// A wrapped value or a union.
struct PayloadNode : ValueNode {
  uint32_t activeField = 0;
  Value payload;
};

struct FunctionNode : ValueNode {
  Function* function = nullptr;
};

/// The forms that `Value` describes. The members of those that do not apply are empty.
struct AggregateNode : ValueNode {
  bool hasBytes = false;
  Value repeated;
  std::string_view bytes;
  std::span<const Value> parts;
};

}  // namespace kzig
