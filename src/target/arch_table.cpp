#include "target/arch_table.h"

#include <algorithm>
#include <array>

#include "support/bug.h"

namespace kzig {
namespace {

constexpr auto kArchs = std::to_array<ArchInfo>({
    {.arch = Arch::x86_64,
     .name = "x86_64",
     .baselineChip = "x86_64",
     .f80Alignment = 16,
     .longDoubleBits = 80},
    {.arch = Arch::nvptx64,
     .name = "nvptx64",
     .baselineChip = "sm_52",
     .isGpu = true,
     .f128Alignment = 8,
     .longDoubleBits = 64},
    {.arch = Arch::amdgcn, .name = "amdgcn", .isGpu = true, .f128Alignment = 8},
    {.arch = Arch::spirv64, .name = "spirv64", .baselineChip = "generic", .isGpu = true},
    {.arch = Arch::aarch64,
     .name = "aarch64",
     .baselineChip = "generic",
     .maxVectorAlignment = 16,
     .isCharSigned = false,
     .functionAlignment = 4,
     .maxAtomicBits = 128},
    {.arch = Arch::arm,
     .name = "arm",
     .baselineChip = "baseline",
     .pointerBits = 32,
     .maxIntAlignment = 8,
     .f128Alignment = 8,
     .maxVectorAlignment = 8,
     .longDoubleBits = 64,
     .isCharSigned = false,
     .functionAlignment = 4,
     .maxAtomicBits = 32},
    {.arch = Arch::riscv64,
     .name = "riscv64",
     .baselineChip = "baseline_rv64",
     .isCharSigned = false,
     .functionAlignment = 2},
    {.arch = Arch::sparc64,
     .name = "sparc64",
     .baselineChip = "ultrasparc",
     .endian = Endian::big,
     .functionAlignment = 4},
    {.arch = Arch::wasm32, .name = "wasm32", .baselineChip = "lime1", .pointerBits = 32, .maxAtomicBits = 32},
});
static_assert(std::ranges::is_sorted(kArchs, {}, &ArchInfo::arch), "rows are indexed by Arch");

constexpr std::array kLinuxAbis = {Abi::musl, Abi::gnu, Abi::none};
constexpr std::array kArmAbis = {Abi::musleabihf, Abi::gnueabihf};
constexpr std::array kSparcAbis = {Abi::gnu, Abi::none};
constexpr std::array kWasiAbis = {Abi::musl, Abi::none};
constexpr std::array kNoAbi = {Abi::none};

constexpr auto kPlatforms = std::to_array<Platform>({
    {Arch::nvptx64, Os::cuda, kNoAbi, "nvptx64-nvidia-cuda"},
    {Arch::amdgcn, Os::amdhsa, kNoAbi, "amdgcn-amd-amdhsa"},
    {Arch::spirv64, Os::vulkan, kNoAbi, "spirv64-unknown-vulkan1.3"},
    {Arch::spirv64, Os::opencl, kNoAbi, "spirv64-unknown-unknown"},
    {Arch::spirv64, Os::direct3d, kNoAbi, "spirv64-unknown-vulkan1.3", {}, {}, "dxil"},
    {Arch::spirv64, Os::webgpu, kNoAbi, "spirv64-unknown-vulkan1.3", {}, {}, "wgsl"},
    {Arch::x86_64, Os::linux, kLinuxAbis, "x86_64-unknown-linux", "/lib64/ld-linux-x86-64.so.2",
     "/lib/ld-musl-x86_64.so.1"},
    {Arch::aarch64, Os::linux, kLinuxAbis, "aarch64-unknown-linux", "/lib/ld-linux-aarch64.so.1",
     "/lib/ld-musl-aarch64.so.1"},
    {Arch::arm, Os::linux, kArmAbis, "arm-unknown-linux", "/lib/ld-linux-armhf.so.3",
     "/lib/ld-musl-armhf.so.1"},
    {Arch::riscv64, Os::linux, kLinuxAbis, "riscv64-unknown-linux", "/lib/ld-linux-riscv64-lp64d.so.1",
     "/lib/ld-musl-riscv64.so.1"},
    {Arch::sparc64, Os::linux, kSparcAbis, "sparcv9-unknown-linux", "/lib64/ld-linux.so.2"},
    {Arch::wasm32, Os::wasi, kWasiAbis, "wasm32-unknown-wasi"},
    {Arch::wasm32, Os::freestanding, kNoAbi, "wasm32-unknown-unknown"},
});

}  // namespace

std::span<const ArchInfo> archs() { return kArchs; }

const ArchInfo& archInfo(Arch arch) { return kArchs[static_cast<size_t>(arch)]; }

std::span<const Platform> platforms() { return kPlatforms; }

const Platform& platformOf(const Target& target) {
  const auto* found = std::ranges::find_if(
      kPlatforms, [&](const Platform& row) { return row.arch == target.arch && row.os == target.os; });
  invariant(found != kPlatforms.end(), "the target is not one of kzig's platforms");
  return *found;
}

}  // namespace kzig
