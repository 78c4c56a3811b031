#pragma once

/// The variables that hold a kernel's memory.

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "codegen/legalize/bound.h"
#include "codegen/wgsl/names.h"
#include "codegen/wgsl/tree.h"

namespace kzig::codegen::wgsl {

struct Array {
  /// WGSL's atomics are a type, so one atomic access makes all others atomic. Their minimum and maximum go by
  /// that type's sign.
  enum class Cell : uint8_t { u32, f32, atomic_u32, atomic_i32 };

  std::string name;
  Cell cell = Cell::u32;
  /// None for a buffer.
  std::optional<uint64_t> length = {};
  bool isWritable = true;
  /// Whether the uniformity analysis trusts all items to read the same there.
  bool isUniform = false;
  /// If not 0, it is an array of rows of this length.
  uint32_t rowLength = 0;

  bool isAtomic() const { return cell == Cell::atomic_u32 || cell == Cell::atomic_i32; }
  /// Of a cell, or of the number in an atomic one.
  std::string_view scalarType() const;
};

/// What is declared for one kernel.
struct ArrayDeclarations {
  /// Lines for the module's scope.
  std::string buffers;
  std::string others;
  /// Lines for the start of the function.
  std::string locals;
};

/// Whether a kernel has a fence, or an atomic access that is more than relaxed. WGSL has neither.
bool keepsOrders(IrValue kernel);

class Arrays {
 public:
  explicit Arrays(Scope& scope) : scope_(scope) {}

  /// Declares those that the kernel uses, unless an earlier one has. `prefix` starts its buffers' names.
  ArrayDeclarations declareFor(IrValue kernel, const legalize::Interface& interface, std::string_view prefix);

  const Array& operator[](IrValue array) const { return arrays_.at(array); }

 private:
  Scope& scope_;
  std::unordered_map<IrValue, Array> arrays_;
};

}  // namespace kzig::codegen::wgsl
