#pragma once

/// Which pointer casts the language allows.

#include <cstdint>
#include <string_view>

#include "sema/core/block.h"

namespace kzig::sema {

/// One nest of cast builtins, from a pointer or optional pointer to another.
struct CastRequest {
  Operand operand;
  Type result;
  /// Says which builtins the nest has.
  const zir::PointerCast& builtins;
  /// The builtin that messages blame.
  std::string_view name;
};

/// The pointer that a type is, or is an optional of.
inline Type pointerIn(Type type) { return type.isOptional() ? type.child() : type; }

/// Whether a pointer or optional pointer can be null.
inline bool allowsNull(Type type) { return type.isOptional() || type.pointer().allowsZero; }

/// An error unless `type` is a pointer, or an optional that is stored as one.
void expectPointer(const Block& block, Type type, Location where);

/// That of a pointer or optional pointer. It lays out the pointee only if none is written.
uint32_t alignmentOfPointer(Block& block, Type type, Location where);

/// An error if the cast changes something that none of its builtins is for.
void checkPointerCast(Block& block, const CastRequest& cast);

}  // namespace kzig::sema
