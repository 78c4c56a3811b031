#include "sim/gcn/instruction.h"

#include <fmt/core.h>

#include <algorithm>

namespace kzig::sim::gcn {

Operand Instruction::use(const Operand& operand) {
  for (uint32_t offset = 0; offset < operand.count; ++offset)
    uses_.push_back(RegisterUse::of(operand, offset));
  if (operand.isScalar() && operand.index / 2 == exec / 2) reach = std::max(reach, Reach::wave);
  return fill(operand);
}

Operand Instruction::fill(const Operand& operand) {
  if (operand.isVector()) {
    uint16_t& end = operand.index < kFirstAccumulator ? vectorEnd_ : accumulatorEnd_;
    end = std::max<uint16_t>(end, operand.index + operand.count);
  }
  return operand;
}

void Instruction::failForRegisters(const Wave& wave) const {
  const bool isVector = vectorEnd_ > wave.vectorEnd;
  throw WaveFault{fmt::format("used {}{}, but the kernel's descriptor asks for only {} such registers",
                              isVector ? 'v' : 'a',
                              isVector ? vectorEnd_ - 1 : accumulatorEnd_ - 1 - kFirstAccumulator,
                              isVector ? wave.vectorEnd : wave.accumulatorEnd - kFirstAccumulator)};
}

}  // namespace kzig::sim::gcn
