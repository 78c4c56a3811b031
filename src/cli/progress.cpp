#include "cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <utility>

namespace kzig::cli {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

}  // namespace

Progress::Progress(std::string kernel, uint64_t groupCount)
    : kernel_(std::move(kernel)), groupCount_(groupCount) {
  if (isatty(STDERR_FILENO) != 0) thread_ = std::jthread([this](const std::stop_token& stop) { show(stop); });
}

void Progress::show(const std::stop_token& stop) const {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  const auto isStopped = [&] { return stop.stop_requested(); };

  uint32_t seconds = 0;
  while (!sleeper.wait_for(lock, stop, std::chrono::seconds(1), isStopped)) {
    const uint64_t started = std::min(startedGroups.load(), groupCount_);
    const std::string place = started == 0 ? "" : fmt::format("group {} of {}, ", started, groupCount_);
    std::fputs(fmt::format("{}running {}: {}{} s", kClearLine, kernel_, place, ++seconds).c_str(), stderr);
  }
  if (seconds > 0) std::fputs(kClearLine, stderr);
}

}  // namespace kzig::cli
