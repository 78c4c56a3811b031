#include "support/stage_clock.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace kzig {

StageClock::Stage::Stage(StageClock* clock, std::string_view name)
    : clock_(clock), outer_(clock != nullptr ? clock->switchTo(name) : "") {}

StageClock::Stage::~Stage() {
  if (clock_ != nullptr) clock_->switchTo(outer_);
}

std::string_view StageClock::switchTo(std::string_view name) {
  const Clock::time_point now = Clock::now();
  if (!running_.empty()) {
    auto total = std::ranges::find(totals_, running_, &Total::name);
    if (total == totals_.end()) total = totals_.insert(total, {running_, {}});
    total->time += now - since_;
  }
  since_ = now;
  return std::exchange(running_, name);
}

std::string StageClock::report() const {
  const auto line = [](std::string_view name, Clock::duration time) {
    return fmt::format("{:<16}{:>10.1f} ms\n", name, std::chrono::duration<double, std::milli>(time).count());
  };
  std::string text;
  Clock::duration sum = {};
  for (const Total& total : totals_) {
    text += line(total.name, total.time);
    sum += total.time;
  }
  return text + line("total", sum);
}

}  // namespace kzig
