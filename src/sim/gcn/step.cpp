// Each stage is a loop over a fixed number of lanes, which the host does several at a time. Only the one that
// writes heeds EXEC. What is rare is kept out of line.

#include "sim/gcn/step.h"

#include <cfenv>
#include <cstring>

#include "sim/gcn/floats.h"

namespace kzig::sim::gcn {
namespace {

constexpr size_t kRun = Formula::kRun;

/// Room for a value of any type.
using Value = std::array<VectorRegister, 2>;

// ---- Floats

/// Calls `change` with each lane's float, as its own type, and keeps what that returns.
template <typename Change>
void changeFloats(Value& value, ValueType type, uint32_t lanes, Change change) {
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    uint32_t& low = value[0][lane];
    if (type.bits == 16) low = toBits(change(fromBits<f16>(low)));
    if (type.bits == 32) low = toBits(change(fromBits<f32>(low)));
    if (type.bits != 64) continue;
    const uint64_t bits = toBits(change(fromBits<f64>(bitsOfLane(value.data(), type, lane))));
    low = bits;
    value[1][lane] = bits >> 32U;
  }
}

[[gnu::noinline]] void flush(Value& value, ValueType type, uint32_t lanes) {
  changeFloats(value, type, lanes, [](auto number) { return flushed(number); });
}

[[gnu::noinline]] void finishFloats(const Step& step, FloatMode mode, Value& value, uint32_t lanes) {
  const ValueType type = step.formula->result;
  // The chip ignores `omod` where it has promised IEEE's results or subnormals.
  if (step.scale != 0 && (mode.bits & FloatMode::kIeee) == 0 && mode.flushesResults(type)) {
    const double factor = std::ldexp(1.0, step.scale);
    changeFloats(value, type, lanes,
                 [&]<typename T>(T number) { return number == 0 ? T{0} : T(number * factor); });
  }
  if (mode.flushesResults(type)) flush(value, type, lanes);
  if (!step.clamps) return;
  const bool keepsNan = (mode.bits & FloatMode::kDx10Clamp) == 0;
  changeFloats(value, type, lanes, [&]<typename T>(T number) {
    if (isNan(number)) return keepsNan ? number : T{0};
    return number > 0 ? std::min(number, T{1}) : T{0};
  });
}

// ---- Rare stages

/// Returns the lanes that may be written.
[[gnu::noinline]] LaneMask moveLanes(const Dpp& dpp, const Wave& wave, const VectorRegister& from,
                                     VectorRegister& to) {
  const LaneMask readable = dpp.readsInactive ? wave.allLanes : wave.activeLanes();
  LaneMask written = dpp.written;
  for (uint32_t lane = 0; lane < kMaxLanes; ++lane) {
    const bool isRead = hasLane(readable, dpp.sources[lane]);
    to[lane] = isRead ? from[dpp.sources[lane]] : 0;
    if (!isRead && !dpp.fillsWithZero) written &= ~(LaneMask{1} << lane);
  }
  return written;
}

/// The other lanes get zeros.
[[gnu::noinline]] void computeEachLane(const Step& step, FloatMode mode, LaneMask lanes,
                                       const Formula::Sources& sources, Formula::Results& results) {
  const Formula& formula = *step.formula;
  const bool saturates = step.clamps && formula.computeSaturated != nullptr;
  const Formula::ComputeLane compute = saturates ? formula.computeSaturated : formula.computeLane;
  const uint32_t rounding = formula.result.isFloat() ? mode.roundingOf(formula.result) : 0;
  constexpr std::array kDirections = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  results = {};
  if (rounding != 0) std::fesetround(kDirections[rounding]);
  for (const uint32_t lane : EachLane{lanes}) {
    const auto source = [&](size_t index) {
      return index < formula.sourceCount ? bitsOfLane(sources[index], formula.sources[index], lane) : 0;
    };
    const auto [value, flag] = compute(source(0), source(1), source(2), source(3));
    results.value[0][lane] = value;
    results.value[1][lane] = value >> 32U;
    results.flag[lane] = flag ? UINT32_MAX : 0;
  }
  if (rounding != 0) std::fesetround(FE_TONEAREST);
}

// ---- The stages of every step

/// One step as it runs on the first `kLanes` lanes.
template <size_t kLanes>
class Execution {
 public:
  [[gnu::always_inline]] void compute(const Step& step, const Wave& wave) {
    written_ = wave.activeLanes();
    const Formula& formula = *step.formula;
    Formula::Sources sources;
    for (size_t index = 0; index < sources.size(); ++index)
      sources[index] = &wave.vectors[step.sources[index].operand.index];
    for (const uint32_t index : EachLane{wave.mode.isPlain() ? step.staged : firstLanes(formula.sourceCount)})
      sources[index] = stage(step, index, wave);
    const bool saturates = step.clamps && formula.computeSaturated != nullptr;
    if (formula.computeRuns != nullptr && !saturates && wave.mode.roundsToNearest()) {
      formula.computeRuns(sources, results_, kLanes / kRun);
    } else {
      computeEachLane(step, wave.mode, written_, sources, results_);
    }
    if ((step.clamps || !wave.mode.isPlain()) && formula.result.isFloat())
      finishFloats(step, wave.mode, results_.value, kLanes);
  }

  [[gnu::always_inline]] void write(const Step& step, Wave& wave) {
    if (const Operand& operand = step.destination.operand; operand.isVector()) {
      VectorRegister* registers = &wave.vectors[operand.index];
      if (!step.destination.field.isWhole()) insert(step.destination, *registers);
      merge(results_.value[0], registers[0]);
      if (step.formula->result.bits == 64) merge(results_.value[1], registers[1]);
    }
    if (!step.formula->hasFlag) return;
    const LaneMask flags = gather(results_.flag) & written_;
    wave.write(step.flags, flags);
    if (step.writesExec) wave.setActiveLanes(flags);
  }

