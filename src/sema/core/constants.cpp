// The values of a file's literals.

#include "sema/core/evaluate.h"
#include "sema/core/state.h"
#include "support/bug.h"

namespace kzig::sema {

namespace {

Value primitiveValue(Pool& pool, zir::Primitive primitive) {
  using enum zir::Primitive;
  switch (primitive) {
    case void_value: return pool.voidValue;
    case unknown_type: return pool.unknownType;
    case true_value: return pool.trueValue;
    case false_value: return pool.falseValue;
    case null_value: return pool.nullLiteral;
    case undefined_value: return pool.undefinedLiteral;
    case type_type: return pool.typeType;
    case void_type: return pool.voidType;
    case bool_type: return pool.boolType;
    case noreturn_type: return pool.noreturnType;
    case anyerror_type: return pool.anyerror;
    case anyopaque_type: return pool.anyopaque;
    case comptime_int_type: return pool.comptimeInt;
    case comptime_float_type: return pool.comptimeFloat;
    case usize_type: return pool.usize;
    case isize_type: return pool.isize;
    case c_char_type: return pool.cType(CType::c_char);
    case c_short_type: return pool.cType(CType::c_short);
    case c_ushort_type: return pool.cType(CType::c_ushort);
    case c_int_type: return pool.cType(CType::c_int);
    case c_uint_type: return pool.cType(CType::c_uint);
    case c_long_type: return pool.cType(CType::c_long);
    case c_ulong_type: return pool.cType(CType::c_ulong);
    case c_longlong_type: return pool.cType(CType::c_longlong);
    case c_ulonglong_type: return pool.cType(CType::c_ulonglong);
    case c_longdouble_type: return pool.cType(CType::c_longdouble);
    case f16_type: return pool.floatType(FloatFormat::f16);
    case f32_type: return pool.floatType(FloatFormat::f32);
    case f64_type: return pool.floatType(FloatFormat::f64);
    case f80_type: return pool.floatType(FloatFormat::f80);
    case f128_type: return pool.floatType(FloatFormat::f128);
    case count: break;
  }
  bug("no such primitive");
}

Value makeConstant(Pool& pool, const zir::File& file, uint32_t index) {
  const zir::Constant& constant = file.constants[index];
  using enum zir::Constant::Kind;
  switch (constant.kind) {
    case primitive: return primitiveValue(pool, static_cast<zir::Primitive>(index));
    case unsigned_type: return pool.intType(constant.number, false);
    case signed_type: return pool.intType(constant.number, true);
    case small_int: return pool.integer(pool.comptimeInt, constant.number);
    case big_int: return pool.integer(pool.comptimeInt, file.bigInts[constant.number]);
    case float_: return pool.floating(pool.comptimeFloat, file.floats[constant.number]);
    case string: return pool.string(constant.name.text());
    case enum_literal: return pool.enumLiteral(constant.name);
    case error: return pool.error(pool.errorSetType({&constant.name, 1}), constant.name);
  }
  bug("no such kind of constant");
}

}  // namespace

Value constantOf(const Block& block, zir::Ref constant) {
  File& file = *block.frame->file;
  Value& value = file.constants[constant.index()];
  if (!value) value = makeConstant(block.pool, *file.zir, constant.index());
  return value;
}

}  // namespace kzig::sema
