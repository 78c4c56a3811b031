#include "support/stack.h"

#include <unistd.h>

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <exception>
#include <utility>

#include "support/sanitizer.h"

namespace kzig::stack_detail {

namespace {
constexpr size_t kStackSize = size_t{512} << 20;
// Room for what runs between two checks, such as a call into LLVM, and for reporting the error.
constexpr size_t kReserve = size_t{8} << 20;
/// Boost's own `page_size` is compiled for executables. In libkzig it would demand static thread-local
/// storage, and `dlopen` would then fail in a process that has already used libstdc++'s, as Python may have.
struct StackTraits : boost::context::stack_traits {
  static size_t page_size() { return sysconf(_SC_PAGESIZE); }  // NOLINT(readability-identifier-naming)
};

}  // namespace

thread_local constinit uintptr_t lowWaterMark = 0;

void prepareToUnwind() { forgetFrames({reinterpret_cast<const void*>(lowWaterMark - kReserve), kStackSize}); }

void run(void (*function)(void*), void* argument) {
  namespace context = boost::context;
  std::exception_ptr failure;
  const uintptr_t outerMark = lowWaterMark;
  context::basic_protected_fixedsize_stack<StackTraits> allocator(kStackSize);
  const context::stack_context stack = allocator.allocate();
  const uintptr_t bottom = reinterpret_cast<uintptr_t>(stack.sp) - stack.size;
  context::fiber fiber(std::allocator_arg, context::preallocated(stack.sp, stack.size, stack), allocator,
                       [&](context::fiber&& caller) {
                         const StackBounds outer = confirmSwitch();
                         lowWaterMark = bottom + kReserve;
                         try {
                           function(argument);
                         } catch (...) {
                           failure = std::current_exception();
                         }
                         announceSwitchTo(outer);
                         return std::move(caller);
                       });
  announceSwitchTo({reinterpret_cast<const void*>(bottom), stack.size});
  std::move(fiber).resume();
  confirmSwitch();
  lowWaterMark = outerMark;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace kzig::stack_detail
