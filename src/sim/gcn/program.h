#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "sim/gcn/instruction.h"
#include "sim/gcn/machine_code.h"

namespace kzig::sim::gcn {

/// The code of a loaded module. An instruction is decoded when a wave first reaches it, on any thread.
class Program {
 public:
  /// The addresses of instructions are the host's addresses within `code`.
  Program(std::string_view code, std::string_view chip, Isa isa);

  /// Throws a `WaveFault` if the address is not of an instruction that is covered.
  const Instruction& next(Wave& wave) {
    const uint64_t word = std::rotr(wave.next - reinterpret_cast<uintptr_t>(code_.data()), 2);
    const Instruction* known =
        word < byWord_.size() ? byWord_[word].load(std::memory_order_acquire) : nullptr;
    return known != nullptr ? *known : decodeNext(wave);
  }

  /// Of an instruction that `next` has been asked for, and that lies in the code.
  std::string textAt(uint64_t address);

 private:
  const Instruction& decodeNext(Wave& wave);

  std::string_view code_;
  Isa isa_;
  std::vector<std::atomic<const Instruction*>> byWord_;
  /// Guards the rest.
  std::mutex mutex_;
  MachineCode machineCode_;
  std::vector<InstructionPointer> decoded_;
};

}  // namespace kzig::sim::gcn
