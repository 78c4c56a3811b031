#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "sim/gcn/address_spaces.h"
#include "sim/gcn/floats.h"
#include "sim/gcn/machine_code.h"
#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

/// A wave, and the means to run text on it.
class Chip {
 public:
  Chip(std::string_view name, Isa isa) : isa_(isa), code_(name, isa.waveSize) {
    wave().setActiveLanes(wave().allLanes);
    for (VectorRegister& each : wave().vectors) each.fill(0);
  }

  Wave& wave() { return *wave_; }

  /// Null if the bytes start with no instruction that is covered.
  InstructionPointer decodeFirst(std::string_view bytes) const {
    const std::optional<MachineCode::Line> line = code_.disassemble(bytes);
    return line ? decode(line->text, line->bytes, isa_) : nullptr;
  }

  std::vector<InstructionPointer> compile(std::string_view text) const {
    INFO(text);
    const std::optional<std::string> bytes = code_.assemble(text);
    REQUIRE(bytes);
    std::vector<InstructionPointer> instructions;
    for (size_t offset = 0; offset < bytes->size(); offset += instructions.back()->size)
      REQUIRE(instructions.emplace_back(decodeFirst(bytes->substr(offset))) != nullptr);
    return instructions;
  }

  void run(const std::vector<InstructionPointer>& instructions) {
    for (const InstructionPointer& instruction : instructions) instruction->run(wave());
  }

  /// v0 after the text, if it was `kOld` before and the registers after it held `sources`.
  u32 result(std::string_view text, const std::vector<u32>& sources = {}) {
    wave().vectors[0].fill(kOld);
    for (size_t index = 0; index < sources.size(); ++index) wave().vectors[index + 1].fill(sources[index]);
    run(compile(text));
    return wave().vectors[0][0];
  }

  /// s0 and SCC after the text.
  std::pair<u32, bool> scalarResult(std::string_view text) {
    run(compile(text));
    return {wave().scalars[0], wave().scalars[scc] != 0};
  }

  static constexpr u32 kOld = 0xaaaabbbb;

 private:
  Isa isa_;
  MachineCode code_;
  std::unique_ptr<Wave> wave_ = std::make_unique<Wave>(isa_.waveSize);
};

Chip rdna() { return {"gfx1100", {11, 32}}; }

Chip cdna() { return {"gfx942", {9, 64}}; }

u32 single(f32 value) { return toBits(value); }

u32 halves(f32 high, f32 low) {
  return u32{toBits(static_cast<f16>(high))} << 16U | toBits(static_cast<f16>(low));
}

TEST_CASE("a 16-bit result keeps the other half on gfx11, and on gfx942 only with op_sel") {
  CHECK(rdna().result("v_add_nc_u16 v0.h, v1.l, v2.h", {0x10002, 0x30004}) == 0x0005bbbb);
  CHECK(rdna().result("v_add_f16_e32 v0.l, 1.0, v1.h", {halves(2, 0)}) == (0xaaaa0000 | halves(0, 3)));
  CHECK(cdna().result("v_add_u16 v0, v1, v2", {0x10002, 0x30004}) == 6);
  CHECK(cdna().result("v_mad_u16 v0, v1, v2, 1 op_sel:[0,1,0,0]", {0x10002, 0x30004}) == 0xaaaa0007);
  CHECK(cdna().result("v_mad_legacy_u16 v0, v1, v2, 1", {2, 4}) == 9);
}

TEST_CASE("SDWA selects, extends and inserts fields") {
  Chip chip = cdna();
  const auto sum = [&](const std::string& first, const std::string& rest) {
    return chip.result("v_add_u32_sdwa v0, " + first + ", v2 " + rest + " src0_sel:BYTE_1 src1_sel:WORD_1",
                       {0x1234f078, 0x00015678});
  };
  CHECK(sum("v1", "dst_sel:DWORD") == 0xf1);
  CHECK(sum("sext(v1)", "dst_sel:DWORD") == 0xfffffff1);
  CHECK(sum("v1", "dst_sel:BYTE_2 dst_unused:UNUSED_PAD") == 0x00f10000);
  CHECK(sum("v1", "dst_sel:BYTE_2 dst_unused:UNUSED_SEXT") == 0xfff10000);
  CHECK(sum("v1", "dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE") == 0xaaf1bbbb);
}

