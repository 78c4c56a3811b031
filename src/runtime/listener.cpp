#include "runtime/listener.h"

#include <algorithm>
#include <cstring>

#include "abi/status_block.h"
#include "support/format.h"

namespace kzig::runtime {
namespace {

using abi::StatusBlock;

constexpr uint32_t kLogWords = Listener::kLogBytes / sizeof(uint32_t);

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
  Snapshot(const Buffer& memory, uint32_t logWords) : words_(kMirrorWords + logWords) {
    memory.read(0, {reinterpret_cast<char*>(words_.data()), words_.size() * sizeof(uint32_t)});
  }

  StatusBlock mirror() const {
    StatusBlock block;
    std::memcpy(bytesOf(block).data(), words_.data(), sizeof block);
    return block;
  }

  /// Fills with zeros what was copied.
  void erase(Buffer& memory) const { memory.write(0, std::string(words_.size() * sizeof(uint32_t), '\0')); }

  std::span<const uint32_t> log() const { return std::span(words_).subspan(kMirrorWords); }

 private:
  static constexpr uint32_t kMirrorWords = sizeof(StatusBlock) / sizeof(uint32_t);

  std::vector<uint32_t> words_;
};

}  // namespace

std::string Panic::text() const { return fmt::format("{} panicked: {}", itemText(item, group), message); }

void Listener::allocate() {
  constexpr uint64_t kSize = sizeof(StatusBlock) + kLogBytes;
  memory_ = module_.allocateLog(kSize);
  if (memory_ != nullptr) return;
  memory_ = device_.allocateMapped(kSize);
  isMapped_ = true;
}

void Listener::listen() {
  if (!hasBlock_ || isListening_) return;
  if (memory_ == nullptr) allocate();
  StatusBlock block = {.isListening = device_.isSimulator() || !isMapped_ ? abi::kListensWithoutMirror
                                                                          : abi::kListensWithMirror,
                       .logCapacity = kLogWords,
                       .log = memory_->address() + sizeof(StatusBlock)};
  isListening_ = module_.writeGlobal(abi::kStatusSymbol, bytesOf(block));
}

Messages Listener::collect() {
  StatusBlock block;
  if (!isListening_ || !module_.readGlobal(abi::kStatusSymbol, bytesOf(block))) return {};
  if (block.logClaimed == 0 && block.dropped == 0 && block.panicked == 0) return {};
  isListening_ = false;
  const Snapshot snapshot(*memory_, std::min(block.logClaimed, kLogWords));
  snapshot.erase(*memory_);
  const StatusBlock mirror = snapshot.mirror();
  return {.output = formatLog(snapshot.log(), tables_),
          .dropped = block.dropped,
          .panic = panicIn(mirror.panicked != 0 ? mirror : block, tables_)};
}

Messages Listener::salvage() const {
  if (!isMapped_) return {};
  const Snapshot snapshot(*memory_, kLogWords);
  const StatusBlock mirror = snapshot.mirror();
  return {.output = formatLog(snapshot.log(), tables_),
          .dropped = mirror.dropped,
          .isDroppedInexact = true,
          .panic = panicIn(mirror, tables_)};
}

}  // namespace kzig::runtime
