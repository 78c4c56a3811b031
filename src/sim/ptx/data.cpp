#include "sim/ptx/data.h"

#include <algorithm>
#include <cstring>

#include "support/format.h"

namespace kzig::sim::ptx {

Data::Data(const Program& program) : program_(program) {
  // No constant has the address 0, and a wide load of a variable's last bytes stays within the memory.
  constexpr uint64_t kPadding = 16;
  uint64_t size = kPadding;
  uint64_t alignment = 1;
  for (const Variable* variable : program.data()) {
    size = offsets_[variable] = roundUp(size, variable->alignment);
    size += variable->size;
    alignment = std::max<uint64_t>(alignment, variable->alignment);
    if (size > kMostVariableBytes)
      failOnLine(variable->line,
                 fmt::format("the variables are too large; the limit is {} GiB", kMostVariableBytes >> 30));
  }
  start_ = roundUp(memory_.emplace(size + alignment + kPadding).address(), alignment);

  for (const Variable* variable : program.data()) {
    char* bytes = bytesOf(*variable).data();
    for (const Content& content : variable->content) std::ranges::copy(content.bytes, bytes + content.offset);
    for (const Relocation& relocation : variable->relocations) {
      const uint64_t value = (valueOf(*variable, relocation) + relocation.addend) >> relocation.shift;
      std::memcpy(bytes + relocation.offset, &value, std::min<size_t>(relocation.size, sizeof value));
    }
  }
}

std::optional<uint64_t> Data::addressOf(const Variable& variable) const {
  const auto found = offsets_.find(&variable);
  if (found == offsets_.end()) return std::nullopt;
  return variable.space == Space::constant ? found->second : start_ + found->second;
}

uint64_t Data::addressOf(const Function& function) const {
  return kFirstFunctionAddress + (&function - program_.module().functions.data()) * kFunctionSpacing;
}

std::span<char> Data::bytesOf(const Variable& variable) const {
  return {reinterpret_cast<char*>(start_ + offsets_.at(&variable)), variable.size};
}

uint64_t Data::valueOf(const Variable& variable, const Relocation& relocation) const {
  if (const Function* function = program_.findFunction(relocation.symbol)) return addressOf(*function);
  const Variable* other = program_.findVariable(relocation.symbol);
  if (other == nullptr || !offsets_.contains(other)) {
    failOnLine(variable.line,
               fmt::format("'{}' starts as the address of '{}', which is no global or constant of the module",
                           variable.name, relocation.symbol));
  }
  return relocation.isGeneric ? start_ + offsets_.at(other) : *addressOf(*other);
}

}  // namespace kzig::sim::ptx
