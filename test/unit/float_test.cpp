#include "support/float.h"

#include <bit>
#include <catch2/catch.hpp>
#include <cmath>
#include <random>

namespace kzig {
namespace {

using enum FloatFormat;

Float number(double value) { return Float::fromDouble(value); }
Float literal(std::string_view text, FloatFormat format = f128) { return Float::parse(text, format).value(); }
Float fromHex(std::string_view bits, FloatFormat format) {
  return Float::fromBits(BigInt::parse(bits, 16).value(), format);
}
std::string hexOf(Float value, FloatFormat format) { return toText(value.toBits(format), 16); }

bool same(Float actual, double expected) {
  return std::isnan(expected) ? actual.isNan() : actual.identical(number(expected));
}

/// Compares with the host's IEEE arithmetic on operands made of random bits.
template <typename Host, typename Bits>
void checkAgainstHost(FloatFormat format) {
  std::mt19937_64 random(Catch::rngSeed());
  for (int round = 0; round < 5000; ++round) {
    const auto bits = static_cast<Bits>(random());
    // Flipping only low bits gives operands of like size, which cancel and tie.
    const auto flipped = static_cast<Bits>(static_cast<Bits>(random()) >> (round % 24));
    const auto a = std::bit_cast<Host>(bits);
    const auto b = std::bit_cast<Host>(static_cast<Bits>(bits ^ flipped));
    const Host c = -(a * b);
    const Float x = number(a);
    const Float y = number(b);
    CAPTURE(bits, flipped);
    REQUIRE(same(x.add(y, format), a + b));
    REQUIRE(same(x.sub(y, format), a - b));
    REQUIRE(same(x.mul(y, format), a * b));
    REQUIRE(same(x.div(y, format), a / b));
    REQUIRE(same(x.rem(y, format), std::fmod(a, b)));
    REQUIRE(same(x.mulAdd(y, number(c), format), std::fma(a, b, c)));
    REQUIRE(same(Float::apply(FloatFunction::sqrt, x, format), std::sqrt(a)));
    REQUIRE(same(Float::apply(FloatFunction::round, x, format), std::round(a)));
    REQUIRE(same(x.convert(f32), static_cast<float>(a)));
    REQUIRE(same(Float::fromInt(flipped, format), static_cast<Host>(flipped)));
    REQUIRE(((x <=> y) == (a <=> b)));
    REQUIRE(x.isInteger() == (std::isfinite(a) && std::trunc(a) == a));
  }
}

TEST_CASE("Float arithmetic agrees with the host's") {
  checkAgainstHost<float, uint32_t>(f32);
  checkAgainstHost<double, uint64_t>(f64);
}

TEST_CASE("Float encodes a third in every format") {
  const auto [format, bits, precision, encoding] =
      GENERATE(table<FloatFormat, uint32_t, uint32_t, std::string>({
          {f16, 16, 11, "3555"},
          {f32, 32, 24, "3eaaaaab"},
          {f64, 64, 53, "3fd5555555555555"},
          {f80, 80, 64, "3ffdaaaaaaaaaaaaaaab"},
          {f128, 128, 113, "3ffd5555555555555555555555555555"},
      }));
  const Float third = number(1).div(number(3), format);
  CHECK(bitsOf(format) == bits);
  CHECK(precisionOf(format) == precision);
  CHECK(hexOf(third, format) == encoding);
  CHECK(fromHex(encoding, format).identical(third));
}

TEST_CASE("Float rounds once, with ties to even") {
  CHECK(hexOf(literal("2049", f16), f16) == "6800");
  CHECK(hexOf(literal("2051", f16), f16) == "6802");
  CHECK(hexOf(literal("2049.000000000000000000000000000000000000000000001", f16), f16) == "6801");
  CHECK(hexOf(number(2049).add(literal("1e-4000"), f16), f16) == "6801");
  CHECK(hexOf(number(2051).sub(literal("1e-4000"), f16), f16) == "6801");

  const BigInt wideTie = ((BigInt(1) << 113) + 1) << 200;
  CHECK(Float::fromInt(wideTie, f32).isInf());
  CHECK((Float::fromInt(wideTie, f128) < wideTie));
  CHECK((Float::fromInt(wideTie + 1, f128) > wideTie));
}

TEST_CASE("Float underflows gradually and overflows to infinity") {
  CHECK(hexOf(literal("65519.99", f16), f16) == "7bff");
  CHECK(hexOf(literal("65520", f16), f16) == "7c00");
  CHECK(hexOf(literal("0x1p-25", f16), f16) == "0");
  CHECK(hexOf(literal("0x1.0001p-25", f16), f16) == "1");
  CHECK(hexOf(literal("0x0.ffep-14", f16), f16) == "400");
  CHECK(hexOf(literal("0x1p-16445"), f80) == "1");
  CHECK(hexOf(literal("0x1p-16494"), f128) == "1");
  CHECK(hexOf(number(-1e-30).convert(f16), f16) == "8000");
  CHECK(literal("1e99999999999999999999999").isInf());
  CHECK(literal("1e-99999999999999999999999").isZero());
  CHECK(Float::apply(FloatFunction::exp, literal("1e4000"), f128).isInf());
}

TEST_CASE("Float keeps every encoding, NaN payloads included") {
  for (uint32_t bits = 0; bits <= UINT16_MAX; ++bits) {
    REQUIRE(Float::fromBits(bits, f16).convert(f16).toBits(f16).toU64() == bits);
  }
  CHECK(hexOf(fromHex("ff800001", f32), f32) == "ff800001");
  CHECK(hexOf(fromHex("7fff8000000000000001", f80), f80) == "7fff8000000000000001");
  CHECK(hexOf(fromHex("ffff0000000000000000000000000001", f128), f128) == "ffff0000000000000000000000000001");
  CHECK(hexOf(fromHex("7ff0000000000001", f64), f32) == "7fc00000");
  CHECK(hexOf(Float::infinity(), f80) == "7fff8000000000000000");
  CHECK(same(fromHex("40004000000000000000", f80), 1));
  CHECK(same(Float::fromBits(-0x4400, f16), -1));
}

TEST_CASE("Float treats zeros and NaN as IEEE does") {
  const Float zero;
  CHECK((zero == zero.negate()));
  CHECK_FALSE(zero.identical(zero.negate()));
  CHECK(zero.hash() != zero.negate().hash());
  CHECK((Float::nan() != Float::nan()));
  CHECK(zero.div(zero, f32).identical(Float::nan()));
  CHECK(same(number(-1).div(zero, f32), -HUGE_VAL));
  CHECK(same(number(1).sub(number(1), f32), 0.0));
  CHECK(same(zero.min(zero.negate(), f32), -0.0));
  CHECK(same(zero.negate().max(zero, f32), 0.0));
  CHECK(same(Float::nan().min(number(2), f32), 2));
  CHECK(same(number(2).max(Float::nan(), f32), 2));
}

TEST_CASE("Float's modulus lies between zero and the divisor") {
  CHECK(same(number(5).mod(number(3), f32), 2));
  CHECK(same(number(-5).mod(number(3), f32), 1));
  CHECK(same(number(-6).mod(number(3), f32), 0));
  CHECK(same(number(-0x1p-100).mod(number(1), f32), 0));
}

TEST_CASE("Float applies each function") {
  const auto [function, argument, result] = GENERATE(table<FloatFunction, double, double>({
      {FloatFunction::sqrt, 2, 1.4142135623730951},
      {FloatFunction::sin, 1e22, -0.8522008497671888},
      {FloatFunction::cos, 1, 0.5403023058681398},
      {FloatFunction::tan, 1, 1.5574077246549023},
      {FloatFunction::exp, 1, 2.718281828459045},
      {FloatFunction::exp2, -3, 0.125},
      {FloatFunction::log, 2, 0.6931471805599453},
      {FloatFunction::log2, 8, 3},
      {FloatFunction::log10, 1000, 3},
      {FloatFunction::floor, -0.5, -1},
      {FloatFunction::ceil, -0.5, -0.0},
      {FloatFunction::trunc, -1.5, -1},
      {FloatFunction::round, 2.5, 3},
  }));
  CHECK(same(Float::apply(function, number(argument), f64), result));
}

TEST_CASE("Float converts to and compares with integers exactly") {
  const BigInt huge = BigInt(1) << 1000;
  CHECK((number(-2.9).toInt() == -2));
  CHECK((number(0x1p1000).toInt() == huge));
  CHECK_FALSE(Float::infinity().toInt());
  CHECK_FALSE(Float::nan().toInt());
  CHECK((number(0x1p1000) == huge));
  CHECK((number(0x1p1000) < huge + 1));
  CHECK((number(-0.5) < 0));
  CHECK((number(2.5) > 2));
  CHECK((number(-0.0) == 0));
  CHECK((Float::infinity() > huge));
  CHECK(((Float::nan() <=> huge) == std::partial_ordering::unordered));
}

TEST_CASE("Float parses literals and nothing else") {
  CHECK(literal("0x1.8P1").toDouble() == 3.0);
  CHECK(literal("0xe.8").toDouble() == 14.5);
  CHECK(literal("1.5E+2").toDouble() == 150.0);
  for (const char* text : {"", "-1", " 1", "inf", "nan", "1e", "1@2", "1_0", "0x", "1p3", "0b1"}) {
    CAPTURE(text);
    CHECK_FALSE(Float::parse(text));
  }
}

TEST_CASE("Float prints the fewest digits that read back") {
  CHECK(literal("0.1").toText(f128) == "0.1");
  CHECK(literal("0.1", f80).toText(f80) == "0.1");
  CHECK(literal("0.1", f32).toText(f32) == "0.10000000149011612");
  CHECK(literal("1e30", f32).toText(f32) == "1000000015047466200000000000000");
  CHECK(literal("0x1p-24").toText(f16) == "0.00000005960464477539063");
  CHECK(literal("1.00000000000000000001").toText(f128) == "1.00000000000000000001");
  CHECK(number(-12.5).toText(f64) == "-12.5");
  CHECK(number(100).toText(f64) == "100");
  CHECK(number(-0.0).toText(f64) == "-0");
  CHECK(Float::infinity().negate().toText(f16) == "-inf");
  CHECK(Float::nan().toText(f16) == "nan");
}

}  // namespace
}  // namespace kzig
