#include "support/byte_stream.h"

#include <cstring>

#include "support/failure.h"
#include "support/hash.h"
#include "support/rounding.h"

namespace kzig {

void ByteWriter::word(uint64_t value) { bytes_.append(reinterpret_cast<const char*>(&value), sizeof value); }

void ByteWriter::text(std::string_view value) {
  word(value.size());
  bytes_ += value;
}

void ByteWriter::align() { bytes_.resize(roundUp(bytes_.size(), sizeof(uint64_t))); }

std::string ByteWriter::sealed() && {
  const uint64_t checksum = hashBytes(std::string_view(bytes_).substr(sizeof checksum));
  std::memcpy(bytes_.data(), &checksum, sizeof checksum);
  return std::move(bytes_);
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

void ByteReader::align() {
  const uint64_t position = rest_.data() - start_;
  take(roundUp(position, sizeof(uint64_t)) - position);
}

std::string_view ByteReader::take(uint64_t size) {
  if (size > rest_.size()) throw systemFailure("the data ends early, though its checksum is right");
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

}  // namespace kzig
