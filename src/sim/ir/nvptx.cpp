// What NVIDIA's intrinsics do, as the PTX ISA defines the instructions behind them.

#include <cstddef>

#include "sim/ir/intrinsics.h"
#include "sim/services.h"

namespace kzig::sim {
namespace {

constexpr uint32_t kLaneMask = 31;
/// Where a service puts the predicate of an intrinsic that gives a value and a predicate.
constexpr Word kPredicate = Word{1} << 32;

// ---- Barriers

void syncGroup(Group& group, Site site, Word number) { group.barrier(site, number, false); }

Word countAtBarrier(Group& group, Site site, Word number, Word vote) {
  return group.barrier(site, number, vote != 0).votes;
}

Word anyAtBarrier(Group& group, Site site, Word number, Word vote) {
  return group.barrier(site, number, vote != 0).votes != 0 ? 1 : 0;
}

Word allAtBarrier(Group& group, Site site, Word number, Word vote) {
  const Tally tally = group.barrier(site, number, vote != 0);
  return tally.votes == tally.items ? 1 : 0;
}

// ---- Warps

const Exchange& meet(Group& group, Site site, Word members, Word value) {
  return group.meet({Meeting::Kind::named, site, members}, value);
}

void syncWarp(Group& group, Site site, Word members) {
  group.waveBarrier({Meeting::Kind::named, site, members});
}

Word activeMask(Group& group, Site site) { return group.meet({Meeting::Kind::eager, site}, 0).lanes; }

enum class Shuffle : uint8_t { up, down, butterfly, index };

/// `control` has the lane at which a segment ends, and from bit 8 the mask of the bits that number segments.
template <Shuffle kMode>
Word shuffle(Group& group, Site site, Word members, Word value, Word operand, Word control) {
  const Exchange& exchange = meet(group, site, members, value);
  const auto lane = static_cast<int32_t>(group.lane());
  const auto distance = static_cast<int32_t>(operand & kLaneMask);
  const auto segmentMask = static_cast<int32_t>((control >> 8) & kLaneMask);
  const int32_t first = lane & segmentMask;
  const int32_t bound = first | (static_cast<int32_t>(control & kLaneMask) & ~segmentMask);
  int32_t source = 0;
  switch (kMode) {
    case Shuffle::up: source = lane - distance; break;
    case Shuffle::down: source = lane + distance; break;
    case Shuffle::butterfly: source = lane ^ distance; break;
    case Shuffle::index: source = first | (distance & ~segmentMask); break;
  }
  const bool isInRange = kMode == Shuffle::up ? source >= bound : source <= bound;
  return isInRange ? static_cast<uint32_t>(valueOf(exchange, source)) | kPredicate : value;
}

Word ballot(Group& group, Site site, Word members, Word vote) {
  return meet(group, site, members, vote).trueLanes;
}

Word voteAny(Group& group, Site site, Word members, Word vote) {
  return ballot(group, site, members, vote) != 0 ? 1 : 0;
}

Word voteAll(Group& group, Site site, Word members, Word vote) {
  const Exchange& exchange = meet(group, site, members, vote);
  return exchange.trueLanes == exchange.lanes ? 1 : 0;
}

/// The lanes that brought this value.
Lanes lanesWith(const Exchange& exchange, Word value) {
  Lanes lanes = 0;
  for (uint32_t lane = 0; lane <= kLaneMask; ++lane) {
    if (exchange.values[lane] == value) lanes |= laneBit(lane);
  }
  return lanes & exchange.lanes;
}

Word matchAny(Group& group, Site site, Word members, Word value) {
  return lanesWith(meet(group, site, members, value), value);
}

Word matchAll(Group& group, Site site, Word members, Word value) {
  const Exchange& exchange = meet(group, site, members, value);
  return lanesWith(exchange, value) == exchange.lanes ? exchange.lanes | kPredicate : 0;
}

Word voteUniform(Group& group, Site site, Word members, Word vote) {
  return matchAll(group, site, members, vote) != 0 ? 1 : 0;
}

template <Reduction kReduction>
Word redux(Group& group, Site site, Word value, Word members) {
  return reduce(meet(group, site, members, value), kReduction, 32);
}

// ---- Special registers

constexpr size_t kItemId = offsetof(Registers, item.id);
constexpr size_t kLane = offsetof(Registers, item.lane);
constexpr size_t kGroupId = offsetof(Registers, groupId);
constexpr size_t kGroupSize = offsetof(Registers, grid.groupSize);
constexpr size_t kGroupCount = offsetof(Registers, grid.groups);

/// `kPattern` shifted up to this lane, and perhaps inverted.
template <uint32_t kPattern, bool kIsInverted>
IrValue laneMask(const Call& call) {
  IrValue mask = call.ir.binary(LLVMShl, call.ir.i32(kPattern), call.rewriter.readRegister(kLane));
  return kIsInverted ? call.ir.bitNot(mask) : mask;
}

// ---- The rest

IrValue fenceSystem(const Call& call) {
  return LLVMBuildFence(call.ir.get(), LLVMAtomicOrderingSequentiallyConsistent, 0, "");
}

IrValue isShared(const Call& call) { return pointsInto(call, kSharedWindow); }

IrValue isLocal(const Call& call) { return pointsInto(call, kPrivateWindow); }

IrValue isGlobal(const Call& call) {
  return call.ir.bitNot(call.ir.binary(LLVMOr, isShared(call), isLocal(call)));
}

IrValue sine(const Call& call) { return generic(call, "llvm.sin"); }

IrValue cosine(const Call& call) { return generic(call, "llvm.cos"); }

IrValue fusedMultiplyAdd(const Call& call) { return generic(call, "llvm.fma"); }

IrValue absolute(const Call& call) { return generic(call, "llvm.fabs"); }

template <bool kIsSigned>
IrValue multiplyHigh(const Call& call) {
  codegen::Builder& ir = call.ir;
  const unsigned bits = codegen::laneBits(call.type);
  const auto widen = [&](IrValue value) { return ir.resize(value, ir.intType(2 * bits), kIsSigned); };
  IrValue product = ir.binary(LLVMMul, widen(call.arguments[0]), widen(call.arguments[1]));
  return ir.resize(ir.binary(LLVMLShr, product, bits), call.type);
}

constexpr auto kRules = std::to_array<Rule>({
    {"read.ptx.sreg.tid.x", readRegister<kItemId, 0>},
    {"read.ptx.sreg.tid.y", readRegister<kItemId, 1>},
    {"read.ptx.sreg.tid.z", readRegister<kItemId, 2>},
    {"read.ptx.sreg.ntid.x", readRegister<kGroupSize, 0>},
    {"read.ptx.sreg.ntid.y", readRegister<kGroupSize, 1>},
    {"read.ptx.sreg.ntid.z", readRegister<kGroupSize, 2>},
    {"read.ptx.sreg.ctaid.x", readRegister<kGroupId, 0>},
    {"read.ptx.sreg.ctaid.y", readRegister<kGroupId, 1>},
    {"read.ptx.sreg.ctaid.z", readRegister<kGroupId, 2>},
    {"read.ptx.sreg.nctaid.x", readRegister<kGroupCount, 0>},
    {"read.ptx.sreg.nctaid.y", readRegister<kGroupCount, 1>},
    {"read.ptx.sreg.nctaid.z", readRegister<kGroupCount, 2>},
    {"read.ptx.sreg.laneid", readRegister<kLane>},
    {"read.ptx.sreg.warpid", readRegister<offsetof(Registers, item.wave)>},
    {"read.ptx.sreg.warpsize", waveSize},
    {"read.ptx.sreg.lanemask.eq", laneMask<1, false>},
    {"read.ptx.sreg.lanemask.ge", laneMask<~0U, false>},
    {"read.ptx.sreg.lanemask.gt", laneMask<~1U, false>},
    {"read.ptx.sreg.lanemask.lt", laneMask<~0U, true>},
    {"read.ptx.sreg.lanemask.le", laneMask<~1U, true>},
    {"read.ptx.sreg.dynamic_smem_size", readRegister<offsetof(Registers, dynamicSharedSize)>},
    {"read.ptx.sreg.total_smem_size", readRegister<offsetof(Registers, totalSharedSize)>},
    {"read.ptx.sreg.clock", serve<readClock>},
    {"read.ptx.sreg.clock64", serve<readClock>},
    {"read.ptx.sreg.globaltimer", serve<readClock>},

    {"barrier.cta.sync.all", serve<syncGroup>},
    {"barrier.cta.sync.aligned.all", serve<syncGroup>},
    {"barrier.cta.red.popc.all", serve<countAtBarrier>},
    {"barrier.cta.red.popc.aligned.all", serve<countAtBarrier>},
    {"barrier.cta.red.or.all", serve<anyAtBarrier>},
    {"barrier.cta.red.or.aligned.all", serve<anyAtBarrier>},
    {"barrier.cta.red.and.all", serve<allAtBarrier>},
    {"barrier.cta.red.and.aligned.all", serve<allAtBarrier>},
    {"membar.cta", ignore},
    {"membar.gl", fenceSystem},
    {"membar.sys", fenceSystem},
    {"nanosleep", serve<poll>},
    {"exit", serve<exitItem>},

    {"bar.warp.sync", serve<syncWarp>},
    {"activemask", serve<activeMask>},
    {"shfl.sync.up.i32", serve<shuffle<Shuffle::up>>},
    {"shfl.sync.up.i32p", serve<shuffle<Shuffle::up>>},
    {"shfl.sync.up.f32", serve<shuffle<Shuffle::up>>},
    {"shfl.sync.up.f32p", serve<shuffle<Shuffle::up>>},
    {"shfl.sync.down.i32", serve<shuffle<Shuffle::down>>},
    {"shfl.sync.down.i32p", serve<shuffle<Shuffle::down>>},
    {"shfl.sync.down.f32", serve<shuffle<Shuffle::down>>},
    {"shfl.sync.down.f32p", serve<shuffle<Shuffle::down>>},
    {"shfl.sync.bfly.i32", serve<shuffle<Shuffle::butterfly>>},
    {"shfl.sync.bfly.i32p", serve<shuffle<Shuffle::butterfly>>},
    {"shfl.sync.bfly.f32", serve<shuffle<Shuffle::butterfly>>},
    {"shfl.sync.bfly.f32p", serve<shuffle<Shuffle::butterfly>>},
    {"shfl.sync.idx.i32", serve<shuffle<Shuffle::index>>},
    {"shfl.sync.idx.i32p", serve<shuffle<Shuffle::index>>},
    {"shfl.sync.idx.f32", serve<shuffle<Shuffle::index>>},
    {"shfl.sync.idx.f32p", serve<shuffle<Shuffle::index>>},
    {"vote.ballot.sync", serve<ballot>},
    {"vote.any.sync", serve<voteAny>},
    {"vote.all.sync", serve<voteAll>},
    {"vote.uni.sync", serve<voteUniform>},
    {"match.any.sync.i32", serve<matchAny>},
    {"match.any.sync.i64", serve<matchAny>},
    {"match.all.sync.i32p", serve<matchAll>},
    {"match.all.sync.i64p", serve<matchAll>},
    {"redux.sync.add", serve<redux<Reduction::add>>},
    {"redux.sync.and", serve<redux<Reduction::bit_and>>},
    {"redux.sync.or", serve<redux<Reduction::bit_or>>},
    {"redux.sync.xor", serve<redux<Reduction::bit_xor>>},
    {"redux.sync.min", serve<redux<Reduction::signed_min>>},
    {"redux.sync.max", serve<redux<Reduction::signed_max>>},
    {"redux.sync.umin", serve<redux<Reduction::unsigned_min>>},
    {"redux.sync.umax", serve<redux<Reduction::unsigned_max>>},

    {"isspacep.shared", isShared},
    {"isspacep.local", isLocal},
    {"isspacep.global", isGlobal},

    {"ex2.approx", exp2},
    {"ex2.approx.ftz", flushed<exp2>},
    {"lg2.approx.f", log2},
    {"lg2.approx.ftz.f", flushed<log2>},
    {"sin.approx.f", sine},
    {"sin.approx.ftz.f", flushed<sine>},
    {"cos.approx.f", cosine},
    {"cos.approx.ftz.f", flushed<cosine>},
    {"sqrt.f", squareRoot},
    {"sqrt.rn.f", squareRoot},
    {"sqrt.rn.d", squareRoot},
    {"sqrt.approx.f", squareRoot},
    {"sqrt.approx.ftz.f", flushed<squareRoot>},
    {"rsqrt.approx.f", reciprocalRoot},
    {"rsqrt.approx.d", reciprocalRoot},
    {"rsqrt.approx.ftz.f", flushed<reciprocalRoot>},
    {"rsqrt.approx.ftz.d", flushed<reciprocalRoot>},
    {"rcp.rn.f", reciprocal},
    {"rcp.rn.d", reciprocal},
    {"rcp.approx.ftz.f", flushed<reciprocal>},
    {"rcp.approx.ftz.d", flushed<reciprocal>},
    {"div.rn.f", quotient},
    {"div.rn.d", quotient},
    {"div.full", quotient},
    {"div.full.ftz", flushed<quotient>},
    {"div.approx.f", quotient},
    {"div.approx.ftz.f", flushed<quotient>},
    {"fma.rn.f", fusedMultiplyAdd},
    {"fma.rn.d", fusedMultiplyAdd},
    {"fabs", absolute},
    {"fabs.ftz", flushed<absolute>},
    {"mulhi.i", multiplyHigh<true>},
    {"mulhi.ll", multiplyHigh<true>},
    {"mulhi.ui", multiplyHigh<false>},
    {"mulhi.ull", multiplyHigh<false>},
});

}  // namespace

std::span<const Rule> nvptxRules() { return kRules; }

}  // namespace kzig::sim
