#include "support/activity.h"

#include <fmt/core.h>

namespace kzig {

thread_local constinit const Activity* Activity::innermost = nullptr;

Activity::Activity(const char* doing, std::string_view subject) : doing_(doing), subject_(subject) {
  innermost = this;
}

Activity::Activity(const char* doing, std::string (*subject)()) : doing_(doing), findSubject_(subject) {
  innermost = this;
}

std::string Activity::describeCurrent() {
  for (const Activity* activity = innermost; activity != nullptr; activity = activity->outer_) {
    const std::string subject =
        activity->findSubject_ != nullptr ? activity->findSubject_() : std::string(activity->subject_);
    if (!subject.empty()) return fmt::format(", while {} '{}'", activity->doing_, subject);
  }
  return {};
}

}  // namespace kzig
