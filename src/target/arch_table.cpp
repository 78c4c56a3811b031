#include "target/arch_table.h"

#include <algorithm>
#include <array>

namespace kzig {
namespace {

constexpr auto kArchs = std::to_array<ArchInfo>({
    {.arch = Arch::x86_64, .name = "x86_64", .baselineChip = "x86_64", .longDoubleBits = 80},
    {.arch = Arch::nvptx64,
     .name = "nvptx64",
     .baselineChip = "sm_52",
     .isGpu = true,
     .wideFloatAlignment = 8,
     .longDoubleBits = 64},
    {.arch = Arch::amdgcn, .name = "amdgcn", .isGpu = true, .wideFloatAlignment = 8},
});
static_assert(std::ranges::is_sorted(kArchs, {}, &ArchInfo::arch), "rows are indexed by Arch");

constexpr std::array kLinuxAbis = {Abi::musl, Abi::gnu, Abi::none};
constexpr std::array kNoAbi = {Abi::none};

constexpr auto kPlatforms = std::to_array<Platform>({
    {Arch::nvptx64, Os::cuda, kNoAbi, "nvptx64-nvidia-cuda"},
    {Arch::amdgcn, Os::amdhsa, kNoAbi, "amdgcn-amd-amdhsa"},
    {Arch::x86_64, Os::linux, kLinuxAbis, "x86_64-unknown-linux"},
});

}  // namespace

std::span<const ArchInfo> archs() { return kArchs; }

const ArchInfo& archInfo(Arch arch) { return kArchs[static_cast<size_t>(arch)]; }

std::span<const Platform> platforms() { return kPlatforms; }

}  // namespace kzig
