#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "air/air.h"

namespace kzig::air {

/// Where each result is used for the last time. A value from outside a loop, or outside a switch that is
/// dispatched again, lives through all of it.
class Liveness {
 public:
  explicit Liveness(const Code& code);

  /// Whether no instruction that must run uses the result.
  bool isUnused(const Inst& inst) const;

  /// Whether a back end should emit nothing for it: it is unused and has no effect.
  bool isRemovable(const Inst& inst) const;

  /// Whether no path from `inst` uses its operand at this position again.
  bool operandDies(const Inst& inst, size_t position) const;

  /// The values that are alive before `inst` but that no path through its body at this position uses.
  std::span<const Inst* const> deathsOnEntry(const Inst& inst, size_t position) const;

  /// Whether a `value_address` names the result, whose memory then outlives its last direct use.
  bool isAddressTaken(const Inst& inst) const;
};

}  // namespace kzig::air
