#pragma once

#include <vector>

#include "air/air.h"
#include "unit/pool_fixture.h"

namespace kzig::air {

/// Builds a function's AIR by hand.
struct AirFixture : PoolFixture {
  Code code;
  Builder builder{code};

  Inst* emit(Op op, Type type, const std::vector<Ref>& operands = {}, uint64_t number = 0) {
    Inst* inst = builder.create(op, type, operands, {});
    inst->detail.number = number;
    builder.append(inst);
    return inst;
  }

  Inst* jump(Op op, const Inst* target, const std::vector<Ref>& operands = {}) {
    Inst* inst = emit(op, pool.noreturnType, operands);
    inst->detail.target = target;
    return inst;
  }

  Inst* ret(Ref result) { return emit(Op::ret, pool.noreturnType, {result}); }

  /// Gives `inst` a body for each function, which holds what that emits.
  template <typename... Fill>
  void fill(Inst* inst, const Fill&... emitBody) {
    const Builder::Mark start = builder.mark();
    const std::vector<Body> bodies = {(emitBody(), builder.take(start))...};
    builder.setBodies(*inst, bodies);
  }

  const Code& finish() {
    code.body = builder.take(0);
    return code;
  }
};

}  // namespace kzig::air
