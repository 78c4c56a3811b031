#pragma once

#include <cstdint>
#include <initializer_list>

#include "sema/core/block.h"

namespace kzig::sema {

/// The functions of `std.lang.panic`. The comments give their arguments.
enum class Panic : uint8_t {
  /// message
  call,
  /// expected, found
  sentinel_mismatch,
  /// error
  unwrap_error,
  /// index, length
  out_of_bounds,
  /// start, end
  start_greater_than_end,
  /// active tag, accessed tag
  inactive_union_field,
  /// source length
  slice_cast_len_remainder,
  reached_unreachable,
  unwrap_null,
  cast_to_null,
  incorrect_alignment,
  invalid_error_code,
  /// error
  unexpected_error_code,
  integer_out_of_bounds,
  integer_overflow,
  shl_overflow,
  shr_overflow,
  divide_by_zero,
  exact_division_remainder,
  integer_part_out_of_bounds,
  corrupt_switch,
  shift_rhs_too_big,
  invalid_enum_value,
  for_len_mismatch,
  copy_len_mismatch,
  memcpy_alias,
  noreturn_returned,
  load_uninstantiable_type,
};

/// Panics unless `ok`, a bool or a vector of them, is true throughout. Callers test `Block::isSafe` first.
void check(Block& block, air::Ref ok, Panic panic, std::initializer_list<air::Ref> arguments = {});

/// The cold body that panics, for an instruction such as `add_checked`.
air::Body panicBody(Block& block, Panic panic, std::initializer_list<air::Ref> arguments = {});

/// Ends the AIR where the program has said that this error cannot be. It is a compile error if that is known.
Result emitUnexpectedError(Block& block, const Operand& error);

/// Ends the AIR at a point that a correct program never reaches: a panic if safety is on, else `unreachable`.
Result emitIllegal(Block& block, Panic panic, std::initializer_list<air::Ref> arguments = {});

}  // namespace kzig::sema
