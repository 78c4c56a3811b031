#include "support/big_int.h"

#include <gmp.h>

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "support/arena.h"
#include "support/bug.h"
#include "support/hash.h"

namespace kzig {

static_assert(std::is_same_v<mp_limb_t, uint64_t>, "limbs are shared with GMP without conversion");
static_assert(std::is_trivially_copyable_v<BigIntView>);

/// A GMP integer, which lives for one operation.
struct Gmp {
 public:
  Gmp() { mpz_init(number_); }

  explicit Gmp(const BigInt& value) : Gmp() {
    const UInt128 magnitude = value.isNegative() ? -static_cast<UInt128>(value.small()) : value.small();
    const uint64_t halves[] = {static_cast<uint64_t>(magnitude), static_cast<uint64_t>(magnitude >> 64)};
    const std::span<const uint64_t> limbs = value.isSmall() ? halves : value.view_.limbs();
    const auto count = static_cast<mp_size_t>(limbs.size());
    std::ranges::copy(limbs, mpz_limbs_write(number_, count));
    mpz_limbs_finish(number_, value.isNegative() ? -count : count);
  }

  Gmp(const Gmp&) = delete;
  Gmp& operator=(const Gmp&) = delete;
  ~Gmp() { mpz_clear(number_); }

  mpz_ptr get() { return number_; }

  BigInt toBigInt() const {
    const bool isNegative = mpz_sgn(number_) < 0;
    const size_t count = mpz_size(number_);
    if (count <= 2) {
      const UInt128 magnitude = (UInt128{mpz_getlimbn(number_, 1)} << 64) | mpz_getlimbn(number_, 0);
      const auto value = static_cast<Int128>(isNegative ? -magnitude : magnitude);
      if ((value < 0) == isNegative) return value;
    }
    BigIntView borrowed;
    borrowed.small_ = isNegative ? -Int128{count} : Int128{count};
    borrowed.limbs_ = mpz_limbs_read(number_);
    return borrowed;
  }

