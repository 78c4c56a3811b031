#include "air/liveness.h"

#include <bit>
#include <unordered_map>
#include <utility>

#include "air/op_info.h"

namespace kzig::air {
namespace {

/// A set of instructions, by index.
class InstSet {
 public:
  explicit InstSet(uint32_t capacity) : words_((capacity + kWordBits - 1) / kWordBits) {}

  /// Whether it was absent.
  bool insert(const Inst& inst) {
    uint64_t& word = words_[inst.index / kWordBits];
    return (std::exchange(word, word | bitOf(inst)) & bitOf(inst)) == 0;
  }

  void erase(const Inst& inst) { words_[inst.index / kWordBits] &= ~bitOf(inst); }

  void insertAll(const InstSet& other) {
    for (size_t at = 0; at < words_.size(); ++at) words_[at] |= other.words_[at];
  }

  template <typename Visit>
  void forEachNotIn(const InstSet& other, const Visit& visit) const {
    for (size_t at = 0; at < words_.size(); ++at) {
      for (uint64_t rest = words_[at] & ~other.words_[at]; rest != 0; rest &= rest - 1) {
        visit(at * kWordBits + std::countr_zero(rest));
      }
    }
  }

 private:
  static constexpr uint32_t kWordBits = 64;
  static uint64_t bitOf(const Inst& inst) { return uint64_t{1} << (inst.index % kWordBits); }

  std::vector<uint64_t> words_;
};

template <typename Visit>
void forEachBackwards(const Body& body, const Visit& visit) {
  for (size_t at = body.insts.size(); at-- > 0;) visit(*body.insts[at]);
}

bool isJump(const Inst& inst) { return infoOf(inst.op).detail == DetailKind::target; }

bool isEnteredAgain(const Inst& inst) {
  return inst.op == Op::loop || (inst.op == Op::switch_br && inst.detail.cases->isDispatched);
}

}  // namespace

/// Walks backwards with the set of values that are alive. It works on a whole set only at branches.
class Liveness::DeathFinder {
 public:
  explicit DeathFinder(const Liveness& liveness)
      : liveness_(liveness), instCount_(liveness.code_->instCount), insts_(instCount_) {}

  /// Records the deaths in `body`, and gives what is alive on entry to it.
  InstSet visitBody(const Body& body) {
    for (const Inst* inst : body.insts) insts_[inst->index] = inst;
    InstSet alive(instCount_);
    forEachBackwards(body, [&](const Inst& inst) {
      if (!liveness_.isRemovable(inst)) visitInst(inst, alive);
    });
    return alive;
  }

 private:
  void visitInst(const Inst& inst, InstSet& alive) {
    alive.erase(inst);
    if (isJump(inst)) alive = aliveAtTargets_.at(inst.detail.target);
    if (!inst.bodies.empty()) visitBodies(inst, alive);

    std::vector<bool>& dies = liveness_.deaths_[inst.index].operands;
    dies.resize(inst.operands.size());
    for (size_t position = dies.size(); position-- > 0;) {
      if (const Inst* operand = inst.operands[position].inst()) dies[position] = alive.insert(*operand);
    }
  }

  void visitBodies(const Inst& inst, InstSet& alive) {
    if (isEnteredAgain(inst)) {
      for (const Body& body : inst.bodies) addOuterUses(body, alive);
    }
    if (inst.op == Op::block || isEnteredAgain(inst)) aliveAtTargets_.emplace(&inst, alive);

    std::vector<InstSet> aliveOnEntry;
    for (const Body& body : inst.bodies) alive.insertAll(aliveOnEntry.emplace_back(visitBody(body)));
    aliveAtTargets_.erase(&inst);
    if (inst.bodies.size() == 1) return;

    for (const InstSet& needed : aliveOnEntry) {
      std::vector<const Inst*>& deaths = liveness_.deaths_[inst.index].onEntry.emplace_back();
      alive.forEachNotIn(needed, [&](size_t index) { deaths.push_back(insts_[index]); });
    }
  }

  /// Adds the values from outside `body` that it uses, or that are alive where it jumps out to.
  void addOuterUses(const Body& body, InstSet& alive) const {
    forEachBackwards(body, [&](const Inst& inst) {
      if (liveness_.isRemovable(inst)) return;
      alive.erase(inst);
      for (const Body& inner : inst.bodies) addOuterUses(inner, alive);
      for (const Ref operand : inst.operands) {
        if (operand.inst() != nullptr) alive.insert(*operand.inst());
      }
      if (!isJump(inst)) return;
      const auto outside = aliveAtTargets_.find(inst.detail.target);
      if (outside != aliveAtTargets_.end()) alive.insertAll(outside->second);
    });
  }

  const Liveness& liveness_;
  uint32_t instCount_;
  /// By index.
  std::vector<const Inst*> insts_;
  /// For each enclosing instruction that a jump can name, what is alive after such a jump.
  std::unordered_map<const Inst*, InstSet> aliveAtTargets_;
};

Liveness::Liveness(const Code& code) : code_(&code), uses_(code.instCount) { findUses(code.body); }

// Every use follows its definition, so one backward walk knows of all uses before it meets the definition.
void Liveness::findUses(const Body& body) {
  forEachBackwards(body, [&](const Inst& inst) {
    if (isRemovable(inst)) return;
    for (const Body& inner : inst.bodies) findUses(inner);
    for (const Ref operand : inst.operands) {
      if (operand.inst() == nullptr) continue;
      Uses& uses = uses_[operand.inst()->index];
      uses.isUsed = true;
      uses.isAddressTaken |= inst.op == Op::value_address;
    }
  });
}

const Liveness::Deaths& Liveness::deathsAt(const Inst& inst) const {
  if (deaths_.empty()) {
    deaths_.resize(code_->instCount);
    DeathFinder(*this).visitBody(code_->body);
  }
  return deaths_[inst.index];
}

bool Liveness::isUnused(const Inst& inst) const { return !uses_[inst.index].isUsed; }

bool Liveness::isRemovable(const Inst& inst) const { return isUnused(inst) && !hasEffect(inst); }

bool Liveness::isAddressTaken(const Inst& inst) const { return uses_[inst.index].isAddressTaken; }

bool Liveness::operandDies(const Inst& inst, size_t position) const {
  const std::vector<bool>& dies = deathsAt(inst).operands;
  return position < dies.size() && dies[position];
}

std::span<const Inst* const> Liveness::deathsOnEntry(const Inst& inst, size_t position) const {
  const std::vector<std::vector<const Inst*>>& onEntry = deathsAt(inst).onEntry;
  if (position >= onEntry.size()) return {};
  return onEntry[position];
}

}  // namespace kzig::air
