#pragma once

/// Peer types: the one type to which several operands are coerced. It is chosen by looking at all of them
/// together, and choosing it does not promise that each coercion will succeed.

#include <span>
#include <vector>

#include "sema/core/block.h"

namespace kzig::sema {

class Error;

struct Peer {
  Type type;
  /// No value unless it is comptime-known.
  Value value;
  Location location;
  /// The type of the operand that this is a part of, for messages.
  Type whole = type;

  /// The peer for a payload or element of this one.
  Peer part(Type partType, Value partValue = {}) const { return {partType, partValue, location, whole}; }
};

using Peers = std::vector<Peer>;

/// Two peers that no type suits.
struct PeerConflict {
  Peer first;
  Peer second;
  /// The tuple fields in which they stand, outermost first.
  std::vector<Name> fields;
};

/// One search for a peer type.
struct PeerSearch {
  Block& block;
  Location where;
  /// Why the search failed, once it has.
  PeerConflict conflict = {};

  /// No type if there is a conflict.
  Type resolve(Peers peers);

  /// Records a conflict between two elements of one list of peers, in the list's order. Gives no type.
  Type refuse(const Peer& one, const Peer& other);

  /// Whichever of two types can stand for the other with its bytes unchanged, or no type.
  Type eitherOf(Type first, Type second) const;

  /// Adds the conflict to an error, as notes.
  void explain(Error& error) const;
};

/// The sentinel, as a value of `element`, that all of some arrays or pointers have; or no value.
Value commonSentinel(Pool& pool, std::span<const Value> sentinels, Type element);

/// `leader` is the first of the peers that is a C pointer.
Type peerOfCPointers(PeerSearch& search, std::span<const Peer> peers, const Peer& leader);
/// `leader` is the first of the peers that is a pointer, and none is a C pointer.
Type peerOfPointers(PeerSearch& search, std::span<const Peer> peers, const Peer& leader);

}  // namespace kzig::sema
