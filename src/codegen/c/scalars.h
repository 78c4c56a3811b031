#pragma once

/// Expressions on integers of any width, and on floats. None has undefined behaviour in C unless it has in
/// Zig. An operand may be evaluated more than once.

#include <string_view>

#include "codegen/c/text.h"
#include "codegen/c/types.h"

namespace kzig::codegen::c {

struct Operator {
  std::string_view symbol;
  /// Ends the name of the support header's function for it.
  std::string_view name;
  /// Whether the true result may lie outside the operands' type.
  bool canOverflow = false;

  bool operator==(const Operator&) const = default;
};

inline constexpr Operator kAdd = {"+", "add", true};
inline constexpr Operator kSub = {"-", "sub", true};
inline constexpr Operator kMul = {"*", "mul", true};
inline constexpr Operator kDiv = {"/", "div"};
inline constexpr Operator kRem = {"%", "rem"};
inline constexpr Operator kAnd = {"&", "and"};
inline constexpr Operator kOr = {"|", "or"};
inline constexpr Operator kXor = {"^", "xor"};
inline constexpr Operator kMin = {"<", "min"};
inline constexpr Operator kMax = {">", "max"};

/// An expression with its Zig type. Wherever an integer is meant, any type with an `integerOf` will do.
struct Scalar {
  Type type;
  Expression text;
};

/// Whether the value of an integer type fills its C type, and that is one of C's own.
bool isExactInteger(Type type);

class Scalars {
 public:
  Scalars(Pool& pool, Types& types) : pool_(pool), types_(types) {}

  Scalar integer(Type type, const BigInt& value);
  Expression floating(Type type, Float value);
  /// Whether `floating` gives a constant expression.
  static bool isPlainFloat(Float value);

  /// A value of any type that comes from memory, where the spare bits of an integer may hold anything.
  Expression normalize(Type type, const Expression& stored);

  /// Integers wrap around.
  Scalar binary(const Operator& operation, const Scalar& a, const Scalar& b);
  Expression overflows(const Operator& operation, const Scalar& a, const Scalar& b);
  Expression saturating(const Operator& operation, const Scalar& a, const Scalar& b);
  /// Also of addresses. `relation` is a C operator.
  Expression compare(std::string_view relation, const Scalar& a, const Scalar& b);

  Expression bitNot(const Scalar& a);
  Expression abs(const Scalar& a, Type result);
  Scalar shiftLeft(const Scalar& a, const Scalar& amount);
  Scalar shiftRight(const Scalar& a, const Scalar& amount);
  Expression shiftLeftSaturating(const Scalar& a, const Scalar& amount);
  /// `name` is `clz`, `ctz` or `pop_count`.
  Expression countBits(std::string_view name, const Scalar& a, Type result);
  /// `name` is `byte_swap` or `bit_reverse`.
  Expression reverse(std::string_view name, const Scalar& a);

  /// Between any two numbers. An integer keeps its low bits, and a float that becomes one must fit.
  Scalar convert(const Scalar& a, Type to);
  /// Between numbers of one width.
  Expression bitCast(const Scalar& a, Type to);

 private:
  /// `bits` is of a native C type, and has the low bits of the result.
  Scalar wrap(Type type, const Expression& bits);
  Scalar resize(const Scalar& a, Type to);
  Scalar bound(Type type, bool isUpper);
  Expression isNegative(const Scalar& a);
  Expression limit(Type type, const Expression& isNegative);
  Scalar bitFunction(std::string_view name, const Scalar& a, Type wideResult);
  Expression unsignedOperand(const Scalar& a);

  Pool& pool_;
  Types& types_;
};

}  // namespace kzig::codegen::c
