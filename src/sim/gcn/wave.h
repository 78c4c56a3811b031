#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "sim/gcn/registers.h"
#include "sim/gcn/scoreboard.h"

namespace kzig::sim::gcn {

class WaveMemory;

/// What an instruction throws when its wave cannot go on.
struct WaveFault {
  /// What the item did, as the rest of a sentence.
  std::string deed;
  /// None if it is the whole wave's doing.
  std::optional<uint32_t> lane = {};
  /// The address of a load that is also to blame.
  std::optional<uint64_t> load = {};
};

/// The register `MODE`. Its fields for f32 are followed by those that f16 and f64 share.
struct FloatMode {
  static constexpr uint32_t kDx10Clamp = 1U << 8U;
  static constexpr uint32_t kIeee = 1U << 9U;
  /// Rounding to nearest, with subnormals.
  static constexpr uint32_t kPlain = 0xf0;

  uint32_t bits = kPlain | kDx10Clamp | kIeee;

  bool isPlain() const { return bitsAt(bits, 0, 8) == kPlain; }
  bool roundsToNearest() const { return bitsAt(bits, 0, 4) == 0; }
  /// To nearest, up, down or toward zero.
  uint32_t roundingOf(ValueType type) const { return bitsAt(bits, type.bits == 32 ? 0 : 2, 2); }
  bool flushesSources(ValueType type) const {
    return type.isFloat() && bitsAt(bits, type.bits == 32 ? 4 : 6, 1) == 0;
  }
  bool flushesResults(ValueType type) const {
    return type.isFloat() && bitsAt(bits, type.bits == 32 ? 5 : 7, 1) == 0;
  }
};

/// All that instructions work on. Its vector registers hold nothing until someone fills them.
struct Wave {
  enum class State : uint8_t { running, sleeping, at_barrier, ended };

  explicit Wave(uint32_t lanes) : size(lanes), allLanes(firstLanes(lanes)) {}

  uint32_t size;
  LaneMask allLanes;
  State state = State::running;
  /// The addresses of the instruction that is running, and of the one that is to follow it.
  uint64_t current = 0;
  uint64_t next = 0;
  FloatMode mode;
  /// Whether `s_set_gpr_idx_on` is in force.
  bool isIndexing = false;
  /// Where the registers of each kind that the wave was given end.
  uint32_t vectorEnd = kFirstAccumulator;
  uint32_t accumulatorEnd = kVectorRegisters;
  /// Null if it is to run no instruction that needs any.
  WaveMemory* memory = nullptr;
  std::array<uint32_t, kScalarRegisters> scalars = {};
  Scoreboard scoreboard;
  std::array<VectorRegister, kVectorRegisters> vectors;

  uint64_t pairAt(uint32_t index) const { return scalars[index] | uint64_t{scalars[index + 1]} << 32U; }
  LaneMask activeLanes() const { return pairAt(exec) & allLanes; }
  void setActiveLanes(LaneMask lanes) { write(Operand::scalars(exec, size / 32), lanes); }

  /// Up to 64 bits of a scalar register or an `integer`.
  uint64_t read(const Operand& operand) const {
    if (!operand.isScalar()) return operand.bits;
    return operand.count > 1 ? pairAt(operand.index) : scalars[operand.index];
  }

  /// The same, or of a vector register.
  uint64_t read(const Operand& operand, uint32_t lane) const {
    if (!operand.isVector()) return read(operand);
    const uint64_t high = operand.count > 1 ? vectors[operand.index + 1][lane] : 0;
    return vectors[operand.index][lane] | high << 32U;
  }

  void write(const Operand& operand, uint64_t value) {
    if (!operand.isScalar()) return;
    scalars[operand.index] = value;
    if (operand.count > 1) scalars[operand.index + 1] = value >> 32U;
  }

  void write(const Operand& operand, uint32_t lane, uint64_t value) {
    if (!operand.isVector()) return;
    vectors[operand.index][lane] = value;
    if (operand.count > 1) vectors[operand.index + 1][lane] = value >> 32U;
  }
};

}  // namespace kzig::sim::gcn