 private:
  static std::span<uint32_t, kLanes> wordsOf(VectorRegister& whole) {
    return std::span(whole).first<kLanes>();
  }

  [[gnu::always_inline]] static void spread(LaneMask mask, VectorRegister& flags) {
    for (size_t first = 0; first < kLanes; first += kRun) {
      const uint32_t word = mask >> first;
      for (uint32_t lane = 0; lane < kRun; ++lane)
        flags[first + lane] = (word & 1U << lane) != 0 ? UINT32_MAX : 0;
    }
  }

  [[gnu::always_inline]] static LaneMask gather(const VectorRegister& flags) {
    LaneMask mask = 0;
    for (size_t first = 0; first < kLanes; first += kRun) {
      uint32_t word = 0;
      for (uint32_t lane = 0; lane < kRun; ++lane) word |= flags[first + lane] & 1U << lane;
      mask |= LaneMask{word} << first;
    }
    return mask;
  }

  [[gnu::always_inline]] const VectorRegister* stage(const Step& step, size_t index, const Wave& wave) {
    const Source& source = step.sources[index];
    const Operand& operand = source.operand;
    const ValueType type = step.formula->sources[index];
    Value& value = values_[index];
    if (operand.isVector()) {
      const VectorRegister* registers = &wave.vectors[operand.index];
      for (uint32_t part = 0; part < type.registers(); ++part) {
        if (step.dpp && index == 0) {
          written_ &= moveLanes(*step.dpp, wave, registers[part], value[part]);
        } else {
          std::memcpy(&value[part], &registers[part], kLanes * sizeof(uint32_t));
        }
      }
    } else if (type.isFlag()) {
      spread(wave.read(operand), value[0]);
    } else {
      const uint64_t bits = wave.read(operand);
      std::ranges::fill(wordsOf(value[0]), static_cast<uint32_t>(bits));
      if (type.bits == 64) std::ranges::fill(wordsOf(value[1]), static_cast<uint32_t>(bits >> 32U));
    }
    if (source.isModified()) modify(source, wordsOf(value[type.registers() - 1]));
    if (!wave.mode.isPlain() && wave.mode.flushesSources(type) && !step.formula->keepsSubnormals)
      flush(value, type, kLanes);
    return value.data();
  }

  [[gnu::always_inline]] static void modify(const Source& source, std::span<uint32_t, kLanes> words) {
    const auto [offset, bits] = source.field;
    if (const std::optional<uint8_t> highOffset = source.highOffset) {
      for (uint32_t& word : words) word = (word >> offset & UINT16_MAX) | word >> *highOffset << 16U;
    } else if (source.operand.isSignExtended) {
      for (uint32_t& word : words) word = static_cast<int32_t>(word << (32 - offset - bits)) >> (32 - bits);
    } else if (!source.field.isWhole()) {
      for (uint32_t& word : words) word = word << (32 - offset - bits) >> (32 - bits);
    }
    if (source.isWidened) {
      for (uint32_t& word : words) word = toBits(static_cast<f32>(fromBits<f16>(word)));
    }
    const uint32_t kept = ~source.clearedBits;
    const uint32_t flipped = source.flippedBits;
    for (uint32_t& word : words) word = (word & kept) ^ flipped;
  }

  /// Makes the result the whole of the register's new value.
  [[gnu::always_inline]] void insert(const Destination& destination, const VectorRegister& old) {
    const auto [offset, bits] = destination.field;
    const std::span words = wordsOf(results_.value[0]);
    if (destination.rest == Destination::Rest::sign_extended) {
      for (uint32_t& word : words) word = static_cast<int32_t>(word << (32 - bits)) >> (32 - bits) << offset;
      return;
    }
    const uint32_t mask = ((1U << bits) - 1) << offset;
    const uint32_t kept = destination.rest == Destination::Rest::kept ? ~mask : 0;
    for (size_t lane = 0; lane < kLanes; ++lane)
      words[lane] = (words[lane] << offset & mask) | (old[lane] & kept);
  }

  [[gnu::always_inline]] void merge(const VectorRegister& __restrict from,
                                    VectorRegister& __restrict to) const {
    if (written_ == firstLanes(kLanes)) {
      std::memcpy(&to, &from, kLanes * sizeof(uint32_t));
      return;
    }
    VectorRegister isWritten;
    spread(written_, isWritten);
    for (size_t lane = 0; lane < kLanes; ++lane) to[lane] ^= (to[lane] ^ from[lane]) & isWritten[lane];
  }

  LaneMask written_;
  std::array<Value, Formula::kMaxSources> values_;
  Formula::Results results_;
};

template <size_t kLanes>
[[gnu::always_inline]] inline void runOn(std::span<const Step> steps, Wave& wave) {
  Execution<kLanes> first;
  first.compute(steps.front(), wave);
  if (steps.size() > 1) {
    Execution<kLanes> second;
    second.compute(steps.back(), wave);
    // The two may be the halves of one register, so each merges with what is there when it writes.
    second.write(steps.back(), wave);
  }
  first.write(steps.front(), wave);
}

[[KZIG_WIDE_VECTORS]] void runWide(std::span<const Step> steps, Wave& wave) {
  if (wave.activeLanes() >> kRun == 0) return runOn<kRun>(steps, wave);
  runOn<kMaxLanes>(steps, wave);
}

void runNarrow(std::span<const Step> steps, Wave& wave) { runOn<kMaxLanes>(steps, wave); }

}  // namespace

RunSteps stepRunner() { return hasWideVectors() ? runWide : runNarrow; }

}  // namespace kzig::sim::gcn
