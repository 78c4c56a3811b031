#include "support/name.h"

#include "support/hash.h"

namespace kzig {

Name NameTable::intern(std::string_view text) {
  return Name(table_.intern(
      hashBytes(text), [&](const Name::Entry& entry) { return entry.text == text; },
      [&] { return arena_.make(Name::Entry{arena_.copyText(text), count_++}); }));
}

}  // namespace kzig