 private:
  mpz_t number_;
};

namespace {

constexpr unsigned kMaxBase = 36;

/// `kMaxBase` if `character` is a digit in no base.
unsigned digitValue(char character) {
  if (character >= '0' && character <= '9') return character - '0';
  if (character >= 'a' && character <= 'z') return character - 'a' + 10;
  if (character >= 'A' && character <= 'Z') return character - 'A' + 10;
  return kMaxBase;
}

void requireBase(unsigned base) { invariant(base >= 2 && base <= kMaxBase, "base is not in 2..36"); }

/// GMP's name for a byte order.
int gmpOrder(std::endian order) { return order == std::endian::little ? -1 : 1; }

/// Fills `units`, which are bytes or words, with the low bits of `value`.
template <typename Unit>
void exportBits(const BigInt& value, std::span<Unit> units, std::endian order) {
  std::ranges::fill(units, 0);
  if (units.empty()) return;
  Gmp bits(value.wrap(units.size_bytes() * 8, false));
  mpz_export(units.data(), nullptr, gmpOrder(std::endian::little), sizeof(Unit), 0, 0, bits.get());
  if (order == std::endian::big) std::ranges::reverse(units);
}

}  // namespace

std::span<const uint64_t> BigIntView::limbs() const {
  return {limbs_, static_cast<size_t>(small_ < 0 ? -small_ : small_)};
}

bool BigIntView::sameLimbs(const BigIntView& other) const {
  return std::ranges::equal(limbs(), other.limbs());
}

uint64_t BigIntView::hash() const {
  uint64_t hash = hashMix(hashMix(0, static_cast<uint64_t>(small_ >> 64)), static_cast<uint64_t>(small_));
  if (isSmall()) return hash;
  for (const uint64_t limb : limbs()) hash = hashMix(hash, limb);
  return hash;
}

BigInt::BigInt(UInt128 value) : BigInt(static_cast<Int128>(value)) {
  if (isNegative()) *this = wrap(kSmallBits, false);
}

void BigInt::copyLimbs() {
  const std::span<const uint64_t> borrowed = view_.limbs();
  auto* owned = new uint64_t[borrowed.size()];
  std::ranges::copy(borrowed, owned);
  view_.limbs_ = owned;
}

BigIntView BigInt::storeLarge(Arena& arena) const {
  BigIntView stored = view_;
  stored.limbs_ = arena.copy(view_.limbs()).data();
  return stored;
}

BigInt BigInt::computeLarge(Operation operation, const BigInt& a, const BigInt& b) {
  const bool divides = operation == Operation::div_trunc || operation == Operation::rem;
  invariant(!divides || !b.isZero(), "integer division by zero");
  Gmp result(a);
  Gmp operand(b);
  switch (operation) {
    case Operation::add: mpz_add(result.get(), result.get(), operand.get()); break;
    case Operation::sub: mpz_sub(result.get(), result.get(), operand.get()); break;
    case Operation::mul: mpz_mul(result.get(), result.get(), operand.get()); break;
    case Operation::div_trunc: mpz_tdiv_q(result.get(), result.get(), operand.get()); break;
    case Operation::rem: mpz_tdiv_r(result.get(), result.get(), operand.get()); break;
    case Operation::bit_and: mpz_and(result.get(), result.get(), operand.get()); break;
    case Operation::bit_or: mpz_ior(result.get(), result.get(), operand.get()); break;
    case Operation::bit_xor: mpz_xor(result.get(), result.get(), operand.get()); break;
  }
  return result.toBigInt();
}

std::strong_ordering BigInt::compareLarge(const BigInt& a, const BigInt& b) {
  return mpz_cmp(Gmp(a).get(), Gmp(b).get()) <=> 0;
}

BigInt BigInt::shiftLeftLarge(uint64_t count) const {
  Gmp result(*this);
  mpz_mul_2exp(result.get(), result.get(), count);
  return result.toBigInt();
}

BigInt BigInt::shiftRightLarge(uint64_t count) const {
  Gmp result(*this);
  mpz_fdiv_q_2exp(result.get(), result.get(), count);
  return result.toBigInt();
}

BigInt BigInt::minOf(uint64_t bits, bool isSigned) {
  return isSigned && bits != 0 ? BigInt(-1) << (bits - 1) : BigInt();
}

BigInt BigInt::maxOf(uint64_t bits, bool isSigned) {
  return bits != 0 ? ~minOf(isSigned ? bits : bits + 1, true) : BigInt();
}

uint64_t BigInt::bitsNeeded(bool isSigned) const {
  if (isZero()) return 0;
  if (isNegative()) return (~*this).bitsNeeded(false) + 1;
  const uint64_t halves[] = {static_cast<uint64_t>(small()), static_cast<uint64_t>(small() >> 64)};
  const std::span<const uint64_t> limbs =
      isSmall() ? std::span(halves, halves[1] != 0 ? 2 : 1) : view_.limbs();
  return (limbs.size() * 64) - std::countl_zero(limbs.back()) + (isSigned ? 1 : 0);
}

BigInt BigInt::wrapLarge(uint64_t bits, bool isSigned) const {
  if (bits == 0) return {};
  if (fits(bits, isSigned)) return *this;
  Gmp result(*this);
  if (isSigned && mpz_tstbit(result.get(), bits - 1) != 0) {
    mpz_cdiv_r_2exp(result.get(), result.get(), bits);
  } else {
    mpz_fdiv_r_2exp(result.get(), result.get(), bits);
  }
  return result.toBigInt();
}

BigInt BigInt::saturate(uint64_t bits, bool isSigned) const {
  if (fits(bits, isSigned)) return *this;
  return isNegative() ? minOf(bits, isSigned) : maxOf(bits, isSigned);
}

uint64_t BigInt::popCount(uint64_t bits) const {
  const BigInt low = wrap(bits, false);
  return bits <= 64 ? std::popcount(low.lowWord()) : mpz_popcount(Gmp(low).get());
}

uint64_t BigInt::countLeadingZeros(uint64_t bits) const { return bits - wrap(bits, false).bitsNeeded(false); }

uint64_t BigInt::countTrailingZeros(uint64_t bits) const {
  if (isZero()) return bits;
  const BigInt lowestSetBit = *this & -*this;
  return std::min(bits, lowestSetBit.bitsNeeded(false) - 1);
}

BigInt BigInt::byteSwap(uint64_t bits, bool isSigned) const {
  invariant(bits % 8 == 0, "byte swap of a fraction of a byte");
  std::vector<uint8_t> bytes(bits / 8);
  toBytes(bytes, std::endian::little);
  return fromBytes(bytes, bits, isSigned, std::endian::big);
}

BigInt BigInt::bitReverse(uint64_t bits, bool isSigned) const {
  Gmp source(wrap(bits, false));
  Gmp reversed;
  for (uint64_t bit = 0; bit < bits; ++bit) {
    if (mpz_tstbit(source.get(), bit) != 0) mpz_setbit(reversed.get(), bits - 1 - bit);
  }
  return reversed.toBigInt().wrap(bits, isSigned);
}

BigInt BigInt::withBits(uint64_t offset, uint64_t width, const BigInt& value) const {
  const BigInt changed = extractBits(offset, width) ^ value.wrap(width, false);
  return *this ^ (changed << offset);
}

uint64_t BigInt::lowWordLarge() const { return isNegative() ? -view_.limbs_[0] : view_.limbs_[0]; }

std::vector<uint64_t> BigInt::toWords(uint64_t bits) const {
  std::vector<uint64_t> words((bits + 63) / 64);
  exportBits(wrap(bits, false), std::span(words), std::endian::little);
  return words;
}

void BigInt::toBytes(std::span<uint8_t> bytes, std::endian order) const { exportBits(*this, bytes, order); }

BigInt BigInt::fromBytes(std::span<const uint8_t> bytes, uint64_t bits, bool isSigned, std::endian order) {
  Gmp result;
  mpz_import(result.get(), bytes.size(), gmpOrder(order), 1, 0, 0, bytes.data());
  return result.toBigInt().wrap(bits, isSigned);
}

std::optional<BigInt> BigInt::parse(std::string_view digits, unsigned base) {
  requireBase(base);
  const auto isDigit = [base](char character) { return digitValue(character) < base; };
  if (digits.empty() || !std::ranges::all_of(digits, isDigit)) return std::nullopt;

  const size_t bitsPerDigit = std::bit_width(base - 1);
  if (digits.size() * bitsPerDigit < kSmallBits) {
    Int128 value = 0;
    for (const char digit : digits) value = (value * base) + digitValue(digit);
    return value;
  }
  Gmp result;
  mpz_set_str(result.get(), std::string(digits).c_str(), static_cast<int>(base));
  return result.toBigInt();
}

std::string toText(const BigInt& value, unsigned base) {
  requireBase(base);
  Gmp number(value);
  // GMP's count of digits may be one too high, and leaves out the sign.
  std::string text(mpz_sizeinbase(number.get(), static_cast<int>(base)) + 2, '\0');
  text.resize(std::strlen(mpz_get_str(text.data(), static_cast<int>(base), number.get())));
  return text;
}

}  // namespace kzig
