#pragma once

/// Matches an array's dtype and shape with an element type, and moves bytes between the two layouts.

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "arrays/array.h"
#include "arrays/element_values.h"

namespace kzig::arrays {

/// Where the bytes of one element lie in an array, and where on the device.
struct ElementMap {
  struct Range {
    uint64_t arrayOffset = 0;
    uint64_t deviceOffset = 0;
    /// In bytes, or in repeats.
    uint64_t size = 0;
    /// If not null, the range is a run of these.
    std::shared_ptr<const ElementMap> repeated = {};
  };

  uint64_t arraySize = 0;
  uint64_t deviceSize = 0;
  std::vector<Range> ranges = {};

  static ElementMap identity(uint64_t size) { return {size, size, {{0, 0, size}}}; }
  bool isIdentity() const {
    return arraySize == deviceSize && ranges.size() == 1 && !ranges[0].repeated &&
           ranges[0].size == arraySize;
  }
};

/// Whether each part of each element lies in such an array where it does on a device. Throws as `MappedArray`
/// does.
bool hasDeviceLayout(const Dtype& dtype, const ArrayShape& shape, const ElementType& type);

/// An array whose elements go to a device, and may come back.
class MappedArray {
 public:
  /// One whose bytes go as they are.
  explicit MappedArray(Array array);
  MappedArray() = default;
  /// Throws a `Failure` that names both types unless the array can only mean elements of this type.
  MappedArray(Array array, const ElementType& type);

  /// Ask before the elements are taken.
  uint64_t count() const { return array_.bytes.size() / map_.arraySize; }

  /// The elements in the device's layout.
  std::string takeElements(const ElementType& type);
  /// The array, with its own dtype and shape, that holds those elements as they are now.
  Array withElements(std::string elements) &&;
  /// The same for its bytes alone, which replace `bytes`. Throws a `Failure` unless they are as many.
  void copyElements(std::string_view elements, std::span<char> bytes) const;

 private:
  void copyPieces(std::string_view elements, char* bytes) const;

  Array array_;
  ElementMap map_ = ElementMap::identity(1);
};

}  // namespace kzig::arrays
