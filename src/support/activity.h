#pragma once

/// What each thread of the compiler is busy with, so that a fault of the compiler can say where it struck.

#include <exception>
#include <string>
#include <string_view>

namespace kzig {

/// Describes this thread's work while it lives. Activities nest, and only the innermost is reported.
class Activity {
 public:
  /// Such as "analysing" and a function's name. Both must outlive this.
  Activity(const char* doing, std::string_view subject);
  /// For work whose subject changes with no word to us: `subject()` is asked when it is needed.
  Activity(const char* doing, std::string (*subject)());
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity();

  /// Such as `, while analysing 'main.f'`, to end a message with. Empty if the thread has no activity.
  static std::string describeCurrent();
  /// The message of an exception that this thread has just caught, ending with the activity that threw it.
  static std::string explain(const std::exception& error);

 private:
  static thread_local constinit const Activity* innermost;

  const Activity* outer_ = innermost;
  const char* doing_;
  std::string_view subject_;
  std::string (*findSubject_)() = nullptr;
};

}  // namespace kzig
