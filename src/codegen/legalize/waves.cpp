/// Makes kzig's waves of the device's subgroups. A wave holds items that are consecutive by their index in
/// the group, and a ballot has a bit for each. Vulkan does not promise the first, and a subgroup may be too
/// wide for the second.

#include <algorithm>
#include <array>
#include <string>

#include "abi/status_block.h"
#include "codegen/legalize/flow/convergence.h"
#include "codegen/legalize/flow/uniformity.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/memory/access.h"
#include "codegen/legalize/passes.h"

namespace kzig::codegen::legalize {
namespace {

constexpr uint32_t kBallotLanes = 64;
constexpr uint32_t kWordLanes = 32;

bool usesWaves(IrValue instruction) {
  return isWaveOperation(instruction) || isCallOf(instruction, calls::kWaveId) ||
         isCallOf(instruction, calls::kLaneId) || isCallOf(instruction, calls::kWaveSize);
}

bool isTestForZero(IrValue user) {
  if (LLVMIsAICmpInst(user) == nullptr || LLVMIsAConstantInt(LLVMGetOperand(user, 1)) == nullptr)
    return false;
  const LLVMIntPredicate predicate = LLVMGetICmpPredicate(user);
  return (predicate == LLVMIntEQ || predicate == LLVMIntNE) && constantOperand(user, 1) == 0;
}

/// A ballot that only asks whether any lane votes needs no bit for each.
bool needsLaneBits(IrValue instruction) {
  return isCallOf(instruction, calls::kBallot) && !std::ranges::all_of(usersOf(instruction), isTestForZero);
}

class WaveLowering {
 public:
  WaveLowering(IrValue kernel, const Format& format)
      : ir_(LLVMGetGlobalParent(kernel)),
        kernel_(kernel),
        format_(format),
        instructions_(instructionsOf(kernel)) {
    LLVMPositionBuilderBefore(ir_.get(), instructions_.front());
    subgroupSize_ = ir_.intrinsic(calls::kWaveSize, {}, {});
    subgroupLane_ = ir_.intrinsic(calls::kLaneId, {}, {});
    const std::vector<uint32_t> fixed = metadataNumbers(kernel, kGroupSizeMetadata);
    for (uint32_t axis = 0; axis < groupSize_.size(); ++axis) {
      groupSize_[axis] = format.hasAddresses ? ir_.intrinsic(calls::kGroupSize, {word_}, {ir_.i32(axis)})
                                             : ir_.i32(fixed[axis]);
    }
    if (format.subgroups == Subgroups::unnumbered) {
      index_ = ir_.intrinsic(calls::kItemId, {word_}, {ir_.i32(0)});
    } else {
      IrValue before = ir_.binary(LLVMMul, ir_.intrinsic(calls::kWaveId, {}, {}), subgroupSize_);
      index_ = ir_.binary(LLVMAdd, before, subgroupLane_);
    }
    items_ = ir_.binary(LLVMMul, ir_.binary(LLVMMul, groupSize_[0], groupSize_[1]), groupSize_[2]);
  }

  /// Subgroups are full if the group's X is a multiple of their size, so the group gets only that dimension.
  /// Otherwise the order holds unless a subgroup but the last has gaps, which puts an index out of range.
  void lowerUnordered() {
    IrValue isPartial = ir_.compare(LLVMIntNE, ir_.binary(LLVMURem, items_, subgroupSize_), 0);
    IrValue isAstray = ir_.binary(LLVMAnd, isPartial, ir_.compare(LLVMIntUGE, index_, items_));
    flatten(ir_.select(isAstray, ir_.i32(0), index_));
    report(isAstray, abi::WaveError::gaps);
  }

  /// The group gets one dimension here too, and an item's place in it says which wave it is in. Neither
  /// format promises that, so a module that can report checks it.
  void lowerUnnumbered() {
    LLVMGlobalSetMetadata(kernel_, ir_.metadataKind(kGroupSizeMetadata),
                          ir_.metadataOf({items_, ir_.i32(1), ir_.i32(1)}));
    IrValue isAstray = ir_.compare(LLVMIntNE, ir_.binary(LLVMURem, index_, subgroupSize_), subgroupLane_);
    flatten(index_);
    if (LLVMGetNamedGlobal(ir_.module(), std::string(abi::kStatusSymbol).c_str()) != nullptr)
      report(isAstray, abi::WaveError::gaps);
  }

