#pragma once

/// The storage of comptime variables: trees that are edited in place and interned only when read whole.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "pool/pool.h"

namespace kzig::sema {

/// Holds one value. The first write to a part expands it into a cell for each part.
class Cell {
 public:
  explicit Cell(Value value) : value_(value) {}

  Type type() const { return value_ ? value_.type() : expansion_->type; }
  Value value(Pool& pool) { return value_ ? value_ : intern(pool); }

  void assign(Value value) {
    value_ = value;
    expansion_.reset();
  }

  /// The cell of a part that is about to change. That of an optional, error union or union is the active one.
  Cell& edit(Pool& pool, uint64_t index);

 private:
  friend class View;

  struct Expansion {
    Type type;
    /// Set for an optional, error union or union, whose only cell is then this part.
    std::optional<uint32_t> activePart;
    /// An array's sentinel has one too.
    std::vector<Cell> cells;

    Cell& cellOf(uint64_t index) { return cells[activePart ? 0 : index]; }
  };

  void expand(Pool& pool);
  Value intern(Pool& pool);

  /// No value while the expansion has changes that are not interned.
  Value value_;
  std::unique_ptr<Expansion> expansion_;
};

/// Reads a cell or a plain value alike, without expanding or interning more than is asked for.
class View {
 public:
  explicit View(Value value) : value_(value) {}
  explicit View(Cell& cell) : cell_(cell.expansion_ ? &cell : nullptr), value_(cell.value_) {}

  Type type() const { return cell_ != nullptr ? cell_->type() : value_.type(); }
  Value value(Pool& pool) const { return cell_ != nullptr ? cell_->value(pool) : value_; }
  /// The value, unless it is held as an expanded cell.
  Value compactValue() const { return cell_ != nullptr ? Value() : value_; }

  /// Of an optional, error union or union. None if it is null, an error or undefined.
  std::optional<uint32_t> activePart() const;
  View part(Pool& pool, uint64_t index) const;

 private:
  Cell* cell_ = nullptr;
  Value value_;
};

/// An optional, error union or union whose part `index` is active and holds `payload`.
Value withActivePart(Pool& pool, Type type, uint32_t index, Value payload);

}  // namespace kzig::sema
