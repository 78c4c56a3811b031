#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

namespace kzig::cli {

/// While it lives, and once a second has passed, keeps one line of a terminal up to date on a running kernel.
/// It writes nothing if standard error is not a terminal.
class Progress {
 public:
  Progress(std::string kernel, uint64_t groupCount);

  /// For a device that can count the groups it has started. With any other, only the time is shown.
  std::atomic<uint64_t> startedGroups = 0;

 private:
  void show(const std::stop_token& stop) const;

  std::string kernel_;
  uint64_t groupCount_;
  std::jthread thread_;
};

}  // namespace kzig::cli
