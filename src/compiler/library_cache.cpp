#include "compiler/library_cache.h"

#include <fmt/core.h>

#include "compiler/cache.h"
#include "compiler/directories.h"
#include "support/failure.h"
#include "support/files.h"

namespace kzig::compiler {
namespace {

class LibraryCache final : public sema::LibraryStore {
 public:
  explicit LibraryCache(std::string folder) : folder_(std::move(folder)) {}

  std::optional<sema::StoredFile> find(uint64_t hash) const override {
    const std::vector<SharedBytes> results = slotOf(hash).findInPlace();
    if (results.empty()) return std::nullopt;
    return sema::StoredFile{results.at(0), results.at(1)};
  }

  void keep(uint64_t hash, const sema::StoredFile& file) const override {
    slotOf(hash).store({.results = {std::string(file.tree.view()), std::string(file.zir.view())}});
  }

 private:
  Cache slotOf(uint64_t hash) const { return {folder_, fmt::format("{:016x}", hash)}; }

  std::string folder_;
};

}  // namespace

std::unique_ptr<sema::LibraryStore> openLibraryCache(const Options& options) {
  try {
    // A folder of their own, so that a program's results and these do not evict each other.
    return std::make_unique<LibraryCache>(joinPath(findGlobalCache(options.globalCacheDir), "zir"));
  } catch (const Failure&) {
    return nullptr;
  }
}

}  // namespace kzig::compiler
