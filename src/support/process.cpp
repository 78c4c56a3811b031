#include "support/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "support/bug.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/rounding.h"

namespace kzig {
namespace {

/// The executable or shared library that holds this code.
struct Binary {
  /// Empty for the executable.
  const char* name = "";
  /// What the loader has added to the addresses in its headers.
  uintptr_t bias = 0;
  std::span<const ElfW(Phdr)> segments = {};
};

Binary ownBinary() {
  const auto visit = [](dl_phdr_info* info, size_t /*size*/, void* found) {
    const uintptr_t code = reinterpret_cast<uintptr_t>(&ownBinary) - info->dlpi_addr;
    const std::span segments(info->dlpi_phdr, info->dlpi_phnum);
    const bool isOwn = std::ranges::any_of(segments, [&](const ElfW(Phdr) & segment) {
      return segment.p_type == PT_LOAD && code - segment.p_vaddr < segment.p_memsz;
    });
    if (isOwn) *static_cast<Binary*>(found) = {info->dlpi_name, info->dlpi_addr, segments};
    return isOwn ? 1 : 0;
  };
  Binary binary;
  dl_iterate_phdr(visit, &binary);
  return binary;
}

/// The build id among the notes of one segment; empty if it is not there.
std::string buildIdIn(const ElfW(Phdr) & segment, uintptr_t bias) {
  const char* at = reinterpret_cast<const char*>(bias + segment.p_vaddr);
  const char* end = at + segment.p_memsz;
  while (at < end) {
    const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(at);
    const char* contents = at + roundUp(sizeof(*note) + note->n_namesz, segment.p_align);
    if (note->n_type == NT_GNU_BUILD_ID) return {contents, note->n_descsz};
    at = contents + roundUp(note->n_descsz, segment.p_align);
  }
  return {};
}

/// Returns 0, or the cause of the failure.
int spawn(std::vector<std::string> command, const Surroundings& surroundings, pid_t& child) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!surroundings.folder.empty())
    posix_spawn_file_actions_addchdir_np(&actions, surroundings.folder.c_str());
  if (!surroundings.outputPath.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, surroundings.outputPath.c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  }
  const int cause = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

}  // namespace

std::string toText(ExitStatus status) {
  if (status.signal == 0) return fmt::format("exit code {}", status.code);
  const char* name = sigabbrev_np(status.signal);
  return name != nullptr ? fmt::format("signal {}", name) : fmt::format("signal {}", status.signal);
}

ExitStatus runProgram(const std::vector<std::string>& command, const Surroundings& surroundings) {
  std::fflush(nullptr);
  pid_t child = 0;
  if (const int cause = spawn(command, surroundings, child))
    throw Failure(fmt::format("unable to run '{}': {}", command[0], std::strerror(cause)));
  int status = 0;
  if (waitpid(child, &status, 0) < 0) {
    throw systemFailure(fmt::format("unable to wait for '{}': {}", command[0], std::strerror(errno)));
  }
  return WIFEXITED(status) ? ExitStatus{.code = WEXITSTATUS(status)} : ExitStatus{.signal = WTERMSIG(status)};
}

std::optional<std::string> environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

const std::string& binaryPath() {
  static const std::string kPath = [] {
    const char* name = ownBinary().name;
    return canonicalPath(*name != '\0' ? name : "/proc/self/exe");
  }();
  return kPath;
}

std::string binaryBuildId() {
  const Binary binary = ownBinary();
  for (const ElfW(Phdr) & segment : binary.segments) {
    if (segment.p_type != PT_NOTE) continue;
    if (std::string id = buildIdIn(segment, binary.bias); !id.empty()) return id;
  }
  bug("kzig was linked without a build id");
}

}  // namespace kzig
