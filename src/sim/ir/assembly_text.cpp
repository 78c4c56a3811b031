#include "sim/ir/assembly_text.h"

#include <charconv>

#include "support/split_join.h"

namespace kzig::sim {
namespace {

using Text = std::string_view;

Text stringOf(IrValue assembly, const char* (*get)(IrValue, size_t*)) {
  size_t length = 0;
  const char* start = get(assembly, &length);
  return {start, length};
}

}  // namespace

Text assemblyTemplateOf(IrValue call) {
  return stringOf(LLVMGetCalledValue(call), LLVMGetInlineAsmAsmString);
}

std::vector<Text> operandConstraintsOf(IrValue call) {
  std::vector<Text> constraints =
      split(stringOf(LLVMGetCalledValue(call), LLVMGetInlineAsmConstraintString), ',');
  std::erase_if(constraints,
                [](Text constraint) { return constraint.empty() || constraint.starts_with('~'); });
  return constraints;
}

std::optional<size_t> numberIn(Text text) {
  size_t number = 0;
  const bool isNumber = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return isNumber ? std::optional(number) : std::nullopt;
}

/// kzig writes every operand as `${N}` or `${N:modifier}`.
std::string fillTemplate(Text rest, std::span<const Text> operands, size_t uniqueNumber) {
  std::string text;
  for (size_t start = rest.find('$'); start != Text::npos; start = rest.find('$')) {
    text += rest.substr(0, start);
    rest.remove_prefix(start + 1);
    if (rest.starts_with('$')) {
      text += '$';
      rest.remove_prefix(1);
      continue;
    }
    const std::optional<size_t> number = numberIn(rest.substr(1));
    text += number ? std::string(operands[*number]) : std::to_string(uniqueNumber);
    rest.remove_prefix(rest.find('}') + 1);
  }
  return text.append(rest);
}

}  // namespace kzig::sim
