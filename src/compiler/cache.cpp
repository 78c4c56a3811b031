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
  for (const std::string& result : entry.results) {
    writer.align();
    writer.text(result);
  }
  return std::move(writer).sealed();
}

/// An entry whose results are still in its file.
struct MappedEntry {
  std::vector<std::string> inputs;
  std::vector<uint64_t> inputHashes;
  std::vector<SharedBytes> results;
};

std::optional<MappedEntry> decodeIfCurrent(std::string_view key, const SharedBytes& bytes) {
  std::optional<ByteReader> reader = ByteReader::unseal(bytes.view());
  if (!reader || reader->text() != key) return std::nullopt;

  MappedEntry entry;
  for (uint64_t left = reader->word(); left > 0; --left) {
    const std::string& path = entry.inputs.emplace_back(reader->text());
    // Reading a pipe would use up what the compilation needs.
    if (!isFile(path) || entry.inputHashes.emplace_back(reader->word()) != hashBytes(readFile(path)))
      return std::nullopt;
  }
  for (uint64_t left = reader->word(); left > 0; --left) {
    reader->align();
    entry.results.push_back(bytes.part(reader->text()));
  }
  return entry;
}

std::optional<MappedEntry> findEntry(const std::string& path, std::string_view key) {
  if (!isFile(path)) return std::nullopt;
  try {
    std::optional<MappedEntry> entry = decodeIfCurrent(key, mapFile(path));
    std::error_code ignored;
    if (entry) fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return entry;
  } catch (const Failure&) {
    return std::nullopt;
  }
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
  std::optional<MappedEntry> found = findEntry(path_, key_);
  if (!found) return std::nullopt;
  Entry entry = {std::move(found->inputs), std::move(found->inputHashes), {}};
  for (const SharedBytes& result : found->results) entry.results.emplace_back(result.view());
  return entry;
}

std::vector<SharedBytes> Cache::findInPlace() const {
  std::optional<MappedEntry> found = findEntry(path_, key_);
  return found ? std::move(found->results) : std::vector<SharedBytes>();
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
