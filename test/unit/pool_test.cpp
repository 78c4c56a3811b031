#include <array>
#include <catch2/catch.hpp>

#include "pool/pool.h"
#include "unit/pool_fixture.h"

namespace kzig {
namespace {

TEST_CASE_METHOD(PoolFixture, "equal types are one type") {
  CHECK(uint(4000) == uint(4000));
  CHECK(uint(4000) != pool.intType(4000, true));
  CHECK(pool.usize != pool.u64);
  CHECK(pointerTo(pool.u32) != pool.pointerType({.child = pool.u32, .alignment = 4}));
  CHECK(pool.arrayType(2, pool.u8) != pool.arrayType(2, pool.u8, byte(0)));
  CHECK(pool.tupleType(fieldsOf({pool.u8})) == pool.tupleType(fieldsOf({pool.u8})));
  CHECK(structOf({pool.u8}) != structOf({pool.u8}));

  const Name a = pool.name("A");
  const Name b = pool.name("B");
  CHECK(pool.errorSetType(std::array{b, a, b}) == pool.errorSetType(std::array{a, b}));
  CHECK(pool.errorCode(b) == 1);
}

TEST_CASE_METHOD(PoolFixture, "integers that share their low word are distinct") {
  const BigInt top = BigInt(1) << 64;
  std::vector<Value> seen;
  for (const BigInt& number :
       {BigInt(-1), top - 1, -top - 1, (top << 200) - 1, BigInt(0), top, BigInt(1024)}) {
    const Value value = pool.integer(pool.comptimeInt, number);
    CHECK(toText(value.toInt()) == toText(number));
    CHECK(value == pool.integer(pool.comptimeInt, number));
    CHECK(std::ranges::find(seen, value) == seen.end());
    seen.push_back(value);
  }
}

TEST_CASE_METHOD(PoolFixture, "an array is one value however it is spelled") {
  const Type pair = pool.arrayType(2, pool.u8);
  CHECK(pool.aggregate(pair, std::array{byte('h'), byte('i')}) == pool.bytes(pair, "hi"));
  CHECK(pool.aggregate(pair, std::array{byte('a'), byte('a')}) == pool.repeated(pair, byte('a')));
  CHECK(pool.bytes(pair, "aa") == pool.repeated(pair, byte('a')));
  CHECK(pool.bytes(pair, "aa").bytes() == "aa");
  CHECK(pool.repeated(pair, pool.undefined(pool.u8)) == pool.undefined(pair));

  const Type empty = pool.arrayType(0, pool.u8);
  CHECK(pool.bytes(empty, "") == pool.onlyValue(empty));
  CHECK(pool.repeated(empty, byte(1)) == pool.onlyValue(empty));

  const Value partial = pool.aggregate(pair, std::array{byte(1), pool.undefined(pool.u8)});
  CHECK(partial.hasUndefined());
  CHECK_FALSE(partial.bytes());
  CHECK(pool.part(partial, 0) == byte(1));
}

TEST_CASE_METHOD(PoolFixture, "an undefined aggregate is the sum of its parts") {
  const Type type = structOf({pool.u8, pool.voidType});
  const Value whole = pool.undefined(type);
  CHECK(pool.part(whole, 1) == pool.voidValue);
  CHECK(pool.aggregate(type, std::array{pool.part(whole, 0), pool.part(whole, 1)}) == whole);
  CHECK(pool.part(pool.undefined(pool.arrayType(2, pool.u8, byte(7))), 2) == byte(7));

  const Type known = pool.tupleType(std::array{Field{.type = pool.u8, .value = pool.undefined(pool.u8)}});
  CHECK_FALSE(pool.onlyValue(known).isUndefined());
}

TEST_CASE_METHOD(PoolFixture, "a packed struct joins the bits of its fields") {
  const Type i3 = pool.intType(3, true);
  const Type packed = structOf({i3, pool.boolType, uint(4)}, ContainerLayout::packed);
  const Value value =
      pool.aggregate(packed, std::array{pool.integer(i3, -1), pool.trueValue, pool.undefined(uint(4))});
  CHECK(value.toU64() == 15);
  CHECK(pool.part(value, 0) == pool.integer(i3, -1));
  CHECK(pool.part(value, 1) == pool.trueValue);
  CHECK(pool.toBits(pool.integer(i3, -2)).lowWord() == 6);
}

TEST_CASE_METHOD(PoolFixture, "retyping reaches every part") {
  const Type cPointer = pool.pointerType({.child = pool.u8, .form = PointerForm::c});
  const Type optional = pool.optionalType(pointerTo(pool.u8));
  CHECK(pool.retype(pool.null(optional), cPointer) == pool.pointer(cPointer, {}));
  CHECK(pool.retype(pool.pointer(cPointer, {}), optional) == pool.null(optional));
  CHECK(pool.retype(pool.stringSlice(pool.terminatedStringType, "ab"), pool.stringType) ==
        pool.stringSlice(pool.stringType, "ab"));

  const auto pairOf = [&](Type type) {
    return pool.aggregate(pool.arrayType(2, type), std::array{pool.integer(type, 1), pool.integer(type, 2)});
  };
  CHECK(pool.retype(pairOf(pool.u64), pool.arrayType(2, pool.usize)) == pairOf(pool.usize));
}

TEST_CASE_METHOD(PoolFixture, "a value knows whether it reaches a comptime variable") {
  const Type pointer = pointerTo(pool.u8);
  const Value inner =
      pool.wrapped(pool.optionalType(pointer), pool.pointer(pointer, {.base = Address::Base::variable}));
  const Value outer =
      pool.pointer(pointerTo(inner.type()), {.base = Address::Base::constant, .constant = inner});
  CHECK(outer.reachesComptimeVariable());
  CHECK_FALSE(pool.string("a").reachesComptimeVariable());
}

TEST_CASE_METHOD(PoolFixture, "fields are found by name and tag in short and long lists") {
  for (const uint32_t count : {3U, 200U}) {
    const Type type = enumOf(pool.u8, count);
    CHECK(type.container().fieldNamed(pool.name("f2")) == 2U);
    CHECK(type.container().fieldWithTag(pool.integer(type, count - 1)) == count - 1);
    CHECK_FALSE(type.container().fieldNamed(pool.name("g")));
    CHECK_FALSE(type.container().fieldWithTag(pool.integer(type, count)));
  }
}

TEST_CASE_METHOD(PoolFixture, "types are named as by @typeName") {
  CHECK(toText(pool.pointerType({.child = pool.u8,
                                 .sentinel = byte(0),
                                 .form = PointerForm::many,
                                 .space = AddressSpace::gs,
                                 .isConst = true,
                                 .isVolatile = true,
                                 .allowsZero = true,
                                 .alignment = 4})) ==
        "[*:0]allowzero align(4) addrspace(.gs) const volatile u8");
  CHECK(toText(pool.pointerType({.child = pool.u8, .alignment = 1, .hostSize = 4, .lane = 1})) ==
        "*align(1:0:4:1) u8");
  CHECK(toText(pool.errorUnionType(pool.errorSetType(std::array{pool.name("b"), pool.name("a")}),
                                   pool.vectorType(2, pool.cType(CType::c_int)))) ==
        "error{a,b}!@Vector(2, c_int)");
  CHECK(toText(pool.tupleType(std::array{Field{.type = pool.u8, .value = byte(2)},
                                         Field{.type = pool.u16}})) == "struct { comptime u8 = 2, u16 }");
  const std::array parameters = {Parameter{.type = pool.typeType, .isComptime = true},
                                 Parameter{.type = pool.unknownType}};
  CHECK(toText(pool.functionType({.parameters = parameters, .result = pool.unknownType})) ==
        "fn (comptime type, anytype) anytype");
}

TEST_CASE_METHOD(PoolFixture, "values are written as in Zig's messages") {
  const Type record = structOf({pool.u8, pool.stringType});
  const Value value = pool.aggregate(record, std::array{byte(1), pool.stringSlice(pool.stringType, "hi\n")});
  CHECK(toText(value) == R"(.{ .f0 = 1, .f1 = "hi\n"[0..3] })");
  CHECK(toShallowText(value) == ".{ .f0 = 1, .f1 = &.{ ... }[0..(...)] }");
  CHECK(toText(pool.integer(enumOf(pool.u8, 2), 7)) == "@fromBackingInt(7)");

  Global& global = pool.newGlobal();
  global.name = pool.name("t.g");
  global.type = pool.arrayType(2, record);
  const Address start = {.base = Address::Base::global, .global = &global};
  CHECK(toText(pool.pointer(pointerTo(pool.usize), start.plus(32))) == "&t.g[1].f1.len");
  CHECK(toText(pool.pointer(pointerTo(global.type), start)) == "&t.g");
}

}  // namespace
}  // namespace kzig
