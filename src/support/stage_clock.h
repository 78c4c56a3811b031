#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace kzig {

/// Adds up the wall time of each stage of a compilation. A stage that runs within another pauses it.
class StageClock {
 public:
  /// Counts its lifetime towards one stage. With no clock it does nothing.
  class Stage {
   public:
    /// `name` must outlive the clock.
    Stage(StageClock* clock, std::string_view name);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage();

   private:
    StageClock* clock_;
    std::string_view outer_;
  };

  /// A line for each stage, in the order in which they first finished some work, and one for the total.
  std::string report() const;

 private:
  using Clock = std::chrono::steady_clock;
  struct Total {
    std::string_view name;
    Clock::duration time;
  };

  /// Gives the stage that was running.
  std::string_view switchTo(std::string_view name);

  std::vector<Total> totals_;
  std::string_view running_;
  Clock::time_point since_;
};

}  // namespace kzig
