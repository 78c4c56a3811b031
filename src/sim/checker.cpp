#include "sim/checker.h"

#include <algorithm>

namespace kzig::sim {
namespace {

constexpr uint64_t kWordSize = 4;

uint64_t wordsIn(uint64_t size) { return roundUp(size, kWordSize) / kWordSize; }

}  // namespace

// The storage is committed only where it is touched, which for most bytes' cells is never.
Checker::Shadow::Shadow(uint64_t itsStart, uint64_t itsSize, const Buffer* itsBuffer)
    : start(itsStart),
      size(itsSize),
      buffer(itsBuffer),
      storage(wordsIn(size) * ((1 + kWordSize) * sizeof(Cell) + sizeof(bool))),
      words(reinterpret_cast<Cell*>(storage.bytes().data())),
      bytes(words + wordsIn(size)),
      isSplit(reinterpret_cast<bool*>(bytes + wordsIn(size) * kWordSize)) {}

Checker::Checker(std::span<const Buffer* const> buffers, std::span<const Variable> globals,
                 const SharedLayout& shared, uint32_t waveSize)
    : waveSize_(waveSize) {
  for (const Buffer* buffer : buffers)
    global_.emplace_back(buffer->address(), buffer->bytes().size(), buffer);
  for (const Variable& variable : globals) global_.emplace_back(variable.address, variable.size);
  for (const Variable& variable : shared.variables) shared_.emplace_back(variable.address, variable.size);
}

void Checker::startGroup() {
  ++group_;
  groupStartTime_ = ++clock_;
}

void Checker::fence(uint8_t effects) {
  if ((effects & releases) != 0) releasedTime_ = ++clock_;
  if ((effects & acquires) != 0) acquiredTime_ = seenTime_;
}

std::optional<Violation> Checker::check(Access access, bool isShared, uint64_t address, uint64_t size) {
  access.time = clock_;
  access.group = group_;
  if ((access.effects & is_atomic) != 0) {
    if ((access.effects & reads) != 0) seenTime_ = publishedTime_;
    fence(access.effects);
    if ((access.effects & writes) != 0) publishedTime_ = releasedTime_;
  }
  if (size == 0) return std::nullopt;
  for (Shadow& shadow : isShared ? shared_ : global_) {
    if (shadow.claims(address)) return checkRange(shadow, isShared, access, address - shadow.start, size);
  }
  if (isShared) return Violation{Violation::Kind::out_of_bounds, isShared, address, access};
  return std::nullopt;
}

std::optional<Violation> Checker::checkRange(Shadow& shadow, bool isShared, const Access& access,
                                             uint64_t offset, uint64_t size) {
  const auto violation = [&](Violation::Kind kind, uint64_t at, const Access& earlier = {}) {
    return Violation{kind, isShared, shadow.start + at, access, earlier};
  };
  if (offset >= shadow.size) return violation(Violation::Kind::out_of_bounds, offset);
  if (size > shadow.size - offset) return violation(Violation::Kind::out_of_bounds, shadow.size);

  // A copy of a struct reads its padding too, so one written byte is enough.
  bool isAnyWritten = false;
  for (uint64_t at = offset, end = offset + size; at != end;) {
    const uint64_t word = at / kWordSize;
    const bool isWhole = !shadow.isSplit[word] && at % kWordSize == 0 && end - at >= kWordSize;
    if (!isWhole && !shadow.isSplit[word]) {
      std::fill_n(shadow.bytes + word * kWordSize, kWordSize, shadow.words[word]);
      shadow.isSplit[word] = true;
    }
    Cell& cell = isWhole ? shadow.words[word] : shadow.bytes[at];
    if (isShared && std::max(cell.write.time, cell.read.time) < groupStartTime_) cell = {};
    isAnyWritten |= cell.write.time != 0;
    if (const Access* earlier = record(cell, access)) return violation(Violation::Kind::race, at, *earlier);
    at += isWhole ? kWordSize : 1;
  }
  if (isShared && (access.effects & reads) != 0 && !isAnyWritten)
    return violation(Violation::Kind::unwritten, offset);
  return std::nullopt;
}

/// Returns the access that this one races with, if any.
const Access* Checker::record(Cell& cell, const Access& access) const {
  const auto racesWith = [&](const Access& earlier) {
    return (earlier.effects & access.effects & is_atomic) == 0 && !precedes(earlier, access);
  };
  if (racesWith(cell.write)) return &cell.write;
  if ((access.effects & writes) != 0) {
    if (racesWith(cell.read)) return &cell.read;
    cell.write = access;
  } else if (precedes(cell.read, access)) {
    // Of two unordered reads the first is kept, since the second item is the likelier to write next.
    cell.read = access;
  }
  return nullptr;
}

bool Checker::precedes(const Access& earlier, const Access& later) const {
  if (earlier.time == 0 || earlier.time < acquiredTime_) return true;
  if (earlier.group != later.group) return false;
  if (earlier.item == later.item || earlier.time < barrierTime_) return true;
  const uint32_t wave = later.item / waveSize_;
  return earlier.item / waveSize_ == wave && earlier.time < waveBarrierTimes_[wave];
}

}  // namespace kzig::sim
