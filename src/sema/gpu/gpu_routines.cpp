/// Operations on floats that a GPU has no instruction for, or a CPU no type, become calls into lib/runtime,
/// whose functions are named after the AIR instructions. Only those in use are ever compiled.

#include <algorithm>
#include <cmath>
#include <vector>

#include "air/op_info.h"
#include "sema/calls/call.h"
#include "sema/core/emit.h"
#include "sema/core/lang.h"
#include "sema/gpu/gpu.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/composite.h"
#include "sema/ops/operators.h"
#include "support/format.h"

namespace kzig::sema {
namespace {

using air::Op;

/// Which float types need a routine for an operation.
enum class Need : uint8_t {
  none,
  /// `f80` and `f128`.
  soft,
  /// Those; and in strict mode the others too, where SPIR-V lets a device approximate the result.
  rounding,
  /// The first two, and any float beside an integer of more than 64 bits. The routine takes the result type
  /// too.
  conversion,
  /// All, but `f32` in `.optimized` mode uses the hardware's approximation.
  accuracy,
  always,
};

Need needOf(Op op) {
  const auto isAmong = [&](std::initializer_list<Op> ops) { return std::ranges::count(ops, op) != 0; };
  if (isAmong({Op::add, Op::sub, Op::mul, Op::min, Op::max, Op::mul_add, Op::floor, Op::ceil, Op::trunc,
               Op::round, Op::cmp_eq, Op::cmp_ne, Op::cmp_lt, Op::cmp_le, Op::cmp_gt, Op::cmp_ge})) {
    return Need::soft;
  }
  if (isAmong({Op::div, Op::sqrt})) return Need::rounding;
  if (isAmong({Op::float_cast, Op::int_from_float, Op::float_from_int})) return Need::conversion;
  if (isAmong({Op::sin, Op::cos, Op::tan, Op::exp, Op::exp2, Op::log, Op::log2, Op::log10}))
    return Need::accuracy;
  return op == Op::rem ? Need::always : Need::none;
}

/// Routines know floats by their widths alone, so `c_longdouble` passes as its twin.
Type plainType(Pool& pool, Type scalar) {
  return scalar.isFloat() ? pool.floatType(scalar.floatFormat()) : scalar;
}

air::Ref callOnScalars(Block& block, Value routine, Need need, Type type,
                       std::span<const air::Ref> operands) {
  const Location where = block.here();
  std::vector<Operand> arguments;
  if (need == Need::conversion) arguments.push_back({plainType(block.pool, type), where});
  for (const air::Ref operand : operands) {
    arguments.push_back({bitCast(block, operand, plainType(block.pool, operand.type())), where});
  }
  return bitCast(block, callFunction(block, {routine, where}, arguments).ref(), type);
}

air::Ref callRoutine(Block& block, std::string_view family, Op op, Type type,
                     std::span<const air::Ref> operands) {
  const Value routine = runtimeDecl(block, fmt::format("{}.{}", family, op));
  if (!type.isVector()) return callOnScalars(block, routine, needOf(op), type, operands);

  std::vector<air::Ref> results(type.length());
  std::vector<air::Ref> lanes(operands.size());
  for (uint32_t i = 0; i < results.size(); ++i) {
    std::ranges::transform(operands, lanes.begin(),
                           [&](air::Ref operand) { return extractPart(block, operand, i); });
    results[i] = callOnScalars(block, routine, needOf(op), type.child(), lanes);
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

/// OpenCL rounds `f32` and `f64` correctly, if the host asks it to.
bool needsExactRounding(const Block& block, Type scalar) {
  const Os os = block.pool.target.os;
  return !block.isFastMath && (os == Os::vulkan || (os == Os::opencl && scalar.bits() == 16));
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

}  // namespace

bool isSoftFloat(const Block& block, Type type) {
  return type.scalar().isFloat() && block.pool.target.isSoftFloat(type.scalar().bits());
}

air::Ref emitGpuRoutine(Block& block, Op op, Type type, std::span<const air::Ref> operands) {
  const Need need = needOf(op);
  if (need == Need::none) return {};
  const Type from = operands.front().type().scalar();
  const Type to = type.scalar();
  if (need == Need::conversion) {
    if (!lacksConversion(block, from, to)) return {};
    if (plainType(block.pool, from) == plainType(block.pool, to))
      return bitCast(block, operands.front(), type);
    return callRoutine(block, "soft_float", op, type, operands);
  }
  if (isSoftFloat(block, from)) return callRoutine(block, "soft_float", op, type, operands);
  if (!block.pool.target.isGpu() || !from.isFloat() || need == Need::soft) return {};
  if (need == Need::rounding && !needsExactRounding(block, from)) return {};
  if (const Value factor = op == Op::div ? exactReciprocal(block.pool, operands[1]) : Value())
    return emit(block, Op::mul, type, {operands[0], factor});
  if (from.bits() == 16) return emitInSinglePrecision(block, op, type, operands);
  if (from.bits() == 32 && need == Need::accuracy && block.isFastMath) return {};
  return callRoutine(block, "math", op, type, operands);
}

}  // namespace kzig::sema
