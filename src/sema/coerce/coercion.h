#pragma once

/// What the files that implement `coerce` share. Each route gives the converted value, or nothing if the two
/// types do not convert. Where they do but this operand cannot, it reports an error of its own.

#include "sema/comptime/representation.h"
#include "sema/core/block.h"

namespace kzig::sema {

/// One attempt to convert an operand.
struct Coercion {
  Block& block;
  Operand operand;
  Type to;
  Reasons& reasons;
  /// `to` is the payload of the type that was asked for. A value that does not fit is then a refusal like any
  /// other, so that the error names that whole type.
  bool isPayload = false;

  Type from() const { return operand.type(); }

  bool matches(Type wanted, Type found, bool isMutable = false) const {
    return matchRepresentation(block, wanted, found, isMutable, operand.location, reasons);
  }
};

/// Both types are numbers.
air::Ref coerceNumber(const Coercion& coercion);

/// Whether every value of one number type is exactly a value of another.
bool widensExactly(Type to, Type from);
/// A run-time number, or vector of them, as a type for which that holds.
air::Ref widen(Block& block, air::Ref operand, Type type);

// The rest are for types that differ in representation. They keep the reasons for that, unless they have
// better ones.

air::Ref coerceToPointer(const Coercion& coercion);
/// Whether the coercion is from a pointer to one to `anyopaque`. Either may be optional.
bool erasesPointee(const Coercion& coercion);
air::Ref coerceToErasedPointer(const Coercion& coercion);

/// To an array or vector.
air::Ref coerceToSequence(const Coercion& coercion);
air::Ref coerceToTuple(const Coercion& coercion);
air::Ref coerceToEnum(const Coercion& coercion);
air::Ref coerceToUnion(const Coercion& coercion);

}  // namespace kzig::sema
