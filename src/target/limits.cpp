#include "target/limits.h"

#include <array>

namespace kzig {
namespace {

using enum Limit::Kind;

/// Direct3D has 64 slots for writable buffers, of which kzig leaves the first empty.
constexpr auto kLimits = std::to_array<Limit>({
    {buffers, "maxStorageBuffersPerShaderStage", "buffers", 8, 63},
    {group_items, "maxComputeInvocationsPerWorkgroup", "items in a group", 256, 1024},
    {group_x, "maxComputeWorkgroupSizeX", "items along x", 256, 1024},
    {group_y, "maxComputeWorkgroupSizeY", "items along y", 256, 1024},
    {group_z, "maxComputeWorkgroupSizeZ", "items along z", 64, 64},
    {shared_bytes, "maxComputeWorkgroupStorageSize", "bytes of shared memory", 16 << 10, 32 << 10},
    {parameter_bytes, "maxUniformBufferBindingSize", "bytes of parameters", 64 << 10, 64 << 10},
});

}  // namespace

std::span<const Limit> kernelLimits() { return kLimits; }

}  // namespace kzig
