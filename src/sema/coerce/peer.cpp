#include "sema/coerce/peer.h"

#include <algorithm>

#include "sema/coerce/coerce.h"
#include "sema/coerce/coercion.h"
#include "sema/core/error.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

/// The peer of the latest kind here decides which rule applies to all.
enum class Rule : uint8_t {
  exact,
  tuple,
  int_,
  float_,
  tag,
  function,
  pointer,
  array,
  vector,
  optional,
  c_pointer,
  error
};

Rule ruleFor(Type type) {
  switch (type.kind()) {
    case TypeKind::struct_: return type.isTuple() ? Rule::tuple : Rule::exact;
    case TypeKind::int_:
    case TypeKind::comptime_int: return Rule::int_;
    case TypeKind::float_:
    case TypeKind::comptime_float: return Rule::float_;
    case TypeKind::enum_literal:
    case TypeKind::enum_:
    case TypeKind::union_: return Rule::tag;
    case TypeKind::function: return Rule::function;
    case TypeKind::pointer: return type.isCPointer() ? Rule::c_pointer : Rule::pointer;
    case TypeKind::array: return Rule::array;
    case TypeKind::vector: return Rule::vector;
    case TypeKind::null:
    case TypeKind::optional: return Rule::optional;
    case TypeKind::error_set:
    case TypeKind::error_union: return Rule::error;
    default: return Rule::exact;
  }
}

Peer payloadPeer(const Peer& wrapper) {
  const bool isWrapped = wrapper.value && wrapper.value.kind() == ValueKind::wrapped;
  return wrapper.part(wrapper.type.child(), isWrapped ? wrapper.value.payload() : Value());
}

Type mergeErrorSets(PeerSearch& search, Type first, Type second) {
  if (const Type larger = search.eitherOf(second, first)) return larger;
  // Neither holds the other, and finding that out has completed both.
  std::vector<Name> names(first.errorSet().names.begin(), first.errorSet().names.end());
  names.insert(names.end(), second.errorSet().names.begin(), second.errorSet().names.end());
  return search.block.pool.errorSetType(names);
}

Type peerOfErrors(PeerSearch& search, std::span<const Peer> peers) {
  Type errors;
  Peers payloads;
  for (const Peer& peer : peers) {
    if (!peer.type.isErrorSet()) payloads.push_back(peer.type.isErrorUnion() ? payloadPeer(peer) : peer);
    if (ruleFor(peer.type) != Rule::error) continue;
    const Type set = peer.type.isErrorSet() ? peer.type : peer.type.errorSetType();
    errors = errors ? mergeErrorSets(search, errors, set) : set;
  }
  if (payloads.empty()) return errors;
  const Type payload = search.resolve(std::move(payloads));
  return payload ? search.block.pool.errorUnionType(errors, payload) : Type();
}

Type peerOfOptionals(PeerSearch& search, std::span<const Peer> peers) {
  Peers payloads;
  for (const Peer& peer : peers) {
    if (!peer.type.is(TypeKind::null)) payloads.push_back(peer.type.isOptional() ? payloadPeer(peer) : peer);
  }
  const Type payload = search.resolve(std::move(payloads));
  return payload ? search.block.pool.optionalType(payload) : Type();
}

/// Whether all peers are arrays, vectors or tuples, and as long as `leader`.
bool haveOneLength(PeerSearch& search, std::span<const Peer> peers, const Peer& leader) {
  for (const Peer& peer : peers) {
    if ((peer.type.isArrayOrVector() || peer.type.isTuple()) && peer.type.length() == leader.type.length())
      continue;
    search.refuse(leader, peer);
    return false;
  }
  return true;
}

// In the next two, a tuple has no say in the element type.

Type peerOfVectors(PeerSearch& search, std::span<const Peer> peers, const Peer& leader) {
  if (!haveOneLength(search, peers, leader)) return {};
  Peers lanes;
  for (const Peer& peer : peers) {
    if (!peer.type.isTuple()) lanes.push_back(peer.part(peer.type.child()));
  }
  const Type lane = search.resolve(std::move(lanes));
  return lane ? search.block.pool.withScalar(leader.type, lane) : Type();
}

Type peerOfArrays(PeerSearch& search, std::span<const Peer> peers, const Peer& leader) {
  if (!haveOneLength(search, peers, leader)) return {};
  Type element = leader.type.child();
  for (const Peer& peer : peers) {
    if (!peer.type.isTuple()) element = search.eitherOf(element, peer.type.child());
    if (!element) return search.refuse(leader, peer);
  }
  std::vector<Value> sentinels;
  for (const Peer& peer : peers) sentinels.push_back(peer.type.isTuple() ? Value() : peer.type.sentinel());
  Pool& pool = search.block.pool;
  return pool.arrayType(leader.type.length(), element, commonSentinel(pool, sentinels, element));
}

