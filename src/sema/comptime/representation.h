#pragma once

/// The test for "same representation", and the reasons that it and coercion give for a refusal.

#include <span>
#include <string>
#include <vector>

#include "sema/core/block.h"
#include "support/format.h"

namespace kzig::sema {

/// Notes on why one type does not convert to another. Most refusals only mean that another route is tried, so
/// a conversion first runs without collecting any, and runs again with them if it turns out to be an error.
class Reasons {
 public:
  explicit Reasons(bool isCollecting = false) : isCollecting_(isCollecting) {}

  /// Puts a reason before those so far, which explain it in turn. Gives false, for the caller to return.
  template <typename... Args>
  bool refuse(fmt::format_string<const Args&...> message, const Args&... args) {
    if (isCollecting_ && notes_.size() < kMostNotes)
      notes_.insert(notes_.begin(), fmt::vformat(message, fmt::make_format_args(args...)));
    return false;
  }

  void clear() { notes_.clear(); }
  std::span<const std::string> notes() const { return notes_; }

 private:
  static constexpr size_t kMostNotes = 256;

  bool isCollecting_;
  std::vector<std::string> notes_;
};

/// `isSameRepresentation`, which also says why not.
bool matchRepresentation(Block& block, Type to, Type from, bool isMutable, Location where, Reasons& reasons);

/// Whether every value of one integer type is a value of another.
bool holdsEveryInt(Type to, Type from);

/// The written alignment, or else that of the pointee, which this lays out.
uint32_t resolveAlignment(Block& block, const PointerInfo& pointer, Location where);

}  // namespace kzig::sema
