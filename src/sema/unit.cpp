#include "sema/unit.h"

#include "support/stack.h"

namespace kzig::sema {

OwnedFrame::OwnedFrame(Namespace& holder, const zir::Routine& routine, Name qualifiedName)
    : storage_(routine.size) {
  file = holder.file;
  tree = holder.file->tree.get();
  scope = &holder;
  insts = routine.insts;
  current = routine.insts;
  slots = storage_.data();
  name = qualifiedName;
}

OwnedFrame::OwnedFrame(const Decl& owner) : OwnedFrame(*owner.scope, owner.zir->routine, owner.name) {
  decl = owner.zir;
}

UnitScope::UnitScope(Sema& sema, Frame* frame, const Reason* reason, std::string_view whyComptime,
                     air::Code* code)
    : unit_{.name = frame != nullptr ? frame->name : Name(), .reason = reason},
      builder_(code != nullptr ? *code : scratch_),
      comptime_{.text = whyComptime},
      block{.sema = sema, .pool = sema.pool, .unit = unit_, .air = builder_, .frame = frame} {
  block.comptime = &comptime_;
  block.wantsSafety = hasSafety(sema.options.mode);
  if (reason != nullptr) checkStack(block, reason->where);
}

const Reason* reasonAt(const Block& block, Location where) {
  const Reason* next = block.unit.reason;
  return block.pool.arena.make(Reason{block.unit.name, where, next, next != nullptr ? next->depth + 1 : 1});
}

void checkStack(const Block& block, Location where) {
  if (stackIsLow()) [[unlikely]] {
    fail(block, where, "evaluation is nested too deeply for the compiler's stack");
  }
}

}  // namespace kzig::sema
