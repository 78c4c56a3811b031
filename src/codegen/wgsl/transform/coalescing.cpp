/// Each phi has become a variable, so a value that passes out of nested statements is copied once for each of
/// them. At a copy `target = source`, the source can be the target all along if nothing needs the target's
/// old value once the source has been assigned, and the two cannot come to differ while the source is still
/// read.
///
/// Copies are taken in the order of the text. So a variable is joined to one that an outer loop carries only
/// when all inner loops are done, and until then what is not read after a loop is dead there.

#include <algorithm>
#include <numeric>

#include "codegen/wgsl/survey.h"
#include "codegen/wgsl/transform/transform.h"

namespace kzig::codegen::wgsl {
namespace {

using Positions = std::vector<Position>;

bool hasBetween(const Positions& positions, Position start, Position end) {
  const auto first = std::ranges::lower_bound(positions, start);
  return first != positions.end() && *first < end;
}

void mergeInto(Positions& all, const Positions& more) {
  Positions merged(all.size() + more.size());
  std::ranges::merge(all, more, merged.begin());
  all = std::move(merged);
}

class Coalescer {
 public:
  explicit Coalescer(Function& function)
      : function_(function), survey_(function), successors_(function.variables.size()) {
    std::iota(successors_.begin(), successors_.end(), 0);
  }

  void run() {
    // By loop, the latest `break` so far.
    Positions lastBreaks(survey_.sites.size());
    for (Position position = 0; position < survey_.sites.size(); ++position) {
      const Survey::Site& site = survey_.sites[position];
      const Statement& statement = *site.statement;
      if (statement.kind == Statement::Kind::break_) lastBreaks[site.loop] = position;
      if (statement.kind != Statement::Kind::assign || statement.value.kind != Expression::Kind::variable)
        continue;
      const Copy copy = {position, current(statement.target), current(statement.value.variable),
                         site.loop != Survey::kNowhere ? lastBreaks[site.loop] : 0};
      if (canCoalesce(copy)) coalesce(copy);
    }
    for (const Survey::Site& site : survey_.sites) rename(*site.statement);
  }

 private:
  struct Copy {
    Position position;
    VariableId target;
    VariableId source;
    /// The latest `break` before it that leaves its loop, or 0.
    Position lastBreak;
  };

  VariableId current(VariableId variable) const {
    while (successors_[variable] != variable) variable = successors_[variable];
    return variable;
  }

  bool canCoalesce(const Copy& copy) const {
    const Survey::Uses& source = survey_.uses[copy.source];
    const Survey::Uses& target = survey_.uses[copy.target];
    if (copy.source == copy.target || source.writes.empty()) return false;
    const Position firstWrite = source.writes.front();
    const Survey::Site& site = survey_.sites[copy.position];
    if (firstWrite < site.blockStart || source.reads.front() <= firstWrite) return false;
    const bool endsAtCopy = std::max(source.writes.back(), source.reads.back()) == copy.position;
    const bool staysEqual = source.writes.size() == 1 && target.writes.back() == copy.position;
    if (!endsAtCopy && !staysEqual) return false;

    Position start = firstWrite;
    while (survey_.sites[start].blockStart != site.blockStart) start = survey_.sites[start].parent;
    if (hasBetween(target.writes, start, copy.position)) return false;
    if (copy.lastBreak > start && isReadAfter(target, site.loop)) return false;
    return std::none_of(std::ranges::lower_bound(target.reads, start),
                        std::ranges::upper_bound(target.reads, copy.position),
                        [&](Position reader) { return mayFollow(reader, source.writes, start); });
  }

  bool isReadAfter(const Survey::Uses& uses, Position loop) const {
    return !uses.reads.empty() && uses.reads.back() >= survey_.sites[loop].end;
  }

  /// Whether `reader` may run after one of the `writes`, in the statements from `start` on.
  bool mayFollow(Position reader, const Positions& writes, Position start) const {
    for (Position around = reader; around != Survey::kNowhere && around >= start;
         around = survey_.sites[around].parent) {
      const Survey::Site& site = survey_.sites[around];
      const bool isLoop = site.statement->kind == Statement::Kind::loop;
      if (hasBetween(writes, site.blockStart, isLoop ? site.end : around)) return true;
    }
    return false;
  }

  void coalesce(const Copy& copy) {
    successors_[copy.source] = copy.target;
    mergeInto(survey_.uses[copy.target].reads, survey_.uses[copy.source].reads);
    mergeInto(survey_.uses[copy.target].writes, survey_.uses[copy.source].writes);
    std::string& name = function_.variables[copy.target].name;
    if (name.empty()) name = function_.variables[copy.source].name;
  }

  void rename(Expression& expression) const {
    if (expression.kind == Expression::Kind::variable) expression.variable = current(expression.variable);
    for (Expression& operand : expression.operands) rename(operand);
  }

  void rename(Statement& statement) const {
    rename(statement.place);
    rename(statement.value);
    if (statement.kind == Statement::Kind::assign) statement.target = current(statement.target);
  }

  Function& function_;
  Survey survey_;
  /// By variable: the one that it has become part of, or itself.
  std::vector<VariableId> successors_;
};

}  // namespace

void coalesceVariables(Function& function) { Coalescer(function).run(); }

}  // namespace kzig::codegen::wgsl
