#pragma once

#include <initializer_list>
#include <type_traits>
#include <utility>

#include "support/bug.h"

namespace kzig {

/// The value that a short table gives the key. A key that it lacks is a bug.
template <typename Value, typename Key>
Value lookUp(Key key, std::initializer_list<std::pair<std::type_identity_t<Key>, Value>> table) {
  for (const auto& [known, value] : table) {
    if (known == key) return value;
  }
  bug("a table lacks a key");
}

}  // namespace kzig
