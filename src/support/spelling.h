#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace kzig {

/// The candidate that `name` is most likely a misspelling of: the nearest, then the one that differs latest,
/// then the first. There is none if more than a third of the name would have to change. Case is ignored.
std::optional<std::string_view> closestName(std::string_view name,
                                            std::span<const std::string_view> candidates);

/// ` (did you mean 'closest'?)`, to follow a name in a message, or nothing if no candidate is close.
std::string didYouMean(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace kzig
