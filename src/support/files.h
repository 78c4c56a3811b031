#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/shared_bytes.h"

// Files and paths, without <filesystem> in every file that needs them. What fails throws a `Failure` that
// names the path and the cause.

namespace kzig {

/// Files of this size or more are refused unless the caller allows more: places in a source are 32-bit
/// offsets.
inline constexpr uint64_t kSourceSizeLimit = uint64_t{1} << 31;

std::string readFile(const std::string& path, uint64_t sizeLimit = kSourceSizeLimit);
std::string readStandardInput();
/// The bytes of a file that is not empty, without a copy. It may be replaced or removed meanwhile, but not
/// written to.
SharedBytes mapFile(const std::string& path);

/// Writes several files so that a failure leaves none of them changed, and no reader sees part of one.
class FileBatch {
 public:
  FileBatch() = default;
  FileBatch(const FileBatch&) = delete;
  FileBatch& operator=(const FileBatch&) = delete;
  /// Discards whatever was not committed.
  ~FileBatch();

  /// A device, such as `/dev/stdout`, cannot be replaced and is written at once.
  void add(const std::string& path, std::string_view bytes, bool isExecutable = false);
  void commit();

 private:
  struct Staged {
    std::string temporary;
    std::string destination;
  };
  std::vector<Staged> staged_;
};

/// Writes the file whole or not at all.
void writeFile(const std::string& path, std::string_view bytes, bool isExecutable = false);

bool isFile(const std::string& path);
bool isDirectory(const std::string& path);
/// Whether it exists but is neither of those, as a terminal or a pipe.
bool isDevice(const std::string& path);
/// Whether both exist and are one file, under any names.
bool isSameFile(const std::string& first, const std::string& second);
/// With any missing parents.
void makeDirectories(const std::string& path);
/// The paths of all files at any depth below `directory`, sorted.
std::vector<std::string> filesBelow(const std::string& directory);

/// `path` taken from `directory` unless it is absolute, with `.` and `..` removed where the text allows.
std::string joinPath(std::string_view directory, std::string_view path);
/// `a/b` for `a/b/c.zig`; `.` for `c.zig`.
std::string directoryOf(std::string_view path);
/// `c.zig` for `a/b/c.zig`.
std::string fileNameOf(std::string_view path);
/// `c` for `a/b/c.zig`.
std::string stemOf(std::string_view path);
/// Absolute, with links followed as far as the path exists.
std::string canonicalPath(const std::string& path);

/// A new, empty directory that is removed with its contents.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const std::string& path() const { return path_; }
  std::string file(std::string_view name) const { return joinPath(path_, name); }

 private:
  std::string path_;
};

/// Holds an exclusive lock on a file, which is created if need be. It waits for any other process that has
/// it.
class FileLock {
 public:
  explicit FileLock(const std::string& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  int descriptor_;
};

}  // namespace kzig
