#pragma once

/// Words and texts, one after another in a string of bytes. A word has 64 bits in the host's order, and a
/// text starts with its length.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kzig {

class ByteWriter {
 public:
  void word(uint64_t value);
  void text(std::string_view value);
  /// Pads what was written to whole words.
  void align();

  /// What was written, after a checksum of it.
  std::string sealed() &&;

 private:
  /// Starts with room for the checksum.
  std::string bytes_ = std::string(sizeof(uint64_t), '\0');
};

class ByteReader {
 public:
  /// For the result of `ByteWriter::sealed`, which must outlive the reader. None if the checksum is wrong.
  static std::optional<ByteReader> unseal(std::string_view bytes);

  /// These throw a `Failure` if too few bytes are left.
  uint64_t word();
  std::string_view text() { return take(word()); }
  void align();

 private:
  explicit ByteReader(std::string_view bytes) : start_(bytes.data()), rest_(bytes) {}

  std::string_view take(uint64_t size);

  const char* start_;
  std::string_view rest_;
};

}  // namespace kzig
