// The instructions of the scalar ALU that no vector instruction shares a row with.

#include <fmt/core.h>

#include "sim/gcn/formula.h"
#include "sim/gcn/rows/bits.h"
#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

/// Most instructions set SCC so.
template <typename T>
Flagged<T> tested(T value) {
  return {value, value != 0};
}

Flagged<u32> withCarry(u64 sum) { return {static_cast<u32>(sum), sum > UINT32_MAX}; }

Flagged<i32> withOverflow(i64 sum) { return {static_cast<i32>(sum), sum != static_cast<i32>(sum)}; }

/// The offset of the field is in the low bits of `place`, and its width from bit 16.
template <typename T>
Flagged<T> extract(T value, u32 place) {
  return tested(bitField(value, place % kWidth<T>, std::min<u32>(bitsAt(place, 16, 7), kWidth<T>)));
}

/// `pattern << (index * stride)` for each group of `groupBits` bits of `value` that has any set.
u64 forEachGroup(u64 value, u32 groupBits, u64 pattern, u32 stride) {
  u64 result = 0;
  for (u32 index = 0; index * std::max(groupBits, stride) < 64; ++index) {
    if (bitsAt(value, index * groupBits, groupBits) != 0) result |= pattern << (index * stride);
  }
  return result;
}

/// Makes EXEC a function of a source and itself, and keeps its old value or else its new one.
class ChangeExec final : public Instruction {
 public:
  using Combine = u64 (*)(u64 source, u64 lanes);

  ChangeExec(const Statement& statement, Combine combine)
      : Instruction(Reach::wave),
        combine_(combine),
        savesOld_(statement.name().find("saveexec") != std::string_view::npos),
        exec_(Operand::scalars(exec, statement.name().ends_with("64") ? 2 : 1)),
        destination_(use(statement.operand(0))),
        source_(use(statement.operand(1)).as({static_cast<uint8_t>(32 * exec_.count)})) {}

 private:
  void execute(Wave& wave) const override {
    const u64 old = wave.read(exec_);
    wave.write(exec_, combine_(wave.read(source_), old));
    wave.scalars[scc] = wave.read(exec_) != 0 ? 1 : 0;
    wave.write(destination_, savesOld_ ? old : wave.read(exec_));
  }

  Combine combine_;
  bool savesOld_;
  Operand exec_;
  Operand destination_;
  Operand source_;
};

/// A move from or to the register that is M0 further on. One that is out of range is s0, or is not written.
class MoveRelative final : public Instruction {
 public:
  MoveRelative(const Statement& statement, bool indexesSource)
      : Instruction(Reach::machine),
        indexesSource_(indexesSource),
        destination_(use(statement.operand(0))),
        source_(use(statement.operand(1)).as({static_cast<uint8_t>(32 * destination_.count)})) {}

 private:
  void execute(Wave& wave) const override {
    const Operand& base = indexesSource_ ? source_ : destination_;
    const u64 index = u64{base.index} + wave.scalars[m0];
    const bool isInRange = index + base.count <= vcc;
    const Operand indexed = Operand::scalars(isInRange ? index : 0, base.count);
    if (indexesSource_) return wave.write(destination_, wave.read(indexed));
    if (isInRange) wave.write(indexed, wave.read(source_));
  }

  bool indexesSource_;
  Operand destination_;
  Operand source_;
};

