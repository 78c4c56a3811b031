#include "support/bug.h"

#include <fmt/core.h>

#include "support/activity.h"

namespace kzig {

void bug(std::string_view what, std::source_location where) {
  const std::string_view path = where.file_name();
  throw CompilerBug(fmt::format("{} ({}:{}){}", what, path.substr(path.rfind('/') + 1), where.line(),
                                Activity::describeCurrent()));
}

}  // namespace kzig
