#include "support/stack.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <exception>
#include <utility>

namespace kzig::stack_detail {

namespace {
constexpr size_t kStackSize = size_t{512} << 20;
// Room for what runs between two checks, such as a call into LLVM, and for reporting the error.
constexpr size_t kReserve = size_t{8} << 20;
}  // namespace

thread_local constinit uintptr_t lowWaterMark = 0;

void run(void (*function)(void*), void* argument) {
  namespace context = boost::context;
  std::exception_ptr failure;
  const uintptr_t outerMark = lowWaterMark;
  context::fiber(std::allocator_arg, context::protected_fixedsize_stack(kStackSize),
                 [&](context::fiber&& caller) {
                   lowWaterMark =
                       reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kStackSize + kReserve;
                   try {
                     function(argument);
                   } catch (...) {
                     failure = std::current_exception();
                   }
                   return std::move(caller);
                 })
      .resume();
  lowWaterMark = outerMark;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace kzig::stack_detail
