#include "sim/gcn/program.h"

#include <fmt/core.h>

#include <cstring>

#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

constexpr uint64_t kWord = sizeof(uint32_t);

}  // namespace

Program::Program(std::string_view code, std::string_view chip, Isa isa)
    : code_(code), isa_(isa), byWord_(code.size() / kWord), machineCode_(chip, isa.waveSize) {}

const Instruction& Program::decodeNext(Wave& wave) {
  const uint64_t offset = wave.next - reinterpret_cast<uintptr_t>(code_.data());
  if (offset % kWord != 0 || offset / kWord >= byWord_.size()) {
    if (offset == byWord_.size() * kWord) throw WaveFault{"ran past the end of the code"};
    throw WaveFault{fmt::format("jumped to the invalid address {:#x}", wave.next)};
  }
  wave.current = wave.next;
  const std::scoped_lock lock(mutex_);
  std::atomic<const Instruction*>& slot = byWord_[offset / kWord];
  if (slot != nullptr) return *slot;
  const std::optional<MachineCode::Line> line = machineCode_.disassemble(code_.substr(offset));
  if (!line) throw WaveFault{"reached bytes that are no instruction"};
  InstructionPointer instruction = decode(line->text, line->bytes, isa_);
  if (instruction == nullptr)
    throw WaveFault{fmt::format("reached '{}', which the emulator does not cover", line->text)};
  slot = decoded_.emplace_back(std::move(instruction)).get();
  return *slot;
}

std::string Program::textAt(uint64_t address) {
  const std::scoped_lock lock(mutex_);
  const std::string_view rest = code_.substr(address - reinterpret_cast<uintptr_t>(code_.data()));
  if (const std::optional<MachineCode::Line> line = machineCode_.disassemble(rest)) return line->text;
  uint32_t word = 0;
  std::memcpy(&word, rest.data(), std::min(rest.size(), kWord));
  return fmt::format(".long {:#010x}", word);
}

}  // namespace kzig::sim::gcn
