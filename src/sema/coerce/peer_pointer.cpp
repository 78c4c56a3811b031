/// Peer types of pointers: the weakest of their attributes, in a form that all of them coerce to.

#include <algorithm>
#include <optional>

#include "sema/coerce/peer.h"
#include "sema/comptime/representation.h"

namespace kzig::sema {

namespace {

/// The pointer that a peer is or coerces to; none if it is neither a pointer nor a function.
std::optional<PointerInfo> pointerOf(Type type) {
  if (type.is(TypeKind::function)) return PointerInfo{.child = type, .isConst = true};
  if (type.isOptional() && type.isAddress()) return type.child().pointer();
  return type.isPointer() ? std::optional(type.pointer()) : std::nullopt;
}

/// Weakens `common` until it promises no more than `other`. False if no pointer can stand for both.
bool mergeAttributes(PeerSearch& search, PointerInfo& common, const PointerInfo& other) {
  if (common.space != other.space || common.hostSize != other.hostSize ||
      common.bitOffset != other.bitOffset || common.lane != other.lane) {
    return false;
  }
  common.isConst = common.isConst || other.isConst;
  common.isVolatile = common.isVolatile || other.isVolatile;
  common.allowsZero = common.allowsZero || other.allowsZero;
  if (common.alignment != other.alignment) {
    common.alignment = std::min(resolveAlignment(search.block, common, search.where),
                                resolveAlignment(search.block, other, search.where));
  }
  return true;
}

/// A pointer seen as a run of elements.
struct Run {
  /// None for an empty tuple, which suits any.
  Type element;
  Value sentinel;
};

/// None for a single-item pointer to anything but an array, or a tuple whose fields are alike.
std::optional<Run> runOf(const PeerSearch& search, const PointerInfo& pointer) {
  if (pointer.form != PointerForm::one) return Run{pointer.child, pointer.sentinel};
  if (pointer.child.isArray()) return Run{pointer.child.child(), pointer.child.sentinel()};
  if (!pointer.child.isTuple()) return std::nullopt;
  Run run;
  for (const Field& field : pointer.child.fields()) {
    run.element = run.element ? search.eitherOf(run.element, field.type) : field.type;
    if (!run.element) return std::nullopt;
  }
  return run;
}

/// What single-item pointers can all point to as they are, or no type.
Type commonPointee(const PeerSearch& search, std::span<const PointerInfo> pointers) {
  Type common = pointers.front().child;
  for (const PointerInfo& pointer : pointers) {
    if (pointer.form != PointerForm::one) return {};
    common = search.eitherOf(common, pointer.child);
    if (!common) return {};
  }
  return common;
}

/// Gives `common` the form and elements that suit all the pointers, each of which belongs to the peer at its
/// index. Arrays of one length stay an array, and others become a slice unless a peer is a many-item pointer.
Type peerOfRuns(PeerSearch& search, std::span<const Peer> peers, std::span<const PointerInfo> pointers,
                PointerInfo common) {
  Pool& pool = search.block.pool;
  const auto refuseAt = [&](size_t index) {
    const auto differs = [&](const PointerInfo& other) {
      return other.child != pointers[index].child || other.form != pointers[index].form;
    };
    return search.refuse(peers[index], peers[std::ranges::find_if(pointers, differs) - pointers.begin()]);
  };
  Type element;
  std::vector<Value> sentinels;
  common.form = PointerForm::one;
  for (size_t index = 0; index < pointers.size(); ++index) {
    const PointerInfo& pointer = pointers[index];
    const std::optional<Run> run = runOf(search, pointer);
    if (!run) return refuseAt(index);
    if (run->element) {
      element = element ? search.eitherOf(element, run->element) : run->element;
      if (!element) return refuseAt(index);
    }
    sentinels.push_back(run->sentinel);
    if (pointer.form == PointerForm::one) continue;
    if (common.form != PointerForm::one && common.form != pointer.form) return refuseAt(index);
    common.form = pointer.form;
  }

  common.child = element;
  common.sentinel = commonSentinel(pool, sentinels, element);
  if (common.form != PointerForm::one) return pool.pointerType(common);

  const uint64_t length = pointers.front().child.length();
  if (std::ranges::all_of(pointers,
                          [&](const PointerInfo& pointer) { return pointer.child.length() == length; })) {
    common.child = pool.arrayType(length, element, std::exchange(common.sentinel, {}));
  } else {
    common.form = PointerForm::slice;
  }
  return pool.pointerType(common);
}

}  // namespace

Type peerOfCPointers(PeerSearch& search, std::span<const Peer> peers, const Peer& leader) {
  Pool& pool = search.block.pool;
  PointerInfo common = leader.type.pointer();
  for (const Peer& peer : peers) {
    const Type type = peer.type;
    const bool isWord = type.is(TypeKind::comptime_int) || (type.isInt() && type.bits() <= pool.usize.bits());
    if (isWord || type.is(TypeKind::null)) continue;

    const std::optional<PointerInfo> pointer = pointerOf(type);
    if (!pointer || type.isSlice() || !mergeAttributes(search, common, *pointer))
      return search.refuse(leader, peer);
    common.child = search.eitherOf(common.child, pointer->child);
    if (!common.child) return search.refuse(leader, peer);
  }
  return pool.pointerType(common);
}

Type peerOfPointers(PeerSearch& search, std::span<const Peer> peers, const Peer& leader) {
  PointerInfo common = leader.type.pointer();
  std::vector<PointerInfo> pointers;
  for (const Peer& peer : peers) {
    const std::optional<PointerInfo> pointer = pointerOf(peer.type);
    if (!pointer || !mergeAttributes(search, common, *pointer)) return search.refuse(leader, peer);
    pointers.push_back(*pointer);
  }

  const Type pointee = commonPointee(search, pointers);
  if (!pointee) return peerOfRuns(search, peers, pointers, common);
  common.child = pointee;
  return search.block.pool.pointerType(common);
}

}  // namespace kzig::sema
