#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "sim/gcn/launch.h"

namespace kzig::sim::gcn {

struct GroupFault {
  WaveFault cause;
  /// Of the instruction.
  uint64_t address;
  Triple group;
  Triple item;
};

/// Runs the waves of a group on one thread, in turns, so that one can wait in a loop for another.
class Workgroup {
 public:
  explicit Workgroup(const KernelDispatch& dispatch);

  /// Runs the group at `id` until all its waves end, one fails, or the launch is cancelled.
  std::optional<GroupFault> run(const Triple& id);

 private:
  void takeTurn(Wave& wave);
  bool hasWave(Wave::State state) const;
  void wake(Wave::State state);

  const KernelDispatch& dispatch_;
  std::vector<char> shared_;
  std::deque<WaveMemory> memories_;
  std::deque<Wave> waves_;
};

}  // namespace kzig::sim::gcn
