#pragma once

/// What every function of the C API does first and last: it checks pointers, and lets no exception out.

#include <exception>
#include <functional>
#include <span>
#include <string_view>

#include "api/include/kzig.h"

namespace kzig::api {

/// Makes the error this thread's message. A `Failure` with no result of its own gives `forFailure`.
kzig_result recordError(const std::exception_ptr& error, kzig_result forFailure = KZIG_ERROR) noexcept;

/// Returns `work()`, or `KZIG_OK` if that is `void`, or the result for what it throws.
template <typename Work>
kzig_result guard(const Work& work) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return KZIG_OK;
    } else {
      return work();
    }
  } catch (...) {
    return recordError(std::current_exception());
  }
}

[[noreturn]] void failForNull(std::string_view name);

/// `name` is that of the parameter.
template <typename Value>
Value* notNull(Value* pointer, std::string_view name) {
  if (pointer == nullptr) failForNull(name);
  return pointer;
}

/// Where a result goes, which is cleared first.
template <typename Value>
Value& output(Value* pointer, std::string_view name) {
  return *notNull(pointer, name) = {};
}

/// The pointer may be null if there are no items.
template <typename Item>
std::span<Item> itemsAt(Item* pointer, size_t count, std::string_view name) {
  return {count == 0 ? pointer : notNull(pointer, name), count};
}

}  // namespace kzig::api
