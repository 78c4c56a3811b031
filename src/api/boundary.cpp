#include "api/boundary.h"

#include <new>
#include <string>

#include "runtime/failures.h"
#include "support/activity.h"
#include "support/bug.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/version.h"

namespace kzig::api {
namespace {

constexpr const char* kOutOfMemory = "error: out of memory\n";

thread_local std::string lastMessage;
/// That, or a text that needs no memory.
thread_local const char* lastError = "";

kzig_result resultOf(const Failure& failure, kzig_result otherwise) {
  if (dynamic_cast<const runtime::OutOfDeviceMemory*>(&failure) != nullptr) return KZIG_OUT_OF_DEVICE_MEMORY;
  if (dynamic_cast<const runtime::DeviceLost*>(&failure) != nullptr) return KZIG_DEVICE_LOST;
  if (dynamic_cast<const runtime::NoGpu*>(&failure) != nullptr) return KZIG_NO_GPU;
  return otherwise;
}

kzig_result describe(const std::exception_ptr& error, kzig_result forFailure) {
  try {
    std::rethrow_exception(error);
  } catch (const Failure& failure) {
    lastMessage = failure.render({});
    return resultOf(failure, forFailure);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& unexpected) {
    lastMessage = fmt::format("error: {}\nnote: {}\n", Activity::explain(unexpected), kBugNote);
    return KZIG_INTERNAL_ERROR;
  }
}

}  // namespace

kzig_result recordError(const std::exception_ptr& error, kzig_result forFailure) noexcept {
  try {
    const kzig_result result = describe(error, forFailure);
    lastError = lastMessage.c_str();
    return result;
  } catch (...) {
    lastError = kOutOfMemory;
    return KZIG_OUT_OF_MEMORY;
  }
}

void failForNull(std::string_view name) { throw Failure(fmt::format("'{}' is null", name)); }

}  // namespace kzig::api

const char* kzig_error_message() { return kzig::api::lastError; }

const char* kzig_version() { return kzig::kzigVersion(); }
