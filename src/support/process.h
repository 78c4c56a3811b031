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

/// What a program gets in place of this process's own.
struct Surroundings {
  std::string folder = {};
  /// A file or pipe that exists, for both its output and its errors. It then has no input.
  std::string outputPath = {};
};

/// Runs a program and waits for it. `command[0]` is looked up in `PATH`; no shell reads the arguments. Throws
/// a `Failure` if it cannot be started. Several threads may do so at once.
ExitStatus runProgram(const std::vector<std::string>& command, const Surroundings& surroundings = {});

/// The value of an environment variable that is set and not empty.
std::optional<std::string> environmentVariable(const char* name);

/// Of the executable or shared library that holds this code.
const std::string& binaryPath();

/// The linker's hash of that file.
std::string binaryBuildId();

}  // namespace kzig
