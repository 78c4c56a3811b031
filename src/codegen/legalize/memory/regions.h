#pragma once

/// Memory as regions: the device's, and arrays that each hold one or more variables.
///
/// A variable gets an array to itself unless a pointer may point to it or to another, or becomes an integer.
/// Such variables share an array with the others of their kind, so that no pointer has many regions to try.
///
/// A format without addresses has no device memory. There each buffer of each kernel is an array in
/// `kGlobal`, and so is the block of globals as that kernel binds it.

#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "codegen/ir/builder.h"
#include "codegen/legalize/bound.h"
#include "codegen/legalize/legal.h"

namespace kzig::codegen::legalize {

struct Region {
  enum class Kind : uint8_t {
    device,
    /// The mutable globals: a block of the device's memory, but with offsets for pointers.
    globals,
    array,
  };

  Kind kind = Kind::array;
  unsigned space = 0;
  /// As an integer, a pointer is this plus its offset. The high half is a tag that no device address has.
  uint64_t base = 0;
  /// 0 if the host decides.
  uint64_t size = 0;
  /// Whether an integer may be the address of something here.
  bool escapes = false;

  struct Member {
    IrValue object;
    uint64_t offset;
  };
  std::vector<Member> members = {};

  /// Of an array: the type of its elements, and the global or `alloca`.
  IrType cell = nullptr;
  IrValue variable = nullptr;
  /// Of an array that the host binds.
  Buffer* buffer = nullptr;
  /// Of a large constant array on Vulkan: the region and the offset of its copy in the block of globals.
  const Region* copy = nullptr;
  uint64_t copyOffset = 0;

  bool isWritable() const;
  /// Whether other items may write here.
  bool isContended() const;
};

/// Where a pointer may point.
struct Targets {
  std::vector<const Region*> regions;
  /// Whether it may also be null, or a mere number.
  bool mayDangle = false;
};

struct MemoryPlan {
  std::deque<Region> regions;
  /// For each pointer of each kernel.
  std::unordered_map<IrValue, Targets> targets;
  /// For each pointer that is the address of a variable: where that starts in the pointer's one region.
  std::unordered_map<IrValue, uint64_t> offsets;
  Globals globals;
};

/// Lays out all variables, and adds the arrays to the module. The variables themselves stay. The plan points
/// into `interfaces`, which gain the block of globals and the arrays.
MemoryPlan planMemory(LLVMModuleRef module, const Format& format, Interfaces& interfaces);

}  // namespace kzig::codegen::legalize
