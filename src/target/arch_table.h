#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "target/target.h"

namespace kzig {

/// The facts about an architecture that no chip or feature changes.
struct ArchInfo {
  Arch arch;
  std::string_view name;
  /// Empty if no code runs on every chip, so that the user must choose.
  std::string_view baselineChip;
  bool isGpu = false;
  Endian endian = Endian::little;
  uint32_t pointerBits = 64;
  uint32_t maxIntAlignment = 16;
  uint32_t f80Alignment = 8;
  uint32_t f128Alignment = 16;
  uint64_t maxVectorAlignment = UINT64_MAX;
  uint32_t longDoubleBits = 128;
  bool isCharSigned = true;
  uint32_t functionAlignment = 1;
  uint32_t maxAtomicBits = 64;
};

/// A pair of architecture and operating system that kzig compiles for.
struct Platform {
  Arch arch;
  Os os;
  /// The first is the default.
  std::span<const Abi> abis;
  /// Without the ABI.
  std::string_view llvmTriple;
  /// The program interpreters of the two C libraries.
  std::string_view glibcLoader = {};
  std::string_view muslLoader = {};
  /// What `-target` has in the place of the architecture, for a format that Zig does not know.
  std::string_view formatName = {};

  std::string_view archName() const { return formatName.empty() ? toText(arch) : formatName; }
};

std::span<const ArchInfo> archs();
const ArchInfo& archInfo(Arch arch);
std::span<const Platform> platforms();
const Platform& platformOf(const Target& target);

}  // namespace kzig
