#pragma once

/// An instruction as LLVM's disassembler prints it. That text is the documented view of an instruction: it
/// has the operands in one order whatever the encoding, and the modifiers by name.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/gcn/registers.h"

namespace kzig::sim::gcn {

/// What the meaning of an instruction depends on.
struct Isa {
  /// 9 for gfx942, 11 for gfx1100.
  uint32_t generation;
  uint32_t waveSize;

  bool isRdna() const { return generation >= 10; }
};

/// Thrown while decoding, for an instruction or a form of one that has no row.
struct NotCovered {};

/// A register or a constant, with any `neg`, `abs` and `sext`. None for other text.
std::optional<Operand> parseOperand(std::string_view text);

class Statement {
 public:
  /// It points into `text`. `firstWord` is of the encoded instruction.
  Statement(std::string_view text, uint32_t firstWord, Isa target);

  Isa isa;
  /// Without the suffixes that name an encoding, and without the `dual_` of VOPD.
  std::string_view name() const { return name_; }
  /// Whether it had such a suffix, which the instructions that have only VOP3 do not.
  bool hasEncodingSuffix = false;
  std::vector<Operand> operands;
  /// The field of SOPP, SOPK and DS that the text may spell as a name.
  uint16_t immediate;

  /// Throws `NotCovered` if there is none.
  const Operand& operand(size_t index) const;
  /// The lane mask that the short encodings imply.
  Operand impliedMask() const { return Operand::scalars(vcc, isa.waveSize / 32); }

  // These read a modifier, such as `clamp`, `offset:8` or `vmcnt(0)`, and remove it.
  std::optional<std::string_view> takeText(std::string_view modifier);
  bool takeFlag(std::string_view modifier) { return takeText(modifier).has_value(); }
  std::optional<int64_t> takeNumber(std::string_view modifier);
  /// Packs a list such as `[1,0,1]`, with its first element in the lowest bits.
  std::optional<uint32_t> takeList(std::string_view modifier, uint32_t bitsEach = 1);

  void dropModifiers() { modifiers_.clear(); }
  /// A modifier that is left after decoding would be ignored, so the instruction is not covered.
  bool hasModifiers() const { return !modifiers_.empty(); }

 private:
  struct Modifier {
    std::string_view name;
    std::string_view value;
  };

  void addWord(std::string_view word);

  std::string name_;
  std::vector<Modifier> modifiers_;
};

}  // namespace kzig::sim::gcn