TEST_CASE("packed and mixed instructions choose and negate each half") {
  Chip chip = cdna();
  const std::vector sources = {halves(1, 2), halves(10, 20)};
  CHECK(chip.result("v_pk_add_f16 v0, v1, v2", sources) == halves(11, 22));
  CHECK(chip.result("v_pk_add_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1] neg_hi:[0,1]", sources) ==
        halves(-8, 21));
  CHECK(chip.result("v_pk_mul_f16 v0, v1, 2.0 op_sel_hi:[1,0]", sources) == halves(2, 4));
  CHECK(chip.result("v_pk_sub_u16 v0, v1, v2 clamp", {0x50001, 0x20002}) == 0x30000);
  CHECK(chip.result("v_fma_mix_f32 v0, v1, -v2, 0.5 op_sel:[0,1,0] op_sel_hi:[1,1,0]", sources) ==
        single(-19.5));
  CHECK(chip.result("v_fma_mixhi_f16 v0, v1, v2, 0 op_sel_hi:[1,1,0]", sources) == (halves(40, 0) | 0xbbbb));
  CHECK(chip.result("v_dot2_f32_f16 v0, v1, v2, 1.0 neg_lo:[1,0,0]", sources) == single(-29));
  CHECK(chip.result("v_pk_mov_b32 v[0:1], v[2:3], v[4:5] op_sel:[1,0]", {1, 2, 3, 4, 5}) == 3);
  CHECK(chip.wave().vectors[1][0] == 4);
  CHECK(rdna().result("v_dot4_i32_iu8 v0, v1, v2, 0 neg_lo:[1,0,0]", {0x02ff, 0x03ff}) ==
        static_cast<u32>(6 - 255));
}

TEST_CASE("the halves of a dual instruction read before either writes") {
  Chip chip = rdna();
  CHECK(chip.result("v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0", {7}) == 7);
  CHECK(chip.wave().vectors[1][0] == Chip::kOld);
}

TEST_CASE("the float mode decides on subnormals, rounding and omod") {
  Chip chip = rdna();
  CHECK(chip.result("v_add_f32 v0, -|v1|, 4.0 clamp", {single(-3.5)}) == single(0.5));
  CHECK(chip.result("v_mul_f32 v0, v1, 1.0 clamp", {single(NAN)}) == 0);
  CHECK(chip.result("v_add_f32 v0, v1, v1", {1}) == 2);
  CHECK(chip.result("v_add_f32 v0, 1.0, 2.0 mul:2") == single(3));
  CHECK(chip.result("s_denorm_mode 12\nv_add_f32 v0, v1, v1", {1}) == 0);
  CHECK(chip.result("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 0\nv_add_f32 v0, 1.0, 2.0 mul:2") ==
        single(6));
  CHECK(chip.result("s_round_mode 1\nv_add_f32 v0, 1.0, v1", {single(1e-20)}) == single(1) + 1);
  CHECK(chip.result("s_round_mode 3\nv_cvt_f32_u32 v0, v1", {UINT32_MAX}) == single(0x1p32) - 1);
}

TEST_CASE("floats at their edges") {
  Chip chip = rdna();
  CHECK(chip.result("v_max_f32 v0, v1, v2", {single(-0.0), 0}) == 0);
  CHECK(chip.result("v_min_f32 v0, v1, v2", {single(NAN), single(2)}) == single(2));
  CHECK(chip.result("v_min_f32 v0, v1, v2", {0x7f800001, single(2)}) == 0x7fc00001);
  CHECK(chip.result("v_med3_f32 v0, v1, v2, 4.0", {single(NAN), single(2)}) == single(2));
  CHECK(chip.result("v_cvt_i32_f32 v0, v1", {single(-1e20)}) == 0x80000000);
  CHECK(chip.result("v_cvt_u32_f32 v0, v1", {single(NAN)}) == 0);
  CHECK(chip.result("v_fract_f32 v0, v1", {single(-1e-20)}) == single(1) - 1);
  CHECK(chip.result("v_rcp_f32 v0, v1", {1}) == single(INFINITY));
  CHECK(chip.result("v_cos_f32 v0, 0.5") == single(-1));
  CHECK(chip.result("v_cvt_pk_rtz_f16_f32 v0, v1, v2", {single(1e9), single(2049.9)}) == halves(2048, 65504));
  CHECK(cdna().result("v_cvt_pk_fp8_f32 v0, 1.0, -2.0 op_sel:[0,0,1]") == 0xc840bbbb);
  // The first 53 bits of 2/pi.
  CHECK(chip.result("v_trig_preop_f64 v[0:1], 1.0, 0") == 0x6dc9c882);
  CHECK(chip.wave().vectors[1][0] == 0x3fe45f30);
}

