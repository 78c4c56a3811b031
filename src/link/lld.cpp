/// The calls of LLD and of LLVM's archiver, which have no C API.

#include "link/lld.h"

#include <lld/Common/Driver.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Support/CrashRecoveryContext.h>

#include <array>
#include <csignal>
#include <mutex>
#include <vector>

#include "link/link.h"
#include "support/failure.h"

LLD_HAS_DRIVER(elf)
LLD_HAS_DRIVER(wasm)

namespace kzig::link {
namespace {

/// Without this, a fatal error in LLD exits the process. LLVM also takes over the signals of a crash, which
/// are given back.
void enableRecovery() {
  constexpr std::array kSignals = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
  std::array<struct sigaction, kSignals.size()> actions = {};
  for (size_t index = 0; index < kSignals.size(); ++index)
    sigaction(kSignals[index], nullptr, &actions[index]);
  llvm::CrashRecoveryContext::Enable();
  for (size_t index = 0; index < kSignals.size(); ++index)
    sigaction(kSignals[index], &actions[index], nullptr);
}

}  // namespace

void runLld(Format format, std::span<const std::string> arguments) {
  static std::once_flag enabled;
  std::call_once(enabled, enableRecovery);
  // LLD keeps part of its state in globals.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);

  std::vector<const char*> commandLine = {format == Format::elf ? "ld.lld" : "wasm-ld"};
  for (const std::string& argument : arguments) commandLine.push_back(argument.c_str());
  std::string messages;
  llvm::raw_string_ostream stream(messages);
  const lld::Result result =
      lld::lldMain(commandLine, stream, stream, {{lld::Gnu, &lld::elf::link}, {lld::Wasm, &lld::wasm::link}});
  if (result.retCode == 0) return;
  // The first message continues kzig's own line.
  llvm::StringRef causes = llvm::StringRef(messages).rtrim();
  causes.consume_front(std::string(commandLine.front()) + ": error: ");
  throw Failure("linking failed: " + causes.str());
}

std::string archive(std::span<const Input> members) {
  std::vector<llvm::NewArchiveMember> entries;
  for (const Input& member : members) entries.emplace_back(llvm::MemoryBufferRef(member.bytes, member.name));
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> bytes =
      llvm::writeArchiveToBuffer(entries, llvm::SymtabWritingMode::NormalSymtab, llvm::object::Archive::K_GNU,
                                 /*Deterministic=*/true, /*Thin=*/false);
  if (!bytes) throw systemFailure("cannot make the static library: " + llvm::toString(bytes.takeError()));
  return (*bytes)->getBuffer().str();
}

}  // namespace kzig::link
