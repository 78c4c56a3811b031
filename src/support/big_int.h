#pragma once

#include <bit>
#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kzig {

class Arena;

using Int128 = __int128_t;
using UInt128 = __uint128_t;

/// A trivially copyable integer whose digits, if it is large, belong to an arena or to a `BigInt`.
/// Convert it to `BigInt` to compute with it.
class BigIntView {
 public:
  /// Zero.
  BigIntView() = default;

  friend bool operator==(const BigIntView& a, const BigIntView& b) {
    if (a.small_ != b.small_) return false;
    return a.limbs_ == b.limbs_ || (!a.isSmall() && !b.isSmall() && a.sameLimbs(b));
  }

  uint64_t hash() const;

 private:
  friend class BigInt;
  friend struct Gmp;

  bool isSmall() const { return limbs_ == nullptr; }
  std::span<const uint64_t> limbs() const;
  bool sameLimbs(const BigIntView& other) const;

  /// The value, whenever it fits. Otherwise the number of limbs, negated for a negative value.
  Int128 small_ = 0;
  /// The magnitude of a value that does not fit, least significant limb first.
  const uint64_t* limbs_ = nullptr;
};

/// An integer of any size. Values in the range of `Int128` are held inline and never allocate.
/// Bitwise operations see two's complement with an endless run of sign bits. A width may be 0.
class BigInt {
 public:
  BigInt() = default;

  // NOLINTBEGIN(google-explicit-constructor): these lose nothing, and let `x + 1` be written.
  template <std::integral T>
  BigInt(T value) : BigInt(static_cast<Int128>(value)) {}
  BigInt(Int128 value) { view_.small_ = value; }
  BigInt(UInt128 value);
  BigInt(const BigIntView& view) : view_(view) {
    if (!isSmall()) copyLimbs();
  }
  // NOLINTEND(google-explicit-constructor)

  BigInt(const BigInt& other) : BigInt(other.view_) {}
  BigInt(BigInt&& other) noexcept : view_(std::exchange(other.view_, {})) {}
  BigInt& operator=(const BigInt& other) { return *this = BigInt(other); }
  BigInt& operator=(BigInt&& other) noexcept {
    std::swap(view_, other.view_);
    return *this;
  }
  ~BigInt() { delete[] view_.limbs_; }

  /// Valid until this object changes or dies.
  BigIntView view() const { return view_; }
  /// Valid as long as `arena`.
  BigIntView store(Arena& arena) const { return isSmall() ? view_ : storeLarge(arena); }
  uint64_t hash() const { return view_.hash(); }

  // Sign and order.

  bool isZero() const { return view_.small_ == 0; }
  bool isNegative() const { return view_.small_ < 0; }
  /// -1, 0 or 1.
  int sign() const { return isNegative() ? -1 : static_cast<int>(!isZero()); }

  friend bool operator==(const BigInt& a, const BigInt& b) { return a.view_ == b.view_; }
  friend bool operator==(const BigInt& a, const BigIntView& b) { return a.view_ == b; }
  friend std::strong_ordering operator<=>(const BigInt& a, const BigInt& b) {
    return bothSmall(a, b) ? a.small() <=> b.small() : compareLarge(a, b);
  }

  // Arithmetic.

  friend BigInt operator+(const BigInt& a, const BigInt& b) {
    Int128 sum = 0;
    if (bothSmall(a, b) && !__builtin_add_overflow(a.small(), b.small(), &sum)) return sum;
    return computeLarge(Operation::add, a, b);
  }
  friend BigInt operator-(const BigInt& a, const BigInt& b) {
    Int128 difference = 0;
    if (bothSmall(a, b) && !__builtin_sub_overflow(a.small(), b.small(), &difference)) return difference;
    return computeLarge(Operation::sub, a, b);
  }
  friend BigInt operator*(const BigInt& a, const BigInt& b) {
    Int128 product = 0;
    if (bothSmall(a, b) && !__builtin_mul_overflow(a.small(), b.small(), &product)) return product;
    return computeLarge(Operation::mul, a, b);
  }
  BigInt operator-() const { return BigInt() - *this; }
  BigInt abs() const { return isNegative() ? -*this : *this; }

  /// In all five, `divisor` is not zero.
  BigInt divTrunc(const BigInt& divisor) const {
    if (dividesInline(divisor)) return small() / divisor.small();
    return computeLarge(Operation::div_trunc, *this, divisor);
  }
  BigInt divFloor(const BigInt& divisor) const { return (*this - mod(divisor)).divTrunc(divisor); }
  BigInt divCeil(const BigInt& divisor) const { return -(-*this).divFloor(divisor); }
  /// What `divTrunc` leaves, which has the sign of the dividend.
  BigInt rem(const BigInt& divisor) const {
    if (dividesInline(divisor)) return small() % divisor.small();
    return computeLarge(Operation::rem, *this, divisor);
  }
  /// What `divFloor` leaves, which has the sign of the divisor.
  BigInt mod(const BigInt& divisor) const {
    BigInt remainder = rem(divisor);
    if (remainder.sign() == -divisor.sign()) remainder += divisor;
    return remainder;
  }

  // Bitwise operations.

  friend BigInt operator&(const BigInt& a, const BigInt& b) {
    return bothSmall(a, b) ? BigInt(a.small() & b.small()) : computeLarge(Operation::bit_and, a, b);
  }
  friend BigInt operator|(const BigInt& a, const BigInt& b) {
    return bothSmall(a, b) ? BigInt(a.small() | b.small()) : computeLarge(Operation::bit_or, a, b);
  }
  friend BigInt operator^(const BigInt& a, const BigInt& b) {
    return bothSmall(a, b) ? BigInt(a.small() ^ b.small()) : computeLarge(Operation::bit_xor, a, b);
  }
  BigInt operator~() const { return BigInt(-1) - *this; }

