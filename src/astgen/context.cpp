#include "astgen/context.h"

#include "support/format.h"

namespace kzig::astgen {

bool Context::diverges(Ref ref) const {
  if (ref.isConstant()) return false;
  const Op op = insts_[here.firstInst + ref.index()].op();
  return op == Op::return_ || op == Op::break_ || op == Op::switch_continue || op == Op::unreachable ||
         op == Op::unexpected_error || zir::traitOf(op) == zir::BuiltinTrait::never_returns;
}

RoutineBuilder::RoutineBuilder(Context& cx, Node node) : cx_(cx), node_(node), outer_(cx.here) {
  cx.here = {.firstInst = cx.insts_.size(), .firstExit = cx.exits.size()};
  cx.emit(Op::placeholder, node);  // `Routine::kResultType`
}

RoutineBuilder::~RoutineBuilder() {
  cx_.insts_.erase(cx_.insts_.begin() + static_cast<ptrdiff_t>(cx_.here.firstInst), cx_.insts_.end());
  cx_.exits.resize(cx_.here.firstExit);
  cx_.here = outer_;
}

zir::Routine RoutineBuilder::finish() {
  if (cx_.nextIndex() > zir::Inst::kLimit) {
    cx_.errors.fail(node_,
                    fmt::format("declaration is too long; the limit is {} instructions", zir::Inst::kLimit));
  }
  return {cx_.file.arena.copy(std::span(cx_.insts_).subspan(cx_.here.firstInst)).data(), cx_.nextIndex()};
}

}  // namespace kzig::astgen
