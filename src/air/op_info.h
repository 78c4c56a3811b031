#pragma once

/// The table of ops.def as data.

#include <cstdint>
#include <string_view>

#include "air/air.h"

namespace kzig::air {

/// A count of operands or bodies that the table does not fix.
constexpr uint8_t kAny = UINT8_MAX;

/// The member of `Detail` that an instruction uses.
enum class DetailKind : uint8_t {
  none,
  number,
  name,
  target,
  atomic,
  reduction,
  lane_choice,
  call,
  cases,
  assembly
};

/// How an instruction's type follows from its operands.
enum class Result : uint8_t {
  /// Its producer chooses.
  any,
  void_,
  bool_,
  noreturn,
  /// Some pointer that is not a slice.
  pointer,
  /// What the first operand points to.
  pointee,
  /// `void`; the second operand has the type that the first points to.
  stores,
  /// That of the first operand's part with the instruction's number.
  part,
  /// That of the first operand.
  first,
  /// That of every operand.
  same,
  /// A bool for each lane of two operands of one type.
  compares,
};

enum class Effect : uint8_t {
  none,
  /// Reads memory through its first operand, which is an effect only if that pointer is volatile.
  reads,
  /// Writes memory, synchronises or transfers control, so it must run even if its result is unused.
  writes,
};

struct OpInfo {
  std::string_view name;
  uint8_t operands;
  uint8_t bodies;
  DetailKind detail;
  Result result;
  Effect effect;
};

const OpInfo& infoOf(Op op);

/// As the printer shows it.
inline std::string_view toText(Op op) { return infoOf(op).name; }

/// Whether the instruction must run even if its result is unused.
bool hasEffect(const Inst& inst);

}  // namespace kzig::air
