#include "support/byte_stream.h"

#include <cstring>

#include "support/failure.h"
#include "support/hash.h"

namespace kzig {

void ByteWriter::word(uint64_t value) { bytes_.append(reinterpret_cast<const char*>(&value), sizeof value); }

void ByteWriter::text(std::string_view value) {
  word(value.size());
  bytes_ += value;
}

std::string ByteWriter::sealed() const {
  ByteWriter checksum;
  checksum.word(hashBytes(bytes_));
  return checksum.bytes_ + bytes_;
}

std::optional<ByteReader> ByteReader::unseal(std::string_view bytes) {
  if (bytes.size() < sizeof(uint64_t)) return std::nullopt;
  ByteReader reader(bytes);
  const uint64_t checksum = reader.word();
  return checksum == hashBytes(reader.rest_) ? std::optional(reader) : std::nullopt;
}

uint64_t ByteReader::word() {
  uint64_t value = 0;
  std::memcpy(&value, take(sizeof value).data(), sizeof value);
  return value;
}

std::string_view ByteReader::take(uint64_t size) {
  if (size > rest_.size()) throw systemFailure("the data ends early, though its checksum is right");
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

}  // namespace kzig
