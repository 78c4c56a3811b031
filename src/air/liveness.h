#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "air/air.h"

namespace kzig::air {

/// Where each result is used for the last time. A value from outside a loop, or outside a switch that is
/// dispatched again, is alive wherever control can still go round. `code` must outlive the object.
class Liveness {
 public:
  explicit Liveness(const Code& code);

  /// Whether no instruction that must run uses the result.
  bool isUnused(const Inst& inst) const;

  /// Whether a back end should emit nothing for it: it is unused and has no effect.
  bool isRemovable(const Inst& inst) const;

  /// Whether no path from `inst` uses its operand at this position again. An operand that is given twice
  /// dies at its last position.
  bool operandDies(const Inst& inst, size_t position) const;

  /// The values that are alive before `inst` but that no path through its body at this position uses.
  /// Empty for the body of a `guard` or a checked operation, which does not come back.
  std::span<const Inst* const> deathsOnEntry(const Inst& inst, size_t position) const;

  /// Whether a `value_address` names the result, whose memory then outlives its last direct use.
  bool isAddressTaken(const Inst& inst) const;

 private:
  class DeathFinder;

  struct Uses {
    bool isUsed = false;
    bool isAddressTaken = false;
  };

  struct Deaths {
    std::vector<bool> operands;
    std::vector<std::vector<const Inst*>> onEntry;
  };

  void findUses(const Body& body);
  const Deaths& deathsAt(const Inst& inst) const;

  const Code* code_;
  /// Both by `Inst::index`. Deaths are found on first demand, since most back ends ask only about uses.
  std::vector<Uses> uses_;
  mutable std::vector<Deaths> deaths_;
};

}  // namespace kzig::air
