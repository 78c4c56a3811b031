#pragma once

/// Turns the addresses of a wave into the host's. Each is checked, so a kernel touches nothing but its own
/// memory.
///
/// A write must lie within a buffer, shared memory or the stack. A read need only start there, since
/// compilers widen an aligned one.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/gcn/registers.h"
#include "sim/variables.h"

namespace kzig::sim::gcn {

/// All memory that is given to these classes is followed by this many bytes that can be read.
inline constexpr uint64_t kWidestRead = 64;

/// What all groups of a launch can reach. Its addresses are the host's.
class GlobalMemory {
 public:
  struct Region {
    Variable extent;
    /// How many bytes from its start can be read.
    uint64_t readable;
    bool isWritable;
    /// An address within this distance is taken to be meant for it.
    uint64_t surroundings = 4096;
  };

  /// The regions do not overlap.
  explicit GlobalMemory(std::vector<Region> regions);

  /// Null if none holds the byte.
  const Region* regionOf(uint64_t address) const;
  /// Relates the byte to the nearest region, if any is near.
  std::string describe(uint64_t address) const;

 private:
  std::vector<Region> regions_;
};

enum class Space : uint8_t { global, shared, private_, flat };

struct MemoryAccess {
  enum class Kind : uint8_t { read, write, atomic };

  Space space;
  Kind kind;
  uint32_t bytes;
  /// What the instruction adds to each address. It plays no part in telling where a flat one points.
  int64_t offset = 0;
};

using Addresses = std::array<uint64_t, kMaxLanes>;
using Places = std::array<char*, kMaxLanes>;

struct StackSize {
  uint32_t bytes;
  /// Whether the launch chose it, and not the compiler.
  bool isDynamic;
};

class WaveMemory {
 public:
  WaveMemory(const GlobalMemory& global, std::span<char> shared, StackSize stack, uint32_t lanes);

  /// For a new wave.
  void forgetStacks() { filledStack_ = 0; }

  /// Sets the places of these lanes. Throws a `WaveFault` for the first that may not make the access.
  void locate(const MemoryAccess& access, LaneMask lanes, const Addresses& addresses, Places& places);
  /// For the scalar unit, which reads whole words.
  const char* locateScalar(uint64_t address, uint32_t bytes) const;

 private:
  /// The addresses of global memory at which an access is known to be allowed.
  struct Window {
    uint64_t start = 0;
    uint64_t size = 0;
  };

  Window windowFor(const MemoryAccess& access, uint64_t address, std::optional<uint32_t> lane) const;
  char* inGlobal(const MemoryAccess& access, uint64_t address, uint32_t lane, Window& window) const;
  char* inShared(const MemoryAccess& access, uint32_t address, uint32_t lane) const;
  char* inStack(const MemoryAccess& access, uint32_t address, uint32_t lane);
  char* inFlat(const MemoryAccess& access, uint64_t base, uint32_t lane, Window& window);
  std::string describeShared(uint32_t address) const;
  void fillStacks(const MemoryAccess& access, uint32_t address, uint32_t lane);
  void checkAtomics(const MemoryAccess& access, LaneMask lanes, const Addresses& addresses) const;

  const GlobalMemory& global_;
  std::span<char> shared_;
  StackSize stack_;
  uint32_t lanes_;
  uint64_t stackStride_;
  std::unique_ptr<char[]> stacks_;
  /// Most of a large stack is never reached, so each is filled only up to here.
  uint64_t filledStack_ = 0;
};

}  // namespace kzig::sim::gcn
