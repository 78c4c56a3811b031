#include "runtime/drivers/spirv_adaptation.h"

#include <algorithm>

#include "abi/spirv_words.h"

namespace kzig::runtime::drivers {
namespace {

using namespace abi::spirv;
using spv::Op;

/// Of SPV_KHR_maximal_reconvergence, which is newer than the oldest headers that kzig builds with.
constexpr uint32_t kMaximallyReconverges = 6023;

void reconvergeMaximally(Op op, Words& operands) {
  if (op == Op::OpExtension && operands == wordsOf(kReconvergenceExtension))
    operands = wordsOf("SPV_KHR_maximal_reconvergence");
  if (op == Op::OpExecutionMode &&
      operands.at(1) == maskOf(spv::ExecutionMode::SubgroupUniformControlFlowKHR))
    operands[1] = kMaximallyReconverges;
}

}  // namespace

Words adaptToDevice(std::span<const uint32_t> words, std::span<const uint32_t> copiedTables,
                    const Adaptation& adaptation) {
  Words result(words.begin(), words.begin() + kHeaderWords);
  if (!adaptation.subnormalWidths.empty())
    encode(result, Op::OpCapability, wordsOf(spv::Capability::DenormPreserve));
  // These go just after the last entry point.
  Words modes;
  for (const auto& [op, original] : instructionsIn(words)) {
    Words operands(original.begin(), original.end());
    if (op == Op::OpEntryPoint) {
      for (const uint32_t bits : adaptation.subnormalWidths)
        encode(modes, Op::OpExecutionMode, wordsOf(operands.at(1), spv::ExecutionMode::DenormPreserve, bits));
    } else {
      append(result, modes);
      modes.clear();
    }
    // The initialiser is the last operand.
    if (op == Op::OpVariable && std::ranges::count(copiedTables, operands.at(1)) != 0) operands.pop_back();
    if (adaptation.reconvergesMaximally) reconvergeMaximally(op, operands);
    encode(result, op, operands);
  }
  return result;
}

Words specialize(std::span<const uint32_t> words, uint32_t specId, uint32_t value) {
  Words result(words.begin(), words.end());
  Id constant = 0;
  for (const auto& [op, operands] : instructionsIn(words)) {
    if (operands.size() != 3) continue;
    if (op == Op::OpDecorate && operands[1] == maskOf(spv::Decoration::SpecId) && operands[2] == specId)
      constant = operands[0];
    if (op == Op::OpSpecConstant && operands[1] == constant) result[&operands[2] - words.data()] = value;
  }
  return result;
}

}  // namespace kzig::runtime::drivers
