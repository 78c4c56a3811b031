#pragma once

/// What goes wrong with a kernel, and where in the source.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "abi/image.h"
#include "support/failure.h"

namespace kzig::runtime {

/// Lines and columns count from 1. The path is empty if the place is not known.
struct SourcePlace {
  std::string path = {};
  uint32_t line = 0;
  uint32_t column = 0;
  /// The call that this code was inlined at, if any.
  std::shared_ptr<const SourcePlace> caller = {};
};

/// Something wrong with a kernel, found when it was loaded or while it ran.
struct Fault {
  std::string message;
  SourcePlace place = {};
  std::vector<Fault> notes;
};

/// Like a compile error, with the line of the user's own code if that is among the sources.
Failure failureOf(const Fault& fault, const abi::Sources& sources);

}  // namespace kzig::runtime
