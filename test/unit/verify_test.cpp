#include "air/verify.h"

#include <catch2/catch.hpp>

#include "unit/air_fixture.h"

namespace kzig::air {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(AirFixture, "the verifier accepts well-formed code") {
  const Inst* slot = emit(Op::alloc, pointerTo(pool.u8));
  Inst* block = emit(Op::block, pool.u8);
  fill(block, [&] {
    emit(Op::store, pool.voidType, {slot, byte(1)});
    jump(Op::br, block, {emit(Op::load, pool.u8, {slot})});
  });
  ret(emit(Op::cmp_eq, pool.boolType, {block, byte(1)}));
  CHECK_NOTHROW(verify(finish(), pool));
}

TEST_CASE_METHOD(AirFixture, "the verifier names the broken rule and points at the instruction") {
  const auto refuses = [&](const std::string& rule) {
    ret(pool.voidValue);
    CHECK_THROWS_WITH(verify(finish(), pool), Contains(rule) && Contains("<-- here"));
  };
  SECTION("arity") {
    emit(Op::add, pool.u8, {byte(1)});
    refuses("in add: wrong number of operands");
  }
  SECTION("operand type") {
    emit(Op::add, pool.u32, {byte(1), byte(1)});
    refuses("an operand has type 'u8' in place of 'u32'");
  }
  SECTION("stored type") {
    emit(Op::store, pool.voidType, {emit(Op::alloc, pointerTo(pool.u32)), byte(1)});
    refuses("the stored value has type 'u8'");
  }
  SECTION("part") {
    emit(Op::extract, pool.u8, {emit(Op::arg, structOf({pool.u8}))}, 1);
    refuses("no such part");
  }
  SECTION("dominance") {
    Inst* block = emit(Op::block, pool.voidType);
    const Inst* inner = nullptr;
    fill(block, [&] {
      inner = emit(Op::lane_id, pool.u32);
      jump(Op::br, block, {pool.voidValue});
    });
    emit(Op::bit_not, pool.u32, {inner});
    refuses("does not dominate");
  }
  SECTION("a target that has ended") {
    Inst* block = emit(Op::block, pool.voidType);
    fill(block, [&] { jump(Op::br, block, {pool.voidValue}); });
    jump(Op::br, block, {pool.voidValue});
    refuses("does not enclose");
  }
  SECTION("a target of another kind") {
    Inst* block = emit(Op::block, pool.voidType);
    fill(block, [&] { jump(Op::repeat, block); });
    refuses("wrong kind");
  }
  SECTION("a body that falls off its end") {
    fill(emit(Op::block, pool.voidType), [&] { emit(Op::barrier, pool.voidType); });
    refuses("must end with");
  }
  SECTION("code after the end") {
    emit(Op::trap, pool.noreturnType);
    refuses("must end with");
  }
}

}  // namespace
}  // namespace kzig::air
