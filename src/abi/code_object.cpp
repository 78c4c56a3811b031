#include "abi/code_object.h"

#include <algorithm>
#include <cstring>

#include "support/failure.h"
#include "support/format.h"
#include "support/rounding.h"

namespace kzig::abi {
namespace {

constexpr uint32_t kMetadataNote = 32;
constexpr uint64_t kNoteAlignment = 4;

/// Those that a linker leaves to the loader.
enum Relocation : uint8_t { abs32_lo = 1, abs32_hi = 2, abs64 = 3, abs32 = 6, relative64 = 13 };

[[noreturn]] void failAsCutShort() { throw Failure("the code object is cut short"); }

[[noreturn]] void failAsBroken(std::string_view reason) {
  throw Failure(fmt::format("the code object is broken: {}", reason));
}

std::string_view partOf(std::string_view bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) failAsCutShort();
  return bytes.substr(offset, size);
}

template <typename Plain>
Plain readAt(std::string_view bytes, uint64_t offset) {
  Plain value = {};
  std::memcpy(&value, partOf(bytes, offset, sizeof value).data(), sizeof value);
  return value;
}

template <typename Plain>
std::vector<Plain> entriesOf(std::string_view table) {
  std::vector<Plain> entries;
  for (uint64_t offset = 0; offset < table.size(); offset += sizeof(Plain))
    entries.push_back(readAt<Plain>(table, offset));
  return entries;
}

}  // namespace

CodeObject::CodeObject(std::string_view code) : code_(code) {
  const auto header = readAt<Elf64_Ehdr>(code, 0);
  if (!code.starts_with(ELFMAG) || header.e_machine != EM_AMDGPU || header.e_type != ET_DYN)
    throw Failure("expected a linked AMD code object, as 'kzig build-lib -dynamic' writes");
  sections_ = entriesOf<Elf64_Shdr>(partOf(code, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)));
  for (const Elf64_Shdr& section : sections_) contentOf(section);
  const std::string_view segments = partOf(code, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
  for (const Elf64_Phdr& segment : entriesOf<Elf64_Phdr>(segments)) {
    if (segment.p_type == PT_LOAD) addSegment(segment);
  }
}

// ---- Sections and segments

const Elf64_Shdr& CodeObject::sectionAt(size_t index) const {
  if (index >= sections_.size()) failAsCutShort();
  return sections_[index];
}

std::string_view CodeObject::contentOf(const Elf64_Shdr& section) const {
  return section.sh_type == SHT_NOBITS ? "" : partOf(code_, section.sh_offset, section.sh_size);
}

void CodeObject::addSegment(const Elf64_Phdr& header) {
  if (header.p_vaddr < loadedSize() || header.p_filesz > header.p_memsz) failAsBroken("its segments overlap");
  if (header.p_vaddr > kMaxSize || header.p_memsz > kMaxSize - header.p_vaddr)
    throw Failure(fmt::format("the code object needs more than {} GiB of memory", kMaxSize >> 30U));
  segments_.push_back({header.p_vaddr, header.p_memsz, partOf(code_, header.p_offset, header.p_filesz),
                       (header.p_flags & PF_W) != 0, (header.p_flags & PF_X) != 0});
}

const CodeObject::Segment* CodeObject::segmentHolding(uint64_t address, uint64_t size) const {
  const auto found = std::ranges::find_if(segments_, [&](const Segment& segment) {
    return size <= segment.size && address - segment.address <= segment.size - size;
  });
  return found != segments_.end() ? &*found : nullptr;
}

std::vector<std::string_view> CodeObject::metadata() const {
  std::vector<std::string_view> found;
  for (const Elf64_Shdr& section : sections_) {
    if (section.sh_type != SHT_NOTE) continue;
    const std::string_view notes = contentOf(section);
    for (uint64_t offset = 0; offset < notes.size();) {
      const auto note = readAt<Elf64_Nhdr>(notes, offset);
      offset += sizeof note + roundUp(note.n_namesz, kNoteAlignment);
      if (note.n_type == kMetadataNote) found.push_back(partOf(notes, offset, note.n_descsz));
      offset += roundUp(note.n_descsz, kNoteAlignment);
    }
    // A linker puts them all in one section.
    if (!found.empty()) break;
  }
  return found;
}

// ---- Symbols

std::string_view CodeObject::nameOf(const Elf64_Sym& symbol, const Elf64_Shdr& table) const {
  const std::string_view names = contentOf(sectionAt(table.sh_link));
  const std::string_view rest = partOf(names, symbol.st_name, names.size() - symbol.st_name);
  return rest.substr(0, rest.find('\0'));
}

