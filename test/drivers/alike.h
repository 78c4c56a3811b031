#pragma once

/// Compares kzig's declarations of a driver's functions with those of its header.

#include <cstddef>
#include <type_traits>

/// Whether a call cannot tell the two apart. That goes for what they point to as well.
template <typename Ours, typename Theirs>
constexpr bool isAlike() {
  if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
    using Target = std::remove_pointer_t<Ours>;
    if constexpr (std::is_void_v<Target>) {
      return true;
    } else {
      return isAlike<Target, std::remove_pointer_t<Theirs>>();
    }
  } else if constexpr (std::is_void_v<Ours> || std::is_void_v<Theirs>) {
    return std::is_same_v<Ours, Theirs>;
  } else {
    return sizeof(Ours) == sizeof(Theirs) &&
           std::is_floating_point_v<Ours> == std::is_floating_point_v<Theirs>;
  }
}

template <typename Ours, typename Theirs>
constexpr bool kAgrees = false;

template <typename OurResult, typename... Ours, typename TheirResult, typename... Theirs>
constexpr bool kAgrees<OurResult(Ours...), TheirResult(Theirs...)> =
    isAlike<OurResult, TheirResult>() && (isAlike<Ours, Theirs>() && ...);

static_assert(!kAgrees<int(int*), int(size_t*)> && !kAgrees<int(int), int(float)>);

#define CHECK_FUNCTION(symbol, ...) static_assert(kAgrees<__VA_ARGS__, decltype(symbol)>);
