#pragma once

/// Where each statement of a function lies, and where each variable is used.

#include <cstdint>
#include <vector>

#include "codegen/wgsl/tree.h"

namespace kzig::codegen::wgsl {

/// The number of a statement, in the order of the text.
using Position = uint32_t;

/// It stays true while no statement is added or moved.
struct Survey {
  static constexpr Position kNowhere = UINT32_MAX;

  struct Site {
    Statement* statement;
    /// The `if` or loop directly around it.
    Position parent;
    /// The innermost loop around it.
    Position loop;
    /// The first statement of its block.
    Position blockStart;
    /// Just past the statements within it.
    Position end = 0;
  };

  /// Both lists ascend. A statement that reads a variable twice is there twice.
  struct Uses {
    std::vector<Position> reads;
    std::vector<Position> writes;
  };

  explicit Survey(Function& function);

  /// Whether the block of the statement at `position` holds that at `later`, at any depth.
  bool blockHolds(Position position, Position later) const;

  std::vector<Site> sites;
  /// By variable.
  std::vector<Uses> uses;
};

}  // namespace kzig::codegen::wgsl
