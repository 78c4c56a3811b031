/// Control flow. Every body ends in a jump, so none falls through to the text after it.

#include <algorithm>

#include "codegen/c/instructions.h"
#include "support/split_join.h"

namespace kzig::codegen::c {
namespace {

using air::Inst;

/// C compilers limit how deep braces nest. Past this, branches are jumps to labels.
constexpr uint32_t kDeepestNesting = 48;

JumpTarget& addTarget(Frame& frame, const Inst& inst, std::string_view kind) {
  return frame.targets[&inst] = {.label = fmt::format("{}{}", kind, inst.index)};
}

/// Writes one of several ways on from `inst`, and leaves the variables as they were before it.
void emitBranch(Frame& frame, const Inst& inst, size_t position) {
  Locals::Owners before = frame.locals.owners();
  frame.releaseOperands(inst);
  for (const Inst* dead : frame.liveness.deathsOnEntry(inst, position)) frame.locals.release(*dead);
  emitBody(frame, inst.bodies[position]);
  frame.locals.restore(std::move(before));
}

void emitBranchIf(Frame& frame, const Inst& inst, size_t position, const Expression& condition) {
  if (frame.out.depth() < kDeepestNesting) {
    frame.out.open(fmt::format("if ({})", bare(condition)));
    emitBranch(frame, inst, position);
    return frame.out.close();
  }
  const std::string label = fmt::format("else{}_{}", inst.index, position);
  frame.out.line("if (!{}) goto {};", condition, label);
  emitBranch(frame, inst, position);
  frame.out.insertLabel(frame.out.position(), label);
}

/// The cases of each body, by position.
std::vector<std::vector<air::Case>> casesByBody(const Inst& inst) {
  std::vector<std::vector<air::Case>> cases(inst.bodies.size());
  for (const air::Case& item : inst.detail.cases->items) cases[item.body].push_back(item);
  return cases;
}

void emitNativeSwitch(Frame& frame, const Inst& inst, const Scalar& key) {
  const std::vector<std::vector<air::Case>> cases = casesByBody(inst);
  frame.out.open(fmt::format("switch ({})", bare(key.text)));
  for (size_t position = 0; position < cases.size(); ++position) {
    std::vector<std::string> labels;
    for (const air::Case& item : cases[position]) {
      const Expression first = frame.operand(item.first);
      labels.push_back(item.first == item.last
                           ? fmt::format("case {}:", first)
                           : fmt::format("case {} ... {}:", first, frame.operand(item.last)));
    }
    if (position + 1 == cases.size()) labels.emplace_back("default:");
    if (labels.empty()) continue;
    frame.out.open(join(labels, " "));
    emitBranch(frame, inst, position);
    frame.out.close();
  }
  frame.out.close();
}

void emitTestChain(Frame& frame, const Inst& inst, const Scalar& key) {
  Scalars& scalars = frame.unit.scalars;
  const std::vector<std::vector<air::Case>> cases = casesByBody(inst);
  for (size_t position = 0; position + 1 < cases.size(); ++position) {
    std::vector<Expression> tests;
    for (const air::Case& item : cases[position]) {
      const Scalar first = frame.scalar(item.first);
      tests.push_back(item.first == item.last
                          ? scalars.compare("==", key, first)
                          : fmt::format("({} && {})", scalars.compare(">=", key, first),
                                        scalars.compare("<=", key, frame.scalar(item.last))));
    }
    if (tests.empty()) continue;
    emitBranchIf(frame, inst, position, tests.size() == 1 ? tests[0] : "(" + join(tests, " || ") + ")");
  }
  emitBranch(frame, inst, cases.size() - 1);
}

}  // namespace

void emitBlock(Frame& frame, const Inst& inst) {
  JumpTarget& target = addTarget(frame, inst, "end");
  if (inst.type.hasRuntimeBits() && !frame.liveness.isUnused(inst)) target.variable = frame.result(inst);
  target.survivors = frame.locals.owners();
  emitBody(frame, inst.bodies[0]);
  frame.locals.restore(std::move(target.survivors));
  if (frame.out.retract(fmt::format("goto {};", target.label))) --target.jumps;
  if (target.jumps != 0) frame.out.insertLabel(frame.out.position(), target.label);
}

void emitLoop(Frame& frame, const Inst& inst) {
  const JumpTarget& target = addTarget(frame, inst, "loop");
  const size_t start = frame.out.position();
  emitBody(frame, inst.bodies[0]);
  if (target.jumps != 0) frame.out.insertLabel(start, target.label);
}

void emitJump(Frame& frame, const Inst& inst) {
  JumpTarget& target = frame.targets.at(inst.detail.target);
  if (!target.variable.empty()) frame.assign(target.variable, inst.operands[0], inst.isSafe);
  frame.releaseOperands(inst);
  Locals::merge(target.survivors, frame.locals.owners());
  frame.out.line("goto {};", target.label);
  ++target.jumps;
}

void emitCondBr(Frame& frame, const Inst& inst) {
  emitBranchIf(frame, inst, 0, frame.operand(inst.operands[0]));
  emitBranch(frame, inst, 1);
}

/// The operands stay alive, since a checked operation reads them again.
void emitExitIf(Frame& frame, const Inst& inst, const Expression& condition) {
  Locals::Owners before = frame.locals.owners();
  frame.out.open(fmt::format("if ({})", bare(condition)));
  emitBody(frame, inst.bodies[0]);
  frame.out.close();
  frame.locals.restore(std::move(before));
}

void emitSwitch(Frame& frame, const Inst& inst) {
  Scalar key = frame.scalar(inst.operands[0]);
  JumpTarget& target = addTarget(frame, inst, "dispatch");
  if (inst.detail.cases->isDispatched && key.type.hasRuntimeBits()) {
    target.variable = frame.locals.reserve(frame.unit.types.name(key.type), "key");
    frame.out.line("{} = {};", target.variable, bare(key.text));
    key.text = target.variable;
  }
  const size_t start = frame.out.position();
  if (key.type.size() <= sizeof(uint64_t) && frame.out.depth() < kDeepestNesting) {
    emitNativeSwitch(frame, inst, key);
  } else {
    emitTestChain(frame, inst, key);
  }
  if (target.jumps != 0) frame.out.insertLabel(start, target.label);
}

}  // namespace kzig::codegen::c
