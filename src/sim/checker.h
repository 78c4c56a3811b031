#pragma once

/// Judges each access that items make to buffers, global variables and shared memory.
///
/// Every byte remembers its last write and one read. Two accesses race if one writes, one is not atomic, and
/// nothing orders them. Groups must run one at a time, so that a single clock can order all events.

#include <cstdint>
#include <deque>
#include <optional>
#include <span>

#include "sim/machine.h"
#include "sim/memory.h"
#include "sim/variables.h"

namespace kzig::sim {

/// What an instruction does. A fence has only the last two.
enum Effect : uint8_t {
  reads = 1,
  writes = 2,
  is_atomic = 4,
  in_shared_space = 8,
  acquires = 16,
  releases = 32
};

struct Access {
  /// 0 for an access that never happened.
  uint32_t time = 0;
  /// These two are numbers, with x varying fastest.
  uint32_t group = 0;
  uint16_t item = 0;
  uint8_t effects = 0;
  Site site = 0;
};

struct Violation {
  enum class Kind : uint8_t { out_of_bounds, unwritten, race };

  Kind kind;
  bool isShared;
  /// An offset, if in shared memory.
  uint64_t address;
  Access access;
  /// Of a race.
  Access earlier = {};
};

class Checker {
 public:
  Checker(std::span<const Buffer* const> buffers, std::span<const Variable> globals,
          const SharedLayout& shared, uint32_t waveSize);

  void startGroup();
  void passBarrier() { barrierTime_ = ++clock_; }
  void passWaveBarrier(uint32_t wave) { waveBarrierTimes_[wave] = ++clock_; }
  void fence(uint8_t effects);

  /// `access` need not have its time or its group. Private memory and constants are not checked.
  std::optional<Violation> check(Access access, bool isShared, uint64_t address, uint64_t size);

 private:
  struct Cell {
    Access write;
    Access read;
  };

  /// A cell for each word, until a part of that is accessed; from then on, one for each of its bytes.
  struct Shadow {
    Shadow(uint64_t itsStart, uint64_t itsSize, const Buffer* itsBuffer = nullptr);

    /// A buffer also answers for the fences around it.
    bool claims(uint64_t address) const {
      return buffer != nullptr ? buffer->fenceHolds(address) : address - start < size;
    }

    uint64_t start;
    uint64_t size;
    /// Null for a variable.
    const Buffer* buffer;
    Buffer storage;
    Cell* words;
    Cell* bytes;
    bool* isSplit;
  };

  std::optional<Violation> checkRange(Shadow& shadow, bool isShared, const Access& access, uint64_t offset,
                                      uint64_t size);
  const Access* record(Cell& cell, const Access& access) const;
  bool precedes(const Access& earlier, const Access& later) const;

  std::deque<Shadow> shared_;
  std::deque<Shadow> global_;
  uint32_t waveSize_;
  uint32_t group_ = UINT32_MAX;

  // Times. All that happened before one of these is ordered before what follows it.
  uint32_t clock_ = 1;
  uint32_t groupStartTime_ = 0;
  uint32_t barrierTime_ = 0;
  std::array<uint32_t, kMaxGroupItems> waveBarrierTimes_ = {};
  // A release reaches an acquire by an atomic write and then an atomic read. Which items and which addresses
  // take part is not tracked, so this can hide a race but never invents one.
  uint32_t releasedTime_ = 0;
  uint32_t publishedTime_ = 0;
  uint32_t seenTime_ = 0;
  uint32_t acquiredTime_ = 0;
};

}  // namespace kzig::sim
