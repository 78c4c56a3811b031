#include "support/process.h"

#include <fmt/core.h>
#include <link.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "support/bug.h"
#include "support/files.h"
#include "support/system_fault.h"

namespace kzig {
namespace {

size_t roundUp(size_t size, size_t alignment) { return (size + alignment - 1) / alignment * alignment; }

/// The build id among the notes of one segment; empty if it is not there.
std::string buildIdIn(const ElfW(Phdr) & segment) {
  // kzig is not position-independent, so it is loaded at the addresses that its headers give.
  const char* at = reinterpret_cast<const char*>(segment.p_vaddr);
  const char* end = at + segment.p_memsz;
  while (at < end) {
    const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(at);
    const char* contents = at + roundUp(sizeof(*note) + note->n_namesz, segment.p_align);
    if (note->n_type == NT_GNU_BUILD_ID) return {contents, note->n_descsz};
    at = contents + roundUp(note->n_descsz, segment.p_align);
  }
  return {};
}

}  // namespace

std::string toText(ExitStatus status) {
  if (status.signal == 0) return fmt::format("exit code {}", status.code);
  const char* name = sigabbrev_np(status.signal);
  return name != nullptr ? fmt::format("signal {}", name) : fmt::format("signal {}", status.signal);
}

ExitStatus runProgram(const std::vector<std::string>& command) {
  std::vector<std::string> copies = command;
  std::vector<char*> arguments;
  arguments.reserve(copies.size() + 1);
  for (std::string& argument : copies) arguments.push_back(argument.data());
  arguments.push_back(nullptr);

  std::fflush(nullptr);
  pid_t child = 0;
  if (const int cause = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ)) {
    throw UserError(fmt::format("unable to run '{}': {}", command[0], std::strerror(cause)));
  }
  int status = 0;
  if (waitpid(child, &status, 0) < 0) {
    throw SystemFault(fmt::format("unable to wait for '{}': {}", command[0], std::strerror(errno)));
  }
  return WIFEXITED(status) ? ExitStatus{.code = WEXITSTATUS(status)} : ExitStatus{.signal = WTERMSIG(status)};
}

std::optional<std::string> environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::string executablePath() { return canonicalPath("/proc/self/exe"); }

std::string executableBuildId() {
  const auto* first = reinterpret_cast<const ElfW(Phdr)*>(getauxval(AT_PHDR));
  for (const ElfW(Phdr) & segment : std::span(first, getauxval(AT_PHNUM))) {
    if (segment.p_type != PT_NOTE) continue;
    if (std::string id = buildIdIn(segment); !id.empty()) return id;
  }
  bug("the executable was linked without a build id");
}

}  // namespace kzig
