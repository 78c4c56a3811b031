#include "support/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "support/failure.h"

namespace kzig {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kReadWrite = 0666;
constexpr mode_t kReadWriteExecute = 0777;

[[noreturn]] void fail(std::string_view action, std::string_view path, int cause = errno) {
  throw Failure(fmt::format("unable to {} '{}': {}", action, path, std::strerror(cause)));
}

class OpenFile {
 public:
  OpenFile(const std::string& path, int flags, mode_t mode = 0)
      : descriptor_(open(path.c_str(), flags | O_CLOEXEC, mode)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (isOpen()) close(descriptor_);
  }

  bool isOpen() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

std::string readAll(int descriptor, std::string_view name, uint64_t sizeLimit) {
  constexpr size_t kSmallestGrowth = 1 << 16;
  struct stat status = {};
  if (fstat(descriptor, &status) != 0) fail("read", name);
  if (static_cast<uint64_t>(status.st_size) >= sizeLimit) fail("read", name, EFBIG);
  // The spare byte lets the read that finds the end do so without growing the string.
  std::string bytes(status.st_size + 1, '\0');
  size_t size = 0;
  while (const ssize_t count = read(descriptor, bytes.data() + size, bytes.size() - size)) {
    if (count < 0) fail("read", name);
    size += count;
    if (size >= sizeLimit) fail("read", name, EFBIG);
    if (size == bytes.size()) bytes.resize(std::min<uint64_t>(2 * size + kSmallestGrowth, sizeLimit));
  }
  bytes.resize(size);
  return bytes;
}

void writeAll(const OpenFile& file, std::string_view bytes, std::string_view name) {
  if (!file.isOpen()) fail("write", name);
  while (!bytes.empty()) {
    const ssize_t count = write(file.descriptor(), bytes.data(), bytes.size());
    if (count < 0) fail("write", name);
    bytes.remove_prefix(count);
  }
}

fs::file_status statusOf(const std::string& path) {
  std::error_code unknown;
  return fs::status(path, unknown);
}

}  // namespace

std::string readFile(const std::string& path, uint64_t sizeLimit) {
  const OpenFile file(path, O_RDONLY);
  if (!file.isOpen()) fail("read", path);
  return readAll(file.descriptor(), path, sizeLimit);
}

std::string readStandardInput() { return readAll(STDIN_FILENO, "<stdin>", kSourceSizeLimit); }

SharedBytes mapFile(const std::string& path) {
  const OpenFile file(path, O_RDONLY);
  struct stat status = {};
  if (!file.isOpen() || fstat(file.descriptor(), &status) != 0) fail("read", path);
  const size_t size = status.st_size;
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file.descriptor(), 0);
  if (start == MAP_FAILED) fail("read", path);
  return {std::shared_ptr<void>(start, [size](void* mapping) { munmap(mapping, size); }),
          {static_cast<const char*>(start), size}};
}

FileBatch::~FileBatch() {
  for (const Staged& file : staged_) unlink(file.temporary.c_str());
}

void FileBatch::add(const std::string& path, std::string_view bytes, bool isExecutable) {
  if (isDirectory(path)) fail("write", path, EISDIR);
  if (isDevice(path)) {
    writeAll(OpenFile(path, O_WRONLY), bytes, path);
    return;
  }
  const std::string destination = canonicalPath(path);
  const std::string name = fmt::format(".kzig-{}-{}.tmp", gettid(), staged_.size());
  staged_.push_back({.temporary = joinPath(directoryOf(destination), name), .destination = destination});
  const mode_t mode = isExecutable ? kReadWriteExecute : kReadWrite;
  writeAll(OpenFile(staged_.back().temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, mode), bytes, path);
}

void FileBatch::commit() {
  for (const Staged& file : staged_) {
    if (rename(file.temporary.c_str(), file.destination.c_str()) != 0) fail("write", file.destination);
  }
  staged_.clear();
}

void writeFile(const std::string& path, std::string_view bytes, bool isExecutable) {
  FileBatch batch;
  batch.add(path, bytes, isExecutable);
  batch.commit();
}

bool isFile(const std::string& path) { return fs::is_regular_file(statusOf(path)); }

bool isDirectory(const std::string& path) { return fs::is_directory(statusOf(path)); }

bool isDevice(const std::string& path) { return fs::is_other(statusOf(path)); }

bool isSameFile(const std::string& first, const std::string& second) {
  std::error_code missing;
  return fs::equivalent(first, second, missing);
}

void makeDirectories(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail("create", path, error.value());
}

std::vector<std::string> filesBelow(const std::string& directory) {
  std::error_code error;
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory, error)) {
    if (entry.is_regular_file()) paths.push_back(entry.path());
  }
  if (error) fail("list", directory, error.value());
  std::ranges::sort(paths);
  return paths;
}

std::string joinPath(std::string_view directory, std::string_view path) {
  return (fs::path(directory) / path).lexically_normal();
}

std::string directoryOf(std::string_view path) {
  const fs::path parent = fs::path(path).parent_path();
  return parent.empty() ? "." : parent.string();
}

std::string fileNameOf(std::string_view path) { return fs::path(path).filename(); }

std::string stemOf(std::string_view path) { return fs::path(path).stem(); }

std::string canonicalPath(const std::string& path) {
  std::error_code error;
  std::string resolved = fs::weakly_canonical(fs::path(".") / path, error);
  if (error) fail("resolve", path, error.value());
  return resolved;
}

TemporaryDirectory::TemporaryDirectory() {
  const char* parent = std::getenv("TMPDIR");
  path_ = joinPath(canonicalPath(parent != nullptr && *parent != '\0' ? parent : "/tmp"), "kzig-XXXXXX");
  if (mkdtemp(path_.data()) == nullptr) fail("create a directory in", directoryOf(path_));
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

FileLock::FileLock(const std::string& path)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, kReadWrite)) {
  if (descriptor_ < 0 || flock(descriptor_, LOCK_EX) != 0) fail("lock", path);
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace kzig
