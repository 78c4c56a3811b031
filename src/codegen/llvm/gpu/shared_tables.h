#pragma once

/// Constants that hold the address of shared memory, such as a list of two buffers. No file format can state
/// such an address, so these constants lie in shared memory themselves, and a kernel fills them as it starts.

#include <functional>
#include <unordered_set>

#include "codegen/llvm/image.h"
#include "pool/value.h"

namespace kzig::codegen {

/// Finds out which constants are such tables.
class SharedAddressSearch {
 public:
  explicit SharedAddressSearch(Unit& unit) : unit_(unit) {}

  /// Whether the image holds the address of a shared variable, or of a constant for which that is so.
  bool findsOneIn(const Image& image);

 private:
  bool follow(const Image& image, std::vector<Value>& visited);

  Unit& unit_;
  /// Constants from which no chain of pointers leads to one.
  std::unordered_set<Value, Value::Hash> cleared_;
};

/// Turns the loads from small tables into choices among their entries. The tables that are still needed
/// become variables, which each kernel fills before a barrier.
void fillSharedTables(Unit& unit, const std::function<void(Builder&)>& emitBarrier);

}  // namespace kzig::codegen
