// The operations for an item's place, its group and its wave.

#include <bit>
#include <cstddef>

#include "sim/dxil/operations.h"

namespace kzig::sim::dxil {
namespace {

// ---- Ids

IrValue readAxis(const Call& call, size_t triple, uint32_t axis) {
  return call.translator.readRegister(triple + axis * sizeof(uint32_t));
}

IrValue itemId(const Call& call, uint32_t axis) { return readAxis(call, offsetof(Registers, item.id), axis); }

IrValue groupId(const Call& call, uint32_t axis) {
  return readAxis(call, offsetof(Registers, groupId), axis);
}

/// `outer` whole groups along the axis, and the item's own place there.
IrValue idAfter(const Call& call, IrValue outer, uint32_t axis) {
  IrValue start = call.ir.binary(LLVMMul, outer, call.translator.shader.container.groupSize[axis]);
  return call.ir.binary(LLVMAdd, start, itemId(call, axis));
}

IrValue gridId(const Call& call, uint32_t axis) { return idAfter(call, groupId(call, axis), axis); }

template <IrValue (*kId)(const Call&, uint32_t)>
void alongAxis(const Call& call) {
  call.give(kId(call, call.choice(0, Triple().size())));
}

void flatItemId(const Call& call) { call.give(idAfter(call, idAfter(call, itemId(call, 2), 1), 0)); }

// ---- Barriers

/// Direct3D says nothing of a group in which some items do not come to this very barrier.
void syncGroup(Group& group, Site site) {
  if (group.barrier(site, site, false).items != volume(group.dispatch().grid.groupSize))
    group.fail({ItemFault::Kind::divergent_barrier, site});
}

void barrier(const Call& call) {
  // The other three flags are fences.
  constexpr uint32_t kSyncs = 1;
  constexpr uint32_t kModes = 16;
  LLVMBuildFence(call.ir.get(), kOrdering, 0, "");
  call.translator.callService((call.choice(0, kModes) & kSyncs) != 0 ? syncGroup : poll, {});
}

// ---- Waves

const Exchange& meet(Group& group, Site site, Word value) {
  return group.meet({Meeting::Kind::converged, site}, value);
}

Word isFirstLane(Group& group, Site site) {
  return static_cast<uint32_t>(std::countr_zero(meet(group, site, 0).lanes)) == group.lane() ? 1 : 0;
}

Word ballot(Group& group, Site site, Word vote) { return meet(group, site, vote).trueLanes; }

Word anyTrue(Group& group, Site site, Word vote) { return ballot(group, site, vote) != 0 ? 1 : 0; }

Word allTrue(Group& group, Site site, Word vote) { return anyTrue(group, site, vote ^ 1U) ^ 1U; }

Word countTrue(Group& group, Site site, Word vote) { return std::popcount(ballot(group, site, vote)); }

Word countTrueBefore(Group& group, Site site, Word vote) {
  const Lanes lanes = ballot(group, site, vote);
  return std::popcount(lanes & (laneBit(group.lane()) - 1));
}

Word readLane(Group& group, Site site, Word value, Word lane) {
  return valueOf(meet(group, site, value), lane);
}

Word readFirstLane(Group& group, Site site, Word value) {
  const Exchange& exchange = meet(group, site, value);
  return valueOf(exchange, std::countr_zero(exchange.lanes));
}

/// Calls a service with all of the call's operands.
template <typename... Words>
IrValue callWithOperands(const Call& call, Word (*service)(Group&, Site, Words...)) {
  call.translator.require(Feature::waves);
  std::array<IrValue, sizeof...(Words)> operands = {};
  for (unsigned index = 0; index < operands.size(); ++index) operands[index] = call.operand(index);
  return call.translator.callService(service, operands);
}

template <auto kService>
void givingOverload(const Call& call) {
  call.give(call.translator.fromWord(callWithOperands(call, kService), call.overload));
}

template <auto kService, unsigned kBits>
void givingInteger(const Call& call) {
  call.give(call.ir.resize(callWithOperands(call, kService), call.ir.intType(kBits)));
}

void ballotInWords(const Call& call) {
  codegen::Builder& ir = call.ir;
  IrValue lanes = callWithOperands(call, ballot);
  call.translator.define({ir.resize(lanes, ir.intType(32)),
                          ir.resize(ir.binary(LLVMLShr, lanes, 32), ir.intType(32)), ir.i32(0), ir.i32(0)});
}

template <size_t kOffset>
void waveRegister(const Call& call) {
  call.translator.require(Feature::waves);
  call.give(call.translator.readRegister(kOffset));
}

constexpr auto kOperations = std::to_array<Operation>({
    {80, "barrier", "", "i", barrier},
    {93, "threadId", "i", "i", alongAxis<gridId>},
    {94, "groupId", "i", "i", alongAxis<groupId>},
    {95, "threadIdInGroup", "i", "i", alongAxis<itemId>},
    {96, "flattenedThreadIdInGroup", "i", "", flatItemId},
    {110, "waveIsFirstLane", "", "", givingInteger<isFirstLane, 1>},
    {111, "waveGetLaneIndex", "", "", waveRegister<offsetof(Registers, item.lane)>},
    {112, "waveGetLaneCount", "", "", waveRegister<offsetof(Registers, waveSize)>},
    {113, "waveAnyTrue", "", "1", givingInteger<anyTrue, 1>},
    {114, "waveAllTrue", "", "1", givingInteger<allTrue, 1>},
    {116, "waveActiveBallot", "", "1", ballotInWords},
    {117, "waveReadLaneAt", "hfd1wil", "Ti", givingOverload<readLane>},
    {118, "waveReadLaneFirst", "hfd1wil", "T", givingOverload<readFirstLane>},
    {135, "waveAllOp", "", "1", givingInteger<countTrue, 32>},
    {136, "wavePrefixOp", "", "1", givingInteger<countTrueBefore, 32>},
});

}  // namespace

std::span<const Operation> groupOperations() { return kOperations; }

}  // namespace kzig::sim::dxil
