#include "codegen/wgsl/survey.h"
#include "codegen/wgsl/transform/transform.h"

namespace kzig::codegen::wgsl {
namespace {

/// In characters. It also keeps expressions far below any compiler's limit on their depth.
constexpr size_t kWidestStatement = 110;

/// About as many characters as the printer will take.
size_t widthOf(const Expression& expression) {
  constexpr size_t kVariableWidth = 4;
  constexpr size_t kPunctuation = 2;
  if (expression.kind == Expression::Kind::variable) return kVariableWidth;
  size_t width = expression.text.size();
  for (const Expression& operand : expression.operands) width += widthOf(operand) + kPunctuation;
  return width;
}

/// WGSL evaluates constant expressions as it compiles, and makes an error of an overflow there.
bool isConstant(const Expression& expression) {
  return !expression.any([](const Expression& node) {
    return node.kind == Expression::Kind::variable || node.kind == Expression::Kind::name;
  });
}

class Inliner {
 public:
  explicit Inliner(Function& function) : survey_(function), lastWrites_(function.variables.size()) {}

  void run() {
    for (; position_ < survey_.sites.size(); ++position_) {
      Statement& statement = *survey_.sites[position_].statement;
      width_ = widthOf(statement.place) + widthOf(statement.value);
      substitute(statement.place);
      substitute(statement.value);
      if (statement.kind == Statement::Kind::assign) lastWrites_[statement.target] = position_;
      if (mayChangeMemory(statement)) lastEffect_ = position_;
    }
  }

 private:
  static bool mayChangeMemory(const Statement& statement) {
    return statement.kind == Statement::Kind::store || statement.kind == Statement::Kind::barrier ||
           statement.value.has(&Traits::hasEffect);
  }

  void substitute(Expression& expression) {
    for (Expression& operand : expression.operands) substitute(operand);
    if (expression.kind != Expression::Kind::variable) return;
    const auto& [reads, writes] = survey_.uses[expression.variable];
    if (reads.size() != 1 || writes.size() != 1 || !canMoveHere(writes.front())) return;

    Statement& definition = *survey_.sites[writes.front()].statement;
    const size_t width = width_ - widthOf(expression) + widthOf(definition.value);
    if (width > kWidestStatement) return;
    width_ = width;
    expression = std::move(definition.value);
    definition = {};
  }

  bool canMoveHere(Position definition) const {
    const Survey::Site& site = survey_.sites[definition];
    if (definition >= position_ || site.loop != survey_.sites[position_].loop) return false;
    if (!survey_.blockHolds(definition, position_)) return false;
    const Expression& value = site.statement->value;
    return !isConstant(value) && !value.any([&](const Expression& node) {
      if (node.kind == Expression::Kind::variable) return lastWrites_[node.variable] > definition;
      return node.traits.hasEffect || (node.traits.readsMemory && lastEffect_ > definition);
    });
  }

  const Survey survey_;
  Position position_ = 0;
  /// Of the statement at that position.
  size_t width_ = 0;
  /// By variable.
  std::vector<Position> lastWrites_;
  Position lastEffect_ = 0;
};

}  // namespace

void inlineExpressions(Function& function) { Inliner(function).run(); }

}  // namespace kzig::codegen::wgsl
