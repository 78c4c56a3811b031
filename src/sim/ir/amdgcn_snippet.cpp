// Each item puts its inputs in a block of words on its stack, and finds its outputs after them.

#include "sim/ir/amdgcn_snippet.h"

#include <utility>

#include "codegen/ir/edit.h"
#include "sim/services.h"

namespace kzig::sim {
namespace {

constexpr uint32_t kWordBytes = sizeof(uint32_t);

struct BoundSnippet : Snippet {
  /// Single registers, in the order of the block's words.
  std::vector<gcn::Operand> inputs = {};
  std::vector<gcn::Operand> outputs = {};
};

/// No item gives way while it uses this, so one serves them all.
gcn::Wave& scratchWave(uint32_t size) {
  thread_local std::unique_ptr<gcn::Wave> wave;
  if (wave == nullptr || wave->size != size) wave = std::make_unique<gcn::Wave>(size);
  return *wave;
}

/// `blocks` has the address of each active lane's. A scalar input is that of the first.
void runOnLanes(const BoundSnippet& snippet, const Exchange& blocks, uint32_t waveSize) {
  gcn::Wave& wave = scratchWave(waveSize);
  for (const gcn::RegisterUse use : snippet.registers) {
    if (use.slot < gcn::kVectorRegisters) wave.vectors[use.slot].fill(static_cast<uint32_t>(kUndefinedWord));
    if (use.slot >= gcn::kVectorRegisters)
      wave.scalars[use.slot - gcn::kVectorRegisters] = static_cast<uint32_t>(kUndefinedWord);
  }
  wave.setActiveLanes(blocks.lanes);
  wave.scoreboard.clear();
  for (const uint32_t lane : gcn::EachLane{blocks.lanes}) {
    const auto* word = reinterpret_cast<const uint32_t*>(blocks.values[lane]);
    for (const gcn::Operand& input : snippet.inputs) {
      if (lane == *gcn::EachLane{blocks.lanes}) wave.write(input, *word);
      wave.write(input, lane, *word++);
    }
  }
  snippet.run(wave);
  for (const uint32_t lane : gcn::EachLane{blocks.lanes}) {
    uint32_t* word = reinterpret_cast<uint32_t*>(blocks.values[lane]) + snippet.inputs.size();
    for (const gcn::Operand& output : snippet.outputs) *word++ = wave.read(output, lane);
  }
}

/// What the item did wrong, or null.
const char* tryOnLanes(const BoundSnippet& snippet, const Exchange& blocks, uint32_t waveSize) {
  constexpr const char* kPartialWave = "is at a matrix operation that only some items of its wave reach";
  if (snippet.lanes == Snippet::Lanes::all && blocks.lanes != gcn::firstLanes(waveSize)) return kPartialWave;
  try {
    runOnLanes(snippet, blocks, waveSize);
    return nullptr;
  } catch (const gcn::WaveFault& fault) {
    // Without memory or branches, nothing else can go wrong.
    return fault.load ? "used a register before an 's_waitcnt' made sure that it was loaded" : kPartialWave;
  }
}

void runSnippet(Group& group, Site site, Word address, Word block) {
  const auto& snippet = *reinterpret_cast<const BoundSnippet*>(address);
  const char* deed = nullptr;
  if (snippet.lanes == Snippet::Lanes::each) {
    deed = tryOnLanes(snippet, {.lanes = 1, .values = {block}}, group.waveSize());
  } else {
    const bool isEager = snippet.lanes == Snippet::Lanes::present;
    const Exchange& blocks =
        group.meet({isEager ? Meeting::Kind::eager : Meeting::Kind::converged, site}, block);
    // The first lane is the first to go on, and works for all.
    if (group.lane() == *gcn::EachLane{blocks.lanes}) deed = tryOnLanes(snippet, blocks, group.waveSize());
  }
  if (deed != nullptr) group.failFor(site, deed);
}

/// Adds the operand's registers to the list.
void addRegisters(std::vector<gcn::Operand>& list, const gcn::Operand& operand) {
  for (uint32_t offset = 0; offset < operand.count; ++offset) list.push_back(operand.part(offset));
}

}  // namespace

uint32_t registerCountOf(const Rewriter& rewriter, IrType type) {
  return roundUp(LLVMStoreSizeOfType(rewriter.gpuLayout, type), kWordBytes) / kWordBytes;
}

std::vector<IrValue> callSnippet(Rewriter& rewriter, Snippet snippet, std::span<const SnippetInput> inputs,
                                 std::span<const SnippetOutput> outputs) {
  const auto bound = std::make_shared<BoundSnippet>(BoundSnippet{std::move(snippet)});
  rewriter.retained.push_back(bound);
  for (const SnippetInput& input : inputs) addRegisters(bound->inputs, input.registers);
  for (const SnippetOutput& output : outputs) addRegisters(bound->outputs, output.registers);

  codegen::Builder& ir = rewriter.ir;
  IrType words = LLVMArrayType2(ir.intType(32), bound->inputs.size() + bound->outputs.size());
  const codegen::Place block = {codegen::addSlot(codegen::functionOf(rewriter.position()), words),
                                kWordBytes};
  uint64_t offset = 0;
  const auto next = [&](const gcn::Operand& registers) {
    return ir.at(block, std::exchange(offset, offset + uint64_t{registers.count} * kWordBytes));
  };
  for (const SnippetInput& input : inputs) {
    const codegen::Place place = next(input.registers);
    // The rest of a narrow value's register may hold anything.
    ir.store(ir.i32(static_cast<uint32_t>(kUndefinedWord)), place);
    ir.store(input.value, place);
  }
  rewriter.callService(runSnippet,
                       {ir.i64(reinterpret_cast<uintptr_t>(bound.get())), ir.inSpace(block.pointer, 0)});
  std::vector<IrValue> results;
  for (const SnippetOutput& output : outputs) results.push_back(ir.load(output.type, next(output.registers)));
  return results;
}

}  // namespace kzig::sim
