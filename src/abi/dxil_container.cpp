#include "abi/dxil_container.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <string>

#include "support/failure.h"
#include "support/format.h"

namespace kzig::abi {
namespace {

// Offsets in the container's header.
constexpr size_t kDigestOffset = 4;
constexpr size_t kDigestedOffset = 20;
constexpr size_t kSizeOffset = 24;
constexpr size_t kPartCountOffset = 28;
constexpr size_t kPartTableOffset = 32;

// In the part `DXIL`. The bitcode's own offset counts from the second header.
constexpr size_t kBitcodeHeaderOffset = 8;
constexpr size_t kBitcodePlaceOffset = 16;
constexpr size_t kBitcodeSizeOffset = 20;
/// Its first word, but for the low 4 bits: the kind of shader, and the major number of its model.
constexpr uint32_t kComputeShader6 = 0x50060;

/// In the record that starts the part `PSV0`.
constexpr size_t kGroupSizeOffset = 36;

using Digest = std::array<uint32_t, 4>;
constexpr size_t kBlockBytes = 64;

std::string_view rangeOf(std::string_view bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw Failure("the DXIL container is broken: something lies outside its part");
  return bytes.substr(offset, size);
}

template <typename Value = uint32_t>
Value valueAt(std::string_view bytes, uint64_t offset) {
  Value value;
  std::memcpy(&value, rangeOf(bytes, offset, sizeof value).data(), sizeof value);
  return value;
}

/// One block of MD5, as RFC 1321 defines it.
void mixBlock(Digest& state, std::string_view block) {
  constexpr std::array kRotations = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  static const std::array<uint32_t, 64> kSines = [] {
    std::array<uint32_t, 64> sines = {};
    for (size_t step = 0; step < sines.size(); ++step)
      sines[step] = static_cast<uint32_t>(std::ldexp(std::abs(std::sin(step + 1)), 32));
    return sines;
  }();
  const auto words = valueAt<std::array<uint32_t, 16>>(block, 0);
  auto [a, b, c, d] = state;
  for (uint32_t step = 0; step < kSines.size(); ++step) {
    const uint32_t round = step / 16;
    const std::array mixed = {(b & c) | (~b & d), (b & d) | (c & ~d), b ^ c ^ d, c ^ (b | ~d)};
    const std::array word = {step, 5 * step + 1, 3 * step + 5, 7 * step};
    const uint32_t sum = a + mixed[round] + kSines[step] + words[word[round] % words.size()];
    a = std::exchange(d, std::exchange(c, b));
    b += std::rotl(sum, kRotations[4 * round + step % 4]);
  }
  state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
}

std::string bytesOf(uint32_t word) { return {reinterpret_cast<const char*>(&word), sizeof word}; }

/// MD5, but that the last block starts with the count of bits, and ends with another form of it.
Digest digestOf(std::string_view bytes) {
  constexpr size_t kRoom = kBlockBytes - 2 * sizeof(uint32_t);
  const size_t whole = bytes.size() / kBlockBytes * kBlockBytes;
  std::string padded(bytes.substr(0, whole));
  std::string rest = std::string(bytes.substr(whole)) + '\x80';
  if (rest.size() > kRoom) {
    rest.resize(kBlockBytes);
    padded += std::exchange(rest, {});
  }
  rest.resize(kRoom);
  padded += bytesOf(8 * bytes.size()) + rest + bytesOf(2 * bytes.size() | 1U);

  Digest state = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (size_t start = 0; start < padded.size(); start += kBlockBytes)
    mixBlock(state, std::string_view(padded).substr(start));
  return state;
}

void checkHeader(std::string_view bytes) {
  if (!bytes.starts_with("DXBC")) throw Failure("it is not a DXIL container");
  if (bytes.size() < kPartTableOffset || valueAt(bytes, kSizeOffset) > bytes.size())
    throw Failure("the DXIL container is cut short");
  if (valueAt<Digest>(bytes, kDigestOffset) != digestOf(bytes.substr(kDigestedOffset)))
    throw Failure("the DXIL container's digest is wrong: it has been changed, or was never signed");
}

std::map<std::string_view, std::string_view> partsOf(std::string_view bytes) {
  std::map<std::string_view, std::string_view> parts;
  for (uint64_t index = 0; index < valueAt(bytes, kPartCountOffset); ++index) {
    const uint64_t start = valueAt(bytes, kPartTableOffset + index * sizeof(uint32_t));
    parts.emplace(rangeOf(bytes, start, 4), rangeOf(bytes, start + 8, valueAt(bytes, start + 4)));
  }
  for (const std::string_view name : {"DXIL", "SFI0", "ISG1", "OSG1", "PSV0"}) {
    if (!parts.contains(name)) throw Failure(fmt::format("the DXIL container lacks its part '{}'", name));
  }
  return parts;
}

}  // namespace

DxilContainer::DxilContainer(std::string_view bytes) {
  checkHeader(bytes);
  const std::map<std::string_view, std::string_view> parts = partsOf(bytes);
  const std::string_view program = parts.at("DXIL");
  const uint32_t version = valueAt(program, 0);
  minorModel = version % 16;
  if (version - minorModel != kComputeShader6)
    throw Failure("the DXIL container holds no compute shader of shader model 6");
  bitcode = rangeOf(program, kBitcodeHeaderOffset + valueAt(program, kBitcodePlaceOffset),
                    valueAt(program, kBitcodeSizeOffset));
  features = valueAt<uint64_t>(parts.at("SFI0"), 0);
  const std::string_view state = parts.at("PSV0");
  groupSize =
      valueAt<decltype(groupSize)>(rangeOf(state, sizeof(uint32_t), valueAt(state, 0)), kGroupSizeOffset);
}

}  // namespace kzig::abi
