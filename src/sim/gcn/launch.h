#pragma once

/// What the driver and the chip do before a kernel's first instruction, as LLVM's AMDGPUUsage describes it
/// under "Initial Kernel Execution State".

#include <atomic>
#include <cstdint>
#include <string>

#include "abi/code_object_metadata.h"
#include "sim/gcn/address_spaces.h"
#include "sim/gcn/program.h"
#include "sim/machine.h"

namespace kzig::sim::gcn {

/// What a launch puts in memory for its kernel to read.
class LaunchBlock {
 public:
  LaunchBlock(const Launch& launch, const abi::KernelMetadata& kernel,
              const abi::KernelDescriptor& descriptor, StackSize stack);

  GlobalMemory::Region argumentRegion() const;
  GlobalMemory::Region packetRegion() const;

  /// What each wave's scalar registers start with: all that is the same in every group.
  std::vector<uint32_t> userRegisters(const abi::KernelDescriptor& descriptor) const;

 private:
  struct alignas(256) Line {
    std::array<char, 256> bytes;
  };

  struct Packets {
    DispatchPacket dispatch;
    /// Stands for the driver's queue, of which code for these chips needs nothing.
    std::array<char, 256> queue;
  };

  char* arguments() { return reinterpret_cast<char*>(arguments_.data()); }

  uint64_t argumentBytes_;
  std::vector<Line> arguments_;
  Packets packets_ = {};
};

/// What the threads of a launch have in common.
struct KernelDispatch {
  Program& program;
  Isa isa;
  abi::KernelDescriptor descriptor;
  uint64_t entry;
  std::vector<uint32_t> userRegisters;
  const GlobalMemory& memory;
  Grid grid;
  uint32_t sharedBytes;
  StackSize stack;
  /// Also the number of the next group to run.
  std::atomic<uint64_t>& startedGroups;
  /// Set once any group has failed.
  std::atomic<bool> isCancelled = false;
};

/// Makes it wave `index` of the group. The registers that get no value are filled with `kUnwrittenByte`.
void startWave(Wave& wave, const KernelDispatch& dispatch, const Triple& group, uint32_t index);

}  // namespace kzig::sim::gcn
