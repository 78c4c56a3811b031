#pragma once

/// Arrays as numpy models them. Kernel arguments come in this form, and results leave in it.

#include <cstdint>
#include <string>
#include <vector>

namespace kzig::arrays {

using ArrayShape = std::vector<uint64_t>;

/// numpy's `longdouble` is the 80-bit float of x86, padded to this size.
inline constexpr uint64_t kLongDoubleSize = 16;

struct RecordField;

/// The type of an array's elements.
struct Dtype {
  /// numpy's letter: `b`, `i`, `u`, `f`, `c`, `S`, `U`, `m`, `M`, or `V` for raw bytes and for records.
  char kind = 'V';
  uint64_t size = 0;
  /// Only while a file is being read.
  bool isBigEndian = false;
  /// Of a date or a duration, such as `[ns]`.
  std::string unit = {};
  /// Of a record. They follow one another, so padding is a field too.
  std::vector<RecordField> fields;
};

struct RecordField {
  static constexpr const char* kPadding = "''";

  /// As a Python literal, with its quotes; or a pair of a title and that.
  std::string name;
  Dtype dtype;
  ArrayShape shape = {};

  bool isPadding() const { return name == kPadding; }
  uint64_t size() const;
};

struct Array {
  Dtype dtype;
  ArrayShape shape;
  /// Little-endian, in C order.
  std::string bytes;
};

/// The bytes of such an array. Throws a `Failure` if no address space could hold them.
uint64_t sizeOf(const Dtype& dtype, const ArrayShape& shape);

/// As numpy names it: `float32`, `bool`, `V12`; or `record`.
std::string nameOf(const Dtype& dtype);
/// As a Python tuple: `()`, `(3,)`, `(3, 4)`.
std::string shapeText(const ArrayShape& shape);

/// One line with the type, the shape and the elements; of many, the first and last few, and their range.
std::string summarize(const Array& array);

}  // namespace kzig::arrays
