#include "codegen/wgsl/survey.h"

namespace kzig::codegen::wgsl {
namespace {

void noteReads(Survey& survey, const Expression& expression, Position position) {
  if (expression.kind == Expression::Kind::variable)
    survey.uses[expression.variable].reads.push_back(position);
  for (const Expression& operand : expression.operands) noteReads(survey, operand, position);
}

void noteBlock(Survey& survey, Block& block, Position parent, Position loop) {
  const Position start = survey.sites.size();
  for (Statement& statement : block) {
    const Position position = survey.sites.size();
    survey.sites.push_back({&statement, parent, loop, start});
    noteReads(survey, statement.place, position);
    noteReads(survey, statement.value, position);
    if (statement.kind == Statement::Kind::assign) survey.uses[statement.target].writes.push_back(position);
    noteBlock(survey, statement.body, position, statement.kind == Statement::Kind::loop ? position : loop);
    noteBlock(survey, statement.otherwise, position, loop);
    survey.sites[position].end = survey.sites.size();
  }
}

}  // namespace

Survey::Survey(Function& function) : uses(function.variables.size()) {
  noteBlock(*this, function.body, kNowhere, kNowhere);
}

bool Survey::blockHolds(Position position, Position later) const {
  const Position start = sites[position].blockStart;
  for (; later != kNowhere && later >= start; later = sites[later].parent) {
    if (sites[later].blockStart == start) return true;
  }
  return false;
}

}  // namespace kzig::codegen::wgsl
