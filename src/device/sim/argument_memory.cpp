#include "device/sim/argument_memory.h"

#include <fmt/core.h>

#include "device/sim/variables.h"

namespace kzig::device::sim {
namespace {

/// Enough for any type, and for a kernel to read an odd-sized one as a wider integer.
constexpr uint64_t kSlotAlignment = 256;

template <typename Value>
std::string_view bytesOf(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

ArgumentMemory::ArgumentMemory(std::span<Argument> arguments) {
  std::string block;
  std::vector<size_t> offsets;
  const auto pass = [&](std::string_view bytes) {
    offsets.push_back(block.size());
    block.append(bytes);
    block.resize(alignUp(block.size(), kSlotAlignment));
  };
  for (Argument& argument : arguments) {
    if (argument.kind == Argument::Kind::value) {
      pass(argument.content.bytes);
      continue;
    }
    const uint64_t address = argument.isNull ? 0 : copies_.emplace_back(argument).buffer.address();
    pass(bytesOf(address));
    if (argument.kind == Argument::Kind::slice) pass(bytesOf(argument.length));
  }
  block_.emplace(block);
  for (const size_t offset : offsets) pointers_.push_back(block_->bytes().data() + offset);
}

std::vector<const Buffer*> ArgumentMemory::buffers() const {
  std::vector<const Buffer*> result;
  for (const Copy& copy : copies_) result.push_back(&copy.buffer);
  return result;
}

void ArgumentMemory::copyBack() {
  for (Copy& copy : copies_) {
    if (copy.argument.isWritable) copy.buffer.read(copy.argument.content.bytes);
  }
}

std::optional<std::string> ArgumentMemory::describe(uintptr_t address) const {
  for (const Copy& copy : copies_) {
    if (!copy.buffer.fenceHolds(address)) continue;
    return Variable{fmt::format("'{}'", copy.argument.name), copy.buffer.address(),
                    copy.buffer.bytes().size()}
        .describe(address);
  }
  return std::nullopt;
}

std::optional<std::string> ArgumentMemory::describeStrayWrite() const {
  for (const Copy& copy : copies_) {
    if (const std::optional<uintptr_t> address = copy.buffer.strayWrite()) return describe(*address);
  }
  return std::nullopt;
}

}  // namespace kzig::device::sim
