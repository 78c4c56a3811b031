#include "driver/reference/workshop.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "driver/directories.h"
#include "support/bug.h"
#include "support/text.h"

namespace kzig::driver::reference {
namespace {

[[noreturn]] void failToRun(const std::string& program, int cause) {
  throw UserError(fmt::format("unable to run '{}': {}", program, std::strerror(cause)));
}

/// Returns 0, or the cause of the failure.
int spawn(const std::string& folder, std::vector<std::string>& command, int output, pid_t& child) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  const int cause = posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

void replaceAll(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

}  // namespace

Outcome capture(const std::string& folder, std::vector<std::string> command) {
  // Without O_CLOEXEC, another thread's child would hold the pipe open.
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) failToRun(command[0], errno);
  pid_t child = 0;
  const int cause = spawn(folder, command, ends[1], child);
  close(ends[1]);

  Outcome outcome;
  char buffer[4096];
  for (ssize_t size = 0; (size = read(ends[0], buffer, sizeof(buffer))) > 0;)
    outcome.output.append(buffer, size);
  close(ends[0]);
  if (cause != 0) failToRun(command[0], cause);

  int status = 0;
  if (waitpid(child, &status, 0) < 0) failToRun(command[0], errno);
  outcome.status =
      WIFEXITED(status) ? ExitStatus{.code = WEXITSTATUS(status)} : ExitStatus{.signal = WTERMSIG(status)};
  return outcome;
}

std::string Workshop::addExample(std::string_view source, std::string_view origin) const {
  std::string name = fileNameOf(origin);
  std::ranges::replace_if(name, std::not_fn(isWordByte), '_');
  const std::string folder = root_.file(name);
  makeDirectories(folder);
  writeFile(joinPath(folder, kExampleFile), source);
  return folder;
}

Outcome Workshop::kzig(const std::string& folder, std::vector<std::string> arguments) const {
  if (arguments.front() != "ast-check") arguments.insert(arguments.begin() + 1, {"--cache-dir", ".cache"});
  arguments.insert(arguments.begin(), executablePath());
  Outcome outcome = capture(folder, std::move(arguments));
  const Libraries libraries = findLibraries({});
  replaceAll(outcome.output, libraries.zig + '/', "lib/");
  replaceAll(outcome.output, libraries.kzig + '/', "lib/");
  return outcome;
}

}  // namespace kzig::driver::reference