  /// The caller bounds `count`, since the result takes that many bits of memory.
  BigInt operator<<(uint64_t count) const {
    if (isSmall() && count < kSmallBits && (small() << count) >> count == small()) return small() << count;
    return shiftLeftLarge(count);
  }
  /// Rounds towards negative infinity.
  BigInt operator>>(uint64_t count) const {
    if (isSmall()) return small() >> (count < kSmallBits ? count : kSmallBits - 1);
    return shiftRightLarge(count);
  }

  BigInt& operator+=(const BigInt& other) { return *this = *this + other; }
  BigInt& operator-=(const BigInt& other) { return *this = *this - other; }
  BigInt& operator*=(const BigInt& other) { return *this = *this * other; }
  BigInt& operator&=(const BigInt& other) { return *this = *this & other; }
  BigInt& operator|=(const BigInt& other) { return *this = *this | other; }
  BigInt& operator^=(const BigInt& other) { return *this = *this ^ other; }

  // Integer types of a given width. One of no bits holds only zero, whether signed or not.

  static BigInt minOf(uint64_t bits, bool isSigned);
  static BigInt maxOf(uint64_t bits, bool isSigned);

  /// The narrowest width that holds the value: 0 for zero. A negative value always counts its sign bit.
  uint64_t bitsNeeded(bool isSigned) const;

  bool fits(uint64_t bits, bool isSigned) const {
    if (!isSigned && isNegative()) return false;
    if (!isSmall() || bits == 0) return bitsNeeded(isSigned) <= bits;
    if (bits >= kSmallBits) return true;
    const Int128 excess = small() >> (isSigned ? bits - 1 : bits);
    return excess == 0 || excess == -1;
  }

  /// The value of the type that has the same low bits.
  BigInt wrap(uint64_t bits, bool isSigned) const {
    if (!isSmall() || bits == 0 || bits >= kSmallBits) return wrapLarge(bits, isSigned);
    const uint64_t spare = kSmallBits - bits;
    const Int128 raised = small() << spare;
    return isSigned ? raised >> spare : static_cast<Int128>(static_cast<UInt128>(raised) >> spare);
  }

  /// The nearest value of the type.
  BigInt saturate(uint64_t bits, bool isSigned) const;

  /// These see the low `bits` bits.
  uint64_t popCount(uint64_t bits) const;
  uint64_t countLeadingZeros(uint64_t bits) const;
  uint64_t countTrailingZeros(uint64_t bits) const;
  /// `bits` is a multiple of 8.
  BigInt byteSwap(uint64_t bits, bool isSigned) const;
  BigInt bitReverse(uint64_t bits, bool isSigned) const;

  /// The `width` bits from `offset` upwards, as an unsigned number.
  BigInt extractBits(uint64_t offset, uint64_t width) const { return (*this >> offset).wrap(width, false); }
  /// This number with the `width` bits from `offset` upwards replaced by the low bits of `value`.
  BigInt withBits(uint64_t offset, uint64_t width, const BigInt& value) const;

  // Conversions.

  std::optional<uint64_t> toU64() const { return fits(64, false) ? std::optional(lowWord()) : std::nullopt; }
  std::optional<int64_t> toI64() const {
    return fits(64, true) ? std::optional(static_cast<int64_t>(small())) : std::nullopt;
  }
  /// The low 64 bits.
  uint64_t lowWord() const { return isSmall() ? static_cast<uint64_t>(small()) : lowWordLarge(); }

  /// The low `bits` bits, least significant word first. Spare bits of the last word are zero.
  std::vector<uint64_t> toWords(uint64_t bits) const;

  /// Fills all of `bytes` with the low bits, so spare bits repeat the sign.
  void toBytes(std::span<uint8_t> bytes, std::endian order = std::endian::little) const;
  /// The low `bits` bits of the number in `bytes`.
  static BigInt fromBytes(std::span<const uint8_t> bytes, uint64_t bits, bool isSigned,
                          std::endian order = std::endian::little);

  /// One or more digits of either case in a base from 2 to 36. None if `digits` holds anything else,
  /// such as a sign, a prefix or an underscore.
  static std::optional<BigInt> parse(std::string_view digits, unsigned base = 10);

 private:
  friend struct Gmp;
  enum class Operation : uint8_t { add, sub, mul, div_trunc, rem, bit_and, bit_or, bit_xor };
  static constexpr uint64_t kSmallBits = 128;

  bool isSmall() const { return view_.isSmall(); }
  Int128 small() const { return view_.small_; }
  static bool bothSmall(const BigInt& a, const BigInt& b) { return a.isSmall() && b.isSmall(); }
  /// Dividing the least `Int128` by -1 would overflow.
  bool dividesInline(const BigInt& divisor) const {
    return bothSmall(*this, divisor) && divisor.small() != 0 && divisor.small() != -1;
  }

  /// Replaces borrowed limbs with a copy that this object owns.
  void copyLimbs();

  // The general cases of the inline functions above. They accept small values too.
  static BigInt computeLarge(Operation operation, const BigInt& a, const BigInt& b);
  static std::strong_ordering compareLarge(const BigInt& a, const BigInt& b);
  BigInt shiftLeftLarge(uint64_t count) const;
  BigInt shiftRightLarge(uint64_t count) const;
  BigInt wrapLarge(uint64_t bits, bool isSigned) const;
  BigIntView storeLarge(Arena& arena) const;
  uint64_t lowWordLarge() const;

  /// Owns its limbs.
  BigIntView view_;
};

/// Lower-case digits with no prefix, after a minus sign if the value is negative.
std::string toText(const BigInt& value, unsigned base = 10);

}  // namespace kzig
