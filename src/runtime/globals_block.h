#pragma once

/// A module's mutable globals, where the host keeps them in one buffer.

#include <memory>
#include <span>
#include <string_view>

#include "runtime/device.h"

namespace kzig::runtime {

class GlobalsBlock {
 public:
  /// Gives the globals their first values. Both must outlive it.
  GlobalsBlock(Device& device, const abi::ModuleInfo& info);

  /// Null if the module has no mutable globals.
  const std::shared_ptr<Buffer>& buffer() const { return buffer_; }

  bool has(std::string_view name) const { return find(name, 0) != nullptr; }
  /// As `LoadedModule::readGlobal` and `writeGlobal`.
  bool read(std::string_view name, std::span<char> bytes) const;
  bool write(std::string_view name, std::span<const char> bytes);

  /// For `LoadedModule::allocateLog`. Moves the globals to a buffer that has this many more bytes after them,
  /// and gives those. Their address is a bound pointer.
  std::unique_ptr<Buffer> extend(uint64_t size);

 private:
  const abi::Globals::Variable* find(std::string_view name, uint64_t size) const;

  Device& device_;
  const abi::ModuleInfo& info_;
  std::shared_ptr<Buffer> buffer_;
};

}  // namespace kzig::runtime
