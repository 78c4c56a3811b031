#include "syntax/location.h"

#include "syntax/tree.h"

namespace kzig::syntax {

namespace {

/// A node or a token; neither, if the part does not exist.
struct Piece {
  Piece() = default;
  Piece(Node found) : node(found) {}    // NOLINT(google-explicit-constructor)
  Piece(Token found) : token(found) {}  // NOLINT(google-explicit-constructor)

  Node node = Node::none;
  Token token = Token::none;
};

/// Finds one part, with an overload for each payload.
class PartFinder {
 public:
  PartFinder(const Tree& tree, Part part, size_t index) : tree_(tree), part_(part), index_(index) {}

  Piece in(Node node) const {
    const NodeKind kind = tree_.kind(node);
    if (part_ == Part::name) return nameOf(node);
    if (part_ == Part::capture && (kind == NodeKind::catch_expr || kind == NodeKind::prong)) {
      return captureIn(tree_.capturesAfter(node));
    }
    if (kind == NodeKind::field_init)
      return part_ == Part::lhs ? Piece(tree_.mainToken(node)) : tree_.operand(node);
    if (hasUnaryPayload(kind)) {
      const bool isType = kind == NodeKind::optional_type || kind == NodeKind::anyframe_type;
      return only(isType && part_ == Part::type ? Part::type : Part::lhs, tree_.operand(node));
    }
    if (hasBinaryPayload(kind)) return in(tree_.get<Binary>(node));
    switch (kind) {
      case NodeKind::compound_assign: {
        const auto assign = tree_.get<CompoundAssign>(node);
        return in(Binary{assign.lhs, assign.rhs});
      }
      case NodeKind::destructure: return in(tree_.get<Destructure>(node));
      case NodeKind::slice: return in(tree_.get<Slice>(node));
      case NodeKind::call:
      case NodeKind::builtin_call: return in(tree_.get<Call>(node));
      case NodeKind::struct_init:
      case NodeKind::array_init: return in(tree_.get<Init>(node));
      case NodeKind::array_type: return in(tree_.get<ArrayType>(node));
      case NodeKind::pointer_type: return in(tree_.get<PointerType>(node));
      case NodeKind::break_expr:
      case NodeKind::continue_expr: return only(Part::lhs, tree_.get<Jump>(node).operand);
      case NodeKind::if_expr: return conditional(tree_.get<If>(node).condition, tree_.get<If>(node).capture);
      case NodeKind::while_expr:
        return conditional(tree_.get<While>(node).condition, tree_.get<While>(node).capture);
      case NodeKind::for_expr: return in(tree_.get<For>(node));
      case NodeKind::switch_expr: return only(Part::lhs, tree_.get<Switch>(node).operand);
      case NodeKind::prong: return only(Part::item, item(tree_.get<Prong>(node).items));
      case NodeKind::asm_expr: return in(tree_.get<Asm>(node));
      case NodeKind::variable: return in(tree_.get<Variable>(node));
      case NodeKind::fn_decl:
      case NodeKind::fn_type: return in(tree_.get<Function>(node));
      case NodeKind::parameter: return only(Part::type, tree_.get<Parameter>(node).type);
      case NodeKind::field: return in(tree_.get<Field>(node));
      case NodeKind::container: return in(tree_.get<Container>(node));
      case NodeKind::root: return tree_.mode() == Mode::zig ? in(tree_.get<Container>(node)) : Piece();
      default: return {};
    }
  }

 private:
  Piece only(Part offered, Node node) const { return part_ == offered ? node : Node::none; }

  Node item(NodeList list) const {
    return index_ < tree_.list(list).size() ? tree_.list(list)[index_] : Node::none;
  }

  Piece captureIn(Token first) const { return tree_.capture(first, index_).name; }

  Piece conditional(Node condition, Token capture) const {
    return part_ == Part::capture ? captureIn(capture) : only(Part::lhs, condition);
  }

  Piece nameOf(Node node) const {
    const Token main = tree_.mainToken(node);
    switch (tree_.kind(node)) {
      case NodeKind::enum_literal:
      case NodeKind::field_init:
      case NodeKind::field:
      case NodeKind::parameter: return main;
      case NodeKind::field_access:
      case NodeKind::variable: return main + 1;
      case NodeKind::fn_decl: return tree_.kind(main + 1) == TokenKind::identifier ? main + 1 : main;
      case NodeKind::error_value: return main + 2;
      case NodeKind::test_decl: return tree_.get<Test>(node).name;
      // The callee ends with the name, if it has one.
      case NodeKind::call: return tree_.kind(main - 1) == TokenKind::identifier ? main - 1 : Token::none;
      default: return {};
    }
  }

