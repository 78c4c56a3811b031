#include "sim/gcn/workgroup.h"

#include <algorithm>

#include "sim/memory.h"

namespace kzig::sim::gcn {
namespace {

using State = Wave::State;

constexpr uint32_t kInstructionsInTurn = 4096;
/// When another group has failed, this one may yet have an earlier failure to report, or may be waiting for
/// that group in vain. It is given up after this many turns.
constexpr uint32_t kPatience = 4096;

}  // namespace

Workgroup::Workgroup(const KernelDispatch& dispatch)
    : dispatch_(dispatch), shared_(dispatch.sharedBytes + kWidestRead) {
  const uint32_t waveSize = dispatch.isa.waveSize;
  const uint32_t items = volume(dispatch.grid.groupSize);
  const std::span<char> shared = std::span(shared_).first(dispatch.sharedBytes);
  for (uint32_t first = 0; first < items; first += waveSize)
    waves_.emplace_back(waveSize).memory =
        &memories_.emplace_back(dispatch.memory, shared, dispatch.stack, waveSize);
}

std::optional<GroupFault> Workgroup::run(const Triple& id) {
  std::ranges::fill(shared_, kUnwrittenByte);
  for (uint32_t index = 0; index < waves_.size(); ++index) startWave(waves_[index], dispatch_, id, index);
  for (uint32_t turnsSinceCancelled = 0; hasWave(State::running) && turnsSinceCancelled < kPatience;) {
    for (uint32_t index = 0; index < waves_.size(); ++index) {
      Wave& wave = waves_[index];
      try {
        takeTurn(wave);
      } catch (WaveFault& fault) {
        const uint32_t lane = fault.lane.value_or(std::countr_zero(wave.activeLanes()) % wave.size);
        const Triple item = positionOf(index * wave.size + lane, dispatch_.grid.groupSize);
        return GroupFault{std::move(fault), wave.current, id, item};
      }
      if (dispatch_.isCancelled && wave.state != State::at_barrier && wave.state != State::ended)
        ++turnsSinceCancelled;
    }
    wake(State::sleeping);
    // A barrier does not wait for the waves that have ended.
    if (!hasWave(State::running)) wake(State::at_barrier);
  }
  return std::nullopt;
}

void Workgroup::takeTurn(Wave& wave) {
  Program& program = dispatch_.program;
  for (uint32_t count = 0; count < kInstructionsInTurn && wave.state == State::running; ++count)
    program.next(wave).run(wave);
}

bool Workgroup::hasWave(State state) const {
  return std::ranges::find(waves_, state, &Wave::state) != waves_.end();
}

void Workgroup::wake(State state) {
  for (Wave& wave : waves_) {
    if (wave.state == state) wave.state = State::running;
  }
}

}  // namespace kzig::sim::gcn
