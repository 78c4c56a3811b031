// Loads and stores.

#include <fmt/core.h>

#include <cstring>

#include "sim/gcn/memory_unit.h"
#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

constexpr uint32_t kWord = sizeof(uint32_t);

/// What a lane moves between memory and its registers.
struct Element {
  uint8_t bytes;
  bool isSigned = false;
  /// A load leaves the other half of the register as it is.
  Halves halves = Halves::both;
  /// For a DS instruction with two addresses: how many elements each of its offsets counts in.
  uint8_t pairStride = 0;
};

template <typename T>
T readAs(const char* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

/// An element of up to a word, extended.
uint32_t readWord(const char* place, Element element) {
  if (element.bytes == 1) return element.isSigned ? readAs<int8_t>(place) : readAs<uint8_t>(place);
  if (element.bytes == 2) return element.isSigned ? readAs<int16_t>(place) : readAs<uint16_t>(place);
  return readAs<uint32_t>(place);
}

/// A load or store, as one or more accesses.
class Transfer : public MemoryInstruction {
 protected:
  static constexpr size_t kMaxPieces = 4;

  struct Piece {
    Operand registers;
    int64_t offset;
  };

  Transfer(Statement& statement, Element moved, bool isLoad)
      : MemoryInstruction(statement, isLoad,
                          isLoad                  ? 0
                          : moved.pairStride != 0 ? 2
                                                  : 1),
        element(moved) {
    const Operand& whole = isLoad ? result : data[0];
    const uint32_t words = (moved.bytes + kWord - 1) / kWord;
    if (moved.pairStride != 0) {
      const int64_t unit = int64_t{moved.bytes} * moved.pairStride;
      pieces = {
          {whole.part(0, words), statement.takeNumber("offset0").value_or(0) * unit},
          {isLoad ? whole.part(words, words) : data[1], statement.takeNumber("offset1").value_or(0) * unit}};
    } else if (statement.name().starts_with("buffer_")) {
      // Each word is within the buffer or not by itself.
      element.bytes = std::min<uint32_t>(moved.bytes, kWord);
      for (uint32_t word = 0; word < words; ++word)
        pieces.push_back({whole.part(word), int64_t{word} * kWord});
    } else {
      pieces = {{whole.part(0, words), 0}};
    }
  }

  Element element;
  std::vector<Piece> pieces;
};

class Load final : public Transfer {
 public:
  Load(Statement& statement, Element moved) : Transfer(statement, moved, true) {
    result.halves = moved.halves;
  }

 private:
  void execute(Wave& wave) const override {
    std::array<char, kWord> zeros = {};
    // All are found first, since the result may replace the address.
    std::array<Places, kMaxPieces> places;
    for (size_t index = 0; index < pieces.size(); ++index)
      locate(wave, MemoryAccess::Kind::read, element.bytes, pieces[index].offset, places[index],
             zeros.data());
    issue(wave);
    for (size_t index = 0; index < pieces.size(); ++index) read(wave, pieces[index].registers, places[index]);
  }

  void read(Wave& wave, const Operand& operand, const Places& places) const {
    const EachLane lanes = {wave.activeLanes()};
    VectorRegister* registers = &wave.vectors[operand.index];
    if (element.bytes >= kWord) {
      // Two words at a time, so that what another group stores is seen whole.
      size_t word = 0;
      for (; word + 1 < operand.count; word += 2) {
        for (const uint32_t lane : lanes) {
          const auto value = readAs<uint64_t>(places[lane] + word * kWord);
          registers[word][lane] = value;
          registers[word + 1][lane] = value >> 32U;
        }
      }
      if (word == operand.count) return;
      for (const uint32_t lane : lanes) registers[word][lane] = readAs<uint32_t>(places[lane] + word * kWord);
      return;
    }
    const uint32_t shift = element.halves == Halves::high ? 16 : 0;
    const uint32_t mask = element.halves == Halves::both ? UINT32_MAX : UINT16_MAX << shift;
    for (const uint32_t lane : lanes) {
      uint32_t& word = registers[0][lane];
      word = (word & ~mask) | (readWord(places[lane], element) << shift & mask);
    }
  }
};

class Store final : public Transfer {
 public:
  Store(Statement& statement, Element moved) : Transfer(narrowed(statement, moved), moved, false) {}

 private:
  /// Says which half of its register a small element takes, so that a load may be on its way to the other.
  static Statement& narrowed(Statement& statement, Element moved) {
    const size_t index = statement.name().starts_with("buffer_") ? 0 : 1;
    if (moved.bytes < kWord && index < statement.operands.size())
      statement.operands[index].halves = moved.halves == Halves::high ? Halves::high : Halves::low;
    return statement;
  }

  void execute(Wave& wave) const override {
    std::array<char, kWord> dropped;
    Places places;
    for (const Piece& piece : pieces) {
      locate(wave, MemoryAccess::Kind::write, element.bytes, piece.offset, places, dropped.data());
      const VectorRegister* registers = &wave.vectors[piece.registers.index];
      const EachLane lanes = {wave.activeLanes()};
      if (element.bytes == 1) write<uint8_t>(registers, lanes, places);
      if (element.bytes == 2) write<uint16_t>(registers, lanes, places);
      if (element.bytes == 4) write<uint32_t>(registers, lanes, places);
      if (element.bytes > 4) writeWords(registers, lanes, places);
    }
    issue(wave);
  }

  template <typename T>
  void write(const VectorRegister* registers, EachLane lanes, const Places& places) const {
    const uint32_t shift = element.halves == Halves::high ? 16 : 0;
    for (const uint32_t lane : lanes) {
      const T value = registers[0][lane] >> shift;
      std::memcpy(places[lane], &value, sizeof value);
    }
  }

  /// Two at a time, so that another group sees a store of 64 bits whole.
  void writeWords(const VectorRegister* registers, EachLane lanes, const Places& places) const {
    const size_t words = element.bytes / kWord;
    for (const uint32_t lane : lanes) {
      for (size_t word = 0; word + 1 < words; word += 2) {
        const uint64_t value = registers[word][lane] | uint64_t{registers[word + 1][lane]} << 32U;
        std::memcpy(places[lane] + word * kWord, &value, sizeof value);
      }
      if (words % 2 != 0) std::memcpy(places[lane] + (words - 1) * kWord, &registers[words - 1][lane], kWord);
    }
  }
};

/// Copies an element to a word of shared memory for each lane, from the address in M0 on.
class LoadToShared final : public MemoryInstruction {
 public:
  LoadToShared(Statement& statement, Element element)
      : MemoryInstruction(statement, false, 0), element_(element) {
    if (element.bytes > kWord) throw NotCovered();
  }

 private:
  void execute(Wave& wave) const override {
    std::array<char, kWord> zeros = {};
    Places from;
    locate(wave, MemoryAccess::Kind::read, element_.bytes, 0, from, zeros.data());
    Addresses addresses;
    for (uint32_t lane = 0; lane < wave.size; ++lane)
      addresses[lane] = bitsAt(wave.scalars[m0], 0, 16) + uint64_t{lane} * kWord;
    Places to;
    wave.memory->locate({Space::shared, MemoryAccess::Kind::write, kWord, ownOffset()}, wave.activeLanes(),
                        addresses, to);
    for (const uint32_t lane : EachLane{wave.activeLanes()}) {
      const uint32_t word = readWord(from[lane], element_);
      std::memcpy(to[lane], &word, kWord);
    }
    issue(wave);
  }

  Element element_;
};

class ScalarLoad final : public Instruction {
 public:
  explicit ScalarLoad(Statement& statement)
      : Instruction(Reach::machine),
        result_(fill(statement.operand(0))),
        base_(use(statement.operand(1))),
        distance_(use(statement.operand(2))),
        offset_(statement.takeNumber("offset").value_or(0)) {
    for (const std::string_view cacheHint : {"glc", "dlc"}) statement.takeFlag(cacheHint);
  }

 private:
  void execute(Wave& wave) const override {
    const uint64_t offset = wave.read(distance_) + offset_;
    uint64_t address = wave.read(base_);
    uint32_t bytes = result_.count * kWord;
    if (base_.count > 2) {
      // It is the descriptor of a buffer, beyond whose end all is 0.
      const uint64_t size = wave.read(base_.part(2)) * std::max<uint64_t>(bitsAt(address, 48, 14), 1);
      address = bitsAt(address, 0, 48);
      bytes = std::min<uint64_t>(bytes, (size - std::min(offset, size)) / kWord * kWord);
    }
    wave.scoreboard.issue({.lgkmcnt = Counting::out_of_order}, result_, wave.current);
    std::fill_n(&wave.scalars[result_.index], result_.count, 0);
    if (bytes != 0)
      std::memcpy(&wave.scalars[result_.index], wave.memory->locateScalar(address + offset, bytes), bytes);
  }

  Operand result_;
  Operand base_;
  Operand distance_;
  int64_t offset_;
};

void addLoads(Table& table) {
  const auto row = [&](std::string_view names, std::string_view sharedNames, Element element) {
    table.add(inEverySegment(names).append(" ").append(sharedNames),
              [=](Statement& statement) -> InstructionPointer {
                if (statement.takeFlag("lds")) return std::make_unique<LoadToShared>(statement, element);
                return std::make_unique<Load>(statement, element);
              });
  };
  row("load_u8 load_ubyte", "ds_load_u8 ds_read_u8", {1});
  row("load_i8 load_sbyte", "ds_load_i8 ds_read_i8", {1, true});
  row("load_u16 load_ushort", "ds_load_u16 ds_read_u16", {2});
  row("load_i16 load_sshort", "ds_load_i16 ds_read_i16", {2, true});
  row("load_b32 load_dword", "ds_load_b32 ds_read_b32", {4});
  row("load_b64 load_dwordx2", "ds_load_b64 ds_read_b64", {8});
  row("load_b96 load_dwordx3", "ds_load_b96 ds_read_b96", {12});
  row("load_b128 load_dwordx4", "ds_load_b128 ds_read_b128", {16});
  row("load_d16_u8 load_ubyte_d16", "ds_load_u8_d16 ds_read_u8_d16", {1, false, Halves::low});
  row("load_d16_i8 load_sbyte_d16", "ds_load_i8_d16 ds_read_i8_d16", {1, true, Halves::low});
  row("load_d16_b16 load_short_d16", "ds_load_u16_d16 ds_read_u16_d16", {2, false, Halves::low});
  row("load_d16_hi_u8 load_ubyte_d16_hi", "ds_load_u8_d16_hi ds_read_u8_d16_hi", {1, false, Halves::high});
  row("load_d16_hi_i8 load_sbyte_d16_hi", "ds_load_i8_d16_hi ds_read_i8_d16_hi", {1, true, Halves::high});
  row("load_d16_hi_b16 load_short_d16_hi", "ds_load_u16_d16_hi ds_read_u16_d16_hi", {2, false, Halves::high});

  table.addClass<LoadToShared>(inEverySegment("load_lds_ubyte"), Element{1});
  table.addClass<LoadToShared>(inEverySegment("load_lds_sbyte"), Element{1, true});
  table.addClass<LoadToShared>(inEverySegment("load_lds_ushort"), Element{2});
  table.addClass<LoadToShared>(inEverySegment("load_lds_sshort"), Element{2, true});
  table.addClass<LoadToShared>(inEverySegment("load_lds_dword"), Element{4});

  for (const std::string_view size :
       {"b32", "b64", "b128", "b256", "b512", "dword", "dwordx2", "dwordx4", "dwordx8", "dwordx16"}) {
    table.addClass<ScalarLoad>(fmt::format("s_load_{0} s_buffer_load_{0}", size));
  }
}

void addStores(Table& table) {
  const auto row = [&](std::string_view names, std::string_view sharedNames, Element element) {
    table.addClass<Store>(inEverySegment(names).append(" ").append(sharedNames), element);
  };
  row("store_b8 store_byte", "ds_store_b8 ds_write_b8", {1});
  row("store_b16 store_short", "ds_store_b16 ds_write_b16", {2});
  row("store_b32 store_dword", "ds_store_b32 ds_write_b32", {4});
  row("store_b64 store_dwordx2", "ds_store_b64 ds_write_b64", {8});
  row("store_b96 store_dwordx3", "ds_store_b96 ds_write_b96", {12});
  row("store_b128 store_dwordx4", "ds_store_b128 ds_write_b128", {16});
  row("store_d16_hi_b8 store_byte_d16_hi", "ds_store_b8_d16_hi ds_write_b8_d16_hi", {1, false, Halves::high});
  row("store_d16_hi_b16 store_short_d16_hi", "ds_store_b16_d16_hi ds_write_b16_d16_hi",
      {2, false, Halves::high});
}

void addPairs(Table& table, uint8_t bytes) {
  const Element near = {.bytes = bytes, .pairStride = 1};
  const Element far = {.bytes = bytes, .pairStride = 64};
  table.addClass<Load>(fmt::format("ds_load_2addr_b{0} ds_read2_b{0}", bytes * 8), near);
  table.addClass<Load>(fmt::format("ds_load_2addr_stride64_b{0} ds_read2st64_b{0}", bytes * 8), far);
  table.addClass<Store>(fmt::format("ds_store_2addr_b{0} ds_write2_b{0}", bytes * 8), near);
  table.addClass<Store>(fmt::format("ds_store_2addr_stride64_b{0} ds_write2st64_b{0}", bytes * 8), far);
}

}  // namespace

void addTransferRows(Table& table) {
  addLoads(table);
  addStores(table);
  addPairs(table, 4);
  addPairs(table, 8);
}

}  // namespace kzig::sim::gcn
