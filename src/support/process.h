#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kzig {

/// How a process ended.
struct ExitStatus {
  int code = 0;
  /// 0 if it exited by itself.
  int signal = 0;

  bool succeeded() const { return code == 0 && signal == 0; }
};

/// Such as `exit code 3` or `signal ABRT`.
std::string toText(ExitStatus status);

/// Runs a program on this process's standard streams and waits for it. `command[0]` is looked up in `PATH`;
/// no shell reads the arguments. Throws a `UserError` if it cannot be started.
ExitStatus runProgram(const std::vector<std::string>& command);

/// The value of an environment variable that is set and not empty.
std::optional<std::string> environmentVariable(const char* name);

std::string executablePath();

/// The linker's hash of this executable.
std::string executableBuildId();

}  // namespace kzig
