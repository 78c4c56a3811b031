#include "sim/gcn/launch.h"

#include <algorithm>
#include <cstring>

#include "sim/memory.h"

namespace kzig::sim::gcn {
namespace {

/// The bits of a descriptor's properties, in the order of the registers that they ask for.
enum UserRegisters : uint8_t {
  private_segment_buffer,
  dispatch_pointer,
  queue_pointer,
  argument_pointer,
  dispatch_id,
  flat_scratch_init,
  private_segment_size,
};

/// Code that has its arguments preloaded starts with this many bytes that load them, for firmware that
/// cannot.
constexpr uint64_t kPreloadPrologue = 256;

uint32_t preloadedWords(const abi::KernelDescriptor& descriptor) {
  return bitsAt(descriptor.argumentPreload, 0, 7);
}

uint16_t dimensionsOf(const Grid& grid) {
  uint16_t count = grid.groups.size();
  while (count > 1 && grid.groups[count - 1] == 1 && grid.groupSize[count - 1] == 1) --count;
  return count;
}

/// The rest are 0: a launch has no partial groups and no offset, and offers none of the driver's services.
uint64_t hiddenArgument(std::string_view kind, const Launch& launch) {
  const size_t axis = kind.back() - 'x';
  if (axis < launch.grid.groups.size()) {
    if (kind.starts_with("hidden_block_count_")) return launch.grid.groups[axis];
    if (kind.starts_with("hidden_group_size_")) return launch.grid.groupSize[axis];
  }
  if (kind == "hidden_grid_dims") return dimensionsOf(launch.grid);
  if (kind == "hidden_dynamic_lds_size") return launch.dynamicShared;
  if (kind == "hidden_shared_base") return kSharedAperture >> 32U;
  if (kind == "hidden_private_base") return kPrivateAperture >> 32U;
  return 0;
}

void countRegisters(Wave& wave, const KernelDispatch& dispatch) {
  const abi::KernelDescriptor& descriptor = dispatch.descriptor;
  const uint32_t granule = dispatch.isa.isRdna() && wave.size == 64 ? 4 : 8;
  const uint32_t total = (bitsAt(descriptor.resources1, 0, 6) + 1) * granule;
  // On CDNA, the accumulation registers are those from some number on.
  const uint32_t split =
      dispatch.isa.isRdna() ? kFirstAccumulator : (bitsAt(descriptor.resources3, 0, 6) + 1) * 4;
  wave.vectorEnd = std::min(total, split);
  wave.accumulatorEnd = std::min(kFirstAccumulator + total - wave.vectorEnd, kVectorRegisters);
}

/// After the user's registers come the group's position on each axis, and then facts about it, as far as the
/// descriptor asks for each.
void setScalars(Wave& wave, const KernelDispatch& dispatch, const Triple& group, uint32_t index) {
  const uint32_t resources = dispatch.descriptor.resources2;
  std::memset(wave.scalars.data(), kUnwrittenByte, sizeof wave.scalars);
  wave.scalars[scc] &= 1;
  uint32_t next = bitsAt(resources, 1, 5);
  std::copy_n(dispatch.userRegisters.begin(), std::min<size_t>(next, dispatch.userRegisters.size()),
              wave.scalars.begin());
  const uint32_t waves = (volume(dispatch.grid.groupSize) + wave.size - 1) / wave.size;
  const uint32_t facts = waves | index << (dispatch.isa.isRdna() ? 20U : 6U) | (index == 0 ? 1U << 31U : 0);
  const std::array values = {group[0], group[1], group[2], facts};
  for (uint32_t each = 0; each < values.size(); ++each) {
    if (bitsAt(resources, 7 + each, 1) != 0) wave.scalars[next++] = values[each];
  }
}

/// v0 has ten bits for each axis of an item's position.
void setItems(Wave& wave, const KernelDispatch& dispatch, uint32_t index) {
  const Triple& size = dispatch.grid.groupSize;
  const uint32_t first = index * wave.size;
  const uint32_t lanes = std::min<uint64_t>(volume(size) - first, wave.size);
  const uint32_t axes = std::min<uint32_t>(bitsAt(dispatch.descriptor.resources2, 11, 2) + 1, size.size());
  auto [x, y, z] = positionOf(first, size);
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    wave.vectors[0][lane] = bitsAt(x | y << 10U | z << 20U, 0, 10 * axes);
    if (++x < size[0]) continue;
    x = 0;
    if (++y < size[1]) continue;
    y = 0;
    ++z;
  }
  wave.write(Operand::scalars(exec, 2), firstLanes(lanes));
}

}  // namespace

