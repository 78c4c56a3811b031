#include "runtime/grid.h"

#include <algorithm>

#include "support/failure.h"
#include "support/format.h"

namespace kzig::runtime {
namespace {

constexpr std::string_view kAxes = "xyz";

struct Limits {
  Triple groupSize;
  Triple groups;
};

Limits limitsOf(const Target& target, const Triple& groupSize) {
  if (target.arch == Arch::nvptx64) {
    return {{kMaxGroupItems, kMaxGroupItems, 64}, {INT32_MAX, UINT16_MAX, UINT16_MAX}};
  }
  // A dispatch packet counts the items along each axis in 32 bits.
  return {{kMaxGroupItems, kMaxGroupItems, kMaxGroupItems},
          {UINT32_MAX / groupSize[0], UINT32_MAX / groupSize[1], UINT32_MAX / groupSize[2]}};
}

void checkAxes(const Triple& size, const Triple& limit, std::string_view what, const Target& target) {
  for (size_t axis = 0; axis < size.size(); ++axis) {
    if (size[axis] <= limit[axis]) continue;
    throw Failure(fmt::format("{} {} along {} are too many; {} allows {}", size[axis], what, kAxes[axis],
                              target.chip, limit[axis]));
  }
}

/// The largest divisor up to `limit`, but one that fills whole waves if there is any.
uint32_t bestDivisor(uint32_t count, uint32_t limit) {
  for (const uint32_t step : {64, 32, 1}) {
    for (uint32_t size = std::min(count, limit) / step * step; size > 0; size -= step) {
      if (count % size == 0) return size;
    }
  }
  return 1;
}

/// Rows come first, since neighbours along x usually read neighbouring memory.
Triple chooseGroupSize(const Triple& items) {
  // Any kernel fits in this many on a GPU, whatever registers it needs.
  constexpr uint32_t kMostItems = 256;
  constexpr uint32_t kMostAlongZ = 64;
  const uint32_t x = bestDivisor(items[0], kMostItems);
  const uint32_t y = bestDivisor(items[1], kMostItems / x);
  return {x, y, bestDivisor(items[2], std::min(kMostItems / (x * y), kMostAlongZ))};
}

Triple resolveGroupSize(const GridRequest& request, const Triple& fixed, std::string_view name) {
  const std::optional<Triple>& requested = request.groupSize;
  if (fixed == Triple()) {
    if (requested) return *requested;
    if (request.items) return chooseGroupSize(*request.items);
    throw Failure(fmt::format("expected {}, since the kernel does not fix one", name));
  }
  if (requested && *requested != fixed) {
    throw Failure(fmt::format("the kernel's group size is fixed at {}, but {} is {}", tripleText(fixed), name,
                              tripleText(*requested)));
  }
  return fixed;
}

}  // namespace

Grid resolveGrid(const GridRequest& request, const Triple& fixedSize, const Target& target,
                 const GridNames& names) {
  if (request.groups.has_value() == request.items.has_value()) {
    throw Failure(fmt::format("expected exactly one of {} and {}", names.groups, names.items));
  }
  Grid grid = {request.groups.value_or(Triple()), resolveGroupSize(request, fixedSize, names.groupSize)};
  for (size_t axis = 0; request.items && axis < grid.groups.size(); ++axis) {
    grid.groups[axis] = ((*request.items)[axis] - 1) / grid.groupSize[axis] + 1;
  }

  const Limits limits = limitsOf(target, grid.groupSize);
  checkAxes(grid.groupSize, limits.groupSize, "items in a group", target);
  if (volume(grid.groupSize) > kMaxGroupItems) {
    throw Failure(fmt::format("{} items in a group are too many; {} allows {}", volume(grid.groupSize),
                              target.chip, kMaxGroupItems));
  }
  checkAxes(grid.groups, limits.groups, "groups", target);
  if (uint64_t{grid.groups[0]} * grid.groups[1] > INT64_MAX / grid.groups[2]) {
    throw Failure(fmt::format("{} groups are too many to count in 64 bits", tripleText(grid.groups)));
  }
  return grid;
}

Triple positionOf(uint64_t index, const Triple& size) {
  const uint64_t row = index / size[0];
  return {static_cast<uint32_t>(index % size[0]), static_cast<uint32_t>(row % size[1]),
          static_cast<uint32_t>(row / size[1])};
}

std::string tripleText(const Triple& triple) {
  return fmt::format("({}, {}, {})", triple[0], triple[1], triple[2]);
}

std::string itemText(const Triple& item, const Triple& group) {
  return fmt::format("item {} of group {}", tripleText(item), tripleText(group));
}

}  // namespace kzig::runtime
