#pragma once

#include <cstdint>
#include <string_view>

#include "support/arena.h"
#include "support/intern_table.h"

namespace kzig {

/// An interned string of any bytes. Names from one table are equal exactly when their texts are.
/// A default-constructed one means "no name", and differs from the empty string.
class Name {
 public:
  Name() = default;

  explicit operator bool() const { return entry_ != nullptr; }
  bool operator==(const Name&) const = default;
  bool operator==(std::string_view other) const { return text() == other; }

  std::string_view text() const { return entry_ != nullptr ? entry_->text : std::string_view(); }

  /// Counts up from 0 in order of first appearance, so it can index a side table.
  uint32_t id() const { return entry_->id; }

  struct Hash {
    size_t operator()(Name name) const { return name.id(); }
  };

 private:
  friend class NameTable;
  struct Entry {
    std::string_view text;
    uint32_t id;
  };
  explicit Name(const Entry* entry) : entry_(entry) {}

  const Entry* entry_ = nullptr;
};

/// The one table of a compilation, shared by AstGen and the pool.
class NameTable {
 public:
  Name intern(std::string_view text);
  uint32_t size() const { return count_; }

 private:
  Arena arena_;
  InternTable<const Name::Entry> table_;
  uint32_t count_ = 0;
};

}  // namespace kzig