LaunchBlock::LaunchBlock(const Launch& launch, const abi::KernelMetadata& kernel,
                         const abi::KernelDescriptor& descriptor, StackSize stack)
    : argumentBytes_(
          roundUp(std::max<uint64_t>(kernel.argumentBytes, launch.parameters.size()), kWidestRead)),
      arguments_(argumentBytes_ / sizeof(Line) + 2) {
  std::ranges::copy(launch.parameters, arguments());
  for (const abi::KernelMetadata::Argument& argument : kernel.arguments) {
    if (!argument.isHidden()) continue;
    const uint64_t value = hiddenArgument(argument.kind, launch);
    std::memcpy(arguments() + argument.offset, &value, std::min(argument.size, sizeof value));
  }
  DispatchPacket& packet = packets_.dispatch;
  packet.setup = dimensionsOf(launch.grid);
  for (size_t axis = 0; axis < launch.grid.groups.size(); ++axis) {
    packet.groupSize[axis] = launch.grid.groupSize[axis];
    packet.gridSize[axis] = launch.grid.groups[axis] * launch.grid.groupSize[axis];
  }
  packet.privateSegmentSize = stack.bytes;
  packet.groupSegmentSize = descriptor.sharedBytes + launch.dynamicShared;
  packet.handles[1] = argumentRegion().extent.address;
}

GlobalMemory::Region LaunchBlock::argumentRegion() const {
  const auto address = reinterpret_cast<uintptr_t>(arguments_.data());
  return {{"the block of arguments", address, argumentBytes_}, argumentBytes_ + kWidestRead, false};
}

GlobalMemory::Region LaunchBlock::packetRegion() const {
  return {{"the dispatch packet", reinterpret_cast<uintptr_t>(&packets_), sizeof packets_},
          sizeof packets_,
          false};
}

std::vector<uint32_t> LaunchBlock::userRegisters(const abi::KernelDescriptor& descriptor) const {
  std::vector<uint32_t> words;
  const auto add = [&](UserRegisters which, uint32_t count, uint64_t value) {
    if (bitsAt(descriptor.properties, which, 1) == 0) return;
    for (uint32_t word = 0; word < count; ++word, value >>= 32U) words.push_back(value);
  };
  add(private_segment_buffer, 4, 0);
  add(dispatch_pointer, 2, reinterpret_cast<uintptr_t>(&packets_.dispatch));
  add(queue_pointer, 2, reinterpret_cast<uintptr_t>(&packets_.queue));
  add(argument_pointer, 2, argumentRegion().extent.address);
  add(dispatch_id, 2, 0);
  add(flat_scratch_init, 2, 0);
  add(private_segment_size, 1, packets_.dispatch.privateSegmentSize);
  const auto* bytes = reinterpret_cast<const char*>(arguments_.data());
  const uint64_t first = descriptor.argumentPreload >> 7U;
  const uint64_t end = std::min(first + preloadedWords(descriptor), argumentBytes_ / sizeof(uint32_t));
  for (uint64_t word = first; word < end; ++word)
    std::memcpy(&words.emplace_back(), bytes + word * sizeof(uint32_t), sizeof(uint32_t));
  return words;
}

void startWave(Wave& wave, const KernelDispatch& dispatch, const Triple& group, uint32_t index) {
  const uint32_t resources = dispatch.descriptor.resources1;
  wave.state = Wave::State::running;
  wave.current = dispatch.entry;
  wave.next = dispatch.entry + (preloadedWords(dispatch.descriptor) != 0 ? kPreloadPrologue : 0);
  wave.mode.bits = bitsAt(resources, 12, 8) | bitsAt(resources, 21, 1) * FloatMode::kDx10Clamp |
                   bitsAt(resources, 23, 1) * FloatMode::kIeee;
  wave.isIndexing = false;
  wave.scoreboard.clear();
  wave.memory->forgetStacks();
  countRegisters(wave, dispatch);
  std::memset(wave.vectors.data(), kUnwrittenByte, wave.vectorEnd * sizeof(VectorRegister));
  std::memset(&wave.vectors[kFirstAccumulator], kUnwrittenByte,
              (wave.accumulatorEnd - kFirstAccumulator) * sizeof(VectorRegister));
  setScalars(wave, dispatch, group, index);
  setItems(wave, dispatch, index);
}

}  // namespace kzig::sim::gcn
