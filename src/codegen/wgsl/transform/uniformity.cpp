/// WGSL allows a barrier only where its uniformity analysis proves that the whole group gets there. In Zig it
/// is enough that the group does, whatever the conditions on the way depend on.
///
/// So where the proof would fail, the barrier moves out of the statements around it, and all items run it. A
/// flag then says which items run the code between barriers, and a loop goes on while any item is in it. That
/// is right even if items disagree on a condition, since a further barrier does no harm.

#include <algorithm>
#include <optional>

#include "codegen/wgsl/transform/transform.h"

namespace kzig::codegen::wgsl {
namespace {

using Kind = Statement::Kind;

bool holdsBarrier(const Block& block);

bool holdsBarrier(const Statement& statement) {
  return statement.kind == Kind::barrier || holdsBarrier(statement.body) || holdsBarrier(statement.otherwise);
}

bool holdsBarrier(const Block& block) {
  return std::ranges::any_of(block, [](const Statement& statement) { return holdsBarrier(statement); });
}

/// The analysis of the WGSL specification, section "Uniformity". It is coarser in one way: a variable that
/// varies somewhere varies everywhere.
class Uniformity {
 public:
  explicit Uniformity(const Function& function) : varies_(function.variables.size()) {
    while (std::exchange(hasChanged_, false)) visit(function.body, false);
  }

  bool varies(const Expression& expression) const {
    return expression.any([&](const Expression& node) {
      return node.kind == Expression::Kind::variable ? varies_[node.variable] : node.traits.varies;
    });
  }

  /// Whether items may take different arms of an `if`, or leave a loop at different times.
  bool diverges(const Statement& statement) const {
    return statement.kind == Kind::loop ? breaksUnevenly(statement.body)
                                        : statement.kind == Kind::if_ && varies(statement.value);
  }

 private:
  bool breaksUnevenly(const Block& block) const {
    return std::ranges::any_of(block, [&](const Statement& statement) {
      if (statement.kind != Kind::if_) return false;
      if (varies(statement.value)) return breaksOut(statement.body) || breaksOut(statement.otherwise);
      return breaksUnevenly(statement.body) || breaksUnevenly(statement.otherwise);
    });
  }

  void visit(const Block& block, bool isDivergent) {
    for (const Statement& statement : block) {
      if (statement.kind == Kind::assign && !varies_[statement.target] &&
          (isDivergent || varies(statement.value))) {
        varies_[statement.target] = true;
        hasChanged_ = true;
      }
      const bool isDivergentWithin = isDivergent || diverges(statement);
      visit(statement.body, isDivergentWithin);
      visit(statement.otherwise, isDivergentWithin);
    }
  }

  /// By variable.
  std::vector<bool> varies_;
  bool hasChanged_ = true;
};

/// Where the code that is being rewritten lay.
struct Mask {
  /// The flag of the items that run it. None if all do.
  std::optional<VariableId> active = {};
  /// The flags that a `break` clears: that of its loop, and those of the arms in between.
  std::vector<VariableId> ofLoop = {};

  Mask within(VariableId arm) const {
    Mask inner = {arm, ofLoop};
    inner.ofLoop.push_back(arm);
    return inner;
  }

  Expression restrict(Expression condition) const {
    return active ? infix(read(*active), "&&", std::move(condition)) : condition;
  }
};

class Predicator {
 public:
  explicit Predicator(Function& function) : function_(function), uniformity_(function) {}

  bool run() {
    Block body = rewriteUniform(std::move(function_.body));
    if (round_) body.insert(body.begin(), assign(*round_, word(0)));
    function_.body = std::move(body);
    return round_.has_value();
  }

 private:
  /// For a block that the whole group runs together.
  Block rewriteUniform(Block block) {
    Block result;
    for (Statement& statement : block) {
      if (holdsBarrier(statement) && uniformity_.diverges(statement)) {
        hoistBarriers(std::move(statement), {}, result);
        continue;
      }
      if (holdsBarrier(statement)) {
        statement.body = rewriteUniform(std::move(statement.body));
        statement.otherwise = rewriteUniform(std::move(statement.otherwise));
      }
      result.push_back(std::move(statement));
    }
    return result;
  }