Type peerOfFunctions(PeerSearch& search, std::span<const Peer> peers, const Peer& leader) {
  Type common = leader.type;
  for (const Peer& peer : peers) {
    common = search.eitherOf(common, peer.type);
    if (!common) return search.refuse(leader, peer);
  }
  return common;
}

/// Enum literals give way to an enum, and that to a union which it tags.
Type peerOfTags(PeerSearch& search, std::span<const Peer> peers) {
  const auto tags = [&](Type tag, Type tagged) {
    if (tag.is(TypeKind::enum_literal)) return ruleFor(tagged) == Rule::tag;
    if (!tag.is(TypeKind::enum_) || !tagged.is(TypeKind::union_)) return false;
    resolveLayout(search.block, tagged, search.where);
    return tagged.container().isTaggedUnion() && tagged.container().tagType == tag;
  };
  const Peer* richest = peers.data();
  for (const Peer& peer : peers) {
    if (peer.type == richest->type || tags(peer.type, richest->type)) continue;
    if (!tags(richest->type, peer.type)) return search.refuse(*richest, peer);
    richest = &peer;
  }
  return richest->type;
}

Type peerOfFloats(PeerSearch& search, std::span<const Peer> peers, const Peer& leader) {
  const Peer* widest = &leader;
  for (const Peer& peer : peers) {
    if (peer.type.isFloat() && (!widest->type.isFloat() || peer.type.bits() > widest->type.bits()))
      widest = &peer;
  }
  Type type = widest->type;
  for (const Peer& peer : peers) {
    if (!peer.type.isNumber()) return search.refuse(*widest, peer);
    if (peer.type.isInt() && !(type.isFloat() && (peer.value || widensExactly(type, peer.type)))) {
      return search.refuse(*widest, peer);
    }
    // Between `c_longdouble` and the type that it equals, the latter wins.
    if (peer.type.isFloat() && peer.type != type && peer.type.bits() == type.bits()) {
      type = search.block.pool.floatType(type.floatFormat());
    }
  }
  return type;
}

Type peerOfIntegers(PeerSearch& search, std::span<const Peer> peers, const Peer& leader) {
  const Peer* widestSigned = nullptr;
  const Peer* widestUnsigned = nullptr;
  bool isAnyKnown = false;
  for (const Peer& peer : peers) {
    if (!peer.type.isAnyInt()) return search.refuse(leader, peer);
    isAnyKnown = isAnyKnown || peer.value;
    if (!peer.type.isInt()) continue;
    const Peer*& widest = peer.type.isSigned() ? widestSigned : widestUnsigned;
    if (widest == nullptr || peer.type.bits() > widest->type.bits()) widest = &peer;
  }
  if (widestSigned == nullptr) return widestUnsigned->type;
  if (widestUnsigned == nullptr || widestSigned->type.bits() > widestUnsigned->type.bits())
    return widestSigned->type;

  // Neither type holds the other, but a known value may still fit: the wider wins, or else the earlier.
  if (!isAnyKnown) return search.refuse(*widestSigned, *widestUnsigned);
  const bool isTie = widestSigned->type.bits() == widestUnsigned->type.bits();
  return isTie ? std::min(widestSigned, widestUnsigned)->type : widestUnsigned->type;
}

Peer fieldPeer(Pool& pool, const Peer& tuple, size_t index) {
  const Field& field = tuple.type.fields()[index];
  if (field.isComptime) return {field.type, field.value, tuple.location};
  return {field.type, tuple.value ? pool.part(tuple.value, index) : Value(), tuple.location};
}

/// The value of `type` that all the peers, which are known, have; or no value.
Value sharedValue(Block& block, std::span<const Peer> peers, Type type) {
  const auto coerced = [&](const Peer& peer) {
    return coerce(block, {peer.value, peer.location}, type).value();
  };
  const Value first = coerced(peers.front());
  return std::ranges::all_of(peers, [&](const Peer& peer) { return coerced(peer) == first; }) ? first
                                                                                              : Value();
}

Type peerOfTuples(PeerSearch& search, std::span<const Peer> peers, const Peer& leader) {
  if (!haveOneLength(search, peers, leader)) return {};
  std::vector<Field> fields(leader.type.length());
  for (size_t index = 0; index < fields.size(); ++index) {
    Peers parts;
    for (const Peer& peer : peers) parts.push_back(fieldPeer(search.block.pool, peer, index));
    Field& field = fields[index];
    field.type = search.resolve(parts);
    if (!field.type) {
      search.conflict.fields.insert(search.conflict.fields.begin(), leader.type.fields()[index].name);
      return {};
    }
    const auto isComptime = [&](const Peer& peer) { return peer.type.fields()[index].isComptime; };
    if (std::ranges::all_of(peers, isComptime)) field.value = sharedValue(search.block, parts, field.type);
  }
  return search.block.pool.tupleType(fields);
}

