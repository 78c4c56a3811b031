#include "codegen/spirv/assembler.h"

namespace kzig::codegen::spirv {

void Assembler::add(Section section, spv::Op op, const Words& operands) {
  encode(sections_[static_cast<size_t>(section)], op, operands);
}

void Assembler::name(Id target, std::string_view text) {
  // A generic's name can be longer than any instruction.
  constexpr size_t kLongestName = 200;
  if (text.size() <= kLongestName) add(Section::names, spv::Op::OpName, wordsOf(target, text));
}

Id Assembler::declare(spv::Op op, Id type, const Words& operands) {
  const Id id = newId();
  add(Section::declarations, op, type == 0 ? wordsOf(id, operands) : wordsOf(type, id, operands));
  return id;
}

Id Assembler::intern(spv::Op op, Id type, const Words& operands) {
  Id& id = interned_[wordsOf(op, type, operands)];
  if (id == 0) id = declare(op, type, operands);
  return id;
}

Words Assembler::finish(uint32_t minorVersion) const {
  constexpr uint32_t kUnregisteredGenerator = 0;
  Words words = {spv::MagicNumber, 1U << 16U | minorVersion << 8U, kUnregisteredGenerator, bound_, 0};
  for (const spv::Capability capability : capabilities_)
    encode(words, spv::Op::OpCapability, wordsOf(capability));
  for (const Words& section : sections_) append(words, section);
  return words;
}

}  // namespace kzig::codegen::spirv
