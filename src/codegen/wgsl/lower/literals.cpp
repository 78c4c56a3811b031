#include "codegen/wgsl/lower/literals.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "codegen/ir/edit.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen::wgsl {
namespace {

/// A compiler may read a literal as a double first. It then rounds twice, and refuses what exceeds a float.
bool survivesAsDouble(const std::string& digits, float value) {
  double wide = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), wide);
  return std::abs(wide) <= std::numeric_limits<float>::max() && static_cast<float>(wide) == value;
}

}  // namespace

Type typeOf(IrType type) {
  if (LLVMGetTypeKind(type) == LLVMFloatTypeKind) return Type::f32;
  invariant(isInteger(type), "only f32 reaches the WGSL writer");
  switch (bitsOf(type)) {
    case 1: return Type::bool_;
    case 32: return Type::u32;
    case 64: return Type::vec2u;
    default: bug("an integer of an illegal width has reached the WGSL writer");
  }
}

Expression signedWord(uint32_t bits) {
  const auto value = static_cast<int32_t>(bits);
  // The minus is an operator, and this number's magnitude is no `i32`.
  return literal(value == INT32_MIN ? fmt::format("i32({})", value) : fmt::format("{}i", value));
}

Expression floatOf(uint32_t bits) {
  const auto value = std::bit_cast<float>(bits);
  if (bits != 0 && !std::isnormal(value)) return call("from_bits", {literal(fmt::format("{:#x}u", bits))});
  std::string digits = fmt::format("{}", value);
  if (!survivesAsDouble(digits, value)) digits = fmt::format("{:a}", double{value});
  return literal(digits + (digits.find_first_of(".ep") == std::string::npos ? ".0f" : "f"));
}

uint64_t bitsOfConstant(IrValue constant) {
  if (LLVMIsUndef(constant) != 0) return 0;
  IrType type = LLVMTypeOf(constant);
  return LLVMConstIntGetZExtValue(
      LLVMConstBitCast(constant, LLVMIntTypeInContext(LLVMGetTypeContext(type), bitsOf(type))));
}

Expression constantOf(Type type, uint64_t bits) {
  switch (type) {
    case Type::bool_: return literal(bits != 0 ? "true" : "false");
    case Type::u32: return word(bits);
    case Type::vec2u: return call("vec2u", {word(bits), word(bits >> 32U)});
    case Type::f32: break;
  }
  return floatOf(bits);
}

}  // namespace kzig::codegen::wgsl
