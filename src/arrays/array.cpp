#include "arrays/array.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

#include "support/failure.h"
#include "support/float.h"
#include "support/split_join.h"

namespace kzig::arrays {
namespace {

constexpr uint64_t kLargestArray = uint64_t{1} << 46;

/// A longer list shows only its ends.
constexpr uint64_t kLongestList = 64;
constexpr uint64_t kShownAtEachEnd = 6;

template <typename Number>
Number read(const char* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

/// Calls `visit` with a function that reads one element as a C++ number. False if there is no such function.
template <typename Visit>
bool withNumberReader(const Dtype& dtype, Visit visit) {
  const auto offer = [&](char kind, uint64_t size, auto reader) {
    if (dtype.kind != kind || dtype.size != size) return false;
    visit(reader);
    return true;
  };
  const auto readHalf = [](const char* bytes) {
    return static_cast<float>(Float::fromBits(read<uint16_t>(bytes), FloatFormat::f16).toDouble());
  };
  return offer('u', 1, read<uint8_t>) || offer('u', 2, read<uint16_t>) || offer('u', 4, read<uint32_t>) ||
         offer('u', 8, read<uint64_t>) || offer('i', 1, read<int8_t>) || offer('i', 2, read<int16_t>) ||
         offer('i', 4, read<int32_t>) || offer('i', 8, read<int64_t>) || offer('f', 2, readHalf) ||
         offer('f', 4, read<float>) || offer('f', 8, read<double>);
}

std::string listText(const Dtype& dtype, std::string_view bytes);

std::string recordText(const Dtype& dtype, std::string_view bytes) {
  std::vector<std::string> fields;
  for (const RecordField& field : dtype.fields) {
    const std::string text = listText(field.dtype, bytes.substr(0, field.size()));
    if (!field.isPadding()) fields.push_back(field.shape.empty() ? text : fmt::format("[{}]", text));
    bytes.remove_prefix(field.size());
  }
  return fmt::format("({})", join(fields, ", "));
}

std::string elementText(const Dtype& dtype, std::string_view bytes) {
  if (!dtype.fields.empty()) return recordText(dtype, bytes);
  if (dtype.kind == 'b') return bytes[0] != 0 ? "true" : "false";
  std::string text;
  if (withNumberReader(dtype, [&](auto reader) { text = fmt::format("{}", reader(bytes.data())); }))
    return text;
  for (const char byte : bytes.substr(0, kLongestList))
    text += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  return fmt::format("<{}{}>", text, bytes.size() > kLongestList ? "..." : "");
}

std::string listText(const Dtype& dtype, std::string_view bytes) {
  const uint64_t count = bytes.empty() ? 0 : bytes.size() / dtype.size;
  std::vector<std::string> elements;
  for (uint64_t index = 0; index < count; ++index) {
    if (count > kLongestList && index == kShownAtEachEnd) {
      elements.emplace_back("...");
      index = count - kShownAtEachEnd;
    }
    elements.push_back(elementText(dtype, bytes.substr(index * dtype.size, dtype.size)));
  }
  return join(elements, ", ");
}

template <typename Reader>
std::string rangeText(const Array& array, Reader reader) {
  auto least = reader(array.bytes.data());
  auto greatest = least;
  uint64_t nans = 0;
  for (size_t offset = 0; offset < array.bytes.size(); offset += array.dtype.size) {
    const auto number = reader(array.bytes.data() + offset);
    if (std::isnan(number)) ++nans;
    if (std::isnan(least) || number < least) least = number;
    if (std::isnan(greatest) || number > greatest) greatest = number;
  }
  return fmt::format(", min {}, max {}{}", least, greatest, nans == 0 ? "" : fmt::format(", {} NaN", nans));
}

}  // namespace

uint64_t RecordField::size() const { return sizeOf(dtype, shape); }

uint64_t sizeOf(const Dtype& dtype, const ArrayShape& shape) {
  if (std::ranges::count(shape, 0) != 0) return 0;
  uint64_t size = dtype.size;
  bool overflows = false;
  for (const uint64_t extent : shape) overflows |= __builtin_mul_overflow(size, extent, &size);
  if (overflows || size > kLargestArray) throw Failure("the array is too large for any memory");
  return size;
}

std::string nameOf(const Dtype& dtype) {
  if (!dtype.fields.empty()) return "record";
  switch (dtype.kind) {
    case 'b': return "bool";
    case 'i': return fmt::format("int{}", dtype.size * 8);
    case 'u': return fmt::format("uint{}", dtype.size * 8);
    case 'f': return dtype.size == kLongDoubleSize ? "longdouble" : fmt::format("float{}", dtype.size * 8);
    case 'c': return fmt::format("complex{}", dtype.size * 8);
    case 'm': return "timedelta64" + dtype.unit;
    case 'M': return "datetime64" + dtype.unit;
    case 'U': return fmt::format("U{}", dtype.size / sizeof(char32_t));
    default: return fmt::format("{}{}", dtype.kind, dtype.size);
  }
}

std::string shapeText(const ArrayShape& shape) {
  std::vector<std::string> extents;
  for (const uint64_t extent : shape) extents.push_back(std::to_string(extent));
  return fmt::format("({}{})", join(extents, ", "), shape.size() == 1 ? "," : "");
}

std::string summarize(const Array& array) {
  std::string text = nameOf(array.dtype);
  for (const uint64_t extent : array.shape) text += fmt::format("[{}]", extent);
  text += fmt::format(" = [{}]", listText(array.dtype, array.bytes));
  if (array.bytes.size() > kLongestList * array.dtype.size) {
    withNumberReader(array.dtype, [&](auto reader) { text += rangeText(array, reader); });
  }
  return text;
}

}  // namespace kzig::arrays
