#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reference/page.h"

namespace kzig::reference {

enum class Style : uint8_t { plain, keyword, builtin, type, string, number, comment, prompt, failure };

struct Styled {
  Style style;
  std::string_view text;
};

/// Splits a block of code into pieces that together are all its text, which they point into.
std::vector<Styled> highlight(const Block& code);

}  // namespace kzig::reference
