#include "compiler/cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "support/byte_stream.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/process.h"

namespace kzig::compiler {
namespace {

namespace fs = std::filesystem;

/// Entries are spread over subfolders that each keep to a share of the limits, so a store lists few files.
constexpr uint64_t kShardCount = 16;
constexpr uint64_t kShardSizeLimit = Cache::kSizeLimit / kShardCount;
constexpr size_t kShardEntryLimit = 256;

/// An entry is the key, the inputs with their hashes, and the results. Each list starts with its length.
std::string encode(std::string_view key, const Cache::Entry& entry) {
  ByteWriter writer;
  writer.text(key);
  writer.word(entry.inputs.size());
  for (size_t index = 0; index < entry.inputs.size(); ++index) {
    writer.text(entry.inputs[index]);
    writer.word(entry.inputHashes[index]);
  }
  writer.word(entry.results.size());
  for (const std::string& result : entry.results) writer.text(result);
  return writer.sealed();
}

std::optional<Cache::Entry> decodeIfCurrent(std::string_view key, std::string_view bytes) {
  std::optional<ByteReader> reader = ByteReader::unseal(bytes);
  if (!reader || reader->text() != key) return std::nullopt;

  Cache::Entry entry;
  for (uint64_t left = reader->word(); left > 0; --left) {
    const std::string& path = entry.inputs.emplace_back(reader->text());
    // Reading a pipe would use up what the compilation needs.
    if (!isFile(path) || entry.inputHashes.emplace_back(reader->word()) != hashBytes(readFile(path)))
      return std::nullopt;
  }
  for (uint64_t left = reader->word(); left > 0; --left) entry.results.emplace_back(reader->text());
  return entry;
}

/// Also removes, in their turn, the temporary files of runs that were killed.
void evictLeastRecent(const std::string& shard) {
  struct Stored {
    fs::file_time_type lastUse;
    uint64_t size;
    fs::path path;
  };
  std::vector<Stored> stored;
  for (const fs::directory_entry& file : fs::directory_iterator(shard)) {
    stored.push_back({file.last_write_time(), file.file_size(), file.path()});
  }
  std::ranges::sort(stored, std::greater(), &Stored::lastUse);

  uint64_t total = 0;
  for (size_t index = 0; index < stored.size(); ++index) {
    total += stored[index].size;
    if (total > kShardSizeLimit || index >= kShardEntryLimit) fs::remove(stored[index].path);
  }
}

}  // namespace

Cache::Cache(const std::string& folder, std::string_view request) : key_(binaryBuildId().append(request)) {
  const uint64_t hash = hashBytes(key_);
  path_ = joinPath(folder, fmt::format("results/{:x}/{:016x}", hash % kShardCount, hash));
}

std::optional<Cache::Entry> Cache::find() const {
  if (!isFile(path_)) return std::nullopt;
  try {
    std::optional<Entry> entry = decodeIfCurrent(key_, readFile(path_));
    std::error_code ignored;
    if (entry) fs::last_write_time(path_, fs::file_time_type::clock::now(), ignored);
    return entry;
  } catch (const Failure&) {
    return std::nullopt;
  }
}

void Cache::store(const Entry& entry) const {
  const std::string bytes = encode(key_, entry);
  if (bytes.size() > kShardSizeLimit) return;
  try {
    makeDirectories(directoryOf(path_));
    writeFile(path_, bytes);
    evictLeastRecent(directoryOf(path_));
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the disk is full or read-only, or a
                                         // parallel run has evicted a file.
  }
}

}  // namespace kzig::compiler
