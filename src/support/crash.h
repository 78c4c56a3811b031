#pragma once

#include <string_view>

namespace kzig {

inline constexpr std::string_view kBugNote = "this is a bug in kzig, not in your code";

/// Tells the user, on standard error, of a fault of the compiler.
void reportBug(std::string_view what);

/// From now on, a signal such as `SIGSEGV` is reported as a bug, with the thread's `Activity`, before it ends
/// the process as it would have.
void reportCrashesAsBugs();

}  // namespace kzig
