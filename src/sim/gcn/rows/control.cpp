// Branches, waits, and the instructions that deal with the state of the wave or the chip.

#include <atomic>
#include <chrono>

#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

using Reach = Instruction::Reach;

/// An instruction that has no more than two scalar operands and an immediate.
class Control final : public Instruction {
 public:
  using Act = void (*)(const Control& self, Wave& wave);

  Control(Statement& statement, Reach scope, Act act)
      : Instruction(scope), immediate(statement.immediate), act_(act) {
    statement.dropModifiers();
    if (!statement.operands.empty()) first = use(statement.operands[0]);
    if (statement.operands.size() > 1) second = use(statement.operands[1]);
  }

  Operand first;
  Operand second;
  uint16_t immediate;

 private:
  void execute(Wave& wave) const override { act_(*this, wave); }

  Act act_;
};

// ---- Branches

/// `distance` counts words from the next instruction.
void jumpBy(Wave& wave, uint16_t distance) { wave.next += signExtend(distance, 16) * sizeof(uint32_t); }

class Branch final : public Instruction {
 public:
  /// It is taken if the register is zero, or if it is not.
  Branch(const Statement& statement, ScalarRegister tested, bool isOnZero)
      : Instruction(Reach::machine),
        tested_(use(Operand::scalars(tested, tested == scc ? 1 : statement.isa.waveSize / 32))),
        isOnZero_(isOnZero),
        distance_(statement.immediate) {}

 private:
  void execute(Wave& wave) const override {
    if ((wave.read(tested_) == 0) == isOnZero_) jumpBy(wave, distance_);
  }

  Operand tested_;
  bool isOnZero_;
  uint16_t distance_;
};

void swapCounter(const Control& self, Wave& wave) {
  const uint64_t target = wave.read(self.second);
  wave.write(self.first, wave.next);
  wave.next = target;
}

void call(const Control& self, Wave& wave) {
  wave.write(self.first, wave.next);
  jumpBy(wave, self.immediate);
}

// ---- Waits

class Wait final : public Instruction {
 public:
  explicit Wait(Statement& statement)
      : Instruction(Reach::lane),
        vmcnt_(statement.takeNumber("vmcnt")),
        lgkmcnt_(statement.takeNumber("lgkmcnt")) {
    statement.takeNumber("expcnt");
  }

 private:
  void execute(Wave& wave) const override {
    if (vmcnt_) wave.scoreboard.wait(Counter::vmcnt, *vmcnt_);
    if (lgkmcnt_) wave.scoreboard.wait(Counter::lgkmcnt, *lgkmcnt_);
  }

  std::optional<int64_t> vmcnt_;
  std::optional<int64_t> lgkmcnt_;
};

template <Counter kCounter>
void waitFor(const Control& self, Wave& wave) {
  wave.scoreboard.wait(kCounter, wave.read(self.first) + self.immediate);
}

/// There are no caches, but groups run on several of the host's cores.
void fence(const Control& /*self*/, Wave& /*wave*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }

void countedFence(const Control& self, Wave& wave) {
  fence(self, wave);
  wave.scoreboard.issue({.vmcnt = Counting::in_order}, {}, wave.current);
}

// ---- Hardware registers

/// In the 100 MHz ticks of the chips' real-time clock.
uint64_t now() {
  using Ticks = std::chrono::duration<uint64_t, std::ratio<1, 100'000'000>>;
  return std::chrono::duration_cast<Ticks>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void loadClock(const Control& self, Wave& wave) {
  wave.write(self.first, now());
  wave.scoreboard.issue({.lgkmcnt = Counting::out_of_order}, self.first, wave.current);
}

/// The immediate of `s_getreg_b32` and `s_setreg_b32`.
struct HardwareField {
  static constexpr uint32_t kMode = 1;
  static constexpr uint32_t kShaderCycles = 29;

  explicit HardwareField(uint16_t immediate)
      : id(bitsAt(immediate, 0, 6)), offset(bitsAt(immediate, 6, 5)), bits(bitsAt(immediate, 11, 5) + 1) {}

  uint32_t id;
  uint32_t offset;
  uint32_t bits;
};

void setMode(Wave& wave, uint32_t offset, uint32_t bits, uint64_t value) {
  const uint32_t mask = bitsAt(UINT32_MAX, 0, bits) << offset;
  wave.mode.bits = (wave.mode.bits & ~mask) | (value << offset & mask);
}

/// The other registers, which say where on the chip the wave runs and what it has met with, are 0.
void getRegister(const Control& self, Wave& wave) {
  const HardwareField field(self.immediate);
  uint64_t value = 0;
  if (field.id == HardwareField::kMode) value = wave.mode.bits;
  if (field.id == HardwareField::kShaderCycles) value = bitsAt(now(), 0, 20);
  wave.write(self.first, bitsAt(value, field.offset, field.bits));
}

InstructionPointer decodeSetRegister(Statement& statement) {
  if (HardwareField(statement.immediate).id != HardwareField::kMode) throw NotCovered();
  statement.operands = {statement.operand(0).as({32})};
  return std::make_unique<Control>(statement, Reach::machine, [](const Control& self, Wave& wave) {
    const HardwareField field(self.immediate);
    setMode(wave, field.offset, field.bits, wave.read(self.first));
  });
}

void setIndexField(Wave& wave, uint32_t offset, uint32_t bits, uint64_t value) {
  wave.scalars[m0] ^= bitsAt(wave.scalars[m0] >> offset ^ value, 0, bits) << offset;
}

void startIndexing(const Control& self, Wave& wave) {
  wave.isIndexing = true;
  setIndexField(wave, 0, 8, wave.read(self.first));
  setIndexField(wave, 12, 4, self.immediate >> 8U);
}

/// Only one message has a meaning here: the others are for a driver, or for the graphics pipeline.
Table::Decode message(std::string_view name, Control::Act act) {
  return [=](Statement& statement) -> InstructionPointer {
    if (statement.takeText("sendmsg") != name) throw NotCovered();
    return std::make_unique<Control>(statement, Reach::machine, act);
  };
}

void ignore(const Control& /*self*/, Wave& /*wave*/) {}

