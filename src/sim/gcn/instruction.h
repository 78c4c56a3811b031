#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/gcn/statement.h"
#include "sim/gcn/wave.h"

namespace kzig::sim::gcn {

/// One that has been decoded. It never changes, so all waves share it.
class Instruction {
 public:
  /// What it works on, besides one lane's registers and the constants.
  enum class Reach : uint8_t {
    /// Nothing: it computes, or it only matters to a chip's timing.
    lane,
    /// The other lanes, or a mask of them.
    wave,
    /// The other waves of the group: it waits for them, or lets them run.
    barrier,
    sleep,
    /// Memory, the program counter, or the state of the chip.
    machine,
  };

  explicit Instruction(Reach scope) : reach(scope) {}
  Instruction(const Instruction&) = delete;
  Instruction& operator=(const Instruction&) = delete;
  virtual ~Instruction() = default;

  /// Runs it as the one at `wave.next`. Throws a `WaveFault`.
  void run(Wave& wave) const {
    wave.current = wave.next;
    wave.next += size;
    if (vectorEnd_ > wave.vectorEnd || accumulatorEnd_ > wave.accumulatorEnd) failForRegisters(wave);
    wave.scoreboard.check(uses_);
    execute(wave);
  }

  std::span<const RegisterUse> uses() const { return uses_; }

  Reach reach;
  /// In bytes.
  uint8_t size = 0;

 protected:
  /// Notes that the instruction reads or writes the operand as it runs, and returns that.
  Operand use(const Operand& operand);
  /// The same for one that a load fills later.
  Operand fill(const Operand& operand);

 private:
  virtual void execute(Wave& wave) const = 0;
  [[noreturn]] void failForRegisters(const Wave& wave) const;

  uint16_t vectorEnd_ = 0;
  uint16_t accumulatorEnd_ = 0;
  std::vector<RegisterUse> uses_;
};

using InstructionPointer = std::unique_ptr<Instruction>;

}  // namespace kzig::sim::gcn
