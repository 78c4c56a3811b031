#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "sim/runtime_names.h"

namespace kzig::sim {

/// What the groups of a launch print through the device's own `printf`, from any thread.
class Printout {
 public:
  void add(const Triple& group, std::string_view text) {
    const std::scoped_lock lock(mutex_);
    texts_[{group[2], group[1], group[0]}] += text;
  }

  /// In the order of the groups, once all have ended.
  std::string text() const {
    std::string whole;
    for (const auto& [group, text] : texts_) whole += text;
    return whole;
  }

 private:
  std::mutex mutex_;
  std::map<Triple, std::string> texts_;
};

}  // namespace kzig::sim
