#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

#include "support/name.h"

namespace kzig {

inline std::string_view toText(Name name) { return name.text(); }

/// Writes `text` to a format's output. Out of line, so that users need only fmt's small header.
fmt::format_context::iterator writeText(fmt::format_context& context, std::string_view text);

/// A type opts in to `{}` by having a `toText` overload in its namespace.
template <typename T>
concept HasText = !std::is_arithmetic_v<T> && requires(const T& value) { std::string_view(toText(value)); };

}  // namespace kzig

template <kzig::HasText T>
struct fmt::formatter<T> {
  constexpr auto parse(format_parse_context& context) { return context.begin(); }
  auto format(const T& value, format_context& context) const {
    return kzig::writeText(context, toText(value));
  }
};
