#pragma once

/// Building composite values and taking them apart. Each function folds known operands, and otherwise emits.
/// None checks which part is active, or coerces.

#include <span>

#include "sema/core/block.h"

namespace kzig::sema {

/// A struct (packed or not), tuple, array or vector, from a value for each field or element.
air::Ref makeAggregate(Block& block, Type type, std::span<const air::Ref> parts);
/// `start` is a many-item pointer or a pointer to an array; it is retyped.
air::Ref makeSlice(Block& block, Type type, air::Ref start, air::Ref length);
air::Ref makeUnion(Block& block, Type type, uint32_t field, air::Ref payload);
/// An array or vector of one element throughout.
air::Ref makeSplat(Block& block, Type type, air::Ref element);
/// An optional or error union.
air::Ref wrapPayload(Block& block, Type type, air::Ref payload);
/// `error` has the error union's set as its type.
air::Ref wrapError(Block& block, Type type, air::Ref error);

/// `Type::part(index)` of a value, or a field of a packed one: also a union's tag, a payload, an error
/// union's error, and a slice's pointer or length. A comptime field is known even if the whole is not.
air::Ref extractPart(Block& block, air::Ref whole, uint64_t index);

// The rest take a value or a place, of which they read no more than they need. A known `undefined` is an
// error.

/// Of an optional, a C pointer or `null`.
air::Ref isNull(Block& block, Result optional, Location where);
/// Of an error union; known if its set is empty or it has just been wrapped. True of an error, and false of
/// any other value.
air::Ref isError(Block& block, Result operand, Location where);
/// The error of an error union that holds one.
air::Ref errorOf(Block& block, Result errorUnion, Location where);
/// Of a union that stores one.
air::Ref tagOf(Block& block, Result tagged, Location where);
/// The payload of an optional, C pointer or error union that holds one, as a value or place to suit `access`.
Result payloadOf(Block& block, Result wrapper, zir::Access access, Location where);

}  // namespace kzig::sema