void addArithmetic(Table& table) {
  addSerial(table, "s_add_u32", [](u32 a, u32 b) { return withCarry(u64{a} + b); });
  addSerial(table, "s_sub_u32", [](u32 a, u32 b) { return withCarry(u64{a} - b); });
  addSerial(table, "s_addc_u32", [](u32 a, u32 b, bool carry) { return withCarry(u64{a} + b + carry); });
  addSerial(table, "s_subb_u32", [](u32 a, u32 b, bool borrow) { return withCarry(u64{a} - b - borrow); });
  addSerial(table, "s_add_i32", [](i32 a, i32 b) { return withOverflow(i64{a} + b); });
  addSerial(table, "s_sub_i32", [](i32 a, i32 b) { return withOverflow(i64{a} - b); });
  addSerial(table, "s_lshl1_add_u32", [](u32 a, u32 b) { return withCarry((u64{a} << 1U) + b); });
  addSerial(table, "s_lshl2_add_u32", [](u32 a, u32 b) { return withCarry((u64{a} << 2U) + b); });
  addSerial(table, "s_lshl3_add_u32", [](u32 a, u32 b) { return withCarry((u64{a} << 3U) + b); });
  addSerial(table, "s_lshl4_add_u32", [](u32 a, u32 b) { return withCarry((u64{a} << 4U) + b); });
  addSerial(table, "s_abs_i32", [](i32 a) { return tested<u32>(std::abs(i64{a})); });
  addSerial(table, "s_absdiff_i32",
            [](u32 a, u32 b) { return tested<u32>(std::abs(signExtend(a - b, 32))); });
  addSerial(table, "s_min_i32", [](i32 a, i32 b) { return Flagged<i32>{std::min(a, b), a < b}; });
  addSerial(table, "s_min_u32", [](u32 a, u32 b) { return Flagged<u32>{std::min(a, b), a < b}; });
  addSerial(table, "s_max_i32", [](i32 a, i32 b) { return Flagged<i32>{std::max(a, b), a >= b}; });
  addSerial(table, "s_max_u32", [](u32 a, u32 b) { return Flagged<u32>{std::max(a, b), a >= b}; });

  addSerial(table, "s_movk_i32 s_sext_i32_i16", [](i16 a) { return i32{a}; });
  addSerial(table, "s_sext_i32_i8", [](u32 a) { return static_cast<i32>(signExtend(a, 8)); });
  addSerial(table, "s_cmovk_i32", [](i16 a, bool moves, i32 old) { return moves ? i32{a} : old; });
  addSerial(table, "s_addk_i32", [](i16 a, i32 old) { return withOverflow(i64{old} + a); });
  addSerial(table, "s_mulk_i32", [](i16 a, u32 old) { return old * a; });

  addSerial(table, "s_pack_ll_b32_b16", [](Pair<u16> a, Pair<u16> b) { return Pair<u16>{a.low, b.low}; });
  addSerial(table, "s_pack_lh_b32_b16", [](Pair<u16> a, Pair<u16> b) { return Pair<u16>{a.low, b.high}; });
  addSerial(table, "s_pack_hl_b32_b16", [](Pair<u16> a, Pair<u16> b) { return Pair<u16>{a.high, b.low}; });
  addSerial(table, "s_pack_hh_b32_b16", [](Pair<u16> a, Pair<u16> b) { return Pair<u16>{a.high, b.high}; });
  addSerial(table, "s_bitreplicate_b64_b32", [](u32 a) { return forEachGroup(a, 1, 0b11, 2); });
  addSerial(table, "s_cls_i32_i64 s_flbit_i32_i64", [](i64 a) { return leadingSignBits(a); });
}

