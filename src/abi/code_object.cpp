#include "abi/code_object.h"

#include <elf.h>

#include <cstring>
#include <vector>

#include "support/failure.h"
#include "support/format.h"

namespace kzig::abi {
namespace {

// From "Kernel Descriptor" in LLVM's AMDGPUUsage.
constexpr uint64_t kFixedStackOffset = 4;
constexpr uint64_t kPropertiesOffset = 56;
constexpr uint16_t kUsesDynamicStack = 1U << 11U;

std::string_view partOf(std::string_view bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) throw Failure("the code object is cut short");
  return bytes.substr(offset, size);
}

template <typename Plain>
Plain readAt(std::string_view bytes, uint64_t offset) {
  Plain value = {};
  std::memcpy(&value, partOf(bytes, offset, sizeof value).data(), sizeof value);
  return value;
}

class CodeObject {
 public:
  explicit CodeObject(std::string_view code) : code_(code) {
    const auto header = readAt<Elf64_Ehdr>(code, 0);
    if (!code.starts_with(ELFMAG) || header.e_machine != EM_AMDGPU || header.e_type != ET_DYN)
      throw Failure("expected a linked AMD code object, as 'kzig build-lib -dynamic' writes");
    for (uint64_t index = 0; index < header.e_shnum; ++index) {
      sections_.push_back(readAt<Elf64_Shdr>(code, header.e_shoff + index * sizeof(Elf64_Shdr)));
      contentOf(index);
    }
  }

  /// From the symbol's address to the end of its section.
  std::string_view bytesAt(std::string_view name) const {
    for (size_t index = 0; index < sections_.size(); ++index) {
      if (sections_[index].sh_type != SHT_DYNSYM) continue;
      const std::string_view table = contentOf(index);
      const std::string_view names = contentOf(sections_[index].sh_link);
      for (uint64_t offset = 0; offset < table.size(); offset += sizeof(Elf64_Sym)) {
        const auto symbol = readAt<Elf64_Sym>(table, offset);
        const std::string_view text = from(names, symbol.st_name);
        if (text.substr(0, text.find('\0')) != name) continue;
        const std::string_view section = contentOf(symbol.st_shndx);
        return from(section, symbol.st_value - sections_[symbol.st_shndx].sh_addr);
      }
    }
    throw Failure(fmt::format("the code object has no symbol '{}'", name));
  }

 private:
  static std::string_view from(std::string_view bytes, uint64_t offset) {
    return partOf(bytes, offset, bytes.size() - offset);
  }

  std::string_view contentOf(size_t index) const {
    if (index >= sections_.size()) throw Failure("the code object is cut short");
    const Elf64_Shdr& section = sections_[index];
    return section.sh_type == SHT_NOBITS ? "" : partOf(code_, section.sh_offset, section.sh_size);
  }

  std::string_view code_;
  std::vector<Elf64_Shdr> sections_;
};

}  // namespace

KernelStack stackInCodeObject(std::string_view code, std::string_view kernel) {
  const std::string_view descriptor = CodeObject(code).bytesAt(fmt::format("{}.kd", kernel));
  return {readAt<uint32_t>(descriptor, kFixedStackOffset),
          (readAt<uint16_t>(descriptor, kPropertiesOffset) & kUsesDynamicStack) != 0};
}

void checkCodeObject(std::string_view code) { const CodeObject parsed(code); }

}  // namespace kzig::abi
