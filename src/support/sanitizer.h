#pragma once

/// Tells AddressSanitizer what it cannot see of large and switched stacks. In other builds this does nothing.

#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
// What the compiler's own instrumentation calls. The public function is off with `allow_user_poisoning=0`.
extern "C" void __asan_unpoison_stack_memory(const void* bottom, size_t size);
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

/// Before an exception unwinds more than the 64 MiB of frames that the sanitizer clears by itself.
inline void forgetFrames(StackBounds stack) { __asan_unpoison_stack_memory(stack.bottom, stack.size); }

#else

inline void announceSwitchTo(StackBounds /*stack*/) {}
inline StackBounds confirmSwitch() { return {}; }
inline void forgetFrames(StackBounds /*stack*/) {}

#endif

}  // namespace kzig