  /// Puts each stretch without barriers under a test of the mask's flag. The first needs none if only active
  /// items enter the block.
  Block predicate(Block block, const Mask& mask, bool startsActive = false) {
    Block result;
    Block stretch;
    const auto endStretch = [&] {
      if (std::exchange(startsActive, false)) {
        append(result, std::exchange(stretch, {}));
      } else if (!stretch.empty()) {
        result.push_back(branch(read(*mask.active), std::exchange(stretch, {})));
      }
    };
    for (Statement& statement : block) {
      if (holdsBarrier(statement)) {
        endStretch();
        hoistBarriers(std::move(statement), mask, result);
      } else if (replaceBreaks(std::move(statement), mask, stretch)) {
        endStretch();
      }
    }
    endStretch();
    return result;
  }

  /// Appends a statement without barriers to `out`. Gives whether it may clear the mask's flag.
  bool replaceBreaks(Statement statement, const Mask& mask, Block& out) {
    if (statement.kind == Kind::break_) {
      for (const VariableId flag : mask.ofLoop) out.push_back(assign(flag, literal("false")));
      return true;
    }
    const bool breaks =
        statement.kind == Kind::if_ && (breaksOut(statement.body) || breaksOut(statement.otherwise));
    if (breaks) {
      statement.body = predicate(std::move(statement.body), mask, true);
      statement.otherwise = predicate(std::move(statement.otherwise), mask, true);
    }
    out.push_back(std::move(statement));
    return breaks;
  }

  /// Appends to `out` what the whole group runs in place of a statement with barriers.
  void hoistBarriers(Statement statement, const Mask& mask, Block& out) {
    if (statement.kind == Kind::loop) return hoistFromLoop(std::move(statement), mask, out);
    if (uniformity_.diverges(statement)) return hoistFromArms(std::move(statement), mask, out);
    statement.body = predicate(std::move(statement.body), mask);
    statement.otherwise = predicate(std::move(statement.otherwise), mask);
    out.push_back(std::move(statement));
  }

  void hoistFromArms(Statement choice, const Mask& mask, Block& out) {
    const VariableId taken = addFlag("taken", mask.restrict(std::move(choice.value)), out);
    if (choice.otherwise.empty()) return append(out, predicate(std::move(choice.body), mask.within(taken)));
    const VariableId other = addFlag("not_taken", mask.restrict(prefix("!", read(taken))), out);
    append(out, predicate(std::move(choice.body), mask.within(taken)));
    append(out, predicate(std::move(choice.otherwise), mask.within(other)));
  }

  void hoistFromLoop(Statement loop, const Mask& mask, Block& out) {
    if (!round_) round_ = function_.addVariable(Type::u32, "vote_round");
    const VariableId staying = addFlag("in_loop", mask.active ? read(*mask.active) : literal("true"), out);
    loop.body = predicate(std::move(loop.body), Mask().within(staying));
    loop.body.push_back(assign(*round_, infix(read(*round_), "+", word(1))));
    Expression goesOn = call("any_item", {read(staying), read(*round_)});
    loop.body.push_back(branch(prefix("!", std::move(goesOn)), only({Kind::break_})));
    out.push_back(std::move(loop));
  }

  VariableId addFlag(std::string name, Expression value, Block& out) {
    const VariableId flag = function_.addVariable(Type::bool_, std::move(name));
    out.push_back(assign(flag, std::move(value)));
    return flag;
  }

  Function& function_;
  const Uniformity uniformity_;
  /// Counts the calls of `any_item`.
  std::optional<VariableId> round_;
};

}  // namespace

bool makeBarriersUniform(Function& function) {
  return holdsBarrier(function.body) && Predicator(function).run();
}

}  // namespace kzig::codegen::wgsl
