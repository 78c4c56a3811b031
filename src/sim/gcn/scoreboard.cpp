#include "sim/gcn/scoreboard.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/gcn/wave.h"

namespace kzig::sim::gcn {
namespace {

/// A wave stalls rather than let a counter pass this.
constexpr uint64_t kMaxCount = 63;

std::string nameOf(RegisterUse use) {
  if (use.slot < kFirstAccumulator) return fmt::format("v{}", use.slot);
  if (use.slot < kVectorRegisters) return fmt::format("a{}", use.slot - kFirstAccumulator);
  const uint32_t index = use.slot - kVectorRegisters;
  return index == vcc || index == vcc + 1 ? "vcc" : fmt::format("s{}", index);
}

}  // namespace

bool Scoreboard::Load::fills(RegisterUse use) const {
  const RegisterUse first = RegisterUse::of(destination, 0);
  return use.slot >= first.slot && use.slot < first.slot + destination.count &&
         (static_cast<uint8_t>(use.halves) & static_cast<uint8_t>(first.halves)) != 0;
}

/// Each unit returns data in order. A flat load goes to both, so its part in the other one must be done.
bool Scoreboard::Load::precedes(Counting later) const {
  const auto hasLeft = [&](Counter counter) { return tickets[static_cast<size_t>(counter)] == 0; };
  if (later == Counting{.vmcnt = Counting::in_order}) return hasLeft(Counter::lgkmcnt);
  return later == Counting{.lgkmcnt = Counting::in_order} && hasLeft(Counter::vmcnt);
}

uint64_t Scoreboard::takeTicket(Counter counter, Counting::Way way) {
  if (way != Counting::in_order) return way == Counting::out_of_order ? kLast : 0;
  const uint64_t ticket = ++issued_[static_cast<size_t>(counter)];
  if (loads_.size() > kMaxCount) wait(counter, kMaxCount);
  return ticket;
}

void Scoreboard::issue(Counting counting, const Operand& destination, uint64_t address) {
  const std::array tickets = {takeTicket(Counter::vmcnt, counting.vmcnt),
                              takeTicket(Counter::lgkmcnt, counting.lgkmcnt)};
  if (!destination.isRegister()) return;
  for (uint32_t offset = 0; offset < destination.count; ++offset) {
    const RegisterUse use = RegisterUse::of(destination, offset);
    if (isPending(use)) failForUse(use, counting);
  }
  mark(loads_.emplace_back(Load{destination, address, tickets}));
}

void Scoreboard::mark(const Load& load) {
  for (uint32_t offset = 0; offset < load.destination.count; ++offset)
    pending_[RegisterUse::of(load.destination, offset).slot] |= static_cast<uint8_t>(load.destination.halves);
}

void Scoreboard::wait(Counter counter, uint64_t count) {
  const auto which = static_cast<size_t>(counter);
  const uint64_t lastFinished = count == 0 ? kLast : issued_[which] - std::min(count, issued_[which]);
  for (Load& load : loads_) {
    if (load.tickets[which] <= lastFinished) load.tickets[which] = 0;
  }
  const size_t finished = std::erase_if(loads_, [&](const Load& load) {
    if (load.tickets[0] != 0 || load.tickets[1] != 0) return false;
    std::fill_n(&pending_[RegisterUse::of(load.destination, 0).slot], load.destination.count, 0);
    return true;
  });
  // Another load may be on its way to the same register.
  if (finished != 0) std::ranges::for_each(loads_, [&](const Load& load) { mark(load); });
}

void Scoreboard::clear() {
  wait(Counter::vmcnt, 0);
  wait(Counter::lgkmcnt, 0);
}

void Scoreboard::failForUse(RegisterUse use, Counting user) const {
  for (const Load& load : loads_) {
    if (!load.fills(use) || load.precedes(user)) continue;
    const std::string_view counter =
        load.tickets[static_cast<size_t>(Counter::vmcnt)] != 0 ? "vmcnt" : "lgkmcnt";
    throw WaveFault{.deed = fmt::format("used {} before an 's_waitcnt' on {} made sure that it was loaded",
                                        nameOf(use), counter),
                    .load = load.address};
  }
}

}  // namespace kzig::sim::gcn
