#include "abi/spirv_words.h"

#include <cstring>

#include "support/bug.h"
#include "support/failure.h"

namespace kzig::abi::spirv {

void encode(Words& words, spv::Op op, const Words& operands) {
  const size_t count = operands.size() + 1;
  invariant(count <= spv::OpCodeMask, "a SPIR-V instruction is too long");
  append(words, count << spv::WordCountShift | static_cast<uint32_t>(op));
  append(words, operands);
}

void append(Words& words, std::string_view text) {
  const size_t start = words.size();
  words.resize(start + text.size() / 4 + 1);
  std::memcpy(&words[start], text.data(), text.size());
}

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

Words wordsOfModule(std::string_view code) {
  Words words(code.size() / sizeof(uint32_t));
  if (words.size() < kHeaderWords || code.size() % sizeof(uint32_t) != 0)
    throw Failure("the SPIR-V module is cut short");
  std::memcpy(words.data(), code.data(), code.size());
  if (words[0] != spv::MagicNumber) throw Failure("expected a SPIR-V module, as 'kzig build-obj' writes");
  return words;
}

std::vector<Instruction> instructionsIn(std::span<const uint32_t> module) {
  std::vector<Instruction> instructions;
  for (std::span rest = module.subspan(kHeaderWords); !rest.empty();) {
    const uint32_t count = rest[0] >> spv::WordCountShift;
    if (count == 0 || count > rest.size()) throw Failure("the SPIR-V module is cut short");
    instructions.push_back({static_cast<spv::Op>(rest[0] & spv::OpCodeMask), rest.subspan(1, count - 1)});
    rest = rest.subspan(count);
  }
  return instructions;
}

}  // namespace kzig::abi::spirv