TEST_CASE("scalar instructions set SCC") {
  Chip chip = rdna();
  using Result = std::pair<u32, bool>;
  CHECK(chip.scalarResult("s_add_u32 s0, -1, 2") == Result(1, true));
  CHECK(chip.scalarResult("s_addc_u32 s0, 1, 2") == Result(4, false));
  CHECK(chip.scalarResult("s_sub_i32 s0, 0x80000000, 1") == Result(0x7fffffff, true));
  CHECK(chip.scalarResult("s_bfe_i32 s0, 56, 0x40002") == Result(-2, true));
  CHECK(chip.scalarResult("s_movk_i32 s0, 0xfffe\ns_cmpk_lt_i32 s0, 0xffff") == Result(-2, true));
  CHECK(chip.scalarResult("s_cmpk_lt_u32 s0, 0xffff") == Result(-2, false));
  CHECK(chip.scalarResult("s_and_saveexec_b32 s0, 0") == Result(UINT32_MAX, false));
}

TEST_CASE("inactive lanes keep their registers, and have no flags") {
  Chip chip = cdna();
  chip.run(
      chip.compile("v_mbcnt_lo_u32_b32 v1, -1, 0\nv_mbcnt_hi_u32_b32 v1, -1, v1\nv_cmpx_lt_u32 vcc, 61, v1\n"
                   "v_add_co_u32 v0, s[0:1], -1, v1\nv_readfirstlane_b32 s2, v0"));
  const Wave& wave = chip.wave();
  CHECK(wave.pairAt(0) == u64{3} << 62U);
  CHECK(wave.scalars[2] == 61);
  CHECK(wave.vectors[0][61] == 0);
  CHECK(wave.vectors[0][63] == 62);
}

TEST_CASE("M0 indexes registers") {
  CHECK(rdna().result("s_mov_b32 m0, 2\nv_movrels_b32 v0, v1", {1, 2, 3}) == 3);
  CHECK(cdna().result("s_set_gpr_idx_on 1, gpr_idx(SRC0)\nv_mov_b32 v0, v1\ns_set_gpr_idx_off", {1, 2, 3}) ==
        2);
}

/// `text` divides v[2:3] by v[4:5] into v[0:1], or their first registers alone.
template <typename T>
void checkDivision(std::string_view text) {
  Chip chip = rdna();
  const std::vector<InstructionPointer> division = chip.compile(text);
  std::mt19937_64 random(1);
  // Short fractions make ties and special values likely.
  const auto number = [&] {
    const BitsOf<T> dropped = (BitsOf<T>{1} << random() % (kFractionBits<T> + 1)) - 1;
    const BitsOf<T> bits = random() & ~dropped;
    const BitsOf<T> edge = random() % 2 == 0 ? bits | kInfinityBits<T> : bits & ~kInfinityBits<T>;
    return fromBits<T>(random() % 4 == 0 ? edge ^ random() % 4 << kFractionBits<T> : bits);
  };
  const auto at = [](uint16_t index) { return Operand{Operand::Kind::vector, sizeof(T) / 4, index}; };
  uint32_t mistakes = 0;
  for (uint32_t round = 0; round < 20000; ++round) {
    std::array<T, 32> quotients = {};
    for (uint32_t lane = 0; lane < quotients.size(); ++lane) {
      const T numerator = number();
      const T denominator = number();
      chip.wave().write(at(2), lane, toBits(numerator));
      chip.wave().write(at(4), lane, toBits(denominator));
      quotients[lane] = numerator / denominator;
    }
    chip.run(division);
    for (uint32_t lane = 0; lane < quotients.size(); ++lane) {
      const T found = fromBits<T>(chip.wave().read(at(0), lane));
      if (isNan(found) ? isNan(quotients[lane]) : toBits(found) == toBits(quotients[lane])) continue;
      if (++mistakes < 5)
        UNSCOPED_INFO(std::hex << chip.wave().read(at(2), lane) << " / " << chip.wave().read(at(4), lane));
    }
  }
  CHECK(mistakes == 0);
}

