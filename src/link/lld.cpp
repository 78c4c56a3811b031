/// The calls of LLD and of LLVM's archiver, which have no C API.

#include "link/lld.h"

#include <lld/Common/Driver.h>
#include <llvm/Object/ArchiveWriter.h>

#include <vector>

#include "link/link.h"
#include "support/bug.h"
#include "support/system_fault.h"

LLD_HAS_DRIVER(elf)
LLD_HAS_DRIVER(wasm)

namespace kzig::link {

void runLld(Format format, std::span<const std::string> arguments) {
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
  throw UserError("linking failed: " + causes.str());
}

std::string archive(std::span<const Input> members) {
  std::vector<llvm::NewArchiveMember> entries;
  for (const Input& member : members) entries.emplace_back(llvm::MemoryBufferRef(member.bytes, member.name));
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> bytes =
      llvm::writeArchiveToBuffer(entries, llvm::SymtabWritingMode::NormalSymtab, llvm::object::Archive::K_GNU,
                                 /*Deterministic=*/true, /*Thin=*/false);
  if (!bytes) throw SystemFault("cannot make the static library: " + llvm::toString(bytes.takeError()));
  return (*bytes)->getBuffer().str();
}

}  // namespace kzig::link
