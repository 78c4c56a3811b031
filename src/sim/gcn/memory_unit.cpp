#include "sim/gcn/memory_unit.h"

#include "support/split_join.h"

namespace kzig::sim::gcn {
namespace {

Space spaceOf(std::string_view name) {
  if (name.starts_with("ds_")) return Space::shared;
  if (name.starts_with("scratch_")) return Space::private_;
  return name.starts_with("flat_") ? Space::flat : Space::global;
}

/// On RDNA, what returns nothing has a counter of its own, on which no register depends.
///
/// A flat instruction is done partly by each unit, and finishes when both parts have. Before RDNA its parts
/// may overtake other instructions.
Counting countingOf(Space space, bool returns, Isa isa) {
  if (space == Space::shared) return {.lgkmcnt = Counting::in_order};
  const Counting::Way way =
      space == Space::flat && !isa.isRdna() ? Counting::out_of_order : Counting::in_order;
  return {.vmcnt = returns || !isa.isRdna() ? way : Counting::uncounted,
          .lgkmcnt = space == Space::flat ? way : Counting::uncounted};
}

}  // namespace

std::string inEverySegment(std::string_view names) {
  std::string result;
  for (const std::string_view name : split(names, ' ')) {
    for (const std::string_view segment : {"global_", "flat_", "scratch_", "buffer_"})
      result.append(result.empty() ? "" : " ").append(segment).append(name);
  }
  return result;
}

MemoryInstruction::MemoryInstruction(Statement& statement, bool returns, size_t dataCount)
    : Instruction(Reach::machine),
      space_(spaceOf(statement.name())),
      counting_(countingOf(space_, returns, statement.isa)),
      offset_(statement.takeNumber("offset").value_or(0)) {
  for (const std::string_view cacheHint : {"glc", "slc", "dlc", "sc0", "sc1", "nt"})
    statement.takeFlag(cacheHint);
  if (statement.name().starts_with("buffer_")) {
    takeBufferOperands(statement, returns, dataCount);
  } else {
    takeOperands(statement, returns, dataCount);
  }
  if (returns && !result.isVector()) throw NotCovered();
}

/// They are the result, the address, the data, and then any scalar base.
void MemoryInstruction::takeOperands(Statement& statement, bool returns, size_t dataCount) {
  size_t next = 0;
  if (returns) result = fill(statement.operand(next++));
  vectorBase_ = use(statement.operand(next++));
  for (size_t index = 0; index < dataCount; ++index) data.at(index) = use(statement.operand(next++));
  if (next < statement.operands.size()) scalarBase_ = use(statement.operand(next));
}

/// They are one for both the data and the result, the record and offset, the descriptor, and a scalar offset.
void MemoryInstruction::takeBufferOperands(Statement& statement, bool returns, size_t dataCount) {
  size_t next = returns || dataCount != 0 ? 1 : 0;
  if (returns) result = fill(statement.operand(0));
  if (dataCount != 0) data[0] = use(statement.operand(0));
  const Operand address = use(statement.operand(next++));
  if (statement.takeFlag("idxen")) record_ = address.part(0);
  if (statement.takeFlag("offen")) vectorBase_ = address.part(record_.count);
  buffer_ = use(statement.operand(next++));
  scalarBase_ = use(statement.operand(next)).as({32});
}

/// Returns the lanes that are within the buffer.
LaneMask MemoryInstruction::addressBuffer(const Wave& wave, uint32_t bytes, int64_t offset,
                                          Addresses& addresses) const {
  const uint64_t low = wave.read(buffer_->part(0, 2));
  const uint64_t high = wave.read(buffer_->part(2, 2));
  if (bitsAt(low, 62, 2) != 0 || bitsAt(high, 55, 1) != 0)
    throw WaveFault{"used a swizzled buffer, which the emulator does not cover"};
  const uint64_t stride = bitsAt(low, 48, 14);
  const uint64_t records = bitsAt(high, 0, 32);
  const uint64_t start = bitsAt(wave.read(scalarBase_), 0, 32);
  LaneMask inside = 0;
  for (const uint32_t lane : EachLane{wave.activeLanes()}) {
    const uint64_t record = wave.read(record_, lane);
    const uint64_t byte = start + bitsAt(wave.read(vectorBase_, lane) + offset, 0, 32);
    addresses[lane] = bitsAt(low, 0, 48) + record * stride + byte;
    if (stride != 0 ? record < records : byte + bytes <= records) inside |= LaneMask{1} << lane;
  }
  return inside;
}

void MemoryInstruction::locate(Wave& wave, MemoryAccess::Kind kind, uint32_t bytes, int64_t offset,
                               Places& places, char* nowhere) const {
  Addresses addresses;
  if (buffer_) {
    places.fill(nowhere);
    const LaneMask inside = addressBuffer(wave, bytes, offset_ + offset, addresses);
    return wave.memory->locate({space_, kind, bytes}, inside, addresses, places);
  }
  const size_t lanes = std::bit_width(wave.activeLanes());
  std::fill_n(addresses.begin(), lanes, wave.read(scalarBase_));
  for (uint32_t part = 0; part < vectorBase_.count; ++part) {
    const VectorRegister& words = wave.vectors[vectorBase_.index + part];
    for (size_t lane = 0; lane < lanes; ++lane) addresses[lane] += uint64_t{words[lane]} << (part * 32);
  }
  wave.memory->locate({space_, kind, bytes, offset_ + offset}, wave.activeLanes(), addresses, places);
}

}  // namespace kzig::sim::gcn