  /// PoCL's subgroups can have any size, and their operations are barriers of the whole group. So they are
  /// split only where a ballot needs it, and only if the parts cannot go separate ways.
  void lowerOrdered() {
    const bool diverges = hasDivergentWaveOperation(kernel_);
    if (diverges) mark(kDivergentWavesMetadata);
    const bool needsSplit = std::ranges::any_of(instructions_, needsLaneBits);
    isWide_ = ir_.compare(LLVMIntUGT, subgroupSize_, kBallotLanes);
    if (needsSplit && !diverges) {
      // Only the group's last wave may be partial.
      IrValue capped = ir_.binary(LLVMOr, subgroupSize_, kBallotLanes);
      IrValue divisor = ir_.binary(LLVMAnd, capped, LLVMBuildNeg(ir_.get(), capped, ""));
      IrValue isAlone = ir_.compare(LLVMIntUGE, subgroupSize_, items_);
      split(ir_.select(isWide_, ir_.select(isAlone, ir_.i32(kBallotLanes), divisor), subgroupSize_));
      for (IrValue call : instructions_) lowerInSplitWave(call);
      return;
    }
    std::vector<IrValue> votes = instructions_;
    std::erase_if(votes, [](IrValue call) { return !isCallOf(call, calls::kBallot) || needsLaneBits(call); });
    for (IrValue vote : votes) {
      LLVMPositionBuilderBefore(ir_.get(), vote);
      IrValue any = callByName(ir_, calls::kAny, ir_.intType(1), {LLVMGetOperand(vote, 0)});
      replaceAndErase(vote, ir_.resize(any, LLVMTypeOf(vote)));
    }
    if (needsSplit) report(isWide_, abi::WaveError::too_wide);
  }

 private:
  void mark(std::string_view kind) {
    LLVMGlobalSetMetadata(kernel_, ir_.metadataKind(kind), ir_.metadataOf({ir_.i32(1)}));
  }

  /// For a group that the device sees as one row, in which the item has this place.
  void flatten(IrValue index) {
    mark(kFlatGroupMetadata);
    const std::array<IrValue, 3> ids = itemIds(index);
    split(ir_.overloaded("llvm.umin", {subgroupSize_, ir_.i32(kBallotLanes)}));
    for (IrValue call : instructions_) {
      if (isCallOf(call, calls::kItemId) && LLVMIsAConstantInt(LLVMGetOperand(call, 0)) != nullptr &&
          constantOperand(call, 0) < ids.size()) {
        replaceAndErase(call, ids[constantOperand(call, 0)]);
      } else {
        lowerInSplitWave(call);
      }
    }
  }

  /// The tests of the sizes let a driver drop the divisions for a group with fewer dimensions.
  std::array<IrValue, 3> itemIds(IrValue index) {
    const auto [width, height, depth] = groupSize_;
    IrValue row =
        ir_.select(ir_.compare(LLVMIntEQ, width, items_), ir_.i32(0), ir_.binary(LLVMUDiv, index, width));
    IrValue layer =
        ir_.select(ir_.compare(LLVMIntEQ, depth, 1), ir_.i32(0), ir_.binary(LLVMUDiv, row, height));
    IrValue x = ir_.binary(LLVMSub, index, ir_.binary(LLVMMul, row, width));
    return {x, ir_.binary(LLVMSub, row, ir_.binary(LLVMMul, layer, height)), layer};
  }

  void split(IrValue size) {
    size_ = size;
    id_ = ir_.binary(LLVMUDiv, index_, size);
    IrValue isWhole = ir_.compare(LLVMIntEQ, size, subgroupSize_);
    lane_ = ir_.select(isWhole, subgroupLane_, ir_.binary(LLVMURem, subgroupLane_, size));
    firstLane_ = ir_.binary(LLVMSub, subgroupLane_, lane_);
  }

  void lowerInSplitWave(IrValue call) {
    if (!usesWaves(call)) return;
    LLVMPositionBuilderBefore(ir_.get(), call);
    if (isCallOf(call, calls::kWaveSize)) return replaceAndErase(call, size_);
    if (isCallOf(call, calls::kWaveId)) return replaceAndErase(call, id_);
    if (isCallOf(call, calls::kLaneId)) return replaceAndErase(call, lane_);
    if (isCallOf(call, calls::kShuffle))
      return LLVMSetOperand(call, 1, ir_.binary(LLVMAdd, firstLane_, LLVMGetOperand(call, 1)));
    if (!isCallOf(call, calls::kBallot)) return;
    if (format_.subgroups == Subgroups::ordered) return replaceAndErase(call, ballotOfAnyWidth(call));
    // These subgroups have at most twice the lanes of a wave.
    IrValue isSecond = ir_.compare(LLVMIntNE, firstLane_, 0);
    replaceAndErase(
        call, callByName(ir_, calls::kHalfBallot, LLVMTypeOf(call), {LLVMGetOperand(call, 0), isSecond}));
  }

