#pragma once

/// What the vector memory instructions share. The start of a mnemonic says how the instruction makes its
/// addresses, and the rest what it does there.

#include <string>
#include <string_view>

#include "sim/gcn/address_spaces.h"
#include "sim/gcn/instruction.h"

namespace kzig::sim::gcn {

/// Puts `global_`, `flat_`, `scratch_` and `buffer_` before each of the names, which spaces separate.
std::string inEverySegment(std::string_view names);

class MemoryInstruction : public Instruction {
 protected:
  /// The statement has `dataCount` operands that go to memory, and one for the result if it `returns` any.
  MemoryInstruction(Statement& statement, bool returns, size_t dataCount);

  /// Where the active lanes make an access at `offset` beyond the instruction's own. A lane that is outside
  /// the buffer of a `buffer_` instruction is sent to `nowhere`.
  void locate(Wave& wave, MemoryAccess::Kind kind, uint32_t bytes, int64_t offset, Places& places,
              char* nowhere) const;
  /// Tells the scoreboard, once the operands have been read.
  void issue(Wave& wave) const { wave.scoreboard.issue(counting_, result, wave.current); }

  Space space() const { return space_; }
  int64_t ownOffset() const { return offset_; }

  Operand result;
  std::array<Operand, 2> data;

 private:
  void takeOperands(Statement& statement, bool returns, size_t dataCount);
  void takeBufferOperands(Statement& statement, bool returns, size_t dataCount);
  LaneMask addressBuffer(const Wave& wave, uint32_t bytes, int64_t offset, Addresses& addresses) const;

  Space space_;
  Counting counting_;
  /// An address is the sum of these three.
  Operand vectorBase_;
  Operand scalarBase_;
  int64_t offset_;
  /// Of a `buffer_` instruction: its descriptor, and the number of each lane's record.
  std::optional<Operand> buffer_;
  Operand record_;
};

}  // namespace kzig::sim::gcn
