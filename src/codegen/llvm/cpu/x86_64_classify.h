#pragma once

#include <cstdint>
#include <vector>

#include "codegen/llvm/unit.h"

namespace kzig::codegen::x86_64 {

inline constexpr uint32_t kIntegerRegisters = 6;
inline constexpr uint32_t kVectorRegisters = 8;

/// The registers that the System V ABI gives a value, if enough are free.
struct Classification {
  /// One for each register: an integer for a general one. Empty for a value that is always in memory.
  std::vector<Piece> pieces = {};
  uint32_t integerRegisters = 0;
  uint32_t vectorRegisters = 0;
  /// It is returned on the x87 stack, and passed in memory.
  bool isX87 = false;

  bool isPassedInMemory() const { return pieces.empty() || isX87; }
};

/// Of a type with run-time bits.
Classification classify(const Unit& unit, Type type);

}  // namespace kzig::codegen::x86_64
