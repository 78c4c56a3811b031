#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "reference/workshop.h"

namespace kzig::reference {

/// Stands in for `kzig run example.zig`. Printing costs far more to compile than any example, so they all go
/// into one executable, which is started once for each.
class HostPrograms {
 public:
  explicit HostPrograms(const Workshop& workshop) : workshop_(workshop) {}

  /// All are added before any is run.
  void add(const std::string& folder) { folders_.push_back(folder); }

  /// Several threads may call this at once. The first builds the executable.
  Outcome run(const std::string& folder);

 private:
  Outcome build() const;

  const Workshop& workshop_;
  std::vector<std::string> folders_;
  std::once_flag once_;
  Outcome built_;
};

}  // namespace kzig::reference
