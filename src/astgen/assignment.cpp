// Local declarations, assignments and destructuring.

#include <algorithm>
#include <optional>

#include "astgen/lowering.h"
#include "support/format.h"

namespace kzig::astgen {

namespace {

/// A local on its way to being declared: first its type is evaluated, then its value.
struct PendingLocal {
  Node node = Node::none;
  Token nameToken = Token::none;
  Name name;
  Ref type;
  bool isConst = false;
  /// Written `comptime var`.
  bool isComptime = false;
  /// Set once it has its value.
  Ref ref;
  bool isPlace = false;
};

/// `comptime` is the keyword before the statement, if any.
PendingLocal beginLocal(Context& cx, Node node, Token comptime) {
  const auto variable = cx.tree.get<syntax::Variable>(node);
  const Token keyword = cx.tree.mainToken(node);
  PendingLocal local{.node = node, .nameToken = keyword + 1, .name = cx.symbols.identifier(keyword + 1).name};
  local.isConst = cx.tree.kind(keyword) == TokenKind::kw_const;
  local.isComptime = comptime != Token::none && !local.isConst;

  if (variable.placement.addressSpace != Node::none) {
    cx.errors.fail(cx.tree.mainToken(variable.placement.addressSpace),
                   fmt::format("cannot set address space of local variable '{}'", local.name));
  }
  if (variable.placement.linkSection != Node::none) {
    cx.errors.fail(cx.tree.mainToken(variable.placement.linkSection),
                   fmt::format("cannot set section of local variable '{}'", local.name));
  }
  if (variable.type != Node::none) local.type = lowerType(cx, variable.type);
  return local;
}

void reportComptimeConst(Context& cx, Token comptime) {
  cx.errors.report(
      comptime, "'comptime const' is redundant; instead wrap the initialization expression with 'comptime'");
}

/// Gives the local a value that is already evaluated. A variable with a type may get none.
void giveValue(Context& cx, PendingLocal& local, Ref value, Node valueNode) {
  const Node alignment = cx.tree.get<syntax::Variable>(local.node).placement.alignment;
  if (local.isConst && alignment == Node::none) {
    local.ref = local.type ? cx.emit(Op::coerce, valueNode, local.type, value) : value;
    cx.emit(Op::bind, local.node, zir::NamedValue{local.name, local.ref});
    return;
  }
  local.ref = cx.open(Op::local, local.node);
  local.isPlace = true;
  cx.close(local.ref, zir::Local{local.name, local.type, value, lowerComptimeBody(cx, alignment, local.ref),
                                 local.isComptime, local.isConst});
}

/// An empty literal has no parts, so it is made whole and then assigned.
bool isInitWithParts(const syntax::Tree& tree, Node node) {
  return isAnonymousInit(tree, node) && tree.get<syntax::Init>(node).items != syntax::NodeList::empty;
}

void initialise(Context& cx, PendingLocal& local, Node valueNode) {
  if (!local.isConst && !local.isComptime && local.type && isInitWithParts(cx.tree, valueNode)) {
    giveValue(cx, local, Ref(), valueNode);
    lowerInitTo(cx, valueNode, local.ref, zir::InitMode::in_place);
    return;
  }
  const Want want = Want::value(local.type);
  const zir::TypeName name =
      local.type ? zir::TypeName() : zir::TypeName{local.name, zir::NameSource::variable};
  const Ref value =
      local.isComptime ? lowerAtComptime(cx, valueNode, want) : lowerNamed(cx, valueNode, want, name);
  checkReachable(cx, value, valueNode, local.node);
  giveValue(cx, local, value, valueNode);
}

void declare(Context& cx, const PendingLocal& local) {
  cx.scopes.declareLocal({.role = local.isConst ? Role::constant : Role::variable,
                          .isPlace = local.isPlace,
                          .isRuntimeVariable = !local.isConst && !local.isComptime && !cx.here.isComptime,
                          .token = local.nameToken,
                          .ref = local.ref});
}

void lowerDiscard(Context& cx, Node value) {
  const Want want{Want::Kind::discard};
  const Node inner = skipParentheses(cx.tree, value);
  if (cx.tree.kind(inner) == NodeKind::identifier) {
    deliver(cx, lowerIdentifier(cx, inner, Access::value, true), inner, want);
  } else {
    lower(cx, value, want);
  }
}

std::span<const Node> checkedElements(Context& cx, Node literal, const Destructuring& destructuring) {
  const std::span<const Node> elements = cx.tree.list(cx.tree.get<syntax::Init>(literal).items);
  const size_t expected = destructuring.targets.size();
  if (elements.empty()) {
    cx.errors.report(literal, "empty initializer cannot be destructured");
  } else if (cx.tree.kind(literal) == NodeKind::struct_init) {
    cx.errors.report(literal, "struct value cannot be destructured");
  } else if (elements.size() != expected) {
    cx.errors.report(
        literal, fmt::format("expected {} elements for destructure, found {}", expected, elements.size()));
  } else {
    return elements;
  }
  cx.errors.note(destructuring.node, "result destructured here").raise();
}

/// Evaluates one element of a literal for its target. Gives it if that is a new local, and otherwise `{}`.
Ref destructureElement(Context& cx, Node element, const Destructuring::Target& target) {
  if (target.isDiscard) return lower(cx, element, {Want::Kind::discard});
  if (target.place) {
    lowerInto(cx, target.place, element, element);
    return Primitive::void_value;
  }
  const Ref value = lower(cx, element, Want::value(target.type));
  return target.type ? cx.emit(Op::coerce, element, target.type, value) : value;
}

Ref emitElement(Context& cx, Node node, Ref whole, size_t index) {
  return cx.emit(Op::index, node, zir::Index{whole, cx.symbols.integerConstant(index), Access::value});
}

/// A tuple of what `lowerElement(index)` gives for each target.
template <typename LowerElement>
Ref emitTuple(Context& cx, Node node, const Destructuring& destructuring, const LowerElement& lowerElement) {
  const Ref tuple = cx.open(Op::array_init, node);
  const std::span<Body> elements = cx.makeList<Body>(destructuring.targets.size());
  for (size_t i = 0; i < elements.size(); ++i) elements[i] = cx.body(node, [&] { return lowerElement(i); });
  return cx.close(tuple, zir::ArrayInit{elements, Primitive::unknown_type, zir::InitMode::hinted});
}

/// The targets of one destructuring, which are evaluated before its right side.
class Destructurer {
 public:
  Destructurer(Context& cx, Node node)
      : cx_(cx), shape_(cx.tree.get<syntax::Destructure>(node)), destructuring_{node} {
    const Token comptime = shape_.isComptime ? cx.tree.firstToken(node) : Token::none;
    for (const Node target : cx.tree.list(shape_.targets)) {
      Destructuring::Target& added = destructuring_.targets.emplace_back();
      std::optional<PendingLocal>& local = locals_.emplace_back();
      if (cx.tree.kind(target) == NodeKind::variable) {
        local = beginLocal(cx, target, comptime);
        added.type = local->type;
      } else if (isUnderscore(cx, target)) {
        added.isDiscard = true;
      } else {
        added.place = lowerTarget(cx, target);
      }
    }
  }

