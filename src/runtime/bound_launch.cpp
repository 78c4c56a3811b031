#include "runtime/bound_launch.h"

#include <algorithm>
#include <cstring>

#include "abi/bindings.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::runtime {
namespace {

constexpr uint64_t kWordBytes = 4;

/// `resolveGrid` has seen to the group size.
void checkFixedSizes(const Launch& launch) {
  const abi::KernelInfo& kernel = *launch.kernel;
  if (kernel.usesDynamicShared && launch.dynamicShared != 0 &&
      launch.dynamicShared != kernel.dynamicSharedBytes) {
    throw Failure(fmt::format("kernel '{}' was compiled for '--shared {}', not {}", kernel.name,
                              kernel.dynamicSharedBytes, launch.dynamicShared));
  }
  const bool isRecursive = !kernel.stackBytes;
  if (isRecursive && launch.stackOrDefault() != kernel.defaultStackBytes) {
    throw Failure(fmt::format("kernel '{}' was compiled for '--stack {}', not {}", kernel.name,
                              kernel.defaultStackBytes, launch.stackOrDefault()));
  }
}

void checkGroups(const Triple& groups, const BindingLimits& limits) {
  for (size_t axis = 0; axis < groups.size(); ++axis) {
    if (groups[axis] <= limits.groups) continue;
    throw Failure(fmt::format("{} groups along {} are too many; {} allows {}", groups[axis], "xyz"[axis],
                              limits.device, limits.groups));
  }
}

void checkSize(const BoundRange& range, const BindingLimits& limits) {
  const uint64_t most = std::min(limits.bytes, abi::kLargestBinding);
  if (range.size <= most) return;
  throw Failure(
      fmt::format("{} bytes in {} are too many; {} binds {}", range.size, range.name, limits.device, most));
}

void checkNoAlias(const BoundRange& a, const BoundRange& b, const BindingLimits& limits) {
  if (a.buffer == nullptr || a.buffer != b.buffer || (a.isReadOnly && b.isReadOnly)) return;
  if (a.isReadOnly != b.isReadOnly) {
    throw Failure(
        fmt::format("{} and {} are in one buffer, which WebGPU cannot bind as both 'const' and writable",
                    a.name, b.name));
  }
  if (a.offset >= b.offset + b.size || b.offset >= a.offset + a.size) return;
  throw Failure(
      fmt::format("{} and {} are writable and overlap, which WebGPU does not allow; a binding starts at a "
                  "multiple of {} bytes",
                  a.name, b.name, limits.alignment));
}

/// Also writes the pointer into its slot of `uniforms`.
BoundRange bindParameter(const abi::Binding& binding, uint32_t number, const Launch& launch,
                         uint32_t alignment, std::string& uniforms) {
  const abi::Member& parameter = *binding.parameter;
  BoundRange range = {.name = fmt::format("'{}'", parameter.name), .isReadOnly = binding.isReadOnly};
  char* slot = &uniforms[parameter.offset];
  uint64_t pointer = 0;
  const auto passed = std::ranges::find(launch.buffers, parameter.offset, &NamedBuffer::slot);
  if (passed == launch.buffers.end()) {
    std::memcpy(&pointer, slot, sizeof pointer);
    if (pointer == 0) return range;
    throw Failure(
        fmt::format("parameter '{}' needs a buffer, since the target has no addresses", parameter.name));
  }
  const uint64_t lead = passed->offset % alignment;
  pointer = abi::boundPointer(number, lead);
  std::memcpy(slot, &pointer, sizeof pointer);
  if (passed->size == 0) return range;
  range.buffer = passed->buffer.get();
  range.offset = passed->offset - lead;
  range.size = roundUp(lead + passed->size, kWordBytes);
  return range;
}

BoundRange bindGlobals(const GlobalsBlock& globals) {
  Buffer* buffer = globals.buffer().get();
  return {.name = "the block of globals",
          .buffer = buffer,
          .size = buffer != nullptr ? roundUp(buffer->size(), kWordBytes) : 0};
}

}  // namespace

BoundLaunch bindLaunch(const abi::ModuleInfo& module, const Launch& launch, const GlobalsBlock& globals,
                       const BindingLimits& limits) {
  checkFixedSizes(launch);
  const Triple& groups = launch.grid.groups;
  checkGroups(groups, limits);

  BoundLaunch bound = {.uniforms = launch.parameters};
  bound.uniforms.resize(abi::uniformBytes(launch.parameters.size()));
  std::memcpy(&bound.uniforms[abi::groupCountsOffset(launch.parameters.size())], groups.data(),
              sizeof groups);
  for (const abi::Binding& binding : abi::bindingsOf(module, *launch.kernel)) {
    const uint32_t number = bound.ranges.size() + 1;
    BoundRange range = binding.parameter != nullptr
                           ? bindParameter(binding, number, launch, limits.alignment, bound.uniforms)
                           : bindGlobals(globals);
    checkSize(range, limits);
    if (!limits.allowsAliases) {
      for (const BoundRange& earlier : bound.ranges) checkNoAlias(earlier, range, limits);
    }
    bound.ranges.push_back(std::move(range));
  }
  return bound;
}

}  // namespace kzig::runtime