std::optional<CodeObject::Symbol> CodeObject::find(std::string_view name) const {
  const auto table = std::ranges::find(sections_, uint32_t{SHT_DYNSYM}, &Elf64_Shdr::sh_type);
  if (table == sections_.end()) return std::nullopt;
  for (const Elf64_Sym& symbol : entriesOf<Elf64_Sym>(contentOf(*table))) {
    if (symbol.st_shndx == SHN_UNDEF || nameOf(symbol, *table) != name) continue;
    if (segmentHolding(symbol.st_value, symbol.st_size) == nullptr)
      failAsBroken(fmt::format("'{}' lies outside its segments", name));
    return Symbol{nameOf(symbol, *table), symbol.st_value, symbol.st_size};
  }
  return std::nullopt;
}

std::string_view CodeObject::functionAt(uint64_t address) const {
  for (const Elf64_Shdr& table : sections_) {
    if (table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) continue;
    for (const Elf64_Sym& symbol : entriesOf<Elf64_Sym>(contentOf(table))) {
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && address - symbol.st_value < symbol.st_size)
        return nameOf(symbol, table);
    }
  }
  return {};
}

CodeObject::Symbol CodeObject::descriptorSymbol(std::string_view kernel) const {
  const std::string name = fmt::format("{}.kd", kernel);
  if (const std::optional<Symbol> symbol = find(name)) return *symbol;
  throw Failure(fmt::format("the code object has no symbol '{}'", name));
}

KernelDescriptor CodeObject::descriptorOf(std::string_view kernel) const {
  const Symbol symbol = descriptorSymbol(kernel);
  const Segment& segment = *segmentHolding(symbol.address, symbol.size);
  return readAt<KernelDescriptor>(segment.content, symbol.address - segment.address);
}

uint64_t CodeObject::entryOf(std::string_view kernel) const {
  const uint64_t entry = descriptorSymbol(kernel).address + descriptorOf(kernel).entryOffset;
  const Segment* segment = segmentHolding(entry, sizeof(uint32_t));
  if (segment == nullptr || !segment->isExecutable)
    failAsBroken(fmt::format("kernel '{}' starts outside its code", kernel));
  return entry;
}

// ---- Loading

/// `table` is the section of relocations.
uint64_t CodeObject::valueOf(const Elf64_Rela& relocation, const Elf64_Shdr& table, uint64_t base) const {
  const uint64_t type = ELF64_R_TYPE(relocation.r_info);
  if (type == relative64) return base + relocation.r_addend;
  if (type != abs32_lo && type != abs32_hi && type != abs32 && type != abs64)
    failAsBroken(fmt::format("it has a relocation of type {}", type));
  const Elf64_Shdr& symbols = sectionAt(table.sh_link);
  const auto symbol =
      readAt<Elf64_Sym>(contentOf(symbols), ELF64_R_SYM(relocation.r_info) * sizeof(Elf64_Sym));
  const bool isDefined = symbol.st_shndx != SHN_UNDEF;
  if (!isDefined && ELF64_ST_BIND(symbol.st_info) != STB_WEAK)
    throw Failure(fmt::format("the code object uses '{}', but does not define it", nameOf(symbol, symbols)));
  const bool isMoved = isDefined && symbol.st_shndx != SHN_ABS;
  const uint64_t value = (isMoved ? base : 0) + symbol.st_value + relocation.r_addend;
  return type == abs32_hi ? value >> 32U : value;
}

void CodeObject::load(std::span<char> memory) const {
  for (const Segment& segment : segments_)
    std::ranges::copy(segment.content, memory.subspan(segment.address).begin());
  for (const Elf64_Shdr& table : sections_) {
    if (table.sh_type != SHT_RELA || (table.sh_flags & SHF_ALLOC) == 0) continue;
    for (const Elf64_Rela& relocation : entriesOf<Elf64_Rela>(contentOf(table))) {
      const uint64_t type = ELF64_R_TYPE(relocation.r_info);
      const uint64_t size = type == abs64 || type == relative64 ? sizeof(uint64_t) : sizeof(uint32_t);
      const uint64_t value = valueOf(relocation, table, reinterpret_cast<uintptr_t>(memory.data()));
      if (segmentHolding(relocation.r_offset, size) == nullptr)
        failAsBroken("a relocation lies outside its segments");
      std::memcpy(&memory[relocation.r_offset], &value, size);
    }
  }
}

}  // namespace kzig::abi