void noteConflictingPeers(Error& error, const PeerConflict& conflict) {
  for (const Peer& peer : {conflict.first, conflict.second})
    error.note(peer.location, "type '{}' here", peer.whole);
}

/// Notes for the fields after the first `skipped`, and then for the types.
void noteConflict(Error& error, const PeerConflict& conflict, size_t skipped, Location where) {
  for (const Name field : std::span(conflict.fields).subspan(skipped)) {
    error.note(where, "struct field '{}' has conflicting types", field);
  }
  error.note(where, "incompatible types: '{}' and '{}'", conflict.first.whole, conflict.second.whole);
  noteConflictingPeers(error, conflict);
}

[[noreturn]] void failConflict(const PeerSearch& search) {
  const PeerConflict& conflict = search.conflict;
  if (conflict.fields.empty()) {
    Error error(search.block, search.where, "incompatible types: '{}' and '{}'", conflict.first.whole,
                conflict.second.whole);
    noteConflictingPeers(error, conflict);
    error.raise();
  }
  Error error(search.block, search.where, "struct field '{}' has conflicting types", conflict.fields.front());
  noteConflict(error, conflict, 1, search.where);
  error.raise();
}

/// The commonest cases, which need no search: one type, or one type of number among `comptime_int`s.
Type obviousPeerType(std::span<const Operand> peers) {
  Type common = peers.front().type();
  for (const Operand& peer : peers.subspan(1)) {
    const Type type = peer.type();
    if (type == common || (type.is(TypeKind::comptime_int) && common.isNumber())) continue;
    if (!common.is(TypeKind::comptime_int) || !type.isNumber()) return {};
    common = type;
  }
  return common;
}

}  // namespace

Type PeerSearch::resolve(Peers peers) {
  const auto isUndefined = [](const Peer& peer) { return peer.type.is(TypeKind::undefined); };
  const Type ofNothing =
      std::ranges::any_of(peers, isUndefined) ? block.pool.undefinedType : block.pool.noreturnType;
  std::erase_if(peers,
                [&](const Peer& peer) { return isUndefined(peer) || peer.type.is(TypeKind::noreturn); });
  if (peers.empty()) return ofNothing;
  const Peer& first = peers.front();
  const auto different =
      std::ranges::find_if(peers, [&](const Peer& peer) { return peer.type != first.type; });
  if (different == peers.end()) return first.type;

  const Peer& leader =
      *std::ranges::max_element(peers, {}, [](const Peer& peer) { return ruleFor(peer.type); });
  switch (ruleFor(leader.type)) {
    case Rule::error: return peerOfErrors(*this, peers);
    case Rule::c_pointer: return peerOfCPointers(*this, peers, leader);
    case Rule::optional: return peerOfOptionals(*this, peers);
    case Rule::vector: return peerOfVectors(*this, peers, leader);
    case Rule::array: return peerOfArrays(*this, peers, leader);
    case Rule::pointer: return peerOfPointers(*this, peers, leader);
    case Rule::function: return peerOfFunctions(*this, peers, leader);
    case Rule::tag: return peerOfTags(*this, peers);
    case Rule::float_: return peerOfFloats(*this, peers, leader);
    case Rule::int_: return peerOfIntegers(*this, peers, leader);
    case Rule::tuple: return peerOfTuples(*this, peers, leader);
    case Rule::exact: break;
  }
  return refuse(first, *different);
}

Type PeerSearch::refuse(const Peer& one, const Peer& other) {
  conflict = &one < &other ? PeerConflict{one, other} : PeerConflict{other, one};
  return {};
}

Type PeerSearch::eitherOf(Type first, Type second) const {
  if (isSameRepresentation(block, first, second, false, where)) return first;
  return isSameRepresentation(block, second, first, false, where) ? second : Type();
}

void PeerSearch::explain(Error& error) const { noteConflict(error, conflict, 0, where); }

Value commonSentinel(Pool& pool, std::span<const Value> sentinels, Type element) {
  if (!sentinels.front()) return {};
  const Value first = pool.retype(sentinels.front(), element);
  const auto isSame = [&](Value sentinel) { return sentinel && pool.retype(sentinel, element) == first; };
  return std::ranges::all_of(sentinels, isSame) ? first : Value();
}

Type peerType(Block& block, std::span<const Operand> peers, Location where) {
  if (peers.empty()) return block.pool.noreturnType;
  if (const Type obvious = obviousPeerType(peers)) return obvious;

  Peers all;
  all.reserve(peers.size());
  for (const Operand& peer : peers) all.push_back({peer.type(), peer.value(), peer.location});
  PeerSearch search{block, where};
  if (const Type type = search.resolve(std::move(all))) return type;
  failConflict(search);
}

}  // namespace kzig::sema
