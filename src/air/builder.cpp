#include "air/air.h"

namespace kzig::air {

Inst* Builder::create(Op op, Type type, std::span<const Ref> operands, const Origin& origin) {
  return code_.arena.make(Inst{.op = op,
                               .index = code_.instCount++,
                               .type = type,
                               .operands = code_.arena.copy(operands),
                               .origin = origin});
}

Body Builder::take(Mark start, BranchHint hint) {
  const Body body = {code_.arena.copy(std::span(open_).subspan(start)), hint};
  drop(start);
  return body;
}

}  // namespace kzig::air
