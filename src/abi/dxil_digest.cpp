#include "abi/dxil_digest.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <string>

namespace kzig::abi {
namespace {

constexpr size_t kBlockBytes = 64;
constexpr unsigned kSteps = 64;

using Block = std::array<uint32_t, kBlockBytes / 4>;

/// The table T of RFC 1321.
std::array<uint32_t, kSteps> makeSines() {
  std::array<uint32_t, kSteps> sines = {};
  for (unsigned step = 0; step < kSteps; ++step)
    sines[step] = static_cast<uint32_t>(std::ldexp(std::abs(std::sin(step + 1.0)), 32));
  return sines;
}

/// The part of a step that differs between MD5's four rounds.
uint32_t mix(unsigned step, uint32_t b, uint32_t c, uint32_t d, const Block& block) {
  const auto word = [&](unsigned index) { return block[index % block.size()]; };
  switch (step / 16) {
    case 0: return ((b & c) | (~b & d)) + word(step);
    case 1: return ((b & d) | (c & ~d)) + word(5 * step + 1);
    case 2: return (b ^ c ^ d) + word(3 * step + 5);
    default: return (c ^ (b | ~d)) + word(7 * step);
  }
}

void absorb(DxilDigest& state, const Block& block) {
  constexpr std::array<std::array<int, 4>, 4> kRotations = {
      {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}}};
  static const std::array<uint32_t, kSteps> kSines = makeSines();
  DxilDigest next = state;
  for (unsigned step = 0; step < kSteps; ++step) {
    const auto [a, b, c, d] = next;
    const uint32_t sum = a + mix(step, b, c, d, block) + kSines[step];
    next = {d, b + std::rotl(sum, kRotations[step / 16][step % 4]), b, c};
  }
  for (size_t index = 0; index < state.size(); ++index) state[index] += next[index];
}

/// Zeros fill what the bytes leave.
Block blockOf(std::string_view bytes, size_t firstWord = 0) {
  Block block = {};
  std::memcpy(&block[firstWord], bytes.data(), bytes.size());
  return block;
}

}  // namespace

DxilDigest dxilDigestOf(std::string_view bytes) {
  const auto length = static_cast<uint32_t>(bytes.size());
  DxilDigest state = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (; bytes.size() >= kBlockBytes; bytes.remove_prefix(kBlockBytes))
    absorb(state, blockOf(bytes.substr(0, kBlockBytes)));

  // The last block has the length in its first and last words, and the rest between them if that fits.
  const std::string rest = std::string(bytes) + '\x80';
  const bool fits = rest.size() <= kBlockBytes - 8;
  if (!fits) absorb(state, blockOf(rest));
  Block last = fits ? blockOf(rest, 1) : Block{};
  last.front() = 8 * length;
  last.back() = 2 * length | 1U;
  absorb(state, last);
  return state;
}

}  // namespace kzig::abi
