#include "support/activity.h"

#include <fmt/core.h>

#include <array>

#include "support/bug.h"

namespace kzig {
namespace {

/// The innermost activity that the latest exception ended. It holds no `std::string`, because that exception
/// may be for want of memory.
struct Interrupted {
  const char* doing = nullptr;
  std::array<char, 200> subject = {};
  size_t length = 0;
};

thread_local constinit Interrupted interrupted;

std::string describe(const char* doing, std::string_view subject) {
  return fmt::format(", while {} '{}'", doing, subject);
}

}  // namespace

thread_local constinit const Activity* Activity::innermost = nullptr;

Activity::Activity(const char* doing, std::string_view subject) : doing_(doing), subject_(subject) {
  innermost = this;
  interrupted.length = 0;
}

Activity::Activity(const char* doing, std::string (*subject)()) : Activity(doing, std::string_view()) {
  findSubject_ = subject;
}

Activity::~Activity() {
  innermost = outer_;
  if (std::uncaught_exceptions() == 0) {
    interrupted.length = 0;
  } else if (interrupted.length == 0) {
    interrupted.doing = doing_;
    interrupted.length = subject_.copy(interrupted.subject.data(), interrupted.subject.size());
  }
}

std::string Activity::describeCurrent() {
  for (const Activity* activity = innermost; activity != nullptr; activity = activity->outer_) {
    const std::string subject =
        activity->findSubject_ != nullptr ? activity->findSubject_() : std::string(activity->subject_);
    if (!subject.empty()) return describe(activity->doing_, subject);
  }
  return {};
}

std::string Activity::explain(const std::exception& error) {
  const bool namesActivity = dynamic_cast<const CompilerBug*>(&error) != nullptr;
  if (namesActivity || interrupted.length == 0) return error.what();
  return error.what() + describe(interrupted.doing, {interrupted.subject.data(), interrupted.length});
}

}  // namespace kzig
