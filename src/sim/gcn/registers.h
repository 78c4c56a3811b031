#pragma once

/// The registers of a wave, and the operands that name them.

#include <array>
#include <bit>
#include <cstdint>

namespace kzig::sim::gcn {

inline constexpr uint32_t kMaxLanes = 64;

/// A bit for each lane.
using LaneMask = uint64_t;

constexpr LaneMask firstLanes(uint32_t count) { return count == 0 ? 0 : ~LaneMask{0} >> (kMaxLanes - count); }

constexpr bool hasLane(LaneMask lanes, uint32_t lane) { return lane < kMaxLanes && (lanes >> lane & 1) != 0; }

/// The numbers of the lanes of a mask, for a `for` loop.
struct EachLane {
  LaneMask rest;

  EachLane begin() const { return *this; }
  static EachLane end() { return {0}; }
  uint32_t operator*() const { return std::countr_zero(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator==(const EachLane&) const = default;
};

/// `count` is less than 64.
constexpr uint64_t bitsAt(uint64_t value, uint32_t first, uint32_t count) {
  return value >> first & ((uint64_t{1} << count) - 1);
}

/// Of the low `count` bits, from 1 to 64.
constexpr int64_t signExtend(uint64_t value, uint32_t count) {
  return static_cast<int64_t>(value << (64 - count)) >> (64 - count);
}

/// A value of 64 bits takes two in a row, the low half first.
struct alignas(32) VectorRegister : std::array<uint32_t, kMaxLanes> {};

/// The accumulation registers of CDNA follow the others.
inline constexpr uint32_t kFirstAccumulator = 256;
inline constexpr uint32_t kVectorRegisters = 512;

/// The scalar registers with names. The manuals number most of them so too.
enum ScalarRegister : uint16_t {
  flat_scratch = 102,
  xnack_mask = 104,
  vcc = 106,
  first_trap_temporary = 108,
  m0 = 124,
  exec = 126,
  scc = 128,
};
inline constexpr uint32_t kScalarRegisters = 130;

/// Flat addresses within 4 GiB of these are in shared and in private memory. The driver chooses the same.
inline constexpr uint64_t kSharedAperture = uint64_t{1} << 48;
inline constexpr uint64_t kPrivateAperture = uint64_t{2} << 48;

/// How an instruction takes an operand.
struct ValueType {
  enum class Kind : uint8_t { bits, signed_integer, ieee_float, brain_float };

  /// 1 for a lane's bit of a mask, or for SCC.
  uint8_t bits = 0;
  Kind kind = Kind::bits;
  /// Whether it is two values of half that width.
  bool isPair = false;

  bool isFlag() const { return bits == 1; }
  bool isFloat() const { return kind == Kind::ieee_float && !isPair; }
  uint32_t registers() const { return bits > 32 ? 2 : 1; }
};

/// Of the value that starts in `registers`.
inline uint64_t bitsOfLane(const VectorRegister* registers, ValueType type, size_t lane) {
  return registers[0][lane] | (type.bits == 64 ? uint64_t{registers[1][lane]} << 32U : 0);
}

/// A bit for each 16-bit half of a register.
enum class Halves : uint8_t { low = 1, high = 2, both = 3 };

struct Operand {
  enum class Kind : uint8_t {
    scalar,
    vector,
    /// A constant whose bits are known. `off` and `null` are 0, and writing to one does nothing.
    integer,
    /// The bits of these two depend on the type: 32 bits that follow the instruction, and an inline float.
    literal,
    real,
  };

  Kind kind = Kind::integer;
  /// Of registers.
  uint8_t count = 0;
  uint16_t index = 0;
  Halves halves = Halves::both;
  bool isNegated = false;
  bool isAbsolute = false;
  bool isSignExtended = false;
  /// Of a constant; those of a `double` if it is real.
  uint64_t bits = 0;

  static Operand scalars(uint32_t first, uint32_t count = 1) {
    return {Kind::scalar, static_cast<uint8_t>(count), static_cast<uint16_t>(first)};
  }
  static Operand constant(uint64_t value) { return {.bits = value}; }

  bool isScalar() const { return kind == Kind::scalar; }
  bool isVector() const { return kind == Kind::vector; }
  bool isRegister() const { return isScalar() || isVector(); }

  /// The same, with a constant made an `integer` that has the bits of that type.
  Operand as(ValueType type) const;
  /// `length` of its registers, from the one at `first`; of a constant, its words from there.
  Operand part(uint32_t first, uint32_t length = 1) const;
};

}  // namespace kzig::sim::gcn
