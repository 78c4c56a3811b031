#include "sim/gcn/formula.h"

#include "sim/gcn/table.h"
#include "sim/gcn/vector_unit.h"

namespace kzig::sim::gcn {
namespace {

/// A formula on the scalar unit, which has no modifiers.
class ScalarInstruction final : public Instruction {
 public:
  ScalarInstruction(const Statement& statement, const Formula& formula)
      : Instruction(Reach::lane), formula_(formula) {
    size_t next = 0;
    if (formula.result.bits != 0) destination_ = use(statement.operand(next++));
    for (size_t index = 0; index < formula.sourceCount; ++index) {
      const ValueType type = formula.sources[index];
      if (type.isFlag()) {
        sources_[index] = Operand::scalars(scc);
      } else if (next < statement.operands.size()) {
        sources_[index] = use(statement.operand(next++)).as(type);
      } else {
        sources_[index] = formula.selector ? Operand::constant(*formula.selector) : destination_;
      }
    }
  }

 private:
  void execute(Wave& wave) const override {
    const auto [value, flag] =
        formula_.computeLane(wave.read(sources_[0]), wave.read(sources_[1]), wave.read(sources_[2]), 0);
    if (formula_.hasFlag) wave.scalars[scc] = flag ? 1 : 0;
    wave.write(destination_, value);
  }

  const Formula& formula_;
  Operand destination_;
  std::array<Operand, 3> sources_;
};

}  // namespace

void addFormula(Table& table, std::string_view names, const Formula& formula) {
  // The table outlives all instructions, so they can refer to the row's copy.
  table.add(names, [formula](Statement& statement) -> InstructionPointer {
    if (statement.name().starts_with("s_")) return std::make_unique<ScalarInstruction>(statement, formula);
    return decodeVector(statement, formula);
  });
}

}  // namespace kzig::sim::gcn
