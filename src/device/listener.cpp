#include "device/listener.h"

#include <algorithm>
#include <cstring>

namespace kzig::device {
namespace {

constexpr std::string_view kStatusSymbol = "kzig_status";
constexpr uint32_t kLogWords = Listener::kLogBytes / sizeof(uint32_t);

/// The values of `isListening`.
constexpr uint32_t kWithoutMirror = 1;
constexpr uint32_t kWithMirror = 2;

/// As doc/abi.md defines it.
struct StatusBlock {
  uint32_t isListening = 0;
  uint32_t logCapacity = 0;
  uint64_t log = 0;
  uint32_t logClaimed = 0;
  uint32_t dropped = 0;
  uint32_t panicked = 0;
  uint32_t site = 0;
  Triple group = {};
  Triple item = {};
  std::array<uint32_t, 114> message = {};
};
static_assert(sizeof(StatusBlock) == 512);

std::span<char> bytesOf(StatusBlock& block) { return {reinterpret_cast<char*>(&block), sizeof block}; }

struct Record {
  /// Its length and its group.
  static constexpr uint32_t kHeaderWords = 2;
  /// Set in the length until the whole record has been written.
  static constexpr uint32_t kUnfinished = 1U << 31;

  uint32_t group;
  std::span<const uint32_t> message;
};

/// A fault leaves gaps of zeros, and unfinished records.
std::string formatLog(std::span<const uint32_t> log, const MessageTables& tables) {
  std::vector<Record> records;
  while (!log.empty()) {
    if (log[0] == 0) {
      log = log.subspan(1);
      continue;
    }
    const uint32_t length = log[0] & ~Record::kUnfinished;
    if (length < Record::kHeaderWords || length > log.size()) break;
    if (length == log[0]) records.push_back({log[1], log.first(length).subspan(Record::kHeaderWords)});
    log = log.subspan(length);
  }
  std::ranges::sort(records, {},
                    [](const Record& record) { return std::pair(record.group, record.message.data()); });
  std::string text;
  for (const Record& record : records) text += formatMessage(record.message, tables);
  return text;
}

std::optional<Panic> panicIn(const StatusBlock& block, const MessageTables& tables) {
  if (block.panicked == 0) return std::nullopt;
  return Panic{formatMessage(block.message, tables), block.site, block.group, block.item};
}

/// A copy of the listener's memory, up to some word of the log.
class Snapshot {
 public:
  Snapshot(const DeviceMemory& memory, uint32_t logWords) : words_(kMirrorWords + logWords) {
    memory.read({reinterpret_cast<char*>(words_.data()), words_.size() * sizeof(uint32_t)});
  }

  StatusBlock mirror() const {
    StatusBlock block;
    std::memcpy(bytesOf(block).data(), words_.data(), sizeof block);
    return block;
  }

  std::span<const uint32_t> log() const { return std::span(words_).subspan(kMirrorWords); }

 private:
  static constexpr uint32_t kMirrorWords = sizeof(StatusBlock) / sizeof(uint32_t);

  std::vector<uint32_t> words_;
};

}  // namespace

void Listener::listen(LoadedModule& module) {
  if (memory_ == nullptr) memory_ = module.allocate(sizeof(StatusBlock) + kLogBytes);
  StatusBlock block = {.isListening = module.canBeLost() ? kWithMirror : kWithoutMirror,
                       .logCapacity = kLogWords,
                       .log = memory_->address() + sizeof(StatusBlock)};
  module.writeGlobal(kStatusSymbol, bytesOf(block));
}

Heard Listener::collect(LoadedModule& module, const MessageTables& tables) {
  StatusBlock block;
  if (!module.readGlobal(kStatusSymbol, bytesOf(block))) return {};
  if (block.logClaimed == 0 && block.dropped == 0 && block.panicked == 0) return {};
  const Snapshot snapshot(*memory_, std::min(block.logClaimed, kLogWords));
  memory_.reset();
  const StatusBlock mirror = snapshot.mirror();
  return {.output = formatLog(snapshot.log(), tables),
          .dropped = block.dropped,
          .panic = panicIn(mirror.panicked != 0 ? mirror : block, tables)};
}

Heard Listener::salvage(const MessageTables& tables) const {
  const Snapshot snapshot(*memory_, kLogWords);
  const StatusBlock mirror = snapshot.mirror();
  return {.output = formatLog(snapshot.log(), tables),
          .dropped = mirror.dropped,
          .isDroppedInexact = true,
          .panic = panicIn(mirror, tables)};
}

}  // namespace kzig::device
