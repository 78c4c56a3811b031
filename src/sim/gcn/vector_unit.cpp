#include "sim/gcn/vector_unit.h"

#include <algorithm>

namespace kzig::sim::gcn {
namespace {

/// Adds M0 to the numbers of registers. A source beyond the wave's registers is v0, and a result for one is
/// dropped.
Step withIndexing(Step step, const Wave& wave) {
  const uint32_t which = wave.isIndexing ? bitsAt(wave.scalars[m0], 12, 4) : step.indexed;
  const uint64_t distance = wave.isIndexing ? bitsAt(wave.scalars[m0], 0, 8) : wave.scalars[m0];
  const auto advance = [&](Operand& operand, const Operand& otherwise) {
    if (!operand.isVector()) return;
    const uint32_t end = operand.index < kFirstAccumulator ? wave.vectorEnd : wave.accumulatorEnd;
    operand =
        operand.index + distance + operand.count <= end ? operand.part(distance, operand.count) : otherwise;
  };
  for (uint32_t index = 0; 1U << index < kIndexedDestination; ++index) {
    if (bitsAt(which, index, 1) != 0) advance(step.sources[index].operand, {Operand::Kind::vector});
  }
  if ((which & kIndexedDestination) != 0) advance(step.destination.operand, {});
  return step;
}

class VectorInstruction final : public Instruction {
 public:
  VectorInstruction() : Instruction(Reach::lane) {}

  const std::vector<Step>& steps() const { return steps_; }

  void add(Step step) {
    for (size_t index = 0; index < step.formula->sourceCount; ++index) {
      const Source& source = step.sources[index];
      if (!source.operand.isVector() || source.isModified() || (index == 0 && step.dpp))
        step.staged |= 1U << index;
    }
    steps_.push_back(step);
    use(step.destination.operand);
    use(step.flags);
    for (const Source& source : step.sources) use(source.operand);
    if (step.formula->hasFlag || step.dpp || std::ranges::any_of(step.formula->sources, &ValueType::isFlag))
      reach = Reach::wave;
    if (step.indexed != 0) reach = Reach::machine;
  }

 private:
  void execute(Wave& wave) const override {
    if (!wave.isIndexing && steps_.front().indexed == 0) return runSteps_(steps_, wave);
    std::vector<Step> indexed;
    for (const Step& step : steps_) indexed.push_back(withIndexing(step, wave));
    runSteps_(indexed, wave);
  }

  RunSteps runSteps_ = stepRunner();
  std::vector<Step> steps_;
};

}  // namespace

InstructionPointer makeVectorInstruction(const Step& first, const std::optional<Step>& second) {
  auto instruction = std::make_unique<VectorInstruction>();
  instruction->add(first);
  if (second) instruction->add(*second);
  return instruction;
}

void issueTogether(Instruction& first, const Instruction& second) {
  auto* both = dynamic_cast<VectorInstruction*>(&first);
  const auto* other = dynamic_cast<const VectorInstruction*>(&second);
  if (both == nullptr || other == nullptr || both->steps().size() + other->steps().size() != 2)
    throw NotCovered();
  both->add(other->steps().front());
}

}  // namespace kzig::sim::gcn
