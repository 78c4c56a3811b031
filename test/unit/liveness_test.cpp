#include "air/liveness.h"

#include <catch2/catch.hpp>

#include "air/print.h"
#include "unit/air_fixture.h"

namespace kzig::air {
namespace {

TEST_CASE_METHOD(AirFixture, "an unused pure instruction keeps nothing alive") {
  const Inst* id = emit(Op::work_item_id, pool.u32, {}, 1);
  const Inst* sum = emit(Op::add, pool.u32, {id, id});
  const Inst* address = emit(Op::value_address, pointerTo(pool.u32), {sum});
  ret(pool.voidValue);
  const Liveness liveness(finish());
  CHECK(liveness.isRemovable(*address));
  CHECK(liveness.isRemovable(*id));
  CHECK_FALSE(liveness.isAddressTaken(*sum));
}

TEST_CASE_METHOD(AirFixture, "only a volatile load has an effect") {
  const Inst* plain = emit(Op::load, pool.u8, {emit(Op::arg, pointerTo(pool.u8))});
  const Inst* port = emit(Op::arg, pool.pointerType({.child = pool.u8, .isVolatile = true}), {}, 1);
  const Inst* read = emit(Op::load, pool.u8, {port});
  ret(pool.voidValue);
  const Liveness liveness(finish());
  CHECK(liveness.isRemovable(*plain));
  CHECK(liveness.isUnused(*read));
  CHECK_FALSE(liveness.isRemovable(*read));
  CHECK(liveness.operandDies(*read, 0));
}

TEST_CASE_METHOD(AirFixture, "a value dies at its last use on each path, or on entry to a path with none") {
  const Inst* condition = emit(Op::arg, pool.boolType);
  const Inst* x = emit(Op::work_item_id, pool.u32, {}, 1);
  emit(Op::lane_id, pool.u32);
  Inst* block = emit(Op::block, pool.u32);
  fill(block, [&] {
    fill(
        emit(Op::cond_br, pool.noreturnType, {condition}), [&] { jump(Op::br, block, {x}); },
        [&] { ret(pool.integer(pool.u32, 7)); });
  });
  ret(emit(Op::mul, pool.u32, {x, x}));
  const Liveness liveness(finish());
  CHECK(print(code, liveness) == R"({
  %0 = arg(0) : bool
  %1 = work_item_id(1) : u32
  %2! = lane_id() : u32
  %3! = block() : u32 {
    %4 = cond_br(%0!) {
      %5 = br(%3, %1)
    } { %1!
      %6 = ret(@as(u32, 7))
    }
  }
  %7 = mul(%1, %1!) : u32
  %8 = ret(%7!)
}
)");
}

TEST_CASE_METHOD(AirFixture, "a value from outside a loop lives while the loop can repeat") {
  const Inst* limit = emit(Op::arg, pool.u32);
  const Inst* usedAfter = emit(Op::arg, pool.u32, {}, 1);
  Inst* block = emit(Op::block, pool.voidType);
  Inst* compare = nullptr;
  Inst* branch = nullptr;
  fill(block, [&] {
    Inst* loop = emit(Op::loop, pool.noreturnType);
    fill(loop, [&] {
      compare = emit(Op::cmp_lt, pool.boolType, {emit(Op::lane_id, pool.u32), limit});
      branch = emit(Op::cond_br, pool.noreturnType, {compare});
      fill(branch, [&] { jump(Op::repeat, loop); }, [&] { jump(Op::br, block, {pool.voidValue}); });
    });
  });
  ret(usedAfter);
  const Liveness liveness(finish());
  CHECK(liveness.operandDies(*compare, 0));
  CHECK_FALSE(liveness.operandDies(*compare, 1));
  CHECK(liveness.deathsOnEntry(*branch, 0).empty());
  REQUIRE(liveness.deathsOnEntry(*branch, 1).size() == 1);
  CHECK(liveness.deathsOnEntry(*branch, 1)[0] == limit);
}

TEST_CASE_METHOD(AirFixture, "a dispatch keeps alive what any prong uses") {
  const Inst* state = emit(Op::arg, pool.u8);
  const Inst* result = emit(Op::arg, pool.u8, {}, 1);
  const Case zero = {.first = byte(0), .last = byte(0), .body = 0};
  const Cases cases = {.items = {&zero, 1}, .isDispatched = true};
  Inst* choice = emit(Op::switch_br, pool.noreturnType, {state});
  choice->detail.cases = &cases;
  fill(choice, [&] { jump(Op::dispatch, choice, {byte(1)}); }, [&] { ret(result); });
  const Liveness liveness(finish());
  CHECK(liveness.operandDies(*choice, 0));
  CHECK(liveness.deathsOnEntry(*choice, 0).empty());
}

TEST_CASE_METHOD(AirFixture, "deaths are found in a function of 50,000 instructions") {
  const Inst* condition = emit(Op::arg, pool.boolType);
  std::vector<Ref> values;
  for (int count = 0; count < 16'666; ++count) {
    values.emplace_back(emit(Op::lane_id, pool.u32));
    fill(emit(Op::guard, pool.voidType, {condition}), [&] { emit(Op::trap, pool.noreturnType); });
  }
  const Inst* all = emit(Op::aggregate, pool.arrayType(values.size(), pool.u32), values);
  ret(all);
  const Liveness liveness(finish());
  CHECK(liveness.operandDies(*all, 0));
  CHECK_FALSE(liveness.operandDies(*code.body.insts[2], 0));
  CHECK(liveness.operandDies(*code.body.insts[2 * values.size()], 0));
}

}  // namespace
}  // namespace kzig::air
