#pragma once

/// LLVM's assembler and disassembler, for one chip and size of wave.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace kzig::sim::gcn {

/// One thread may use it at a time.
class MachineCode {
 public:
  struct Line {
    std::string text;
    /// Within the code that it was read from.
    std::string_view bytes;
  };

  /// `chip` is LLVM's name.
  MachineCode(std::string_view chip, uint32_t waveSize);
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;
  ~MachineCode();

  /// The instruction at the start of `code`, if that is one.
  std::optional<Line> disassemble(std::string_view code) const;
  /// None unless the source is valid, and has nothing but instructions whose operands are numbers and
  /// registers.
  std::optional<std::string> assemble(std::string_view source) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace kzig::sim::gcn
