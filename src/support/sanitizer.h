#pragma once

/// Tells AddressSanitizer when a thread moves to another stack. In other builds this does nothing.

#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace kzig {

struct StackBounds {
  const void* bottom = nullptr;
  size_t size = 0;
};

#ifdef __SANITIZE_ADDRESS__

/// Call this just before the jump.
inline void announceSwitchTo(StackBounds stack) {
  __sanitizer_start_switch_fiber(nullptr, stack.bottom, stack.size);
}

/// And this first on the other side. It gives the stack that was left.
inline StackBounds confirmSwitch() {
  StackBounds left;
  __sanitizer_finish_switch_fiber(nullptr, &left.bottom, &left.size);
  return left;
}

#else

inline void announceSwitchTo(StackBounds /*stack*/) {}
inline StackBounds confirmSwitch() { return {}; }

#endif

}  // namespace kzig
