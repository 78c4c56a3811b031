#pragma once

#include <cstdint>

namespace kzig {

namespace stack_detail {
/// The address below which the current large stack counts as low; 0 on any other stack.
extern thread_local constinit uintptr_t lowWaterMark;

void run(void (*function)(void*), void* argument);
void prepareToUnwind();
}  // namespace stack_detail

/// Calls `work()` on this thread, on a stack of 512 MiB that is committed only as it is used. Exceptions pass
/// through to the caller.
template <typename Work>
void runOnLargeStack(Work work) {
  stack_detail::run([](void* argument) { (*static_cast<Work*>(argument))(); }, &work);
}

/// Whether recursion that the input controls must stop and report an error. Enough stack is left to do so.
/// Always false outside `runOnLargeStack`.
inline bool stackIsLow() {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) >= stack_detail::lowWaterMark) return false;
  stack_detail::prepareToUnwind();
  return true;
}

}  // namespace kzig
