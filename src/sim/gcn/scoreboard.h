#pragma once

/// Knows which registers are still waiting for a load.
///
/// The emulator loads at once, but a chip does so at some time before the `s_waitcnt` that covers the load.
/// That instruction waits until a counter of unfinished operations has fallen to a given number, which says
/// something of an operation only if it finishes in order with the later ones, or if the number is 0.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/gcn/registers.h"

namespace kzig::sim::gcn {

enum class Counter : uint8_t { vmcnt, lgkmcnt };

/// How an operation shows in each counter.
struct Counting {
  enum Way : uint8_t { uncounted, in_order, out_of_order };

  Way vmcnt = uncounted;
  Way lgkmcnt = uncounted;

  bool operator==(const Counting&) const = default;
};

/// A register of either kind, or half of one.
struct RegisterUse {
  /// The scalar ones follow the vector ones.
  uint16_t slot;
  Halves halves;

  static RegisterUse of(const Operand& operand, uint32_t offset) {
    const uint32_t first = operand.isVector() ? 0 : kVectorRegisters;
    return {static_cast<uint16_t>(first + operand.index + offset), operand.halves};
  }
};

class Scoreboard {
 public:
  /// Notes an operation that fills `destination`, if that is a register. `address` is the instruction's.
  /// Throws a `WaveFault` if an earlier load to it could finish later.
  void issue(Counting counting, const Operand& destination, uint64_t address);
  void wait(Counter counter, uint64_t count);
  void clear();

  /// Throws a `WaveFault` if a load to one of them may not have finished.
  void check(std::span<const RegisterUse> uses) const {
    if (loads_.empty()) return;
    for (const RegisterUse use : uses) {
      if (isPending(use)) failForUse(use, {});
    }
  }

 private:
  struct Load {
    Operand destination;
    uint64_t address;
    /// By counter: its number among the operations that are in order there; `kLast` if it is out of order;
    /// and 0 once it is known to have left the counter.
    std::array<uint64_t, 2> tickets;

    bool fills(RegisterUse use) const;
    /// Whether its data is sure to arrive before that of a later load.
    bool precedes(Counting later) const;
  };
  static constexpr uint64_t kLast = UINT64_MAX;

  bool isPending(RegisterUse use) const {
    return (pending_[use.slot] & static_cast<uint8_t>(use.halves)) != 0;
  }
  uint64_t takeTicket(Counter counter, Counting::Way way);
  void mark(const Load& load);
  /// Returns if the user is itself a load, which all the loads to the register precede.
  void failForUse(RegisterUse use, Counting user) const;

  std::vector<Load> loads_;
  std::array<uint64_t, 2> issued_ = {};
  /// By slot, the `Halves` that some load fills.
  std::array<uint8_t, kVectorRegisters + kScalarRegisters> pending_ = {};
};

}  // namespace kzig::sim::gcn