template <Wave::State kState>
void enter(const Control& /*self*/, Wave& wave) {
  wave.state = kState;
}

}  // namespace

void addControlRows(Table& table) {
  const auto row = [&](std::string_view names, Control::Act act, Reach reach = Reach::machine) {
    table.addClass<Control>(names, reach, act);
  };
  table.addClass<Branch>("s_cbranch_scc0", scc, true);
  table.addClass<Branch>("s_cbranch_scc1", scc, false);
  table.addClass<Branch>("s_cbranch_vccz", vcc, true);
  table.addClass<Branch>("s_cbranch_vccnz", vcc, false);
  table.addClass<Branch>("s_cbranch_execz", exec, true);
  table.addClass<Branch>("s_cbranch_execnz", exec, false);
  row("s_branch", [](const Control& self, Wave& wave) { jumpBy(wave, self.immediate); });
  row("s_getpc_b64", [](const Control& self, Wave& wave) { wave.write(self.first, wave.next); });
  row("s_setpc_b64", [](const Control& self, Wave& wave) { wave.next = wave.read(self.first); });
  row("s_swappc_b64", swapCounter);
  row("s_call_b64", call);
  row("s_cbranch_cdbgsys s_cbranch_cdbguser s_cbranch_cdbgsys_or_user s_cbranch_cdbgsys_and_user", ignore);

  row("s_endpgm", enter<Wave::State::ended>);
  row("s_barrier s_barrier_wait", enter<Wave::State::at_barrier>, Reach::barrier);
  row("s_sleep", enter<Wave::State::sleeping>, Reach::sleep);
  row("s_trap s_sethalt", [](const Control& /*self*/, Wave& /*wave*/) { throw WaveFault{"trapped"}; });
  row("s_code_end",
      [](const Control& /*self*/, Wave& /*wave*/) { throw WaveFault{"reached unreachable code"}; });

  table.addClass<Wait>("s_waitcnt");
  row("s_waitcnt_vmcnt", waitFor<Counter::vmcnt>, Reach::lane);
  row("s_waitcnt_lgkmcnt", waitFor<Counter::lgkmcnt>, Reach::lane);
  row("s_wait_idle", [](const Control& /*self*/, Wave& wave) { wave.scoreboard.clear(); }, Reach::lane);
  row("s_waitcnt_vscnt buffer_gl0_inv buffer_gl1_inv", fence, Reach::lane);
  row("buffer_inv buffer_wbl2", countedFence, Reach::lane);
  row("s_nop v_nop ds_nop s_delay_alu s_clause s_waitcnt_depctr s_waitcnt_expcnt s_setprio s_wakeup "
      "s_version "
      "s_set_inst_prefetch_distance s_icache_inv s_dcache_inv s_dcache_inv_vol s_dcache_wb s_dcache_wb_vol "
      "s_gl1_inv "
      "s_incperflevel s_decperflevel s_ttracedata s_ttracedata_imm v_pipeflush v_clrexcp",
      ignore, Reach::lane);

  // These are of gfx12 and gfx90a, so only the simulator meets them, and it loads nothing.
  row("s_barrier_signal s_wait_loadcnt s_wait_storecnt s_wait_dscnt s_wait_kmcnt s_wait_loadcnt_dscnt "
      "s_wait_storecnt_dscnt s_wait_alu global_inv global_wb buffer_wbinvl1 buffer_wbinvl1_vol buffer_invl2",
      ignore, Reach::lane);

  table.add("s_sendmsg", message("MSG_DEALLOC_VGPRS", ignore));
  table.add("s_sendmsg_rtn_b32 s_sendmsg_rtn_b64", message("MSG_RTN_GET_REALTIME", loadClock));
  row("s_memtime s_memrealtime", loadClock);
  row("s_getreg_b32", getRegister);
  table.add("s_setreg_b32 s_setreg_imm32_b32", decodeSetRegister);
  row("s_round_mode", [](const Control& self, Wave& wave) { setMode(wave, 0, 4, self.immediate); });
  row("s_denorm_mode", [](const Control& self, Wave& wave) { setMode(wave, 4, 4, self.immediate); });
  row("s_set_gpr_idx_on", startIndexing);
  row("s_set_gpr_idx_off", [](const Control& /*self*/, Wave& wave) { wave.isIndexing = false; });
  row("s_set_gpr_idx_idx",
      [](const Control& self, Wave& wave) { setIndexField(wave, 0, 8, wave.read(self.first)); });
  row("s_set_gpr_idx_mode",
      [](const Control& self, Wave& wave) { setIndexField(wave, 12, 4, self.immediate); });
}

}  // namespace kzig::sim::gcn