  void run() {
    const Node value = skipParentheses(cx_.tree, shape_.value);
    if (isAnonymousInit(cx_.tree, value) && !shape_.isComptime) {
      assignFromLiteral(value);
    } else {
      assignFromValue();
    }
    for (const std::optional<PendingLocal>& local : locals_) {
      if (local) declare(cx_, *local);
    }
  }

 private:
  void assignFromLiteral(Node literal) {
    const std::span<const Node> elements = checkedElements(cx_, literal, destructuring_);
    for (size_t i = 0; i < elements.size(); ++i) {
      if (std::optional<PendingLocal>& local = locals_[i]) {
        initialise(cx_, *local, elements[i]);
      } else {
        destructureElement(cx_, elements[i], destructuring_.targets[i]);
      }
    }
  }

  void assignFromValue() {
    const Want want{.kind = Want::Kind::destructure, .destructuring = &destructuring_};
    const Ref values =
        shape_.isComptime ? lowerAtComptime(cx_, shape_.value, want) : lower(cx_, shape_.value, want);
    for (size_t i = 0; i < locals_.size(); ++i) {
      if (std::optional<PendingLocal>& local = locals_[i]) {
        giveValue(cx_, *local, emitElement(cx_, destructuring_.node, values, i), shape_.value);
      }
    }
  }

