#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace kzig {

/// A hash set of pointers to nodes that the caller owns, searched without building a node first.
/// It cannot be iterated, so no output can depend on hashes or addresses.
template <typename Node>
class InternTable {
 public:
  /// The node with this hash for which `matches(const Node&)` holds, or null.
  template <typename Matches>
  Node* find(uint64_t hash, const Matches& matches) const {
    for (size_t at = hash & mask(); slots_[at].node != nullptr; at = (at + 1) & mask()) {
      if (slots_[at].hash == hash && matches(*slots_[at].node)) return slots_[at].node;
    }
    return nullptr;
  }

  /// Adds a node that `find` does not know.
  Node* add(uint64_t hash, Node* node) {
    if (++count_ * 4 > slots_.size() * 3) grow();
    place({hash, node});
    return node;
  }

  /// The matching node, which `create()` makes if there is none.
  template <typename Matches, typename Create>
  Node* intern(uint64_t hash, const Matches& matches, const Create& create) {
    Node* known = find(hash, matches);
    return known != nullptr ? known : add(hash, create());
  }

 private:
  struct Slot {
    uint64_t hash = 0;
    Node* node = nullptr;
  };
  static constexpr size_t kFirstSize = 256;

  size_t mask() const { return slots_.size() - 1; }

  void place(Slot slot) {
    size_t at = slot.hash & mask();
    while (slots_[at].node != nullptr) at = (at + 1) & mask();
    slots_[at] = slot;
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
    for (const Slot& slot : old) {
      if (slot.node != nullptr) place(slot);
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(kFirstSize);
  size_t count_ = 0;
};

}  // namespace kzig
