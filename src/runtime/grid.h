#pragma once

/// How many items a launch has, and how they are grouped.

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "target/target.h"

namespace kzig::runtime {

/// A size or a position: x, y, z.
using Triple = std::array<uint32_t, 3>;

/// On every NVIDIA and AMD chip.
inline constexpr uint32_t kMaxGroupItems = 1024;

struct Grid {
  Triple groups = {1, 1, 1};
  Triple groupSize = {1, 1, 1};
};

/// What the user asked for.
struct GridRequest {
  std::optional<Triple> groups = {};
  /// In all; rounded up to whole groups. If neither the request nor the kernel has a group size, one is
  /// chosen that divides them, so that no other item runs.
  std::optional<Triple> items = {};
  std::optional<Triple> groupSize = {};
};

/// What messages call the three parts of a request.
struct GridNames {
  std::string_view groups = "--groups";
  std::string_view items = "--items";
  std::string_view groupSize = "--group-size";
};

/// `fixedSize` is the kernel's own group size, or all 0. Throws a `Failure` if the request is incomplete,
/// contradicts that size, or passes the target's limits.
Grid resolveGrid(const GridRequest& request, const Triple& fixedSize, const Target& target,
                 const GridNames& names = {});

/// The product of the three, which must fit.
inline uint64_t volume(const Triple& size) { return uint64_t{size[0]} * size[1] * size[2]; }

/// The position that has this number when x varies fastest.
Triple positionOf(uint64_t index, const Triple& size);

/// `(1, 2, 3)`.
std::string tripleText(const Triple& triple);
/// `item (1, 0, 0) of group (2, 0, 0)`.
std::string itemText(const Triple& item, const Triple& group);

}  // namespace kzig::runtime
