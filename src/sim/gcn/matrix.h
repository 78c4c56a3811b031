#pragma once

/// What the matrix units compute, and which lane holds which element. The layouts are those of the ISA
/// manuals and of AMD's matrix instruction calculator.

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/float_formats.h"
#include "sim/gcn/registers.h"

namespace kzig::sim::gcn {

struct MatrixElement {
  /// What it takes in a register.
  uint8_t bits;
  /// None for an integer. It is in the top bits, if it has fewer.
  std::optional<FloatFormat> format = {};
  bool isSigned = true;
  /// The signs to flip as it is read: bit 0 for the elements in even places, and bit 1 for the others.
  uint8_t negation = 0;
};

/// By the name that mnemonics and intrinsics give it, such as `bf16`. gfx942 has its own formats of 8 bits.
std::optional<MatrixElement> elementNamed(std::string_view name, bool isGfx942);

/// `sum + left * right`, for each of several blocks. The sum is square.
struct MatrixProduct {
  enum class Unit : uint8_t {
    /// The elements of each operand are dealt out to the lanes.
    mfma,
    /// The same, but a lane has runs of 8 rows of the sum, not 4.
    gfx12_wmma,
    /// Every 16 lanes have all of both factors. An element of the sum takes a whole register.
    gfx11_wmma,
  };

  Unit unit;
  uint32_t waveSize;
  uint32_t size;
  uint32_t depth;
  uint32_t blocks = 1;
  MatrixElement left;
  MatrixElement right;
  MatrixElement sum;
  bool clamps = false;
  /// Of `gfx11_wmma`: whether a sum of 16 bits is in the high halves.
  bool isSumHigh = false;
  /// Of `mfma`: the modifiers `cbsz` and `abid`, with which blocks share a left factor, and `blgp`, with
  /// which the right one is read from other lanes.
  uint32_t sharedBlockBits = 0;
  uint32_t sharedBlock = 0;
  uint32_t rightPattern = 0;

  static constexpr uint32_t kMaxSumRegisters = 32;
  uint32_t sumRegisters() const;
  uint32_t factorRegisters() const;

  /// Sets the `negation` of the operands. Each argument has a bit for each of them.
  void negate(uint32_t even, uint32_t odd);
};

/// Each pointer is to the first register of an operand. `result` may overlap the others.
///
/// Products are added up in f64 and rounded once. The chips' own order and precision are not documented.
void multiply(const MatrixProduct& product, const VectorRegister* left, const VectorRegister* right,
              const VectorRegister* sum, VectorRegister* result);

}  // namespace kzig::sim::gcn