  IrValue ballotOfAnyWidth(IrValue ballot) {
    IrValue vote = LLVMGetOperand(ballot, 0);
    IrBlock end = LLVMGetInstructionParent(ballot);
    splitBefore(ir_, ballot);
    IrBlock wide = LLVMInsertBasicBlockInContext(ir_.context(), end, "wide");
    IrBlock narrow = LLVMInsertBasicBlockInContext(ir_.context(), end, "narrow");
    ir_.branch(isWide_, wide, narrow);

    LLVMPositionBuilderBefore(ir_.get(), ballot);
    IrValue result = ir_.phi(LLVMTypeOf(ballot));
    LLVMPositionBuilderAtEnd(ir_.get(), wide);
    Builder::addIncoming(result, ballotByShuffles(vote), wide);
    ir_.jump(end);
    LLVMPositionBuilderAtEnd(ir_.get(), narrow);
    Builder::addIncoming(result, callByName(ir_, calls::kBallot, LLVMTypeOf(ballot), {vote}), narrow);
    ir_.jump(end);
    return result;
  }

  /// Blocks of lanes that double in size trade their bits. Each reads the first lane of its partner, which
  /// exists if any lane of that block does.
  IrValue ballotByShuffles(IrValue vote) {
    IrValue left = ir_.binary(LLVMSub, items_, ir_.binary(LLVMMul, id_, size_));
    IrValue lanes = ir_.overloaded("llvm.umin", {size_, left});
    const auto readPartner = [&](IrValue bits, uint32_t distance) {
      IrValue partner = ir_.binary(LLVMAnd, ir_.binary(LLVMXor, lane_, distance), ~(distance - 1));
      IrValue exists = ir_.compare(LLVMIntULT, partner, lanes);
      IrValue source = ir_.binary(LLVMAdd, firstLane_, ir_.select(exists, partner, lane_));
      return ir_.select(exists, callByName(ir_, calls::kShuffle, word_, {bits, source}), ir_.i32(0));
    };
    IrValue place = ir_.binary(LLVMAnd, lane_, kWordLanes - 1);
    IrValue bits = ir_.binary(LLVMShl, ir_.resize(vote, word_), place);
    for (uint32_t distance = 1; distance < kWordLanes; distance *= 2)
      bits = ir_.binary(LLVMOr, bits, readPartner(bits, distance));

    IrValue other = readPartner(bits, kWordLanes);
    IrValue isLow = ir_.compare(LLVMIntULT, lane_, kWordLanes);
    IrValue low = ir_.resize(ir_.select(isLow, bits, other), ir_.intType(64));
    IrValue high = ir_.resize(ir_.select(isLow, other, bits), ir_.intType(64));
    return ir_.binary(LLVMOr, low, ir_.binary(LLVMShl, high, kWordLanes));
  }

  void report(IrValue hasHappened, abi::WaveError error) {
    IrBlock rest = LLVMGetEntryBasicBlock(kernel_);
    IrValue terminator = LLVMGetBasicBlockTerminator(rest);
    LLVMPositionBuilderBefore(ir_.get(), terminator);
    IrValue isHeard = hasGlobalsBlock(ir_, kernel_, format_);
    if (LLVMIsNull(isHeard) != 0) return;
    splitBefore(ir_, terminator);
    IrBlock record = LLVMInsertBasicBlockInContext(ir_.context(), rest, "wave_error");
    ir_.branch(ir_.binary(LLVMAnd, hasHappened, isHeard), record, rest);
    LLVMPositionBuilderAtEnd(ir_.get(), record);
    reportToHost(ir_, abi::kWaveErrorSymbol, static_cast<uint32_t>(error));
    ir_.jump(rest);
  }

  Builder ir_;
  IrValue kernel_;
  const Format& format_;
  /// Those that the kernel had before this pass.
  const std::vector<IrValue> instructions_;
  IrType word_ = ir_.intType(32);

  std::array<IrValue, 3> groupSize_ = {};
  IrValue items_ = nullptr;
  IrValue subgroupSize_ = nullptr;
  IrValue subgroupLane_ = nullptr;
  /// The item's place among the lanes of all the group's subgroups.
  IrValue index_ = nullptr;
  IrValue isWide_ = nullptr;

  /// Of the wave.
  IrValue size_ = nullptr;
  IrValue id_ = nullptr;
  IrValue lane_ = nullptr;
  /// Where the wave starts in its subgroup.
  IrValue firstLane_ = nullptr;
};

}  // namespace

void lowerWaves(IrValue kernel, const Format& format) {
  if (std::ranges::none_of(instructionsOf(kernel), usesWaves)) return;
  WaveLowering lowering(kernel, format);
  switch (format.subgroups) {
    case Subgroups::unordered: return lowering.lowerUnordered();
    case Subgroups::ordered: return lowering.lowerOrdered();
    case Subgroups::unnumbered: return lowering.lowerUnnumbered();
  }
}

}  // namespace kzig::codegen::legalize
