#pragma once

#include <cstdint>

#include "syntax/location.h"
#include "syntax/token.h"

namespace kzig::syntax {

/// Each group names the payload that `Tree::get` returns for it. A node's main token, which gets the caret in
/// messages, is its keyword or operator unless stated. Words before it, such as `pub` or `inline`, are read
/// with `Tree::modifier`, and labels with `Tree::label`.
enum class NodeKind : uint8_t {
  // No payload.
  identifier,
  number_literal,
  char_literal,
  string_literal,
  multiline_string,  ///< The main token is the first line.
  enum_literal,      ///< The main token is the name.
  error_value,
  error_set,
  unreachable_literal,
  anyframe_literal,

  // `Unary`.
  bool_not,
  negate,
  negate_wrap,
  bit_not,
  address_of,
  try_expr,
  optional_type,
  anyframe_type,
  deref,
  unwrap_optional,
  grouped,
  comptime_expr,
  nosuspend_expr,
  suspend_expr,
  resume_expr,
  return_expr,  ///< The operand is optional.
  defer_stmt,
  errdefer_stmt,
  field_access,  ///< The main token is the dot, which the name follows.
  field_init,    ///< `.name = operand`. The main token is the name.
  asm_input,     ///< `[name] "constraint" (operand)`. The main token is the name.
  asm_output,
  asm_result,  ///< `[name] "constraint" (-> operand)`.

  // `Binary`.
  bool_or,
  bool_and,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  bit_and,
  bit_xor,
  bit_or,
  orelse_expr,
  catch_expr,
  shl,
  shl_sat,
  shr,
  add,
  add_wrap,
  add_sat,
  sub,
  sub_wrap,
  sub_sat,
  concat,
  mul,
  mul_wrap,
  mul_sat,
  div,
  rem,
  merge_error_sets,
  error_union,
  index,
  assign,
  switch_range,
  for_range,  ///< `rhs` is optional.

  // One payload each, named like the kind.
  compound_assign,
  destructure,
  slice,
  call,          ///< The main token is the parenthesis.
  builtin_call,  ///< A `Call` with no callee.
  struct_init,   ///< An `Init` of `field_init` nodes, or an empty one. The main token is the brace.
  array_init,    ///< An `Init`.
  array_type,
  pointer_type,
  block,
  break_expr,     ///< A `Jump`.
  continue_expr,  ///< A `Jump`.
  if_expr,
  while_expr,
  for_expr,
  switch_expr,
  prong,  ///< The main token is the arrow.
  asm_expr,
  variable,
  fn_decl,  ///< A `Function`. Its extent leaves out the body.
  fn_type,  ///< A `Function`.
  parameter,
  test_decl,
  field,
  container,
  root,  ///< A `Container`; in a ZON file, a `Unary`.
};

constexpr bool hasUnaryPayload(NodeKind kind) {
  return kind >= NodeKind::bool_not && kind <= NodeKind::asm_result;
}
constexpr bool hasBinaryPayload(NodeKind kind) {
  return kind >= NodeKind::bool_or && kind <= NodeKind::for_range;
}

/// A run of nodes, which `Tree::list` reads.
enum class NodeList : uint32_t { empty = 0 };

// In the payloads, a piece that has a default of `none` is optional. A capture list is given by its first
// token after the bar, for `Tree::capture`.

struct Unary {
  Node operand;
};

struct Binary {
  Node lhs;
  Node rhs;
};

struct CompoundAssign {
  Node lhs;
  Node rhs;
  /// The binary operator that it applies: `add` for `+=`.
  NodeKind operation;
};

struct Destructure {
  /// `variable` nodes with no value, and expressions.
  NodeList targets;
  Node value;
  bool isComptime;
};

struct Slice {
  Node operand;
  Node start;
  Node end = Node::none;
  Node sentinel = Node::none;
};

struct Call {
  Node callee;
  NodeList arguments;
};

struct Init {
  Node type = Node::none;
  NodeList items;
};

struct ArrayType {
  Node length;
  Node sentinel = Node::none;
  Node child;
};

struct PointerType {
  enum class Size : uint8_t { one, many, slice, c };

  Node child;
  Node sentinel = Node::none;
  Node alignment = Node::none;
  Node bitOffset = Node::none;
  Node hostSize = Node::none;
  Node addressSpace = Node::none;
  Token allowZero = Token::none;
  Size size;
  bool isConst = false;
  bool isVolatile = false;
};

struct Block {
  NodeList statements;
  Token closingBrace;
};

struct Jump {
  Token label = Token::none;
  Node operand = Node::none;
};

struct Else {
  Token capture = Token::none;
  Node body = Node::none;
};

struct If {
  Node condition;
  Token capture = Token::none;
  Node body;
  Else otherwise;
};

/// Whether a loop holds these keywords at any depth. If not, nothing can jump to it.
struct LoopJumps {
  bool hasBreak = false;
  bool hasContinue = false;
};

struct While {
  Node condition;
  Token capture = Token::none;
  Node continuation = Node::none;
  Node body;
  Else otherwise;
  LoopJumps jumps;
};

struct For {
  NodeList inputs;
  Token capture;
  Node body;
  Else otherwise;
  LoopJumps jumps;
};

struct Switch {
  Node operand;
  NodeList prongs;
};

struct Prong {
  /// Empty for `else`.
  NodeList items;
  Node body;
  bool isInline;
};

struct Asm {
  Node source;
  NodeList outputs = NodeList::empty;
  NodeList inputs = NodeList::empty;
  Node clobbers = Node::none;
};

/// Where a variable or function lies in memory.
struct Placement {
  Node alignment = Node::none;
  Node addressSpace = Node::none;
  Node linkSection = Node::none;
};

/// The name follows the main token, which is `const` or `var`.
struct Variable {
  Node type = Node::none;
  Placement placement;
  Node value = Node::none;
};

/// The name, if any, follows the main token.
struct Function {
  NodeList parameters;
  Placement placement;
  Node callingConvention = Node::none;
  /// The `!` that asks for an inferred error set.
  Token bang = Token::none;
  Node returnType = Node::none;
  Node body = Node::none;
};

/// The main token is the first after `comptime` or `noalias`.
struct Parameter {
  Token name = Token::none;
  /// Absent for `anytype` and `...`, which is then the node's last token.
  Node type = Node::none;
};

struct Test {
  /// A string or an identifier.
  Token name = Token::none;
  Node body;
};

/// The main token is the first after `comptime`.
struct Field {
  /// Absent without `name:`. So a bare enum or union field has only a type, which is an identifier.
  Token name = Token::none;
  Node type;
  Node alignment = Node::none;
  Node value = Node::none;
};

struct Container {
  /// The `T` of `enum(T)`, `union(enum(T))` and the like.
  Node argument = Node::none;
  NodeList members;
  /// `union(enum)`, with or without an argument.
  bool hasInferredTag = false;
};

}  // namespace kzig::syntax
