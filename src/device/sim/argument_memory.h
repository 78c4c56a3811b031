#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/device.h"
#include "device/sim/memory.h"

namespace kzig::device::sim {

/// A launch's arguments, copied to where the kernel can reach them.
class ArgumentMemory {
 public:
  explicit ArgumentMemory(std::span<Argument> arguments);

  /// What an `Entry` takes.
  std::span<const void* const> pointers() const { return pointers_; }

  std::vector<const Buffer*> buffers() const;

  /// Gives the writable arguments what the kernel left in their buffers.
  void copyBack();

  /// Such as `byte 4096 of 'out', which has 256 bytes`, if the address is in the fence of a buffer.
  std::optional<std::string> describe(uintptr_t address) const;
  /// The same for a write too near its buffer to have faulted, if there was one.
  std::optional<std::string> describeStrayWrite() const;

 private:
  struct Copy {
    explicit Copy(Argument& source) : argument(source), buffer(source.content.bytes) {}

    Argument& argument;
    Buffer buffer;
  };

  std::deque<Copy> copies_;
  /// Holds the values, addresses and lengths.
  std::optional<Buffer> block_;
  std::vector<const void*> pointers_;
};

}  // namespace kzig::device::sim
