#include "sim/gcn/registers.h"

#include "sim/float_formats.h"

namespace kzig::sim::gcn {
namespace {

/// An integer operand gets the bits of an f32, or of an f64 if it is that wide.
FloatFormat formatOfConstants(ValueType type) {
  if (type.kind == ValueType::Kind::brain_float) return kBrainFloat;
  if (type.kind == ValueType::Kind::ieee_float && (type.bits == 16 || type.isPair)) return kHalf;
  return type.bits == 64 ? kDouble : kSingle;
}

}  // namespace

Operand Operand::as(ValueType type) const {
  if (isRegister()) return *this;
  Operand result = *this;
  result.kind = Kind::integer;
  if (kind == Kind::real) result.bits = encodeFloat(std::bit_cast<double>(bits), formatOfConstants(type));
  if (kind == Kind::literal && type.bits == 64 && bits <= UINT32_MAX) {
    if (type.isFloat()) result.bits = bits << 32U;
    if (type.kind == ValueType::Kind::signed_integer) result.bits = signExtend(bits, 32);
  }
  return result;
}

Operand Operand::part(uint32_t first, uint32_t length) const {
  Operand result = *this;
  if (isRegister()) {
    result.index += first;
    result.count = length;
  } else if (first != 0) {
    result.bits = bits >> 32U;
  }
  return result;
}

}  // namespace kzig::sim::gcn
