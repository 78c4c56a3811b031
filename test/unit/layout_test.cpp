/// The expected numbers are those of Zig 0.17.0 for x86_64, but where a test says otherwise.

#include <catch2/catch.hpp>

#include "pool/pool.h"
#include "unit/pool_fixture.h"

namespace kzig {
namespace {

using Numbers = std::vector<uint64_t>;

Numbers sizeAndAlignment(Type type) { return {type.size(), type.alignment()}; }

Numbers offsetsOf(Type type) {
  Numbers offsets;
  for (const Field& field : type.fields()) offsets.push_back(field.offset);
  return offsets;
}

TEST_CASE_METHOD(PoolFixture, "an optional has a flag unless its payload has a spare value") {
  const Type pointer = pointerTo(pool.u8);
  CHECK(sizeAndAlignment(pool.optionalType(pool.voidType)) == Numbers{1, 1});
  CHECK(sizeAndAlignment(pool.optionalType(uint(128))) == Numbers{32, 16});
  CHECK(sizeAndAlignment(pool.optionalType(pointer)) == Numbers{8, 8});
  CHECK(sizeAndAlignment(pool.optionalType(pool.optionalType(pointer))) == Numbers{16, 8});
  CHECK(sizeAndAlignment(pool.optionalType(pool.stringType)) == Numbers{16, 8});
  CHECK(sizeAndAlignment(pool.optionalType(pool.anyerror)) == Numbers{2, 2});
  CHECK(pool.optionalType(pool.pointerType({.child = pool.u8, .form = PointerForm::c})).size() == 16);
  CHECK(pool.optionalType(pool.u32).part(Type::kFlagPart).offset == 4);
}

TEST_CASE_METHOD(PoolFixture, "an error union starts with its more aligned part") {
  const auto unionWith = [&](Type payload) { return pool.errorUnionType(pool.anyerror, payload); };
  CHECK(sizeAndAlignment(unionWith(pool.voidType)) == Numbers{2, 2});
  CHECK(sizeAndAlignment(unionWith(pool.noreturnType)) == Numbers{2, 2});
  CHECK(sizeAndAlignment(unionWith(pool.arrayType(3, pool.u8))) == Numbers{6, 2});
  CHECK(sizeAndAlignment(unionWith(pool.u64)) == Numbers{16, 8});
  CHECK(unionWith(pool.u8).part(Type::kPayloadPart).offset == 2);
  CHECK(unionWith(pool.u16).part(Type::kPayloadPart).offset == 0);
  CHECK(unionWith(pool.u16).part(Type::kErrorPart).offset == 2);
}

TEST_CASE_METHOD(PoolFixture, "only a struct of automatic layout reorders its fields") {
  const std::vector<Type> types = {pool.u8, pool.u32, pool.u16, pool.u64, pool.u8};
  CHECK(offsetsOf(structOf(types)) == Numbers{14, 8, 12, 0, 15});
  CHECK(offsetsOf(structOf(types, ContainerLayout::extern_)) == Numbers{0, 4, 8, 16, 24});
  CHECK(offsetsOf(pool.tupleType(fieldsOf(types))) == Numbers{0, 4, 8, 16, 24});

  const Type aligned = declare(TypeKind::struct_, {{.type = pool.u8, .alignment = 8},
                                                   {.type = pool.u32},
                                                   {.type = pool.u8},
                                                   {.type = pool.arrayType(3, pool.u8), .alignment = 4},
                                                   {.type = pool.arrayType(0, pool.u64)}});
  pool.layOut(aligned);
  CHECK(offsetsOf(aligned) == Numbers{0, 8, 15, 12, 8});
  CHECK(sizeAndAlignment(aligned) == Numbers{16, 8});
}

TEST_CASE_METHOD(PoolFixture, "a tuple's size is a multiple of its alignment, where Zig's is 2") {
  const Type tuple = pool.tupleType(fieldsOf({pool.u8, pool.voidType, pool.arrayType(0, pool.u32), pool.u8}));
  CHECK(offsetsOf(tuple) == Numbers{0, 0, 0, 1});
  CHECK(sizeAndAlignment(tuple) == Numbers{4, 4});
}

TEST_CASE_METHOD(PoolFixture, "a packed struct is its backing integer") {
  const Type packed = structOf({uint(3), uint(20)}, ContainerLayout::packed);
  CHECK(packed.backingInt() == uint(23));
  CHECK(offsetsOf(packed) == Numbers{0, 3});
  CHECK(sizeAndAlignment(packed) == Numbers{4, 4});
}

TEST_CASE_METHOD(PoolFixture, "a union's tag goes first or in the payload's padding") {
  const Type fiveBytes = pool.arrayType(5, pool.u8);
  const Type tagLast = unionOf(pool.u1, {fiveBytes, pool.u32});
  CHECK(sizeAndAlignment(tagLast) == Numbers{8, 4});
  CHECK(tagLast.part(Type::kTagPart).offset == 5);
  const Type tagFirst = unionOf(pool.u32, {pool.u8, fiveBytes});
  CHECK(sizeAndAlignment(tagFirst) == Numbers{12, 4});
  CHECK(offsetsOf(tagFirst) == Numbers{4, 4});
  CHECK(sizeAndAlignment(unionOf({}, {fiveBytes, pool.u32})) == Numbers{8, 4});
}

TEST_CASE_METHOD(PoolFixture, "a union with one possible field stores no tag") {
  const Type single = unionOf(pool.u1, {pool.noreturnType, pool.u32});
  CHECK(sizeAndAlignment(single) == Numbers{4, 4});
  CHECK(single.container().onlyField == 1U);
  CHECK(sizeAndAlignment(unionOf(pool.u32, {pool.u8})) == Numbers{1, 1});
  CHECK(unionOf(pool.u32, {pool.voidType, pool.noreturnType}).typeClass() == TypeClass::one_value);
  CHECK(unionOf(uint(2), {pool.u8, pool.u8, pool.noreturnType}).container().storesTag());
}

TEST_CASE_METHOD(PoolFixture, "the class of a type follows from its parts") {
  const Type impossible = structOf({pool.u64, pool.noreturnType});
  CHECK(impossible.typeClass() == TypeClass::no_values);
  CHECK(sizeAndAlignment(pool.optionalType(impossible)) == Numbers{0, 8});
  CHECK(pool.optionalType(impossible).typeClass() == TypeClass::one_value);
  CHECK(pool.arrayType(0, pool.typeType).typeClass() == TypeClass::one_value);
  CHECK(structOf({pool.typeType, pool.voidType}).typeClass() == TypeClass::comptime_only);
  CHECK(structOf({pool.typeType, pool.u16}).typeClass() == TypeClass::mixed);
  CHECK(pointerTo(pool.typeType).typeClass() == TypeClass::runtime);
  CHECK(offsetsOf(structOf({pool.typeType, pool.comptimeInt})) == Numbers{0, 8});
}

TEST_CASE_METHOD(PoolFixture, "a layout waits for the containers that it holds by value") {
  const Type pending = declare(TypeKind::struct_, fieldsOf({pool.u32}));
  const Type holder = pool.tupleType(fieldsOf({pool.u8, pool.arrayType(2, pending)}));
  CHECK(pointerTo(pending).hasLayout());
  CHECK_FALSE(holder.hasLayout());
  pool.layOut(pending);
  CHECK(holder.hasLayout());
  CHECK(holder.size() == 12);
}

TEST_CASE_METHOD(PoolFixture, "sizes saturate") {
  const Type huge = pool.arrayType(uint64_t{1} << 62, pool.u64);
  CHECK(huge.size() == UINT64_MAX);
  CHECK(structOf({huge, pool.u32}).size() == UINT64_MAX);
  CHECK(pool.optionalType(huge).size() == UINT64_MAX);
}

}  // namespace
}  // namespace kzig
