// Runs the steps of a vector ALU instruction. Each stage is a loop over lanes that the host does several at a
// time. They stop at the last active lane, and only the one that writes heeds the inactive ones before it.

#include "sim/gcn/vector_unit.h"

#include <cfenv>
#include <cstring>

#include "sim/gcn/floats.h"

namespace kzig::sim::gcn {
namespace {

/// Room for a value of any type.
using Value = std::array<VectorRegister, 2>;

// ---- Masks

/// With these, a loop can test bits without shifting each lane by its own amount.
constexpr std::array<uint32_t, 32> kLaneBits = [] {
  std::array<uint32_t, 32> bits = {};
  for (uint32_t lane = 0; lane < bits.size(); ++lane) bits[lane] = 1U << lane;
  return bits;
}();

/// Up to the next multiple of 32 lanes.
void spread(LaneMask mask, VectorRegister& flags, uint32_t lanes) {
  for (size_t first = 0; first < lanes; first += kLaneBits.size()) {
    const uint32_t word = mask >> first;
    for (size_t lane = 0; lane < kLaneBits.size(); ++lane)
      flags[first + lane] = (word & kLaneBits[lane]) != 0 ? UINT32_MAX : 0;
  }
}

LaneMask gather(const VectorRegister& flags, uint32_t lanes) {
  LaneMask mask = 0;
  for (size_t first = 0; first < lanes; first += kLaneBits.size()) {
    uint32_t word = 0;
    const size_t count = std::min(lanes - first, kLaneBits.size());
    for (size_t lane = 0; lane < count; ++lane) word |= flags[first + lane] & kLaneBits[lane];
    mask |= LaneMask{word} << first;
  }
  return mask;
}

// ---- Floats

/// Calls `change` with each lane's float, as its own type, and keeps what that returns.
template <typename Change>
void changeFloats(Value& value, ValueType type, uint32_t lanes, Change change) {
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    uint32_t& low = value[0][lane];
    if (type.bits == 16) low = toBits(change(fromBits<f16>(low)));
    if (type.bits == 32) low = toBits(change(fromBits<f32>(low)));
    if (type.bits != 64) continue;
    const uint64_t bits = toBits(change(detail::readLane<f64>(value.data(), lane)));
    low = bits;
    value[1][lane] = bits >> 32U;
  }
}

void flush(Value& value, ValueType type, uint32_t lanes) {
  changeFloats(value, type, lanes, [](auto number) { return flushed(number); });
}

void finishFloats(const Step& step, FloatMode mode, Value& value, uint32_t lanes) {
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

// ---- Sources

void modify(const Source& source, ValueType type, Value& value, uint32_t lanes) {
  const std::span<uint32_t> words(value[type.registers() - 1].data(), lanes);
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

/// One step as it runs.
class Execution {
 public:
  void compute(const Step& step, Wave& wave) {
    written_ = wave.activeLanes();
    lanes_ = std::bit_width(written_);
    const Formula& formula = *step.formula;
    Formula::Sources sources = {};
    for (size_t index = 0; index < formula.sourceCount; ++index) sources[index] = fetch(step, index, wave);
    const bool saturates = step.clamps && formula.computeSaturated != nullptr;
    const uint32_t rounding = formula.result.isFloat() ? wave.mode.roundingOf(formula.result) : 0;
    constexpr std::array kDirections = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    if (rounding != 0) std::fesetround(kDirections[rounding]);
    (saturates ? formula.computeSaturated : formula.compute)(sources, results_, lanes_);
    if (rounding != 0) std::fesetround(FE_TONEAREST);
    if (formula.result.isFloat() && (step.clamps || !wave.mode.isPlain()))
      finishFloats(step, wave.mode, results_.value, lanes_);
  }

  void write(const Step& step, Wave& wave) {
    if (const Operand& operand = step.destination.operand; operand.isVector()) {
      VectorRegister* registers = &wave.vectors[operand.index];
      if (!step.destination.field.isWhole()) insert(step.destination, *registers);
      for (uint32_t index = 0; index < step.formula->result.registers(); ++index)
        merge(results_.value[index], registers[index]);
    }
    if (!step.formula->hasFlag) return;
    const LaneMask flags = gather(results_.flag, lanes_) & written_;
    wave.write(step.flags, flags);
    if (step.writesExec) wave.setActiveLanes(flags);
  }

 private:
  const VectorRegister* fetch(const Step& step, size_t index, const Wave& wave) {
    const Source& source = step.sources[index];
    const Operand& operand = source.operand;
    const ValueType type = step.formula->sources[index];
    const bool isFlushed =
        !wave.mode.isPlain() && wave.mode.flushesSources(type) && !step.formula->keepsSubnormals;
    const bool isMoved = index == 0 && step.dpp;
    Value& value = values_[index];
    if (operand.isVector()) {
      const VectorRegister* registers = &wave.vectors[operand.index];
      if (!source.isModified() && !isFlushed && !isMoved) return registers;
      for (uint32_t part = 0; part < type.registers(); ++part) {
        if (isMoved) move(*step.dpp, wave, registers[part], value[part]);
        if (!isMoved) value[part] = registers[part];
      }
    } else if (type.isFlag()) {
      spread(wave.read(operand), value[0], lanes_);
    } else {
      const uint64_t bits = wave.read(operand);
      value[0].fill(bits);
      if (type.bits == 64) value[1].fill(bits >> 32U);
    }
    if (source.isModified()) modify(source, type, value, lanes_);
    if (isFlushed) flush(value, type, lanes_);
    return value.data();
  }

  void move(const Dpp& dpp, const Wave& wave, const VectorRegister& from, VectorRegister& to) {
    const LaneMask readable = dpp.readsInactive ? wave.allLanes : wave.activeLanes();
    written_ &= dpp.written;
    for (uint32_t lane = 0; lane < lanes_; ++lane) {
      const bool isRead = hasLane(readable, dpp.sources[lane]);
      to[lane] = isRead ? from[dpp.sources[lane]] : 0;
      if (!isRead && !dpp.fillsWithZero) written_ &= ~(LaneMask{1} << lane);
    }
  }

  /// Makes the result the whole of the register's new value.
  void insert(const Destination& destination, const VectorRegister& old) {
    const auto [offset, bits] = destination.field;
    const uint32_t mask = ((1U << bits) - 1) << offset;
    const uint32_t kept = destination.rest == Destination::Rest::kept ? ~mask : 0;
    const std::span<uint32_t> words(results_.value[0].data(), lanes_);
    if (destination.rest == Destination::Rest::sign_extended) {
      for (uint32_t& word : words) word = static_cast<uint32_t>(signExtend(word, bits)) << offset;
      return;
    }
    for (size_t lane = 0; lane < words.size(); ++lane)
      words[lane] = (words[lane] << offset & mask) | (old[lane] & kept);
  }

  void merge(const VectorRegister& from, VectorRegister& to) const {
    const size_t lanes = lanes_;
    if (written_ == firstLanes(lanes)) {
      std::memcpy(to.data(), from.data(), lanes * sizeof(uint32_t));
      return;
    }
    VectorRegister isWritten;
    spread(written_, isWritten, lanes);
    for (size_t lane = 0; lane < lanes; ++lane) to[lane] ^= (to[lane] ^ from[lane]) & isWritten[lane];
  }

  LaneMask written_;
  uint32_t lanes_;
  std::array<Value, Formula::kMaxSources> values_;
  Formula::Results results_;
};

/// Adds M0 to the numbers of registers. A source beyond the wave's registers is v0, and a result for one is
/// dropped.
Step withIndexing(Step step, const Wave& wave) {
  const uint32_t which = wave.isIndexing ? bitsAt(wave.scalars[m0], 12, 4) : step.indexed;
  const uint64_t distance = wave.isIndexing ? bitsAt(wave.scalars[m0], 0, 8) : wave.scalars[m0];
  const auto advance = [&](Operand& operand, const Operand& otherwise) {
    if (!operand.isVector()) return;
    const uint32_t end = operand.index < kFirstAccumulator ? wave.vectorEnd : wave.accumulatorEnd;
    operand =
        operand.index + distance + operand.count <= end ? operand.part(distance, operand.count) : otherwise;
  };
  for (uint32_t index = 0; 1U << index < kIndexedDestination; ++index) {
    if (bitsAt(which, index, 1) != 0) advance(step.sources[index].operand, {Operand::Kind::vector});
  }
  if ((which & kIndexedDestination) != 0) advance(step.destination.operand, {});
  return step;
}

class VectorInstruction final : public Instruction {
 public:
  VectorInstruction() : Instruction(Reach::lane) {}

  const std::vector<Step>& steps() const { return steps_; }

  void add(const Step& step) {
    steps_.push_back(step);
    use(step.destination.operand);
    use(step.flags);
    for (const Source& source : step.sources) use(source.operand);
    if (step.formula->hasFlag || step.dpp || std::ranges::any_of(step.formula->sources, &ValueType::isFlag))
      reach = Reach::wave;
    if (step.indexed != 0) reach = Reach::machine;
  }

 private:
  void execute(Wave& wave) const override {
    const Step& first = steps_.front();
    if (steps_.size() > 1) return runBoth(first, steps_.back(), wave);
    if (wave.isIndexing || first.indexed != 0) return runOne(withIndexing(first, wave), wave);
    runOne(first, wave);
  }

  static void runOne(const Step& step, Wave& wave) {
    Execution execution;
    execution.compute(step, wave);
    execution.write(step, wave);
  }

  static void runBoth(const Step& first, const Step& second, Wave& wave) {
    Execution execution;
    execution.compute(first, wave);
    runOne(second, wave);
    execution.write(first, wave);
  }

  std::vector<Step> steps_;
};

}  // namespace

InstructionPointer makeVectorInstruction(const Step& first, const std::optional<Step>& second) {
  auto instruction = std::make_unique<VectorInstruction>();
  instruction->add(first);
  if (second) instruction->add(*second);
  return instruction;
}

void issueTogether(Instruction& first, const Instruction& second) {
  auto* both = dynamic_cast<VectorInstruction*>(&first);
  const auto* other = dynamic_cast<const VectorInstruction*>(&second);
  if (both == nullptr || other == nullptr || both->steps().size() + other->steps().size() != 2)
    throw NotCovered();
  both->add(other->steps().front());
}

}  // namespace kzig::sim::gcn