/// `{0}` in a name is the width.
template <typename T>
void addBitwise(Table& table) {
  using Signed = std::make_signed_t<T>;
  const auto row = [&](std::string_view names, auto lambda) {
    addSerial(table, fmt::format(fmt::runtime(names), kWidth<T>), lambda);
  };
  row("s_mov_b{0}", [](T a) { return a; });
  row("s_cmov_b{0}", [](T a, bool moves, T old) { return moves ? a : old; });
  row("s_cselect_b{0}", [](T a, T b, bool isFirst) { return isFirst ? a : b; });
  row("s_not_b{0}", [](T a) { return tested(~a); });
  row("s_and_b{0}", [](T a, T b) { return tested(a & b); });
  row("s_or_b{0}", [](T a, T b) { return tested(a | b); });
  row("s_xor_b{0}", [](T a, T b) { return tested(a ^ b); });
  row("s_nand_b{0}", [](T a, T b) { return tested(~(a & b)); });
  row("s_nor_b{0}", [](T a, T b) { return tested(~(a | b)); });
  row("s_xnor_b{0}", [](T a, T b) { return tested(~(a ^ b)); });
  row("s_and_not1_b{0} s_andn2_b{0}", [](T a, T b) { return tested(a & ~b); });
  row("s_or_not1_b{0} s_orn2_b{0}", [](T a, T b) { return tested(a | ~b); });
  row("s_lshl_b{0}", [](T a, u32 count) { return tested(a << count % kWidth<T>); });
  row("s_lshr_b{0}", [](T a, u32 count) { return tested(a >> count % kWidth<T>); });
  row("s_ashr_i{0}", [](Signed a, u32 count) { return tested(a >> count % kWidth<T>); });
  row("s_bfe_u{0}", [](T a, u32 place) { return extract(a, place); });
  row("s_bfe_i{0}", [](Signed a, u32 place) { return extract(a, place); });
  row("s_bfm_b{0}", [](u32 width, u32 offset) { return fieldMask<T>(width, offset); });
  row("s_brev_b{0}", [](T a) { return reversed(a); });
  row("s_bcnt0_i32_b{0}", [](T a) { return tested(std::popcount(~a)); });
  row("s_bcnt1_i32_b{0}", [](T a) { return tested(std::popcount(a)); });
  row("s_ff0_i32_b{0}", [](T a) { return trailingZeros(~a); });
  row("s_ctz_i32_b{0} s_ff1_i32_b{0}", [](T a) { return trailingZeros(a); });
  row("s_clz_i32_u{0} s_flbit_i32_b{0}", [](T a) { return leadingZeros(a); });
  row("s_bitset0_b{0}", [](u32 bit, T old) { return old & ~fieldMask<T>(1, bit); });
  row("s_bitset1_b{0}", [](u32 bit, T old) { return old | fieldMask<T>(1, bit); });
  row("s_bitcmp0_b{0}", [](T a, u32 bit) { return (a & fieldMask<T>(1, bit)) == 0; });
  row("s_bitcmp1_b{0}", [](T a, u32 bit) { return (a & fieldMask<T>(1, bit)) != 0; });
  row("s_wqm_b{0}", [](T a) { return tested<T>(forEachGroup(a, 4, 0b1111, 4)); });
  row("s_quadmask_b{0}", [](T a) { return tested<T>(forEachGroup(a, 4, 1, 1)); });
}

void addExecChanges(Table& table) {
  const auto row = [&](std::initializer_list<std::string_view> stems, ChangeExec::Combine combine) {
    for (const std::string_view stem : stems)
      table.addClass<ChangeExec>(fmt::format("s_{0}exec_b32 s_{0}exec_b64", stem), combine);
  };
  row({"and_save"}, [](u64 a, u64 lanes) { return a & lanes; });
  row({"or_save"}, [](u64 a, u64 lanes) { return a | lanes; });
  row({"xor_save"}, [](u64 a, u64 lanes) { return a ^ lanes; });
  row({"nand_save"}, [](u64 a, u64 lanes) { return ~(a & lanes); });
  row({"nor_save"}, [](u64 a, u64 lanes) { return ~(a | lanes); });
  row({"xnor_save"}, [](u64 a, u64 lanes) { return ~(a ^ lanes); });
  row({"and_not0_save", "andn1_save", "and_not0_wr", "andn1_wr"},
      [](u64 a, u64 lanes) { return ~a & lanes; });
  row({"and_not1_save", "andn2_save", "and_not1_wr", "andn2_wr"},
      [](u64 a, u64 lanes) { return a & ~lanes; });
  row({"or_not0_save", "orn1_save"}, [](u64 a, u64 lanes) { return ~a | lanes; });
  row({"or_not1_save", "orn2_save"}, [](u64 a, u64 lanes) { return a | ~lanes; });
}

}  // namespace

void addScalarRows(Table& table) {
  addArithmetic(table);
  addBitwise<u32>(table);
  addBitwise<u64>(table);
  addExecChanges(table);
  table.addClass<MoveRelative>("s_movrels_b32 s_movrels_b64", true);
  table.addClass<MoveRelative>("s_movreld_b32 s_movreld_b64", false);
}

}  // namespace kzig::sim::gcn
