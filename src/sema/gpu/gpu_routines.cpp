/// Operations on floats that a GPU has no instruction for, or a CPU no type, become calls into lib/runtime,
/// whose functions are named after the AIR instructions. Only those in use are ever compiled.

#include <algorithm>
#include <cmath>
#include <vector>

#include "air/op_info.h"
#include "sema/calls/call.h"
#include "sema/core/emit.h"
#include "sema/core/lang.h"
#include "sema/core/state.h"
#include "sema/gpu/gpu.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/composite.h"
#include "sema/ops/operators.h"
#include "support/format.h"

namespace kzig::sema {
namespace {

using air::Op;

/// Which float types need a routine for an operation.
enum class Gap : uint8_t {
  none,
  /// Those that the target lacks: `f80` and `f128`, and in WGSL `f64`.
  soft,
  /// Those; and in strict mode the others too, where the format lets a device approximate the result.
  rounding,
  /// The first two, and any float beside an integer of more than 64 bits. The routine takes the result type
  /// too.
  conversion,
  /// All, but `f32` in `.optimized` mode uses the hardware's approximation.
  accuracy,
  always,
};

Gap gapOf(Op op) {
  const auto isAmong = [&](std::initializer_list<Op> ops) { return std::ranges::count(ops, op) != 0; };
  if (isAmong({Op::add, Op::sub, Op::mul, Op::min, Op::max, Op::floor, Op::ceil, Op::trunc, Op::round,
               Op::cmp_eq, Op::cmp_ne, Op::cmp_lt, Op::cmp_le, Op::cmp_gt, Op::cmp_ge})) {
    return Gap::soft;
  }
  if (isAmong({Op::div, Op::sqrt, Op::mul_add})) return Gap::rounding;
  if (isAmong({Op::float_cast, Op::int_from_float, Op::float_from_int})) return Gap::conversion;
  if (isAmong({Op::sin, Op::cos, Op::tan, Op::exp, Op::exp2, Op::log, Op::log2, Op::log10}))
    return Gap::accuracy;
  return op == Op::rem ? Gap::always : Gap::none;
}

/// Routines know floats by their widths alone, so `c_longdouble` passes as its twin.
Type plainType(Pool& pool, Type scalar) {
  return scalar.isFloat() ? pool.floatType(scalar.floatFormat()) : scalar;
}

air::Ref callOnScalars(Block& block, Value routine, Gap gap, Type type, std::span<const air::Ref> operands) {
  const Location where = block.here();
  std::vector<Operand> arguments;
  if (gap == Gap::conversion) arguments.push_back({plainType(block.pool, type), where});
  for (const air::Ref operand : operands) {
    arguments.push_back({bitCast(block, operand, plainType(block.pool, operand.type())), where});
  }
  return bitCast(block, callFunction(block, {routine, where}, arguments).ref(), type);
}

air::Ref callRoutine(Block& block, std::string_view family, Op op, Type type,
                     std::span<const air::Ref> operands) {
  const Value routine = runtimeDecl(block, fmt::format("{}.{}", family, op));
  if (!type.isVector()) return callOnScalars(block, routine, gapOf(op), type, operands);

  std::vector<air::Ref> results(type.length());
  std::vector<air::Ref> lanes(operands.size());
  for (uint32_t i = 0; i < results.size(); ++i) {
    std::ranges::transform(operands, lanes.begin(),
                           [&](air::Ref operand) { return extractPart(block, operand, i); });
    results[i] = callOnScalars(block, routine, gapOf(op), type.child(), lanes);
  }
  return makeAggregate(block, type, results);
}

/// The widest integer that the back end converts to and from floats. LLVM's code for those over 128 bits
/// needs the `f80` of x86, and wraps the exponent of a number that is too large for the float.
uint32_t widestConvertedInteger(const Target& target) {
  return target.isGpu() || target.arch == Arch::arm ? 64 : 128;
}

bool lacksConversion(const Block& block, Type from, Type to) {
  return isSoftFloat(block, from) || isSoftFloat(block, to) ||
         std::max(from.bits(), to.bits()) > widestConvertedInteger(block.pool.target);
}

/// `f32` has so many more digits than `f16` that rounding twice costs next to nothing.
air::Ref emitInSinglePrecision(Block& block, Op op, Type type, std::span<const air::Ref> operands) {
  const Type wide = block.pool.withScalar(type, block.pool.floatType(FloatFormat::f32));
  std::vector<air::Ref> widened;
  for (const air::Ref operand : operands) widened.push_back(emit(block, Op::float_cast, wide, {operand}));
  return emit(block, Op::float_cast, type, {emit(block, op, wide, widened)});
}

/// The routines are written so that a product may be rounded before it is added, which can be much cheaper.
bool mayRoundTwice(const Block& block) {
  return block.isFastMath || approximates(block) || block.frame->file->module == block.sema.options.runtime;
}

/// For a type that the device has.
bool needsExactRounding(const Block& block, Op op, uint32_t bits) {
  const Target& target = block.pool.target;
  if (op == Op::mul_add) return target.hasBindings() && bits == 32 && !mayRoundTwice(block);
  // Direct3D divides these exactly, and has no square root of them at all.
  if (target.os == Os::direct3d && bits == 64) return op == Op::sqrt;
  if (block.isFastMath || (approximates(block) && bits <= 32)) return false;
  // OpenCL rounds `f32` and `f64` correctly, if the host asks it to.
  return target.os == Os::opencl ? bits == 16 : target.arch == Arch::spirv64;
}

/// The reciprocal of a constant, if that is a power of two and both are normal in every format. Else nothing.
Value exactReciprocal(Pool& pool, air::Ref divisor) {
  constexpr int kWidestExponent = 14;
  const Value known = divisor.value();
  if (!known || known.kind() != ValueKind::float_) return {};
  const double value = known.toFloat().toDouble();
  int exponent = 0;
  if (std::abs(std::frexp(value, &exponent)) != 0.5 || std::abs(exponent - 1) > kWidestExponent) return {};
  return pool.floating(known.type(), Float::fromDouble(1 / value));
}

air::Ref emitConversion(Block& block, Op op, Type type, std::span<const air::Ref> operands) {
  const Type from = operands.front().type().scalar();
  const Type to = type.scalar();
  if (!lacksConversion(block, from, to)) return {};
  if (plainType(block.pool, from) == plainType(block.pool, to)) return bitCast(block, operands.front(), type);
  const bool isWide = std::max(from.bits(), to.bits()) > 64;
  return callRoutine(block, isWide ? "soft_float" : "soft_double", op, type, operands);
}

air::Ref emitOnSoftDoubles(Block& block, Op op, Type type, std::span<const air::Ref> operands) {
  if (op == Op::mul_add && mayRoundTwice(block))
    return emit(block, Op::add, type, {emit(block, Op::mul, type, operands.first(2)), operands[2]});
  const bool isBasic = gapOf(op) == Gap::soft || gapOf(op) == Gap::rounding;
  return callRoutine(block, isBasic ? "soft_double" : "math", op, type, operands);
}

air::Ref emitAtomicUpdate(Block& block, air::AtomicOp op, std::span<const air::Ref> operands) {
  const Type type = operands[1].type();
  if (!isSoftFloat(block, type) || type.bits() != 64 || op == air::AtomicOp::exchange) return {};
  const Op arithmetic = op == air::AtomicOp::add   ? Op::add
                        : op == air::AtomicOp::sub ? Op::sub
                        : op == air::AtomicOp::min ? Op::min
                                                   : Op::max;
  const Location where = block.here();
  const std::vector<Operand> arguments = {
      {runtimeDecl(block, fmt::format("soft_double.{}", arithmetic)), where},
      {operands[0], where},
      {operands[1], where}};
  return callFunction(block, {runtimeDecl(block, "soft_double.atomic_rmw"), where}, arguments).ref();
}

}  // namespace

bool isSoftFloat(const Block& block, Type type) {
  return type.scalar().isFloat() && block.pool.target.isSoftFloat(type.scalar().bits());
}

air::Ref emitGpuRoutine(Block& block, Op op, Type type, std::span<const air::Ref> operands,
                        air::Detail detail) {
  if (op == Op::atomic_rmw) return emitAtomicUpdate(block, detail.atomic.op, operands);
  const Gap gap = gapOf(op);
  if (gap == Gap::none) return {};
  if (gap == Gap::conversion) return emitConversion(block, op, type, operands);
  const Type from = operands.front().type().scalar();
  if (isSoftFloat(block, from)) {
    return from.bits() == 64 ? emitOnSoftDoubles(block, op, type, operands)
                             : callRoutine(block, "soft_float", op, type, operands);
  }
  if (!block.pool.target.isGpu() || !from.isFloat() || gap == Gap::soft) return {};
  if (gap == Gap::rounding && !needsExactRounding(block, op, from.bits())) return {};
  if (const Value factor = op == Op::div ? exactReciprocal(block.pool, operands[1]) : Value())
    return emit(block, Op::mul, type, {operands[0], factor});
  if (from.bits() == 16) return emitInSinglePrecision(block, op, type, operands);
  if (from.bits() == 32 && gap == Gap::accuracy && (block.isFastMath || approximates(block))) return {};
  return callRoutine(block, "math", op, type, operands);
}

}  // namespace kzig::sema
