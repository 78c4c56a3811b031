#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/shared_bytes.h"

namespace kzig::compiler {

/// Results of earlier compilations, in a folder that can be deleted at any time.
///
/// An entry is one file that appears whole or not at all and carries its own checksum, so runs need no lock.
/// Nothing here fails: what cannot be read is a miss, and what cannot be written is not kept.
class Cache {
 public:
  struct Entry {
    /// The files that the result was made from, and `hashBytes` of each as it was read.
    std::vector<std::string> inputs;
    std::vector<uint64_t> inputHashes;
    std::vector<std::string> results;
  };

  /// The folder holds at most about this much; the entries that have gone unused the longest make room.
  static constexpr uint64_t kSizeLimit = uint64_t{1} << 30;

  /// `request` is all that decides the result, apart from kzig's build and the content of the inputs.
  Cache(const std::string& folder, std::string_view request);

  /// The entry, if it is sound and none of its inputs has changed.
  std::optional<Entry> find() const;
  /// Its results, not copied, each at an address that is a multiple of 8; none if `find` would give nothing.
  std::vector<SharedBytes> findInPlace() const;
  void store(const Entry& entry) const;

 private:
  std::string key_;
  std::string path_;
};

}  // namespace kzig::compiler
