#pragma once

/// A launch as a module without addresses takes it. `abi/bindings.h` has the rules.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/globals_block.h"

namespace kzig::runtime {

/// What a device allows of a launch.
struct BindingLimits {
  /// For messages.
  std::string_view device;
  /// Along each axis.
  uint32_t groups = 0;
  /// Of the start of a binding in its buffer.
  uint32_t alignment = 1;
  uint64_t bytes = 0;
  /// WebGPU lets no two bindings overlap if one is writable, and no buffer be both read-only and writable.
  bool allowsAliases = false;
};

/// One of the storage bindings.
struct BoundRange {
  /// As messages call it.
  std::string name;
  bool isReadOnly = false;
  /// Null if the kernel has nothing to access there.
  Buffer* buffer = nullptr;
  uint64_t offset = 0;
  /// In whole words, so it may pass the buffer's end by up to 3 bytes.
  uint64_t size = 0;
};

struct BoundLaunch {
  /// The content of binding 0.
  std::string uniforms;
  /// Bindings 1 and on.
  std::vector<BoundRange> ranges;
};

/// Throws a `Failure` if the launch passes a limit, or asks for what the module was not compiled for.
BoundLaunch bindLaunch(const abi::ModuleInfo& module, const Launch& launch, const GlobalsBlock& globals,
                       const BindingLimits& limits);

}  // namespace kzig::runtime
