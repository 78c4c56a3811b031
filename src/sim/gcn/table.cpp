#include "sim/gcn/table.h"

#include <cstring>

#include "sim/gcn/vector_unit.h"
#include "support/bug.h"
#include "support/split_join.h"

namespace kzig::sim::gcn {
namespace {

/// Between the two halves of a VOPD instruction.
constexpr std::string_view kDualSeparator = "::";

Table wholeTable() {
  Table table;
  for (const auto addRows :
       {addScalarRows, addControlRows, addIntegerRows, addFloatRows, addDivisionRows, addConversionRows,
        addComparisonRows, addLaneRows, addMatrixRows, addTransferRows, addAtomicRows}) {
    addRows(table);
  }
  return table;
}

}  // namespace

void Table::add(std::string_view names, Decode decode) {
  for (const std::string_view name : split(names, ' ')) {
    if (!rowOfName_.emplace(name, rows_.size()).second) bug(std::string(name) + " has two rows");
  }
  rows_.push_back(std::move(decode));
}

InstructionPointer Table::decode(Statement& statement) const {
  const auto found = rowOfName_.find(std::string(statement.name()));
  if (found == rowOfName_.end()) throw NotCovered();
  InstructionPointer instruction = rows_[found->second](statement);
  if (statement.hasModifiers()) throw NotCovered();
  return instruction;
}

InstructionPointer decode(std::string_view text, std::string_view bytes, Isa isa) {
  static const Table kTable = wholeTable();
  uint32_t firstWord = 0;
  std::memcpy(&firstWord, bytes.data(), sizeof firstWord);
  const auto decodeOne = [&](std::string_view part) {
    Statement statement(part, firstWord, isa);
    return kTable.decode(statement);
  };
  try {
    const size_t separator = text.find(kDualSeparator);
    InstructionPointer instruction = decodeOne(text.substr(0, separator));
    if (separator != text.npos)
      issueTogether(*instruction, *decodeOne(text.substr(separator + kDualSeparator.size())));
    instruction->size = bytes.size();
    return instruction;
  } catch (const NotCovered&) {
    return nullptr;
  }
}

}  // namespace kzig::sim::gcn
