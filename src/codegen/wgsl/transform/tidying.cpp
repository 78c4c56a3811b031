/// Rewrites that only make the text easier to read.

#include <algorithm>
#include <array>

#include "codegen/wgsl/survey.h"
#include "codegen/wgsl/transform/transform.h"

namespace kzig::codegen::wgsl {
namespace {

using Kind = Expression::Kind;

/// An arm of up to this many statements is taken in at a glance.
constexpr size_t kShortArm = 6;

void replaceWithPart(Expression& whole, Expression& part) { whole = Expression(std::move(part)); }

/// Floats are compared by operator only where they cannot be NaNs, so each comparison has an opposite.
Expression negation(Expression condition) {
  constexpr std::array<std::array<std::string_view, 2>, 3> kOpposites = {
      {{"==", "!="}, {"<", ">="}, {">", "<="}}};
  if (condition.is(Kind::prefix, "!")) return std::move(condition.operands[0]);
  for (const auto& [one, other] : kOpposites) {
    if (!condition.is(Kind::infix, one) && !condition.is(Kind::infix, other)) continue;
    condition.text = condition.text == one ? other : one;
    return condition;
  }
  return prefix("!", std::move(condition));
}

/// Whether the expression is `i32(u32(x))`, where `x` is an operation on an `i32`.
bool restoresSign(const Expression& expression) {
  if (!expression.is(Kind::call, "i32") || !expression.operands[0].is(Kind::call, "u32")) return false;
  const Expression& inner = expression.operands[0].operands[0];
  return inner.kind == Kind::call && inner.text.ends_with("_i32");
}

void simplify(Expression& expression) {
  for (Expression& operand : expression.operands) simplify(operand);
  if (expression.is(Kind::prefix, "!")) {
    expression = negation(std::move(expression.operands[0]));
  } else if (expression.kind == Kind::member && expression.operands[0].is(Kind::call, "vec2u")) {
    // A literal that came to the surface could make its user a constant expression.
    Expression& part = expression.operands[0].operands[expression.text == "x" ? 0 : 1];
    if (part.kind != Kind::literal) replaceWithPart(expression, part);
  } else if (restoresSign(expression)) {
    replaceWithPart(expression, expression.operands[0].operands[0]);
  }
}

size_t countStatements(const Block& block) {
  size_t count = block.size();
  for (const Statement& statement : block)
    count += countStatements(statement.body) + countStatements(statement.otherwise);
  return count;
}

void swapArms(Statement& choice) {
  choice.value = negation(std::move(choice.value));
  std::swap(choice.body, choice.otherwise);
}

bool doesNothing(const Statement& statement) {
  if (statement.kind == Statement::Kind::assign) return statement.value.isVariable(statement.target);
  if (statement.kind == Statement::Kind::if_) return statement.body.empty();
  return statement.kind == Statement::Kind::nothing;
}

/// A short `else` goes first, since it would be far from its condition after a long arm.
bool readsBetterSwapped(const Statement& choice) {
  if (choice.otherwise.empty()) return false;
  return choice.body.empty() ||
         (countStatements(choice.otherwise) <= kShortArm && countStatements(choice.body) > kShortArm);
}

void tidyBlock(Block& block) {
  for (Statement& statement : block) {
    simplify(statement.place);
    simplify(statement.value);
    tidyBlock(statement.body);
    tidyBlock(statement.otherwise);
    if (readsBetterSwapped(statement)) swapArms(statement);
  }
  std::erase_if(block, doesNothing);
}

void forgetReads(const Expression& expression, std::vector<size_t>& readers) {
  if (expression.kind == Kind::variable) --readers[expression.variable];
  for (const Expression& operand : expression.operands) forgetReads(operand, readers);
}

/// Gives whether there were any. Going backwards, it also finds those that only such a one reads.
bool removeUnreadAssignments(Function& function) {
  const Survey survey(function);
  std::vector<size_t> readers(survey.uses.size());
  std::ranges::transform(survey.uses, readers.begin(),
                         [](const Survey::Uses& uses) { return uses.reads.size(); });
  bool hasRemoved = false;
  for (Position position = survey.sites.size(); position-- > 0;) {
    Statement& statement = *survey.sites[position].statement;
    if (statement.kind != Statement::Kind::assign || readers[statement.target] != 0) continue;
    if (statement.value.has(&Traits::hasEffect)) continue;
    forgetReads(statement.value, readers);
    statement = {};
    hasRemoved = true;
  }
  return hasRemoved;
}

}  // namespace

void tidy(Function& function) {
  do {
    tidyBlock(function.body);
  } while (removeUnreadAssignments(function));
}

void returnEarly(Function& function) {
  Block& body = function.body;
  while (!body.empty() && body.back().kind == Statement::Kind::if_) {
    Statement& last = body.back();
    const size_t first = countStatements(last.body);
    const size_t second = countStatements(last.otherwise);
    if (std::max(first, second) <= kShortArm) return;
    if (first > second) swapArms(last);
    last.body.push_back({Statement::Kind::return_});
    append(body, std::exchange(last.otherwise, {}));
  }
}

}  // namespace kzig::codegen::wgsl
