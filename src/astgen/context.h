#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "astgen/errors.h"
#include "astgen/scopes.h"
#include "astgen/symbols.h"

namespace kzig::astgen {

/// The left side of a destructuring, as its right side sees it.
struct Destructuring {
  /// A place, a new local, or `_`.
  struct Target {
    Ref place;
    /// That which is written for a local, if any.
    Ref type;
    bool isDiscard = false;
  };

  Node node;
  std::vector<Target> targets;
};

/// What the user of an expression wants from it. Expressions with branches hand it on to each branch.
struct Want {
  enum class Kind : uint8_t {
    value,
    /// As in `zir::Access`.
    any,
    place,
    /// A pointer to it: the operand of `&`.
    address,
    /// Nothing: the right side of `_ =`. The result is void, so branches need no common type.
    discard,
    /// A value that will be taken apart.
    destructure,
  };

  Kind kind = Kind::value;
  /// It is the function's result.
  bool isReturned = false;
  /// The result type, or none. For `address`, that of the pointer.
  Ref type;
  /// The place that the value will be assigned to, or none. A literal in a branch is built there.
  Ref destination;
  const Destructuring* destructuring = nullptr;

  static Want value(Ref type) { return {.type = type}; }
  static Want of(Access access) {
    return {access == Access::place ? Kind::place : access == Access::any ? Kind::any : Kind::value};
  }

  Access access() const {
    if (kind == Kind::place || kind == Kind::address) return Access::place;
    return kind == Kind::any ? Access::any : Access::value;
  }

  /// `type` as an operand, which is never absent.
  Ref typeOperand() const { return type ? type : Primitive::unknown_type; }
};

/// Something around the current code that a jump out of it must take into account.
struct Exit {
  enum class Kind : uint8_t {
    defer,
    errdefer,
    /// The code of a `defer` or `errdefer`, which no jump may leave.
    deferred_code,
    /// The code that deals with an error, or the scope of a local that may hold one.
    error_handler,
    // The targets of jumps.
    block,
    loop,
    switch_,
  };

  Kind kind;
  Node node;
  /// The `defer`, the `save_error_trace`, or what `break` leaves.
  Ref inst;

  // The rest is for the targets of jumps.
  Spelling label = {nullptr, Token::none};
  /// What the operand of `break` is wanted as.
  Want want;
  /// For a loop, the block that `continue` leaves. For a switch, the placeholder for its operand's type.
  Ref continuation;
  Access operandAccess = Access::value;
  bool isInline = false;
  /// Only a `break` with the label still reaches a loop from its `else`.
  bool isInElse = false;
  bool isLabelUsed = false;
  bool isContinued = false;
  /// Some `break` gives more than `{}`.
  bool hasValue = false;
};

/// What holds for the code that is being lowered. Each routine starts afresh.
struct Surroundings {
  size_t firstInst = 0;
  size_t firstExit = 0;
  bool inFunction = false;
  bool isVariadic = false;
  /// Whether the syntax alone shows that the code runs at compile time.
  bool isComptime = true;
  bool inTypeOf = false;
  // The innermost of each, if any.
  Node deferNode = Node::none;
  Node suspendNode = Node::none;
  Node nosuspendNode = Node::none;
  /// The only `@branchHint` call that would be in its right place.
  Node hintSite = Node::none;
};

/// The state of lowering one file. The logic is in the functions of lowering.h.
class Context {
 public:
  Context(const syntax::Tree& source, NameTable& names, zir::File& result,
          std::vector<Diagnostic>& diagnostics)
      : tree(source),
        file(result),
        errors(source, diagnostics),
        symbols(source, names, result, errors),
        scopes(symbols, errors) {}

  /// The index of the next instruction in the current routine.
  uint32_t nextIndex() const { return static_cast<uint32_t>(insts_.size() - here.firstInst); }

  /// Adds an instruction whose bodies follow. `close` gives it its operands.
  Ref open(Op op, Node node) {
    const uint32_t index = nextIndex();
    insts_.emplace_back(op, node, index + 1);
    return Ref::slot(index);
  }

  template <typename Shape>
  Ref close(Ref slot, const Shape& operands) {
    zir::Inst& inst = insts_[here.firstInst + slot.index()];
    inst.set(operands, file.arena);
    inst.setNext(nextIndex());
    return slot;
  }

  template <typename Shape>
  Ref emit(Op op, Node node, const Shape& operands) {
    return close(open(op, node), operands);
  }
  Ref emit(Op op, Node node) { return open(op, node); }
  Ref emit(Op op, Node node, Ref operand) { return emit(op, node, zir::Unary{operand}); }
  Ref emit(Op op, Node node, Ref lhs, Ref rhs) { return emit(op, node, zir::Binary{lhs, rhs}); }

  /// The instructions that `lowerResult()` adds, and what it returns.
  template <typename LowerResult>
  Body body(Node node, const LowerResult& lowerResult) {
    const uint32_t begin = nextIndex();
    const Ref result = lowerResult();
    return {begin, nextIndex(), result, node};
  }

  /// Whether `ref` is an instruction that control never gets past.
  bool diverges(Ref ref) const;
  /// Whether `ref` is plainly `{}`, or diverges.
  bool givesNothing(Ref ref) const { return ref == Primitive::void_value || diverges(ref); }

  template <typename T>
  std::span<T> makeList(size_t count) {
    return file.arena.array<T>(count);
  }

  const syntax::Tree& tree;
  zir::File& file;
  Errors errors;
  Symbols symbols;
  Scopes scopes;
  Surroundings here;
  /// Innermost last. Those of the current routine start at `here.firstExit`.
  std::vector<Exit> exits;

 private:
  friend class RoutineBuilder;

  /// The unfinished routines, innermost last.
  std::vector<zir::Inst> insts_;
};

/// Sends instructions to a new routine while it lives.
class RoutineBuilder {
 public:
  RoutineBuilder(Context& cx, Node node);
  RoutineBuilder(const RoutineBuilder&) = delete;
  RoutineBuilder& operator=(const RoutineBuilder&) = delete;
  ~RoutineBuilder();

  zir::Routine finish();

 private:
  Context& cx_;
  Node node_;
  Surroundings outer_;
};

/// Gives a variable another value while it lives.
template <typename T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), outer_(variable) { variable = value; }
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = outer_; }

 private:
  T& variable_;
  T outer_;
};

}  // namespace kzig::astgen
