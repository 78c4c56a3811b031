#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace kzig::cli {

/// Tells the user, on standard error, of a fault of the compiler.
void reportBug(std::string_view what);

/// From now on, a signal such as `SIGSEGV` is reported as a bug, with the thread's `Activity`, before it ends
/// the process as it would have.
void reportCrashesAsBugs();
/// For a process whose parent reports them. A `DriverCrashHandler` still runs.
void stopReportingCrashes();

/// While one lives, a crash in any thread is put down to a device's driver, or to the kernel that it runs. It
/// calls the function, in the thread that crashed, before the process ends. The function gets the words of
/// the error, and must not call the driver. Only one may live at a time.
class DriverCrashHandler {
 public:
  using Function = std::function<void(const std::string& message)>;

  explicit DriverCrashHandler(Function function);
  DriverCrashHandler(const DriverCrashHandler&) = delete;
  DriverCrashHandler& operator=(const DriverCrashHandler&) = delete;
  ~DriverCrashHandler();

 private:
  Function function_;
};

}  // namespace kzig::cli
