// From the text of a vector ALU instruction to its steps.

#include <algorithm>

#include "sim/gcn/lane_patterns.h"
#include "sim/gcn/vector_unit.h"

namespace kzig::sim::gcn {
namespace {

constexpr uint32_t kAllSources = 0b111;
constexpr ValueType kWidened = {16, ValueType::Kind::ieee_float};

bool hasBit(uint32_t list, size_t index) { return (list >> index & 1) != 0; }

bool contains(std::string_view name, std::string_view part) { return name.find(part) != name.npos; }

Field halfField(bool isHigh) { return {static_cast<uint8_t>(isHigh ? 16 : 0), 16}; }

/// In the last register of a value of this width.
uint32_t signBit(uint32_t bits) { return 1U << ((bits - 1) % 32); }

// ---- Operands

/// With the operands as the text has them, and those that it implies.
Step plainStep(Statement& statement, const Formula& formula) {
  const std::string_view name = statement.name();
  Step step = {.formula = &formula, .writesExec = name.starts_with("v_cmpx_")};
  size_t next = 0;
  if (formula.result.bits != 0) step.destination.operand = statement.operand(next++);
  if (formula.result.bits != 0 && !step.destination.operand.isVector()) throw NotCovered();
  if (formula.hasFlag && !(step.writesExec && statement.isa.isRdna())) step.flags = statement.operand(next++);
  for (size_t index = 0; index < formula.sourceCount; ++index) {
    Operand& operand = step.sources[index].operand;
    if (next < statement.operands.size()) {
      operand = statement.operand(next++);
    } else if (contains(name, "_iu")) {
      // The dot products of either signedness tell theirs in this way.
      operand = Operand::constant(statement.takeList("neg_lo").value_or(0));
    } else if (formula.selector) {
      operand = Operand::constant(*formula.selector);
    } else {
      operand = formula.sources[index].isFlag() ? statement.impliedMask() : step.destination.operand;
    }
  }
  if (name.starts_with("v_movrels")) step.indexed |= 1;
  if (name == "v_movreld_b32" || name == "v_movrelsd_b32") step.indexed |= kIndexedDestination;
  return step;
}

void takeOutputModifiers(Statement& statement, Step& step) {
  const Formula& formula = *step.formula;
  // In a comparison it only asks for an exception.
  step.clamps = statement.takeFlag("clamp") && formula.result.bits != 0;
  if (step.clamps && !formula.result.isFloat() && formula.computeSaturated == nullptr) throw NotCovered();
  if (const std::optional<int64_t> factor = statement.takeNumber("mul")) step.scale = *factor == 2 ? 1 : 2;
  if (statement.takeFlag("div")) step.scale = -1;
}

/// Gives the constants their bits, and turns `abs` and `neg` into masks.
void applyTypes(Step& step) {
  for (size_t index = 0; index < step.formula->sourceCount; ++index) {
    Source& source = step.sources[index];
    const ValueType type = step.formula->sources[index];
    source.operand = source.operand.as(source.isWidened ? kWidened : type);
    const uint32_t sign = signBit(type.bits) | (type.isPair ? signBit(16) : 0);
    if (source.operand.isAbsolute) source.clearedBits |= sign;
    if (source.operand.isNegated) source.flippedBits ^= sign;
  }
}

// ---- Halves of registers

void selectHalf(Operand& operand, Field& field, bool isHigh) {
  operand.halves = isHigh ? Halves::high : Halves::low;
  field = halfField(isHigh);
}

/// For 16-bit operands, which either name their half or have a bit in `op_sel`.
void selectHalves(const Statement& statement, Step& step, uint32_t selection) {
  const Formula& formula = *step.formula;
  for (size_t index = 0; index < formula.sourceCount; ++index) {
    Source& source = step.sources[index];
    const bool isNamed = source.operand.halves != Halves::both;
    if (formula.sources[index].bits != 16 && !isNamed) continue;
    selectHalf(source.operand, source.field,
               isNamed ? source.operand.halves == Halves::high : hasBit(selection, index));
  }
  if (formula.result.bits != 16) return;
  // Before RDNA, only the instructions that can choose a half keep the other.
  const bool isOld = statement.hasEncodingSuffix || contains(statement.name(), "_legacy_");
  if (isOld && !statement.isa.isRdna()) return;
  auto& [operand, field, rest] = step.destination;
  const bool isNamed = operand.halves != Halves::both;
  selectHalf(operand, field,
             isNamed ? operand.halves == Halves::high : hasBit(selection, formula.sourceCount));
}

/// The dot products take both halves of a source at once, with the modifiers of a packed instruction.
void selectPairs(Statement& statement, Step& step, uint32_t lowSelection) {
  const uint32_t highSelection = statement.takeList("op_sel_hi").value_or(kAllSources);
  const uint32_t lowNegation = statement.takeList("neg_lo").value_or(0);
  const uint32_t highNegation = statement.takeList("neg_hi").value_or(0);
  for (size_t index = 0; index < step.formula->sourceCount; ++index) {
    Source& source = step.sources[index];
    const ValueType type = step.formula->sources[index];
    if (hasBit(lowNegation, index)) source.flippedBits ^= signBit(type.isPair ? 16 : type.bits);
    if (!type.isPair) continue;
    if (hasBit(highNegation, index)) source.flippedBits ^= signBit(32);
    source.field = halfField(hasBit(lowSelection, index));
    source.highOffset = halfField(hasBit(highSelection, index)).offset;
  }
}

/// Each source of `v_fma_mix` is an f32, or a half that holds an f16.
void selectMixed(Statement& statement, Step& step) {
  const uint32_t selection = statement.takeList("op_sel").value_or(0);
  const uint32_t widening = statement.takeList("op_sel_hi").value_or(0);
  for (size_t index = 0; index < step.formula->sourceCount; ++index) {
    Source& source = step.sources[index];
    source.isWidened = hasBit(widening, index);
    if (source.isWidened) selectHalf(source.operand, source.field, hasBit(selection, index));
  }
  if (step.formula->result.bits == 16)
    selectHalf(step.destination.operand, step.destination.field, contains(statement.name(), "mixhi"));
}

/// The step for the low or the high half of a packed instruction. A half of 32 bits is a register.
Step packedStep(Step step, bool isHigh, uint32_t selection, uint32_t negation) {
  const auto select = [&](Operand& operand, Field& field, bool takesHigh) {
    if (step.formula->result.bits == 16) return selectHalf(operand, field, takesHigh);
    operand = operand.part(takesHigh ? 1 : 0);
  };
  select(step.destination.operand, step.destination.field, isHigh);
  for (size_t index = 0; index < step.formula->sourceCount; ++index) {
    Source& source = step.sources[index];
    select(source.operand, source.field, hasBit(selection, index));
    if (hasBit(negation, index)) source.flippedBits ^= signBit(step.formula->sources[index].bits);
  }
  return step;
}

InstructionPointer decodePacked(Statement& statement, Step step) {
  const uint32_t lowSelection = statement.takeList("op_sel").value_or(0);
  uint32_t highSelection = statement.takeList("op_sel_hi").value_or(kAllSources);
  applyTypes(step);
  const Step low = packedStep(step, false, lowSelection, statement.takeList("neg_lo").value_or(0));
  if (statement.name() == "v_pk_mov_b32") {
    // It alone makes its high half of its second source.
    step.sources[0].operand = statement.operand(2).as(step.formula->result);
    highSelection = lowSelection >> 1U;
  }
  return makeVectorInstruction(
      low, packedStep(step, true, highSelection, statement.takeList("neg_hi").value_or(0)));
}

// ---- SDWA and DPP

/// From `BYTE_0` to `BYTE_3`, `WORD_0`, `WORD_1` or `DWORD`.
Field fieldNamed(std::string_view name) {
  if (name == "DWORD") return {};
  const uint8_t bits = name.starts_with("BYTE") ? 8 : 16;
  return {static_cast<uint8_t>(bits * (name.back() - '0')), bits};
}

/// False if the instruction is not SDWA.
bool takeSdwa(Statement& statement, Step& step) {
  const std::optional<std::string_view> first = statement.takeText("src0_sel");
  if (!first) return false;
  step.sources[0].field = fieldNamed(*first);
  step.sources[1].field = fieldNamed(statement.takeText("src1_sel").value_or("DWORD"));
  step.destination.field = fieldNamed(statement.takeText("dst_sel").value_or("DWORD"));
  const std::optional<std::string_view> rest = statement.takeText("dst_unused");
  if (rest == "UNUSED_PAD") step.destination.rest = Destination::Rest::zeroed;
  if (rest == "UNUSED_SEXT") step.destination.rest = Destination::Rest::sign_extended;
  return true;
}

std::optional<uint32_t> takeDppControl(Statement& statement) {
  using Named = std::pair<std::string_view, DppControl>;
  constexpr auto kWithAmount = std::to_array<Named>({{"row_shl", row_shl},
                                                     {"row_shr", row_shr},
                                                     {"row_ror", row_ror},
                                                     {"row_share", row_share},
                                                     {"row_newbcast", row_share},
                                                     {"row_xmask", row_xmask}});
  constexpr auto kFixed = std::to_array<Named>({{"wave_shl", wave_shl},
                                                {"wave_rol", wave_rol},
                                                {"wave_shr", wave_shr},
                                                {"wave_ror", wave_ror},
                                                {"row_mirror", row_mirror},
                                                {"row_half_mirror", row_half_mirror}});
  for (const auto& [name, control] : kWithAmount) {
    if (const std::optional<int64_t> amount = statement.takeNumber(name)) return control + *amount;
  }
  for (const auto& [name, control] : kFixed) {
    if (statement.takeFlag(name)) return control;
  }
  if (const std::optional<int64_t> lane = statement.takeNumber("row_bcast"))
    return *lane == 15 ? row_bcast15 : row_bcast31;
  return statement.takeList("quad_perm", 2);
}

std::optional<Dpp> takeDpp(Statement& statement) {
  if (!statement.hasModifiers()) return std::nullopt;
  const std::optional<uint32_t> pattern = statement.takeList("dpp8", 3);
  const std::optional<uint32_t> control = takeDppControl(statement);
  if (!pattern && !control) return std::nullopt;
  const uint32_t rows = statement.takeNumber("row_mask").value_or(0xf);
  const uint32_t banks = statement.takeNumber("bank_mask").value_or(0xf);
  Dpp dpp = {.readsInactive = statement.takeFlag("fi"),
             .fillsWithZero = pattern || statement.takeFlag("bound_ctrl")};
  for (uint32_t lane = 0; lane < kMaxLanes; ++lane) {
    dpp.sources[lane] = std::min(pattern ? dpp8Source(lane, *pattern) : dppSource(lane, *control), kMaxLanes);
    if (isDppWritten(lane, rows, banks)) dpp.written |= LaneMask{1} << lane;
  }
  return dpp;
}

}  // namespace

InstructionPointer decodeVector(Statement& statement, const Formula& formula) {
  Step step = plainStep(statement, formula);
  takeOutputModifiers(statement, step);
  step.dpp = takeDpp(statement);
  if (statement.name().starts_with("v_pk_")) return decodePacked(statement, step);
  if (statement.name().starts_with("v_fma_mix")) {
    selectMixed(statement, step);
  } else if (!takeSdwa(statement, step)) {
    const uint32_t selection = statement.takeList("op_sel").value_or(0);
    selectHalves(statement, step, selection);
    if (statement.name().starts_with("v_dot")) selectPairs(statement, step, selection);
  }
  applyTypes(step);
  return makeVectorInstruction(step);
}

}  // namespace kzig::sim::gcn