  Piece in(const Binary& binary) const {
    return part_ == Part::rhs ? binary.rhs : only(Part::lhs, binary.lhs);
  }

  Piece in(const Destructure& destructure) const {
    if (part_ == Part::rhs || part_ == Part::value) return destructure.value;
    return only(Part::item, item(destructure.targets));
  }

  Piece in(const Slice& slice) const {
    switch (part_) {
      case Part::slice_start: return slice.start;
      case Part::slice_end: return slice.end;
      case Part::sentinel: return slice.sentinel;
      default: return only(Part::lhs, slice.operand);
    }
  }

  Piece in(const Call& call) const {
    return part_ == Part::item ? item(call.arguments) : only(Part::lhs, call.callee);
  }

  Piece in(const Init& init) const {
    if (part_ == Part::type) return init.type;
    const Node entry = item(init.items);
    if (entry == Node::none || tree_.kind(entry) != NodeKind::field_init) return only(Part::item, entry);
    return part_ == Part::item_name ? tree_.mainToken(entry) : only(Part::item, tree_.operand(entry));
  }

  Piece in(const ArrayType& array) const {
    if (part_ == Part::length) return array.length;
    return part_ == Part::sentinel ? array.sentinel : only(Part::type, array.child);
  }

  Piece in(const PointerType& pointer) const {
    if (part_ == Part::type) return pointer.child;
    return part_ == Part::sentinel ? pointer.sentinel
                                   : in(Placement{pointer.alignment, pointer.addressSpace});
  }

  Piece in(const For& loop) const {
    return part_ == Part::capture ? captureIn(loop.capture) : only(Part::item, item(loop.inputs));
  }

  Piece in(const Asm& assembly) const {
    if (part_ != Part::item) return only(Part::lhs, assembly.source);
    const std::span<const Node> outputs = tree_.list(assembly.outputs);
    if (index_ < outputs.size()) return outputs[index_];
    return PartFinder(tree_, part_, index_ - outputs.size()).item(assembly.inputs);
  }

  Piece in(const Placement& placement) const {
    if (part_ == Part::alignment) return placement.alignment;
    return part_ == Part::address_space ? placement.addressSpace
                                        : only(Part::link_section, placement.linkSection);
  }

  Piece in(const Variable& variable) const {
    if (part_ == Part::type) return variable.type;
    return part_ == Part::value || part_ == Part::rhs ? variable.value : in(variable.placement);
  }

  Piece in(const Function& function) const {
    switch (part_) {
      case Part::type: return function.returnType;
      case Part::calling_convention: return function.callingConvention;
      case Part::item: return item(function.parameters);
      case Part::item_type: {
        const Node parameter = item(function.parameters);
        const Node type = parameter == Node::none ? Node::none : tree_.get<Parameter>(parameter).type;
        return type == Node::none ? parameter : type;
      }
      default: return in(function.placement);
    }
  }

  Piece in(const Field& field) const {
    if (part_ == Part::type) return field.type;
    return part_ == Part::value ? field.value : only(Part::alignment, field.alignment);
  }

  Piece in(const Container& container) const {
    if (part_ != Part::item) return only(Part::type, container.argument);
    size_t position = 0;
    for (const Node member : tree_.list(container.members)) {
      if (tree_.kind(member) == NodeKind::field && position++ == index_) return member;
    }
    return {};
  }

  const Tree& tree_;
  Part part_;
  size_t index_;
};

}  // namespace

SourceSpan Location::span() const {
  if (tree == nullptr) return {};
  const Piece piece = part == Part::whole ? Piece() : PartFinder(*tree, part, index).in(node);
  if (piece.token != Token::none) return tree->span(piece.token);
  return tree->span(piece.node != Node::none ? piece.node : node);
}

const SourceFile& Location::file() const { return tree->source(); }

uint32_t Location::offset() const { return tree->start(tree->mainToken(node)); }

}  // namespace kzig::syntax
