#pragma once

/// The table of instructions, by mnemonic. Its rows are in the folder `rows`.
///
/// It serves every generation, since a mnemonic that two of them have means the same in both. A row lists all
/// the names that its instruction has had.

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sim/gcn/instruction.h"

namespace kzig::sim::gcn {

class Table {
 public:
  /// Takes the modifiers that it heeds from the statement. It may throw `NotCovered`.
  using Decode = std::function<InstructionPointer(Statement&)>;

  /// `names` are separated by spaces.
  void add(std::string_view names, Decode decode);

  /// For an instruction of its own class, which is made from the statement and these arguments.
  template <typename Class, typename... Arguments>
  void addClass(std::string_view names, Arguments... arguments) {
    add(names, [=](Statement& statement) -> InstructionPointer {
      return InstructionPointer(new Class(statement, arguments...));
    });
  }

  /// Throws `NotCovered`.
  InstructionPointer decode(Statement& statement) const;

 private:
  std::vector<Decode> rows_;
  std::unordered_map<std::string, size_t> rowOfName_;
};

void addScalarRows(Table& table);
void addControlRows(Table& table);
void addIntegerRows(Table& table);
void addFloatRows(Table& table);
void addDivisionRows(Table& table);
void addConversionRows(Table& table);
void addComparisonRows(Table& table);
void addLaneRows(Table& table);
void addMatrixRows(Table& table);
void addTransferRows(Table& table);
void addAtomicRows(Table& table);

/// Decodes what the disassembler made of `bytes`. Null if that is not covered.
InstructionPointer decode(std::string_view text, std::string_view bytes, Isa isa);

}  // namespace kzig::sim::gcn
