#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "target/target.h"

namespace kzig {

struct Feature {
  std::string_view name;
  /// Empty if LLVM has no such feature.
  std::string_view llvmName;
  std::span<const uint16_t> implies;
};

struct Chip {
  std::string_view name;
  /// Empty for a mere set of features.
  std::string_view llvmName;
  /// Without those that they imply.
  std::span<const uint16_t> features;
};

/// The chips and features that `std.Target` lists for an architecture: chips by name, features in Zig's
/// order. The build extracts them from Zig's library.
struct ChipFamily {
  /// The namespace in `std.Target`.
  std::string_view name;
  std::span<const Feature> features;
  std::span<const Chip> chips;

  std::optional<uint32_t> findFeature(std::string_view featureName) const;
  const Chip* findChip(std::string_view chipName) const;

  FeatureSet featuresOf(const Chip& chip) const;
  /// Adds a feature and all that it implies.
  void enable(FeatureSet& set, uint32_t feature) const;
  /// Removes a feature and all that imply it.
  void disable(FeatureSet& set, uint32_t feature) const;
};

const ChipFamily& chipFamily(Arch arch);

}  // namespace kzig
