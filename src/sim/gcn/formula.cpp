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
    std::array<std::array<VectorRegister, 2>, Formula::kMaxSources> values;
    Formula::Sources sources = {};
    for (size_t index = 0; index < formula_.sourceCount; ++index) {
      const uint64_t value = wave.read(sources_[index]);
      values[index][0][0] = value;
      values[index][1][0] = value >> 32U;
      sources[index] = values[index].data();
    }
    Formula::Results results;
    formula_.compute(sources, results, 1);
    if (formula_.hasFlag) wave.scalars[scc] = results.flag[0] & 1;
    if (formula_.result.bits == 0) return;
    const uint64_t high = formula_.result.bits == 64 ? results.value[1][0] : 0;
    wave.write(destination_, results.value[0][0] | high << 32U);
  }

  const Formula& formula_;
  Operand destination_;
  std::array<Operand, Formula::kMaxSources> sources_;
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
