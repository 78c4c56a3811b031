// Inline PTX: LLVM's operands become registers, and its template the text that the code generator would
// print.

#include <algorithm>

#include "sim/ir/assembly_text.h"
#include "sim/ir/ptx_expansion.h"
#include "support/format.h"

namespace kzig::sim {
namespace {

using Text = std::string_view;

/// Of the register that a constraint asks for; 0 if it asks for none.
uint32_t registerBitsOf(Text constraint) {
  constexpr std::array<std::pair<Text, uint32_t>, 5> kLetters = {
      {{"b", 1}, {"ch", 16}, {"rf", 32}, {"lNd", 64}, {"q", 128}}};
  for (const auto& [letters, bits] : kLetters) {
    if (constraint.find_first_of(letters) != Text::npos) return bits;
  }
  return 0;
}

}  // namespace

void PtxExpansion::expandAssembly() {
  IrValue call = rewriter_.position();
  replaceCall([&](ptx::Body& body) { return emitAssembly(body, call); });
}

IrValue PtxExpansion::emitAssembly(ptx::Body& body, IrValue call) {
  const Text code = assemblyTemplateOf(call);
  const std::vector<IrValue> inputs = argumentsOf(call);
  size_t inputCount = 0;
  std::vector<ptx::Register> outputs;
  std::vector<Text> operands;
  for (const Text constraint : operandConstraintsOf(call)) {
    const bool isOutput = constraint.starts_with('=') && constraint.find('*') == Text::npos;
    IrValue input = isOutput ? nullptr : inputs.at(inputCount++);
    if (const std::optional<size_t> tied = numberIn(constraint)) {
      ir_.store(toBits(input, outputs.at(*tied).bits), {outputs[*tied].slot});
      operands.push_back(operands[*tied]);
    } else if (const uint32_t bits = registerBitsOf(constraint); bits != 0) {
      const ptx::Register operand = body.newRegister(bits);
      operands.push_back(texts_.emplace_back(fmt::format("%operand${}", operands.size())));
      body.bind(operands.back(), operand);
      if (isOutput) outputs.push_back(operand);
      if (!isOutput) ir_.store(toBits(input, bits), {operand.slot});
    } else if (!isOutput && LLVMIsAConstantInt(input) != nullptr) {
      operands.push_back(texts_.emplace_back(std::to_string(LLVMConstIntGetSExtValue(input))));
    } else if (!isOutput && code.empty()) {
      // With no text, it only holds back the optimiser.
      operands.emplace_back();
    } else {
      rewriter_.refuse(fmt::format("assembly with the constraint '{}' for this operand", constraint));
    }
  }

  const std::string& text = texts_.emplace_back(fillTemplate(code, operands, blocks_.size()));
  body.translate(blocks_.emplace_back(ptx::parseStatements(text)));

  std::vector<IrValue> results;
  for (const ptx::Register& output : outputs) {
    IrType type = LLVMTypeOf(call);
    if (outputs.size() > 1) type = LLVMStructGetTypeAtIndex(type, results.size());
    results.push_back(fromBits(ir_.load(ir_.intType(output.bits), {output.slot}), type));
  }
  return results.empty() ? nullptr : ir_.tuple(results);
}

}  // namespace kzig::sim
