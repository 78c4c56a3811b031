// Instructions that move values between lanes, or that depend on a lane's number.

#include "sim/gcn/lane_patterns.h"
#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

/// One that gives each active lane a word. All are computed before any is written.
class Exchange : public Instruction {
 protected:
  explicit Exchange(const Statement& statement)
      : Instruction(Reach::wave), isThroughLds_(statement.name().starts_with("ds_")) {
    destination = isThroughLds_ ? fill(statement.operand(0)) : use(statement.operand(0));
    for (size_t index = 1; index < statement.operands.size(); ++index)
      sources.at(index - 1) = use(statement.operands[index]).as({32});
  }

  Operand destination;
  std::array<Operand, 3> sources;

 private:
  virtual uint32_t valueFor(const Wave& wave, uint32_t lane) const = 0;

  void execute(Wave& wave) const final {
    VectorRegister result = wave.vectors[destination.index];
    for (const uint32_t lane : EachLane{wave.activeLanes()}) result[lane] = valueFor(wave, lane);
    wave.vectors[destination.index] = result;
    if (isThroughLds_) wave.scoreboard.issue({.lgkmcnt = Counting::in_order}, destination, wave.current);
  }

  bool isThroughLds_;
};

uint32_t readIfActive(const Wave& wave, const Operand& operand, uint32_t lane) {
  return hasLane(wave.activeLanes(), lane) ? wave.read(operand, lane) : 0;
}

/// Counts the bits that stand for earlier lanes, in a mask of 32 lanes from `firstLane`.
class CountLowerLanes final : public Exchange {
 public:
  CountLowerLanes(const Statement& statement, uint32_t firstLane)
      : Exchange(statement), firstLane_(firstLane) {}

 private:
  uint32_t valueFor(const Wave& wave, uint32_t lane) const override {
    const uint32_t lower = wave.read(sources[0], lane) & firstLanes(lane) >> firstLane_;
    return std::popcount(lower) + wave.read(sources[1], lane);
  }

  uint32_t firstLane_;
};

class PermuteRows final : public Exchange {
 public:
  PermuteRows(Statement& statement, bool crossesRows)
      : Exchange(statement), crossesRows_(crossesRows), options_(statement.takeList("op_sel").value_or(0)) {}

 private:
  static constexpr uint32_t kReadsInactive = 1;
  static constexpr uint32_t kFillsWithZero = 2;

  uint32_t valueFor(const Wave& wave, uint32_t lane) const override {
    const uint64_t pattern = bitsAt(wave.read(sources[1]), 0, 32) | wave.read(sources[2]) << 32U;
    const uint32_t source = rowSource(lane, pattern, crossesRows_);
    if ((options_ & kReadsInactive) != 0 || hasLane(wave.activeLanes(), source))
      return wave.read(sources[0], source);
    return (options_ & kFillsWithZero) != 0 ? 0 : wave.read(destination, lane);
  }

  bool crossesRows_;
  uint32_t options_;
};

class SwapHalves final : public Exchange {
 public:
  explicit SwapHalves(const Statement& statement) : Exchange(statement) {}

 private:
  uint32_t valueFor(const Wave& wave, uint32_t lane) const override {
    return wave.size == kHalfSize ? wave.read(destination, lane) : wave.read(sources[0], lane ^ kHalfSize);
  }
};

class Swizzle final : public Exchange {
 public:
  explicit Swizzle(Statement& statement) : Exchange(statement), pattern_(statement.immediate) {
    if (pattern_ >= kRotatingSwizzle) throw NotCovered();
    statement.takeText("offset");
  }

 private:
  uint32_t valueFor(const Wave& wave, uint32_t lane) const override {
    return readIfActive(wave, sources[0], swizzleSource(lane, pattern_));
  }

  uint32_t pattern_;
};

/// Each lane has the address of another, at four bytes a lane: the one to read from, or the one to write to.
class Permute final : public Exchange {
 public:
  Permute(Statement& statement, bool isBackward)
      : Exchange(statement),
        isBackward_(isBackward),
        offset_(statement.takeNumber("offset").value_or(0)),
        span_(statement.isa.generation == 10 || statement.isa.generation == 11 ? kHalfSize
                                                                               : statement.isa.waveSize) {}

 private:
  uint32_t addressedBy(const Wave& wave, uint32_t lane) const {
    return (lane & ~(span_ - 1)) | ((wave.read(sources[0], lane) + offset_) / 4 & (span_ - 1));
  }

  uint32_t valueFor(const Wave& wave, uint32_t lane) const override {
    if (isBackward_) return readIfActive(wave, sources[1], addressedBy(wave, lane));
    uint32_t value = 0;
    for (const uint32_t writer : EachLane{wave.activeLanes()}) {
      if (addressedBy(wave, writer) == lane) value = wave.read(sources[1], writer);
    }
    return value;
  }

  bool isBackward_;
  uint32_t offset_;
  /// A lane reaches only those of its own run of this many.
  uint32_t span_;
};

/// Between one lane, active or not, and a scalar register. Without a number, it is the first active lane.
class MoveLane final : public Instruction {
 public:
  explicit MoveLane(const Statement& statement)
      : Instruction(Reach::wave),
        destination_(use(statement.operand(0))),
        source_(use(statement.operand(1)).as({32})) {
    if (statement.operands.size() > 2) lane_ = use(statement.operand(2)).as({32});
  }

 private:
  void execute(Wave& wave) const override {
    const uint32_t lane = (lane_ ? wave.read(*lane_) : std::countr_zero(wave.activeLanes())) % wave.size;
    if (destination_.isVector()) return wave.write(destination_, lane, wave.read(source_));
    wave.write(destination_, wave.read(source_, lane));
  }

  Operand destination_;
  Operand source_;
  std::optional<Operand> lane_;
};

/// Of two registers, or two halves.
class Swap final : public Instruction {
 public:
  explicit Swap(const Statement& statement)
      : Instruction(Reach::lane), first_(use(statement.operand(0))), second_(use(statement.operand(1))) {}

 private:
  void execute(Wave& wave) const override {
    const uint32_t bits = first_.halves == Halves::both ? 32 : 16;
    const uint32_t firstOffset = first_.halves == Halves::high ? 16 : 0;
    const uint32_t secondOffset = second_.halves == Halves::high ? 16 : 0;
    for (const uint32_t lane : EachLane{wave.activeLanes()}) {
      uint32_t& first = wave.vectors[first_.index][lane];
      uint32_t& second = wave.vectors[second_.index][lane];
      const uint32_t difference = bitsAt(first >> firstOffset ^ second >> secondOffset, 0, bits);
      first ^= difference << firstOffset;
      second ^= difference << secondOffset;
    }
  }

  Operand first_;
  Operand second_;
};

}  // namespace

void addLaneRows(Table& table) {
  table.addClass<MoveLane>("v_readlane_b32 v_readfirstlane_b32 v_writelane_b32");
  table.addClass<CountLowerLanes>("v_mbcnt_lo_u32_b32", 0);
  table.addClass<CountLowerLanes>("v_mbcnt_hi_u32_b32", kHalfSize);
  table.addClass<PermuteRows>("v_permlane16_b32", false);
  table.addClass<PermuteRows>("v_permlanex16_b32", true);
  table.addClass<SwapHalves>("v_permlane64_b32");
  table.addClass<Swizzle>("ds_swizzle_b32");
  table.addClass<Permute>("ds_permute_b32", false);
  table.addClass<Permute>("ds_bpermute_b32", true);
  table.addClass<Swap>("v_swap_b32 v_swap_b16");
}

}  // namespace kzig::sim::gcn
