#include "arrays/npy.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "arrays/python_literal.h"
#include "support/failure.h"
#include "support/split_join.h"
#include "support/text.h"

namespace kzig::arrays {
namespace {

using Kind = PythonLiteral::Kind;

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::string_view kZipMagic = "PK";
/// The magic string and the two bytes of the version. The header's length follows.
constexpr size_t kPreambleSize = 8;
constexpr size_t kDataAlignment = 64;
/// The first version whose header is UTF-8, not Latin-1.
constexpr uint8_t kUnicodeVersion = 3;

size_t lengthFieldSize(uint8_t version) { return version == 1 ? 2 : 4; }

bool isAscii(char byte) { return static_cast<uint8_t>(byte) < 0x80; }

// ---- Reading the header

[[noreturn]] void malformed(std::string_view what) {
  throw Failure(fmt::format("the file's header has no valid {}", what));
}

std::string latin1ToUtf8(std::string_view text) {
  std::string result;
  for (const char byte : text) {
    if (isAscii(byte)) {
      result += byte;
    } else {
      result += static_cast<char>(0xc0 | (static_cast<uint8_t>(byte) >> 6));
      result += static_cast<char>(0x80 | (byte & 0x3f));
    }
  }
  return result;
}

/// Removes all that precedes the data, and returns the header as UTF-8.
std::string takeHeader(std::string& file) {
  if (file.starts_with(kZipMagic)) throw Failure("the file is an .npz archive, not a single .npy array");
  if (!file.starts_with(kMagic)) throw Failure("the file is not in the .npy format");
  const auto requireSize = [&](size_t size) {
    if (file.size() < size) throw Failure("the file is truncated within its header");
  };
  requireSize(kPreambleSize);
  const auto version = static_cast<uint8_t>(file[kMagic.size()]);
  const auto minor = static_cast<uint8_t>(file[kMagic.size() + 1]);
  if (version == 0 || version > kUnicodeVersion || minor != 0) {
    throw Failure(fmt::format("the file has .npy version {}.{}; expected 1.0, 2.0 or 3.0", version, minor));
  }
  const size_t start = kPreambleSize + lengthFieldSize(version);
  requireSize(start);
  uint32_t length = 0;
  std::memcpy(&length, &file[kPreambleSize], lengthFieldSize(version));
  requireSize(start + length);
  const std::string header = file.substr(start, length);
  file.erase(0, start + length);
  return version == kUnicodeVersion ? header : latin1ToUtf8(header);
}

/// Reads the digits at the start of `text`, and removes them.
std::optional<uint64_t> takeNumber(std::string_view& text) {
  uint64_t number = 0;
  const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), number);
  if (result.ec != std::errc()) return std::nullopt;
  text.remove_prefix(result.ptr - text.data());
  return number;
}

ArrayShape parseShape(const PythonLiteral* literal) {
  if (literal == nullptr || literal->kind != Kind::tuple) malformed("shape");
  ArrayShape shape;
  for (const PythonLiteral& item : literal->items) {
    std::string_view rest = item.spelling;
    const std::optional<uint64_t> extent = takeNumber(rest);
    // Python 2 wrote long integers with a suffix.
    if (!extent || !(rest.empty() || rest == "L")) malformed("shape");
    shape.push_back(*extent);
  }
  return shape;
}

bool isKnown(const Dtype& dtype) {
  const auto hasSize = [&](std::initializer_list<uint64_t> sizes) {
    return std::ranges::count(sizes, dtype.size) != 0;
  };
  if (dtype.kind == 'm' || dtype.kind == 'M') return hasSize({8});
  if (!dtype.unit.empty()) return false;
  switch (dtype.kind) {
    case 'b': return hasSize({1});
    case 'i':
    case 'u': return hasSize({1, 2, 4, 8});
    case 'f': return hasSize({2, 4, 8, 16});
    case 'c': return hasSize({8, 16, 32});
    default: return dtype.kind == 'S' || dtype.kind == 'U' || dtype.kind == 'V';
  }
}

/// Such as `<f4`.
Dtype parseTypeString(std::string_view text) {
  std::string_view rest = text;
  Dtype dtype = {.isBigEndian = rest.starts_with('>')};
  if (rest.find_first_of("<>|=") == 0) rest.remove_prefix(1);
  if (rest.empty()) malformed("dtype");
  dtype.kind = rest[0];
  rest.remove_prefix(1);
  if (dtype.kind == 'O') throw Failure("the file holds pickled Python objects; expected an array of numbers");

  const std::optional<uint64_t> count = takeNumber(rest);
  dtype.size = sizeOf({.size = dtype.kind == 'U' ? sizeof(char32_t) : 1}, {count.value_or(0)});
  dtype.unit = rest;
  if (!count || !isKnown(dtype))
    throw Failure(fmt::format("the file has the unknown dtype {}", quoteString(text)));
  return dtype;
}

Dtype parseDtype(const PythonLiteral* literal) {
  if (literal != nullptr && literal->kind == Kind::string) return parseTypeString(literal->content());
  if (literal == nullptr || literal->kind != Kind::list) malformed("dtype");
  Dtype record;
  for (const PythonLiteral& entry : literal->items) {
    const std::vector<PythonLiteral>& parts = entry.items;
    if (entry.kind != Kind::tuple || parts.size() < 2 || parts.size() > 3) malformed("dtype");
    record.fields.push_back({.name = std::string(parts[0].spelling),
                             .dtype = parseDtype(&parts[1]),
                             .shape = parts.size() == 3 ? parseShape(&parts[2]) : ArrayShape()});
    record.size = sizeOf({.size = record.size + record.fields.back().size()}, {});
  }
  return record;
}

