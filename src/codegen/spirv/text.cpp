#include <spirv-tools/libspirv.hpp>

#include "abi/spirv_words.h"
#include "codegen/spirv/assembler.h"
#include "codegen/spirv/spirv.h"
#include "support/bug.h"

namespace kzig::codegen::spirv {
namespace {

std::string textOf(std::span<const uint32_t> words) {
  const spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string text;
  const uint32_t options = maskOf(SPV_BINARY_TO_TEXT_OPTION_INDENT, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
  invariant(tools.Disassemble(words.data(), words.size(), &text, options), "the SPIR-V is malformed");
  return text;
}

}  // namespace

std::string disassemble(std::string_view code) { return textOf(abi::spirv::wordsOfModule(code)); }

std::vector<std::string> capabilitiesOf(std::string_view code) {
  const Words words = abi::spirv::wordsOfModule(code);
  constexpr std::string_view kOpcode = "OpCapability ";
  size_t end = kHeaderWords;
  while (end < words.size() && static_cast<spv::Op>(words[end] & spv::OpCodeMask) == spv::Op::OpCapability)
    end += 2;

  const std::string text = textOf(std::span(words).first(end));
  std::vector<std::string> names;
  for (size_t at = text.find(kOpcode); at != std::string::npos; at = text.find(kOpcode, at)) {
    at += kOpcode.size();
    names.push_back(text.substr(at, text.find('\n', at) - at));
  }
  return names;
}

}  // namespace kzig::codegen::spirv
