#include <algorithm>

#include "codegen/spirv/binary.h"
#include "codegen/spirv/writer/assembler.h"

namespace kzig::codegen::spirv {
namespace {

using spv::Op;

/// Of SPV_KHR_maximal_reconvergence, which is newer than the oldest headers that kzig builds with.
constexpr uint32_t kMaximallyReconverges = 6023;

void adapt(Op op, Words& operands, const Binary& binary, const Adaptation& adaptation) {
  // The initialiser is the last operand.
  if (op == Op::OpVariable && std::ranges::count(binary.copiedTables, operands[1]) != 0) operands.pop_back();
  if (!adaptation.reconvergesMaximally) return;
  if (op == Op::OpExtension && operands == wordsOf(kReconvergenceExtension))
    operands = wordsOf("SPV_KHR_maximal_reconvergence");
  if (op == Op::OpExecutionMode && operands[1] == maskOf(spv::ExecutionMode::SubgroupUniformControlFlowKHR))
    operands[1] = kMaximallyReconverges;
}

}  // namespace

std::vector<uint32_t> adaptToDevice(const Binary& binary, const Adaptation& adaptation) {
  const std::span words = binary.words;
  Words result(words.begin(), words.begin() + kHeaderWords);
  if (!adaptation.subnormalWidths.empty())
    encode(result, Op::OpCapability, wordsOf(spv::Capability::DenormPreserve));
  // These go just after the last entry point.
  Words modes;
  for (std::span rest = words.subspan(kHeaderWords); !rest.empty();) {
    const auto op = static_cast<Op>(rest[0] & spv::OpCodeMask);
    Words operands(rest.begin() + 1, rest.begin() + (rest[0] >> spv::WordCountShift));
    rest = rest.subspan(operands.size() + 1);
    if (op == Op::OpEntryPoint) {
      for (const uint32_t bits : adaptation.subnormalWidths)
        encode(modes, Op::OpExecutionMode, wordsOf(operands[1], spv::ExecutionMode::DenormPreserve, bits));
    } else {
      append(result, modes);
      modes.clear();
    }
    adapt(op, operands, binary, adaptation);
    encode(result, op, operands);
  }
  return result;
}

std::vector<uint32_t> specialize(std::span<const uint32_t> words, uint32_t specId, uint32_t value) {
  Words result(words.begin(), words.end());
  Id constant = 0;
  for (size_t at = kHeaderWords; at < result.size(); at += result[at] >> spv::WordCountShift) {
    const auto op = static_cast<Op>(result[at] & spv::OpCodeMask);
    const std::span operands = std::span(result).subspan(at + 1);
    if (op == Op::OpDecorate && operands[1] == maskOf(spv::Decoration::SpecId) && operands[2] == specId)
      constant = operands[0];
    if (op == Op::OpSpecConstant && operands[1] == constant) operands[2] = value;
  }
  return result;
}

}  // namespace kzig::codegen::spirv
