// The operations for an item's place, its group and its wave.

#include <bit>
#include <cstddef>

#include "sim/dxil/operations.h"

namespace kzig::sim::dxil {
namespace {

// ---- Ids

/// The scheduler has the launch's shape, so that a fault names the item as the kernel's source would. A
/// shader with waves declares the same items as one row.
IrValue flatId(const Call& call) {
  Translator& translator = call.translator;
  IrValue before = call.ir.binary(LLVMMul, translator.readRegister(offsetof(Registers, item.wave)),
                                  translator.readRegister(offsetof(Registers, waveSize)));
  return call.ir.binary(LLVMAdd, before, translator.readRegister(offsetof(Registers, item.lane)));
}

IrValue itemId(const Call& call, uint32_t axis) {
  const Triple& size = call.translator.shader.container.groupSize;
  const Triple strides = {1, size[0], size[0] * size[1]};
  return call.ir.binary(LLVMURem, call.ir.binary(LLVMUDiv, flatId(call), strides[axis]), size[axis]);
}

IrValue groupId(const Call& call, uint32_t axis) {
  return call.translator.readRegister(offsetof(Registers, groupId) + axis * sizeof(uint32_t));
}

IrValue gridId(const Call& call, uint32_t axis) {
  IrValue start =
      call.ir.binary(LLVMMul, groupId(call, axis), call.translator.shader.container.groupSize[axis]);
  return call.ir.binary(LLVMAdd, start, itemId(call, axis));
}

template <IrValue (*kId)(const Call&, uint32_t)>
void alongAxis(const Call& call) {
  call.give(kId(call, call.choice(0, Triple().size())));
}

void flatItemId(const Call& call) { call.give(flatId(call)); }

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