  Context& cx_;
  syntax::Destructure shape_;
  Destructuring destructuring_;
  /// For each target, the local that it declares.
  std::vector<std::optional<PendingLocal>> locals_;
};

}  // namespace

void lowerLocal(Context& cx, Node node) {
  const Token comptime = cx.tree.modifier(node, TokenKind::kw_comptime);
  PendingLocal local = beginLocal(cx, node, comptime);
  if (comptime != Token::none && local.isConst) reportComptimeConst(cx, comptime);
  if (local.isComptime && cx.here.isComptime)
    cx.errors.fail(comptime, "'comptime var' is redundant in comptime scope");
  initialise(cx, local, cx.tree.get<syntax::Variable>(node).value);
  declare(cx, local);
}

Ref lowerTarget(Context& cx, Node node) {
  switch (cx.tree.kind(skipParentheses(cx.tree, node))) {
    case NodeKind::identifier:
    case NodeKind::field_access:
    case NodeKind::index:
    case NodeKind::deref:
    case NodeKind::unwrap_optional:
    case NodeKind::orelse_expr: break;
    default:
      if (!isCallOfBuiltin(cx.tree, node, "@field") && cx.tree.kind(node) != NodeKind::grouped) {
        cx.errors.fail(node, "invalid left-hand side to assignment");
      }
  }
  return lower(cx, node, Want::of(Access::place));
}

void lowerInto(Context& cx, Ref place, Node value, Node user) {
  if (isInitWithParts(cx.tree, value)) {
    lowerInitTo(cx, value, place, zir::InitMode::in_place);
    return;
  }
  const Ref type = usesResultType(cx.tree, value) ? cx.emit(Op::place_type, user, place) : Ref();
  cx.emit(Op::assign, user, place, lower(cx, value, {.type = type, .destination = place}));
}

void lowerAssignment(Context& cx, Node node) {
  const auto [target, value] = cx.tree.get<syntax::Binary>(node);
  if (isUnderscore(cx, target)) {
    lowerDiscard(cx, value);
  } else {
    lowerInto(cx, lowerTarget(cx, target), value, node);
  }
}

Ref destructureInit(Context& cx, Node literal, const Destructuring& destructuring) {
  const std::span<const Node> elements = checkedElements(cx, literal, destructuring);
  return emitTuple(cx, literal, destructuring,
                   [&](size_t i) { return destructureElement(cx, elements[i], destructuring.targets[i]); });
}

Ref destructureValue(Context& cx, Ref whole, Node node, const Destructuring& destructuring) {
  const std::vector<Destructuring::Target>& targets = destructuring.targets;
  cx.emit(Op::check_destructure, destructuring.node,
          zir::Destructure{whole, static_cast<uint32_t>(targets.size())});
  return emitTuple(cx, node, destructuring, [&](size_t i) -> Ref {
    if (targets[i].isDiscard) return Primitive::void_value;
    const Ref element = emitElement(cx, destructuring.node, whole, i);
    if (!targets[i].place)
      return targets[i].type ? cx.emit(Op::coerce, node, targets[i].type, element) : element;
    cx.emit(Op::assign, destructuring.node, targets[i].place, element);
    return Primitive::void_value;
  });
}

void lowerDestructure(Context& cx, Node node) {
  const auto destructure = cx.tree.get<syntax::Destructure>(node);
  if (!destructure.isComptime) {
    Destructurer(cx, node).run();
    return;
  }

  const Token comptime = cx.tree.firstToken(node);
  if (cx.here.isComptime) cx.errors.report(comptime, "redundant comptime keyword in already comptime scope");
  const auto countStartingWith = [&](TokenKind keyword) {
    return static_cast<size_t>(std::ranges::count_if(cx.tree.list(destructure.targets), [&](Node target) {
      return cx.tree.kind(cx.tree.mainToken(target)) == keyword;
    }));
  };
  const size_t constants = countStartingWith(TokenKind::kw_const);
  if (constants == cx.tree.list(destructure.targets).size()) reportComptimeConst(cx, comptime);
  if (constants != 0 || countStartingWith(TokenKind::kw_var) != 0) {
    Destructurer(cx, node).run();
    return;
  }

  // With no local to outlive it, the whole statement runs at compile time.
  const Override atComptime(cx.here.isComptime, true);
  const Ref block = cx.open(Op::comptime_, node);
  const Body body = cx.body(node, [&] {
    Destructurer(cx, node).run();
    return Primitive::void_value;
  });
  cx.close(block, zir::Block{body, Primitive::unknown_type});
}

}  // namespace kzig::astgen
