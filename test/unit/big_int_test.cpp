#include "support/big_int.h"

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>

#include "support/arena.h"
#include "support/bug.h"

template <>
struct Catch::StringMaker<kzig::BigInt> {
  static std::string convert(const kzig::BigInt& value) { return toText(value); }
};

namespace kzig {
namespace {

BigInt power(uint64_t exponent) { return BigInt(1) << exponent; }

/// Ascending values on both sides of every change of representation.
std::vector<BigInt> edgeValues() {
  std::vector<BigInt> values = {0};
  for (const uint64_t exponent : {1, 3, 63, 64, 126, 127, 128, 192, 300}) {
    for (const int offset : {-1, 0, 1}) {
      values.push_back(power(exponent) + offset);
      values.insert(values.begin(), -values.back());
    }
  }
  return values;
}

bool bitAt(const BigInt& value, uint64_t index) { return ((value >> index).lowWord() & 1) != 0; }

constexpr std::array<uint64_t, 12> kWidths = {0, 1, 7, 8, 63, 64, 65, 127, 128, 129, 192, 400};

TEST_CASE("BigInt arithmetic grows past 128 bits and shrinks back") {
  CHECK(toText(power(127) - 1 + 1) == "170141183460469231731687303715884105728");
  CHECK(toText(-power(127) - 1) == "-170141183460469231731687303715884105729");
  CHECK(toText(BigInt(UINT64_MAX) * UINT64_MAX) == "340282366920938463426481119284349108225");
  CHECK(BigInt(~UInt128{0}) == power(128) - 1);
  CHECK(power(200) - (power(200) - 5) == 5);
  CHECK(-power(127) == BigInt(static_cast<Int128>(UInt128{1} << 127)));
  CHECK((-power(127)).divTrunc(-1) == power(127));
  CHECK((-power(127)).abs() == power(127));
  CHECK((BigInt() << UINT64_MAX) == 0);
  CHECK((-power(200) >> UINT64_MAX) == -1);
}

TEST_CASE("BigInt division rounds as its name says") {
  const auto [a, b, trunc, floor, ceil, rem, mod] = GENERATE(table<int, int, int, int, int, int, int>({
      {7, 2, 3, 3, 4, 1, 1},
      {-7, 2, -3, -4, -3, -1, 1},
      {7, -2, -3, -4, -3, 1, -1},
      {-7, -2, 3, 3, 4, -1, -1},
      {-6, 2, -3, -3, -3, 0, 0},
  }));
  for (const BigInt& scale : {BigInt(1), power(200)}) {
    CHECK((scale * a).divTrunc(scale * b) == trunc);
    CHECK((scale * a).divFloor(scale * b) == floor);
    CHECK((scale * a).divCeil(scale * b) == ceil);
    CHECK((scale * a).rem(scale * b) == scale * rem);
    CHECK((scale * a).mod(scale * b) == scale * mod);
  }
  CHECK_THROWS_AS(BigInt(a).divFloor(0), CompilerBug);
}

TEST_CASE("BigInt operators obey their identities in either representation") {
  const std::vector<BigInt> values = edgeValues();
  for (size_t i = 0; i < values.size(); ++i) {
    for (size_t j = 0; j < values.size(); ++j) {
      const BigInt& a = values[i];
      const BigInt& b = values[j];
      CAPTURE(a, b);
      REQUIRE((a < b) == (i < j));
      REQUIRE((a == b) == (i == j));
      REQUIRE(a + b - b == a);
      REQUIRE((a & b) + (a | b) == a + b);
      REQUIRE((a ^ b) == ((a | b) & ~(a & b)));
      if (b.isZero()) continue;
      REQUIRE((a * b).divTrunc(b) == a);
      REQUIRE(a.divFloor(b) * b + a.mod(b) == a);
    }
    for (const uint64_t count : kWidths) {
      REQUIRE((values[i] << count) == values[i] * power(count));
      REQUIRE((values[i] >> count) == values[i].divFloor(power(count)));
    }
  }
}

TEST_CASE("BigInt knows the range of each integer type") {
  CHECK(BigInt::minOf(8, true) == -128);
  CHECK(BigInt::maxOf(8, true) == 127);
  CHECK(BigInt::maxOf(200, false) == power(200) - 1);
  CHECK(BigInt::maxOf(1, true) == 0);
  CHECK(BigInt::minOf(0, true) == 0);
  CHECK(BigInt::maxOf(0, true) == 0);

  const bool isSigned = GENERATE(false, true);
  for (const BigInt& value : edgeValues()) {
    for (const uint64_t bits : kWidths) {
      CAPTURE(value, bits, isSigned);
      const BigInt min = BigInt::minOf(bits, isSigned);
      const BigInt max = BigInt::maxOf(bits, isSigned);
      const bool fits = min <= value && value <= max;
      REQUIRE(value.fits(bits, isSigned) == fits);
      REQUIRE(value.saturate(bits, isSigned) == std::clamp(value, min, max));
      REQUIRE(value.wrap(bits, isSigned) == (value - min).mod(power(bits)) + min);
      if (isSigned || !value.isNegative()) REQUIRE((value.bitsNeeded(isSigned) <= bits) == fits);
    }
  }
}

TEST_CASE("BigInt counts and reverses bits as a loop over them does") {
  for (const BigInt& value : edgeValues()) {
    for (const uint64_t bits : kWidths) {
      std::vector<uint64_t> ones;
      BigInt reversed;
      for (uint64_t index = 0; index < bits; ++index) {
        if (!bitAt(value, index)) continue;
        ones.push_back(index);
        reversed |= power(bits - 1 - index);
      }
      CAPTURE(value, bits);
      REQUIRE(value.popCount(bits) == ones.size());
      REQUIRE(value.countTrailingZeros(bits) == (ones.empty() ? bits : ones.front()));
      REQUIRE(value.countLeadingZeros(bits) == (ones.empty() ? bits : bits - 1 - ones.back()));
      REQUIRE(value.bitReverse(bits, false) == reversed);
      REQUIRE(value.bitReverse(bits, true) == reversed.wrap(bits, true));
    }
  }
}

TEST_CASE("BigInt reads and replaces bit fields") {
  CHECK(BigInt(0xabcd).extractBits(4, 8) == 0xbc);
  CHECK(BigInt(-1).extractBits(500, 3) == 7);
  CHECK(BigInt(0xabcd).withBits(4, 8, -1) == 0xaffd);
  CHECK(BigInt(0xabcd).withBits(4, 0, -1) == 0xabcd);
  CHECK(BigInt(-1).withBits(200, 2, 2) == ~power(200));
}

TEST_CASE("BigInt converts to bytes and words") {
  std::array<uint8_t, 3> bytes = {};
  BigInt(-0x1234).toBytes(bytes);
  CHECK(bytes == std::array<uint8_t, 3>{0xcc, 0xed, 0xff});
  CHECK(BigInt::fromBytes(bytes, 14, true) == -0x1234);
  BigInt(0x1234).toBytes(bytes, std::endian::big);
  CHECK(bytes == std::array<uint8_t, 3>{0x00, 0x12, 0x34});
  CHECK(BigInt::fromBytes(bytes, 12, false, std::endian::big) == 0x234);

  CHECK(BigInt(0x1280).byteSwap(16, true) == -0x7fee);
  CHECK(BigInt(0x12).byteSwap(256, false) == BigInt(0x12) << 248);
  CHECK(BigInt().byteSwap(0, false) == 0);
  CHECK(BigInt(-2).toWords(130) == std::vector<uint64_t>{UINT64_MAX - 1, UINT64_MAX, 3});
  CHECK(BigInt().toWords(0).empty());

  CHECK(BigInt(UINT64_MAX).toU64() == UINT64_MAX);
  CHECK(BigInt(INT64_MIN).toI64() == INT64_MIN);
  CHECK_FALSE(BigInt(-1).toU64());
  CHECK_FALSE(power(64).toU64());
  CHECK_FALSE(power(63).toI64());
  CHECK((-power(200) - 1).lowWord() == UINT64_MAX);
}

TEST_CASE("BigInt parses digits and nothing else") {
  CHECK(BigInt::parse("fF", 16) == 255);
  CHECK(BigInt::parse(std::string(200, '0') + "7") == 7);
  for (const char* text : {"", "-1", "1_0", " 1", "0x1", "8"}) CHECK_FALSE(BigInt::parse(text, 8));
  for (const BigInt& value : edgeValues()) {
    for (const unsigned base : {2, 8, 10, 16, 36}) {
      REQUIRE(BigInt::parse(toText(value.abs(), base), base) == value.abs());
    }
  }
}

TEST_CASE("A stored BigInt outlives the original") {
  Arena arena;
  for (const BigInt& value : edgeValues()) {
    const BigIntView stored = BigInt(value).store(arena);
    REQUIRE((value == stored));
    REQUIRE((value + 1 != stored));
    REQUIRE(BigInt(stored) == value);
    REQUIRE(stored.hash() == value.hash());
    REQUIRE(stored.hash() != (value + 1).hash());
  }
  // A large value keeps its length where a small one keeps its value.
  CHECK(power(200) != 4);
}

}  // namespace
}  // namespace kzig
