#pragma once

/// One read or write of a comptime-known object, at a byte offset and with a type of its own.
///
/// It goes down to the smallest part that holds the whole access. That part has the wanted type, or else the
/// access is split into its own elements or fields, and at last into bytes.

#include <cstdint>
#include <optional>

#include "sema/comptime/comptime_bytes.h"
#include "sema/comptime/comptime_cell.h"
#include "sema/core/block.h"

namespace kzig::sema {

class ComptimeAccess {
 public:
  /// The most elements that an array may be taken apart into.
  static constexpr uint64_t kMaxElements = uint64_t{1} << 25;

  /// Where an access ends up.
  template <typename Holder>
  struct Spot {
    Holder holder;
    uint64_t offset;
    /// Whether the holder is what was asked for, but for a `Pool::retype`.
    bool isMatch;
  };

  ComptimeAccess(Block& block, Location where) : block_(block), pool_(block.pool), where_(where) {}

  // In all three the access lies within the object.

  Spot<View> find(View object, uint64_t offset, Type wanted);
  /// No value if that needs the bytes of a pointer to an object.
  Value read(View object, uint64_t offset, Type wanted);
  void write(Cell& object, uint64_t offset, Value value);

 private:
  struct Step {
    uint64_t index;
    Part part;
  };

  static std::optional<Step> fixedPartHolding(Type whole, uint64_t offset, Type wanted);
  static bool hasPartAt(Type whole, uint64_t offset, Type wanted);
  bool matches(Type held, Type wanted);
  std::optional<Step> stepInto(View whole, uint64_t offset, Type wanted);
  std::optional<Step> stepIntoUnion(View whole, uint64_t offset, Type wanted);
  Spot<Cell*> findToWrite(Cell& object, uint64_t offset, Type wanted);
  void chooseUnionForm(Cell& cell, uint64_t offset, Type wanted);

  Value readElements(View array, uint64_t first, Type wanted);
  Value readInParts(View holder, uint64_t offset, Type wanted);
  Value readUnion(View holder, uint64_t offset, Type wanted);
  std::optional<MemoryBytes> readBytes(View holder, uint64_t offset, uint64_t size);

  void writeInParts(Cell& holder, uint64_t offset, Value value);
  void writeBytes(Cell& holder, uint64_t offset, std::span<const MemoryByte> bytes);

  void checkReinterpretation(Type held, Type wanted) const;
  void checkElementCount(uint64_t count) const;

  Block& block_;
  Pool& pool_;
  Location where_;
};

}  // namespace kzig::sema
