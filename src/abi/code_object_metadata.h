#pragma once

/// What the notes of an AMD code object, of version 4 or later, say of its kernels.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "abi/code_object.h"
#include "abi/image.h"

namespace kzig::abi {

struct KernelMetadata {
  struct Argument {
    /// Such as `by_value` or `global_buffer`. Those that the driver passes start with `hidden_`.
    std::string_view kind;
    uint64_t offset;
    uint64_t size;
    bool isReadOnly;

    bool isHidden() const { return kind.starts_with("hidden_"); }
  };

  std::string_view name;
  /// Each lies within `argumentBytes`.
  std::vector<Argument> arguments = {};
  uint64_t argumentBytes = 0;
  std::optional<std::array<uint32_t, 3>> groupSize = {};
  uint64_t maxGroupItems = 0;
  /// For each item. The first includes those of the matrix unit.
  uint32_t vectorRegisters = 0;
  uint32_t spilledRegisters = 0;
};

/// It points into the code object's bytes.
struct CodeObjectMetadata {
  static constexpr uint64_t kMaxBytes = 16 << 20;
  static constexpr uint64_t kMaxArgumentBytes = 1 << 20;

  /// Such as `gfx1100`.
  std::string_view chip;
  std::vector<KernelMetadata> kernels = {};
};

/// Throws a `Failure` if it is missing, malformed, or beyond the limits.
CodeObjectMetadata metadataOf(const CodeObject& object);

/// The kernel info, as far as a code object holds it. Its parameters are named by their numbers.
ModuleInfo infoOf(const CodeObject& object);

}  // namespace kzig::abi
