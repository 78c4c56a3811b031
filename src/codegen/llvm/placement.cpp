#include "codegen/llvm/placement.h"

#include <algorithm>
#include <utility>

#include "air/op_groups.h"
#include "air/op_info.h"

namespace kzig::codegen {
namespace {

using air::Inst;
using air::Op;

/// Whether the pointer is known to lead into memory that never changes.
bool pointsToImmutable(air::Ref pointer) {
  while (const Inst* inst = pointer.inst()) {
    if (inst->op == Op::value_address) return true;
    if (inst->op != Op::part_ptr && inst->op != Op::ptr_add && inst->op != Op::retype) return false;
    pointer = inst->operands[0];
  }
  if (pointer.value().kind() != ValueKind::pointer) return false;
  const Address& address = pointer.value().address();
  if (address.base == Address::Base::global) return address.global->isConst && !address.global->isExtern();
  return address.base == Address::Base::constant;
}

/// Whether the instruction has finished with its operands before it changes any memory, or as it does.
bool readsOperandsAtOnce(Op op) {
  if (op == Op::store || op == Op::br || op == Op::ret) return true;
  return op != Op::value_address && air::infoOf(op).effect != air::Effect::writes;
}

}  // namespace

Placement::Placement(const air::Code& code, const air::Liveness& liveness, Shapes& shapes,
                     bool keepsNamedValues)
    : liveness_(liveness), shapes_(shapes), keepsNamedValues_(keepsNamedValues), facts_(code.instCount) {
  walk(code.body);
}

void Placement::walk(const air::Body& body) {
  Time lastEscape = 0;
  for (const Inst* inst : body.insts) {
    if (liveness_.isRemovable(*inst) || (inst->op == Op::debug_value && !keepsNamedValues_)) continue;
    Facts& facts = facts_[inst->index];
    facts.time = ++now_;
    facts.loop = loop_;
    facts.body = &body;
    for (uint32_t position = 0; position < inst->operands.size(); ++position) {
      noteUse(*inst, position, lastEscape);
    }
    noteResult(*inst);

    const Time outerTarget = std::exchange(earliestTarget_, facts.time);
    followControl(*inst);
    if (earliestTarget_ < facts.time) lastEscape = facts.time;
    earliestTarget_ = std::min(earliestTarget_, outerTarget);
  }
}

void Placement::noteUse(const Inst& user, uint32_t position, Time lastEscape) {
  const Inst* operand = user.operands[position].inst();
  if (operand == nullptr) return;
  Facts& facts = facts_[operand->index];
  ++facts.uses;
  if (facts.body == facts_[user.index].body && facts.time > lastEscape && canReceive(user, position)) {
    facts.consumer = {&user, position};
  }
  if (facts.source != nullptr) {
    Facts& load = facts_[facts.source->index];
    load.mustCopy |= lastWrite_ > load.time || !readsOperandsAtOnce(user.op);
  }
}

bool Placement::canReceive(const Inst& user, uint32_t position) const {
  switch (air::within<air::ReceiverOp>(user.op)) {
    case air::ReceiverOp::aggregate:
    case air::ReceiverOp::union_init:
    case air::ReceiverOp::wrap_payload:
    case air::ReceiverOp::br:
    case air::ReceiverOp::ret: return true;
    case air::ReceiverOp::retype: return user.type.size() == user.operands[0].type().size();
    case air::ReceiverOp::store: {
      const Inst* storage = user.operands[0].inst();
      if (position != 1 || storage == nullptr || storage->op != Op::alloc) return false;
      return facts_[storage->index].uses == 1 && facts_[storage->index].loop == loop_;
    }
  }
  return false;
}

void Placement::noteResult(const Inst& inst) {
  Facts& facts = facts_[inst.index];
  if (inst.op == Op::load) {
    facts.mustCopy = inst.operands[0].type().pointer().isVolatile;
    if (shapes_.of(inst.type).isInMemory() && !pointsToImmutable(inst.operands[0])) facts.source = &inst;
  } else if (inst.op == Op::extract || inst.op == Op::array_element || inst.op == Op::retype) {
    const Inst* whole = inst.operands[0].inst();
    const Inst* source = whole != nullptr ? facts_[whole->index].source : nullptr;
    if (source != nullptr && shapes_.of(inst.type).isInMemory()) facts.source = source;
  }
}

void Placement::followControl(const Inst& inst) {
  Facts& facts = facts_[inst.index];
  if (inst.op == Op::br || inst.op == Op::repeat || inst.op == Op::dispatch) {
    Facts& target = facts_[inst.detail.target->index];
    target.lastWriteAtEnd = std::max(target.lastWriteAtEnd, lastWrite_);
    earliestTarget_ = target.time;
    return;
  }
  if (inst.bodies.empty()) {
    if (air::infoOf(inst.op).effect == air::Effect::writes && inst.op != Op::debug_value) lastWrite_ = now_;
    return;
  }

  const Time outerLoop = loop_;
  if (inst.op == Op::loop || (inst.op == Op::switch_br && inst.detail.cases->isDispatched)) {
    // An earlier round may have written anything.
    loop_ = lastWrite_ = facts.time;
  }
  const Time onEntry = lastWrite_;
  for (const air::Body& body : inst.bodies) {
    walk(body);
    lastWrite_ = onEntry;
  }
  if (inst.op == Op::block) lastWrite_ = facts.lastWriteAtEnd;
  loop_ = outerLoop;
}

}  // namespace kzig::codegen
