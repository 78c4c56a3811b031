#pragma once

#include <cstdint>

#include "support/source_file.h"

namespace kzig::syntax {

class Tree;

/// An index into a tree's nodes.
enum class Node : uint32_t { root = 0, none = UINT32_MAX };

/// Picks out a piece of a node, so that later stages can point at it without storing a location for it.
/// A node that has no such piece stands for it.
enum class Part : uint8_t {
  whole,
  /// The only or left operand: of an operator or assignment, of `try`, `return`, `break`, `a.b`, `a[i]`,
  /// `a[i..j]`, `a.*` or `a.?`; a callee; the condition of an `if`, `while` or `switch`.
  lhs,
  /// The right operand of an operator or assignment, or the index of `a[i]`.
  rhs,
  /// The name in `a.b`, `.b`, `error.B` or a call of one of those; of a declaration or container field.
  name,
  /// The written type of a variable, field or literal; the child of a pointer, array or optional type; a
  /// function's return type; the type in parentheses of a container.
  type,
  /// The initial value of a variable, or the default or tag value of a field.
  value,
  alignment,
  address_space,
  link_section,
  calling_convention,
  /// Of an array or pointer type, or of a slice expression.
  sentinel,
  /// The length of an array type.
  length,
  slice_start,
  slice_end,
  /// The capture list of an `if`, `while`, `for`, `catch` or switch prong; `index` picks one name.
  capture,
  /// By `index`: an argument of a call or builtin, a value in a literal, an input of a `for`, a target of a
  /// destructuring, an operand of an `asm` (outputs first), a function's parameter, an item of a switch
  /// prong, or a container's field (declarations are not counted).
  item,
  /// By `index`: the field name in a struct literal.
  item_name,
  /// By `index`: the type of a function's parameter.
  item_type,
};

/// A place in the source that costs nothing until a message needs its span.
struct Location {
  const Tree* tree = nullptr;
  Node node = Node::root;
  Part part : 8 = Part::whole;
  uint32_t index : 24 = 0;

  explicit operator bool() const { return tree != nullptr; }

  /// A piece of the same node.
  Location at(Part piece, size_t position = 0) const {
    return {tree, node, piece, static_cast<uint32_t>(position)};
  }

  /// The empty span for a default-constructed location.
  SourceSpan span() const;

  /// The file and byte offset of the node's main token. Constant time; `part` is ignored.
  const SourceFile& file() const;
  uint32_t offset() const;
};

}  // namespace kzig::syntax
