#include "device/listener.h"

#include <algorithm>

namespace kzig::device {
namespace {

constexpr std::string_view kStatusSymbol = "kzig_status";
constexpr uint32_t kLogWords = Listener::kLogBytes / sizeof(uint32_t);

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

  uint32_t group;
  std::span<const uint32_t> message;
};

std::string formatLog(std::span<const uint32_t> log, const MessageTables& tables) {
  std::vector<Record> records;
  while (!log.empty() && log[0] >= Record::kHeaderWords && log[0] <= log.size()) {
    records.push_back({log[1], log.first(log[0]).subspan(Record::kHeaderWords)});
    log = log.subspan(log[0]);
  }
  std::ranges::sort(records, {},
                    [](const Record& record) { return std::pair(record.group, record.message.data()); });
  std::string text;
  for (const Record& record : records) text += formatMessage(record.message, tables);
  return text;
}

}  // namespace

void Listener::listen(LoadedModule& module) {
  if (log_ == nullptr) log_ = module.allocate(kLogBytes);
  StatusBlock block = {.isListening = 1, .logCapacity = kLogWords, .log = log_->address()};
  module.writeGlobal(kStatusSymbol, bytesOf(block));
}

Heard Listener::collect(LoadedModule& module, const MessageTables& tables) {
  StatusBlock block;
  if (!module.readGlobal(kStatusSymbol, bytesOf(block))) return {};
  std::vector<uint32_t> log(std::min(block.logClaimed, kLogWords));
  log_->read({reinterpret_cast<char*>(log.data()), log.size() * sizeof(uint32_t)});
  if (!log.empty()) log_.reset();

  Heard heard = {formatLog(log, tables), block.dropped};
  if (block.panicked != 0)
    heard.panic = {formatMessage(block.message, tables), block.site, block.group, block.item};
  return heard;
}

}  // namespace kzig::device
