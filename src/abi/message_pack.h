#pragma once

/// Reads MessagePack, in which an AMD code object describes its kernels.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace kzig::abi {

/// A value of any type. What its type lacks is zero or empty, so a reader need not ask for the type.
struct PackedValue {
  /// Of an integer or a boolean.
  uint64_t number = 0;
  std::string_view text = {};
  /// The elements of an array, or the values of a map.
  std::vector<PackedValue> items;
  /// Its name in the map that holds it.
  std::string_view key = {};

  /// An empty value if there is none such.
  const PackedValue& operator[](std::string_view name) const;
};

/// The result points into `bytes`. None if they are malformed, nest more than 16 deep, or hold an extension.
std::optional<PackedValue> unpack(std::string_view bytes);

}  // namespace kzig::abi
