#pragma once

/// The global and constant memory of a loaded module.

#include <optional>
#include <span>
#include <unordered_map>

#include "sim/memory.h"
#include "sim/ptx/program.h"

namespace kzig::sim::ptx {

/// A function's address only numbers it, so that a call through a wild pointer can be caught.
inline constexpr uint64_t kFirstFunctionAddress = uint64_t{1} << 56;
inline constexpr uint64_t kFunctionSpacing = 256;

class Data {
 public:
  /// Gives each variable its initial value. The program must outlive this.
  explicit Data(const Program& program);

  /// In the variable's own space. None if it is not among the program's data.
  std::optional<uint64_t> addressOf(const Variable& variable) const;
  uint64_t addressOf(const Function& function) const;
  /// The generic address of 0 in the constant space.
  uint64_t constantBase() const { return start_; }

  /// The variable must be among the program's data.
  std::span<char> bytesOf(const Variable& variable) const;

 private:
  uint64_t valueOf(const Variable& variable, const Relocation& relocation) const;

  const Program& program_;
  std::unordered_map<const Variable*, uint64_t> offsets_;
  std::optional<Buffer> memory_;
  uint64_t start_ = 0;
};

}  // namespace kzig::sim::ptx
