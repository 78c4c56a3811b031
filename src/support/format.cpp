#include "support/format.h"

#include <algorithm>

namespace kzig {

fmt::format_context::iterator writeText(fmt::format_context& context, std::string_view text) {
  return std::copy(text.begin(), text.end(), context.out());
}

}  // namespace kzig
