#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "reference/page.h"
#include "reference/workshop.h"

namespace kzig::reference {

/// A GPU target, with the chip that stands for it on the page.
struct GpuTarget {
  std::string_view name;
  /// Empty if it needs none.
  std::string_view chip;
  /// What its assembly is called.
  std::string_view language;
  /// Leaves out of the assembly what is the same for most kernels.
  std::string (*excerpt)(std::string_view assembly);
  /// Whether a launch's choices must be made when compiling.
  bool hasBindings = false;

  std::vector<std::string> flags() const;
};

/// The first is the one that `kzig launch` takes unless told otherwise.
extern const std::array<GpuTarget, 6> kGpuTargets;

/// Listings of the kernel in `folder`: its ZIR, its AIR, and what it becomes on each target in `-O fast`.
/// `origin` starts the message if it does not compile.
std::vector<Block> listStages(const Workshop& workshop, const std::string& folder, std::string_view origin);

}  // namespace kzig::reference
