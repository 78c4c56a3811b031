#pragma once

#include <optional>
#include <span>

#include "sema/core/block.h"

namespace kzig::sema {

/// Why a coercion is wanted, for a note on its failure.
struct CoercionContext {
  enum class Kind : uint8_t { none, parameter, result };
  Kind kind = Kind::none;
  /// Where the parameter's type or the return type is written.
  Location declared;
};

Operand coerceSlowly(Block& block, const Operand& operand, Type type, const CoercionContext& context);

/// Converts implicitly, or fails with Zig's "expected type" error. The unknown type accepts anything as it
/// is.
inline Operand coerce(Block& block, const Operand& operand, Type type, const CoercionContext& context = {}) {
  return operand.type() == type ? operand : coerceSlowly(block, operand, type, context);
}

/// Whether a value of `from` can be used as one of `to` with its bytes unchanged. `isMutable` asks for the
/// reverse too, as a pointer that can be written through needs.
bool isSameRepresentation(Block& block, Type to, Type from, bool isMutable, Location where);

/// The operand under a type with the same representation; see `Pool::retype`.
air::Ref retype(Block& block, air::Ref operand, Type type);

/// The one type that all the operands can be coerced to, or an error at `where`.
Type peerType(Block& block, std::span<const Operand> peers, Location where);

}  // namespace kzig::sema