TEST_CASE("the usual sequences divide with correct rounding") {
  checkDivision<f32>(R"(v_div_scale_f32 v6, null, v4, v4, v2
      v_div_scale_f32 v9, vcc_lo, v2, v4, v2
      v_rcp_f32 v7, v6
      v_fma_f32 v8, -v6, v7, 1.0
      v_fmac_f32 v7, v8, v7
      v_mul_f32 v8, v9, v7
      v_fma_f32 v10, -v6, v8, v9
      v_fmac_f32 v8, v10, v7
      v_fma_f32 v6, -v6, v8, v9
      v_div_fmas_f32 v6, v6, v7, v8
      v_div_fixup_f32 v0, v6, v4, v2)");
  checkDivision<f64>(R"(v_div_scale_f64 v[6:7], null, v[4:5], v[4:5], v[2:3]
      v_div_scale_f64 v[12:13], vcc_lo, v[2:3], v[4:5], v[2:3]
      v_rcp_f64 v[8:9], v[6:7]
      v_fma_f64 v[10:11], -v[6:7], v[8:9], 1.0
      v_fma_f64 v[8:9], v[8:9], v[10:11], v[8:9]
      v_fma_f64 v[10:11], -v[6:7], v[8:9], 1.0
      v_fma_f64 v[8:9], v[8:9], v[10:11], v[8:9]
      v_mul_f64 v[10:11], v[12:13], v[8:9]
      v_fma_f64 v[6:7], -v[6:7], v[10:11], v[12:13]
      v_div_fmas_f64 v[6:7], v[6:7], v[8:9], v[10:11]
      v_div_fixup_f64 v[0:1], v[6:7], v[4:5], v[2:3])");
}

void runRandomWords(Chip chip) {
  const GlobalMemory global({});
  std::array<char, 256 + kWidestRead> shared = {};
  WaveMemory memory(global, std::span(shared).first(256), {256, false}, chip.wave().size);
  chip.wave().memory = &memory;
  std::mt19937 random(1);
  uint32_t finished = 0;
  for (uint32_t round = 0; round < 100000; ++round) {
    // Few bits in the second word make a valid instruction likelier.
    std::array<u32, 3> words = {u32(random()), u32(random()), u32(random())};
    words[1] &= random();
    const InstructionPointer instruction =
        chip.decodeFirst({reinterpret_cast<const char*>(words.data()), sizeof words});
    if (instruction == nullptr) continue;
    chip.wave().setActiveLanes(random());
    chip.wave().scoreboard.clear();
    try {
      instruction->run(chip.wave());
      ++finished;
    } catch (const WaveFault& fault) {
      REQUIRE(!fault.deed.empty());
    }
  }
  CHECK(finished > 10000);
}

TEST_CASE("any bytes are refused, run, or fault") {
  runRandomWords(rdna());
  runRandomWords(cdna());
  // `v_mov_b32_sdwa`, with a `src0_sel` of 7.
  CHECK(cdna().decodeFirst({"\xf9\x02\x00\x7e\x01\x06\x07\x00", 8}) == nullptr);
  // A literal in VOP3, which gfx942 lacks; and one that is cut off.
  CHECK(cdna().decodeFirst({"\x00\x00\x01\xd1\xff\x02\x02\x00\x00\x00\x00\x00", 12}) == nullptr);
  CHECK(rdna().decodeFirst({"\xff\x02\x00\x7e", 4}) == nullptr);
}

}  // namespace
}  // namespace kzig::sim::gcn