bool parseOrder(const PythonLiteral* literal) {
  if (literal == nullptr || (literal->spelling != "True" && literal->spelling != "False")) malformed("order");
  return literal->spelling == "True";
}

struct Header {
  /// It has no bytes.
  Array array;
  bool isFortranOrder;
};

/// Removes it from the file.
Header parseHeader(std::string& file) {
  const std::string text = takeHeader(file);
  const std::optional<PythonLiteral> header = parsePythonLiteral(text);
  if (!header) malformed("dictionary");
  return {{parseDtype(header->find("descr")), parseShape(header->find("shape"))},
          parseOrder(header->find("fortran_order"))};
}

// ---- Making the data plain

/// The size of the pieces whose bytes have an order.
uint64_t wordSizeOf(const Dtype& dtype) {
  switch (dtype.kind) {
    case 'S':
    case 'V': return 1;
    case 'U': return sizeof(char32_t);
    case 'c': return dtype.size / 2;
    default: return dtype.size;
  }
}

void swapBigEndianWords(const Dtype& dtype, char* begin, const char* end) {
  if (dtype.isBigEndian) {
    const uint64_t wordSize = wordSizeOf(dtype);
    for (char* word = begin; word != end; word += wordSize) std::reverse(word, word + wordSize);
  }
  if (dtype.fields.empty()) return;
  while (begin != end) {
    for (const RecordField& field : dtype.fields) {
      char* next = begin + field.size();
      swapBigEndianWords(field.dtype, begin, next);
      begin = next;
    }
  }
}

bool hasBigEndianPart(const Dtype& dtype) {
  return dtype.isBigEndian || std::ranges::any_of(dtype.fields, [](const RecordField& field) {
           return hasBigEndianPart(field.dtype);
         });
}

void markLittleEndian(Dtype& dtype) {
  dtype.isBigEndian = false;
  for (RecordField& field : dtype.fields) markLittleEndian(field.dtype);
}

/// The bytes of an array in which the first index varies fastest, with the last varying fastest.
std::string inCOrder(const Array& array) {
  const ArrayShape& shape = array.shape;
  std::vector<uint64_t> strides = {array.dtype.size};
  for (const uint64_t extent : shape) strides.push_back(strides.back() * extent);

  std::string result;
  result.reserve(array.bytes.size());
  ArrayShape index(shape.size());
  for (uint64_t offset = 0; result.size() < array.bytes.size();) {
    result.append(array.bytes, offset, array.dtype.size);
    for (size_t axis = shape.size(); axis-- != 0;) {
      offset += strides[axis];
      if (++index[axis] != shape[axis]) break;
      offset -= strides[axis + 1];
      index[axis] = 0;
    }
  }
  return result;
}

// ---- Writing

std::string describe(const Dtype& dtype) {
  if (dtype.fields.empty()) {
    const uint64_t count = dtype.kind == 'U' ? dtype.size / sizeof(char32_t) : dtype.size;
    return fmt::format("'{}{}{}{}'", wordSizeOf(dtype) == 1 ? '|' : '<', dtype.kind, count, dtype.unit);
  }
  std::vector<std::string> fields;
  for (const RecordField& field : dtype.fields) {
    const std::string shape = field.shape.empty() ? "" : ", " + shapeText(field.shape);
    fields.push_back(fmt::format("({}, {}{})", field.name, describe(field.dtype), shape));
  }
  return fmt::format("[{}]", join(fields, ", "));
}

}  // namespace

Array decodePlainNpyHeader(std::string header) {
  auto [array, isFortranOrder] = parseHeader(header);
  if (isFortranOrder || hasBigEndianPart(array.dtype))
    throw Failure("expected an array that is little-endian and in C order");
  return std::move(array);
}

Array decodeNpy(std::string file) {
  auto [array, isFortranOrder] = parseHeader(file);
  array.bytes = std::move(file);

  const uint64_t size = sizeOf(array.dtype, array.shape);
  if (array.bytes.size() != size) {
    throw Failure(fmt::format("the file is {}: its header describes {} bytes of data, but {} follow",
                              array.bytes.size() < size ? "truncated" : "too long", size,
                              array.bytes.size()));
  }
  swapBigEndianWords(array.dtype, array.bytes.data(), array.bytes.data() + size);
  markLittleEndian(array.dtype);
  if (isFortranOrder) array.bytes = inCOrder(array);
  return std::move(array);
}

std::string encodeNpy(const Array& array) {
  std::string header = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}",
                                   describe(array.dtype), shapeText(array.shape));
  uint8_t version = header.size() + kDataAlignment <= UINT16_MAX ? 1 : 2;
  if (!std::ranges::all_of(header, isAscii)) version = kUnicodeVersion;
  const size_t used = kPreambleSize + lengthFieldSize(version) + header.size();
  header.append(kDataAlignment - 1 - used % kDataAlignment, ' ').push_back('\n');

  const auto length = static_cast<uint32_t>(header.size());
  std::string file(kMagic);
  file.append({static_cast<char>(version), '\0'});
  file.append(reinterpret_cast<const char*>(&length), lengthFieldSize(version));
  return file.append(header).append(array.bytes);
}

}  // namespace kzig::arrays
