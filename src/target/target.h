#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "target/address_space.h"

namespace kzig {

// Enumerators here are spelled as the tags of the matching enums in `std.Target` and `std.lang`.
enum class Arch : uint8_t { x86_64, nvptx64, amdgcn, spirv64, aarch64, arm, riscv64, sparc64, wasm32 };
/// Zig knows neither Direct3D nor WebGPU. To a program and to the front end they are SPIR-V for Vulkan.
enum class Os : uint8_t { linux, cuda, amdhsa, vulkan, opencl, direct3d, webgpu, wasi, freestanding };
enum class Abi : uint8_t { none, gnu, musl, gnueabihf, musleabihf };
enum class Endian : uint8_t { big, little };
enum class OptimizeMode : uint8_t { debug, safe, fast, small };
enum class OutputMode : uint8_t { exe, lib, obj };

enum class CType : uint8_t {
  c_char,
  c_short,
  c_ushort,
  c_int,
  c_uint,
  c_long,
  c_ulong,
  c_longlong,
  c_ulonglong,
  c_longdouble,
};

std::string_view toText(Arch arch);
std::string_view toText(Os os);
std::string_view toText(Abi abi);
std::string_view toText(OptimizeMode mode);

/// Whether run-time safety checks are on unless the source says otherwise.
constexpr bool hasSafety(OptimizeMode mode) {
  return mode == OptimizeMode::debug || mode == OptimizeMode::safe;
}

/// Features of one architecture, each known by its index in that architecture's table (`target/chips.h`).
class FeatureSet {
 public:
  static constexpr uint32_t kCapacity = 512;

  bool contains(uint32_t index) const { return (words_[index / 64] & bit(index)) != 0; }
  void add(uint32_t index) { words_[index / 64] |= bit(index); }
  void remove(uint32_t index) { words_[index / 64] &= ~bit(index); }
  bool operator==(const FeatureSet&) const = default;

 private:
  static uint64_t bit(uint32_t index) { return uint64_t{1} << (index % 64); }

  std::array<uint64_t, kCapacity / 64> words_ = {};
};

/// The machine that code is compiled for; `resolveTarget` (`target/query.h`) makes one. Sizes and alignments
/// are in bytes and equal Zig's, except that a pointer has the size that the hardware gives it.
struct Target {
  Arch arch = Arch::x86_64;
  Os os = Os::linux;
  Abi abi = Abi::gnu;
  /// As `-mcpu` spells it: `sm_90`, `gfx1100`, `znver4`.
  std::string_view chip = "x86_64";
  /// Includes every feature that an enabled one implies.
  FeatureSet features = {};

  /// `feature` is spelled as in `std.Target`, such as `sse4_2`. One of another architecture is absent.
  bool has(std::string_view feature) const;

  /// As `-target` spells it.
  std::string_view archName() const;
  /// As `-target` spells it, such as `amdgcn-amdhsa-none`.
  std::string triple() const;
  bool isGpu() const;
  /// Whether a kernel's memory is bound buffers, with no addresses: in DXIL and WGSL.
  bool hasBindings() const { return os == Os::direct3d || os == Os::webgpu; }
  bool usesGlibc() const { return abi == Abi::gnu || abi == Abi::gnueabihf; }
  Endian endian() const;

  bool hasAddressSpace(AddressSpace space) const;
  bool allowsAddressSpace(AddressSpace space, AddressSpaceUse use) const;

  uint32_t usizeBits() const;
  /// Also the pointer's alignment.
  uint32_t pointerSize(AddressSpace space = AddressSpace::generic) const;
  /// The bits of a null pointer: all ones, at the pointer's width, where address 0 holds data.
  uint64_t nullAddress(AddressSpace space) const;

  uint32_t intSize(uint32_t bits) const;
  uint32_t intAlignment(uint32_t bits) const;
  uint32_t floatSize(uint32_t bits) const;
  uint32_t floatAlignment(uint32_t bits) const;

  /// For vectors of integers, pointers and `bool` (one bit).
  uint64_t vectorSize(uint32_t elementBits, uint32_t length) const;
  uint64_t vectorAlignment(uint32_t elementBits, uint32_t length) const;
  /// Whether code has no type for floats of this width, and does all their arithmetic by calls of its own.
  bool isSoftFloat(uint32_t bits) const;
  /// As `vectorSize`, except that floats which the target has only in software are laid out as an array.
  uint64_t floatVectorSize(uint32_t elementBits, uint32_t length) const;
  uint64_t floatVectorAlignment(uint32_t elementBits, uint32_t length) const;

  uint32_t cTypeBits(CType type) const;
  uint32_t cTypeSize(CType type) const;
  uint32_t cTypeAlignment(CType type) const;
  bool isCharSigned() const;

  /// `@alignOf` a function type.
  uint32_t functionAlignment() const;
  uint32_t maxAtomicBits() const;

  /// That of a kernel's parameter, among the others, if its type has this alignment.
  uint64_t parameterAlignment(uint64_t typeAlignment) const;

  // The next four are for GPUs only.
  /// 75 for `sm_75`, 120 for `sm_120a`; 9 for `gfx90a`, 12 for `gfx1201`.
  uint32_t generation() const;
  uint32_t waveSize() const;
  /// How many bytes of shared variables a kernel may declare.
  uint32_t sharedMemoryLimit() const;
  /// How many a group may have, with dynamic shared memory.
  uint32_t totalSharedMemoryLimit() const;

  /// For nvptx: the oldest PTX that the chip and the features allow, such as 78 for version 7.8.
  uint32_t leastPtxVersion() const;

  std::string llvmTriple() const;
  std::string llvmCpu() const;
  /// What must be added to or taken from `llvmCpu()`, such as `+avx2,-sse4a`.
  std::string llvmFeatures() const;
};

}  // namespace kzig
