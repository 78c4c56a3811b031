#include "target/target.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "support/bug.h"
#include "support/format.h"
#include "target/arch_table.h"
#include "target/chips.h"

namespace kzig {
namespace {

constexpr uint32_t kKiB = 1024;

uint64_t bytesHolding(uint64_t bits) { return (bits + 7) / 8; }

/// Whether a vector of such floats is an array to the target's code generator.
bool vectorIsArray(const Target& target, uint32_t floatBits) {
  return (floatBits == 80 && target.arch != Arch::x86_64) ||
         (floatBits == 128 && (target.arch == Arch::nvptx64 || target.arch == Arch::arm));
}

/// The largest number that ends the name of an enabled feature with this prefix, or 0.
uint32_t largestNumbered(const Target& target, std::string_view prefix) {
  const std::span<const Feature> all = chipFamily(target.arch).features;
  uint32_t largest = 0;
  for (uint32_t index = 0; index < all.size(); ++index) {
    const std::string_view name = all[index].name;
    if (!target.features.contains(index) || !name.starts_with(prefix)) continue;
    uint32_t number = 0;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
    largest = std::max(largest, number);
  }
  return largest;
}

/// The first version of PTX that knows the chip, but none before the synchronising wave operations.
uint32_t firstPtxVersionOf(const Target& target) {
  if (target.chip.ends_with('f') && target.generation() != 110) return 88;
  switch (target.generation()) {
    case 80: return 70;
    case 86: return 71;
    case 87: return 74;
    case 89: return 78;
    case 90: return target.chip.ends_with('a') ? 80 : 78;
    case 100:
    case 101: return 86;
    case 120: return 87;
    case 103:
    case 121: return 88;
    default: return target.generation() < 80 ? 63 : 90;
  }
}

const Chip& chipOf(const Target& target) {
  const Chip* chip = chipFamily(target.arch).findChip(target.chip);
  invariant(chip != nullptr, "the target's chip is not one of its architecture");
  return *chip;
}

}  // namespace

std::string_view toText(Arch arch) { return archInfo(arch).name; }

std::string_view toText(Os os) {
  switch (os) {
    case Os::linux: return "linux";
    case Os::cuda: return "cuda";
    case Os::amdhsa: return "amdhsa";
    case Os::vulkan: return "vulkan";
    case Os::opencl: return "opencl";
    case Os::direct3d: return "direct3d";
    case Os::webgpu: return "webgpu";
    case Os::wasi: return "wasi";
    case Os::freestanding: return "freestanding";
  }
  bug("unknown operating system");
}

std::string_view toText(Abi abi) {
  switch (abi) {
    case Abi::none: return "none";
    case Abi::gnu: return "gnu";
    case Abi::musl: return "musl";
    case Abi::gnueabihf: return "gnueabihf";
    case Abi::musleabihf: return "musleabihf";
  }
  bug("unknown ABI");
}

std::string_view toText(OptimizeMode mode) {
  switch (mode) {
    case OptimizeMode::debug: return "debug";
    case OptimizeMode::safe: return "safe";
    case OptimizeMode::fast: return "fast";
    case OptimizeMode::small: return "small";
  }
  bug("unknown optimisation mode");
}

bool Target::has(std::string_view feature) const {
  const std::optional<uint32_t> index = chipFamily(arch).findFeature(feature);
  return index && features.contains(*index);
}

std::string_view Target::archName() const { return platformOf(*this).archName(); }

std::string Target::triple() const { return fmt::format("{}-{}-{}", archName(), os, abi); }

bool Target::isGpu() const { return archInfo(arch).isGpu; }

Endian Target::endian() const { return archInfo(arch).endian; }

bool Target::hasAddressSpace(AddressSpace space) const {
  return allowsAddressSpace(space, AddressSpaceUse::pointer) ||
         allowsAddressSpace(space, AddressSpaceUse::constant);
}

bool Target::allowsAddressSpace(AddressSpace space, AddressSpaceUse use) const {
  switch (space) {
    case AddressSpace::generic: return true;
    case AddressSpace::gs:
    case AddressSpace::fs:
    case AddressSpace::ss: return arch == Arch::x86_64 && use == AddressSpaceUse::pointer;
    // A host holds such pointers for its kernels.
    case AddressSpace::global: return isGpu() || use == AddressSpaceUse::pointer;
    case AddressSpace::shared:
    case AddressSpace::local: return isGpu();
    case AddressSpace::constant:
      return arch == Arch::spirv64 || (isGpu() && use == AddressSpaceUse::constant);
    case AddressSpace::private_:
    case AddressSpace::input:
    case AddressSpace::output:
    case AddressSpace::uniform:
    case AddressSpace::push_constant:
    case AddressSpace::storage_buffer:
    case AddressSpace::physical_storage_buffer: return arch == Arch::spirv64;
    case AddressSpace::param: return arch == Arch::nvptx64;
    default: return false;
  }
}

uint32_t Target::usizeBits() const { return archInfo(arch).pointerBits; }

uint32_t Target::pointerSize(AddressSpace space) const {
  if (arch == Arch::amdgcn && (space == AddressSpace::shared || space == AddressSpace::local)) return 4;
  return usizeBits() / 8;
}

uint64_t Target::nullAddress(AddressSpace space) const {
  if (space != AddressSpace::shared && space != AddressSpace::local) return 0;
  return ~uint64_t{0} >> (64 - 8 * pointerSize(space));
}

uint32_t Target::intSize(uint32_t bits) const {
  const uint32_t alignment = intAlignment(bits);
  return (bytesHolding(bits) + alignment - 1) / alignment * alignment;
}

uint32_t Target::intAlignment(uint32_t bits) const {
  return std::min<uint32_t>(std::bit_ceil(bytesHolding(bits)), archInfo(arch).maxIntAlignment);
}

uint32_t Target::floatSize(uint32_t bits) const { return intSize(bits); }

uint32_t Target::floatAlignment(uint32_t bits) const {
  if (bits <= 64) return intAlignment(bits);
  return bits == 80 ? archInfo(arch).f80Alignment : archInfo(arch).f128Alignment;
}

bool Target::isSoftFloat(uint32_t bits) const {
  if (bits == 64) return os == Os::webgpu;
  if (bits == 80) return arch != Arch::x86_64;
  return bits == 128 && (isGpu() || arch == Arch::arm);
}

uint64_t Target::vectorSize(uint32_t elementBits, uint32_t length) const {
  const uint64_t alignment = vectorAlignment(elementBits, length);
  return (bytesHolding(uint64_t{elementBits} * length) + alignment - 1) / alignment * alignment;
}

uint64_t Target::vectorAlignment(uint32_t elementBits, uint32_t length) const {
  return std::min(std::bit_ceil(bytesHolding(uint64_t{elementBits} * length)),
                  archInfo(arch).maxVectorAlignment);
}

uint64_t Target::floatVectorSize(uint32_t elementBits, uint32_t length) const {
  if (vectorIsArray(*this, elementBits)) return uint64_t{floatSize(elementBits)} * length;
  return vectorSize(elementBits, length);
}

uint64_t Target::floatVectorAlignment(uint32_t elementBits, uint32_t length) const {
  if (vectorIsArray(*this, elementBits) && length != 0) return floatAlignment(elementBits);
  return vectorAlignment(elementBits, length);
}

uint32_t Target::cTypeBits(CType type) const {
  switch (type) {
    case CType::c_char: return 8;
    case CType::c_short:
    case CType::c_ushort: return 16;
    case CType::c_int:
    case CType::c_uint: return 32;
    case CType::c_long:
    case CType::c_ulong: return usizeBits();
    case CType::c_longlong:
    case CType::c_ulonglong: return arch == Arch::spirv64 ? 128 : 64;
    case CType::c_longdouble: return archInfo(arch).longDoubleBits;
  }
  bug("unknown C type");
}

uint32_t Target::cTypeSize(CType type) const { return intSize(cTypeBits(type)); }

uint32_t Target::cTypeAlignment(CType type) const {
  return type == CType::c_longdouble ? floatAlignment(cTypeBits(type)) : intAlignment(cTypeBits(type));
}

bool Target::isCharSigned() const { return archInfo(arch).isCharSigned; }

uint32_t Target::functionAlignment() const { return archInfo(arch).functionAlignment; }

uint32_t Target::maxAtomicBits() const { return has("cx16") ? 128 : archInfo(arch).maxAtomicBits; }

uint64_t Target::parameterAlignment(uint64_t typeAlignment) const {
  // ptxas aligns addresses in the constant bank, in which the parameters start at some multiple of 16 that
  // varies by chip.
  return arch == Arch::nvptx64 ? std::min<uint64_t>(typeAlignment, 16) : typeAlignment;
}

uint32_t Target::generation() const {
  invariant(isGpu(), "only GPUs have generations");
  if (arch == Arch::nvptx64) return largestNumbered(*this, "sm_");
  for (const uint32_t major : {12, 11, 10, 9}) {
    if (has(fmt::format("gfx{}_insts", major))) return major;
  }
  return 0;
}

uint32_t Target::waveSize() const {
  invariant(isGpu(), "only GPUs have waves");
  return has("wavefrontsize64") ? 64 : 32;
}

uint32_t Target::sharedMemoryLimit() const {
  invariant(isGpu(), "only GPUs have shared memory");
  // SPIR-V runs on all chips, so its limit is that of the roomiest. The device checks its own at launch.
  if (arch == Arch::spirv64) return 64 * kKiB;
  return arch == Arch::nvptx64 ? 48 * kKiB : largestNumbered(*this, "addressablelocalmemorysize");
}

uint32_t Target::totalSharedMemoryLimit() const {
  if (arch != Arch::nvptx64) return sharedMemoryLimit();
  // From the table of compute capabilities in the CUDA Programming Guide.
  switch (generation()) {
    case 70:
    case 72: return 96 * kKiB;
    case 75: return 64 * kKiB;
    case 80:
    case 87: return 163 * kKiB;
    case 90:
    case 100:
    case 101:
    case 103:
    case 110: return 227 * kKiB;
    default: return generation() < 70 ? sharedMemoryLimit() : 99 * kKiB;
  }
}

uint32_t Target::leastPtxVersion() const {
  return std::max(firstPtxVersionOf(*this), largestNumbered(*this, "ptx"));
}

std::string Target::llvmTriple() const {
  const std::string_view platform = platformOf(*this).llvmTriple;
  return abi == Abi::none ? std::string(platform) : fmt::format("{}-{}", platform, abi);
}

std::string Target::llvmCpu() const {
  const std::string_view name = chipOf(*this).llvmName;
  if (!name.empty()) return std::string(name);
  return arch == Arch::riscv64 ? "generic-rv64" : "generic";
}

std::string Target::llvmFeatures() const {
  const ChipFamily& family = chipFamily(arch);
  const Chip& model = chipOf(*this);
  const FeatureSet defaults =
      model.llvmName.empty() || chip == "baseline" ? FeatureSet() : family.featuresOf(model);
  std::string list;
  const auto append = [&](char sign, std::string_view name) {
    list += fmt::format("{}{}{}", list.empty() ? "" : ",", sign, name);
  };
  for (uint32_t index = 0; index < family.features.size(); ++index) {
    const std::string_view name = family.features[index].llvmName;
    const bool isOn = features.contains(index);
    if (isOn != defaults.contains(index) && !name.empty()) append(isOn ? '+' : '-', name);
  }
  if (arch == Arch::nvptx64) {
    // LLVM takes the newest version in the list. Without one it takes the chip's first, which is too old for
    // the chips before sm_75.
    const uint32_t asked = largestNumbered(*this, "ptx");
    if (asked < leastPtxVersion() && (asked != 0 || generation() < 75))
      append('+', fmt::format("ptx{}", leastPtxVersion()));
  }
  return list;
}

}  // namespace kzig
