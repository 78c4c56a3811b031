#pragma once

/// Reads a linked AMD code object, as LLVM's AMDGPUUsage specifies it. All of it throws a `Failure` for bytes
/// that are cut short or malformed.

#include <elf.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace kzig::abi {

/// What the chip needs to know to start a kernel's waves.
struct KernelDescriptor {
  uint32_t sharedBytes;
  /// The frames that the code generator could add up, for each item.
  uint32_t fixedStackBytes;
  uint32_t argumentBytes;
  uint32_t reserved0;
  /// From the descriptor's own address.
  uint64_t entryOffset;
  std::array<uint8_t, 20> reserved1;
  /// The values of the registers `COMPUTE_PGM_RSRC3`, 1 and 2.
  uint32_t resources3;
  uint32_t resources1;
  uint32_t resources2;
  uint16_t properties;
  uint16_t argumentPreload;
  uint32_t reserved2;

  uint32_t waveSize() const { return (properties & 1U << 10U) != 0 ? 32 : 64; }
  /// Whether there are other frames, because of recursion or a call through a pointer.
  bool hasDynamicStack() const { return (properties & 1U << 11U) != 0; }
};
static_assert(sizeof(KernelDescriptor) == 64);

/// Its addresses count from where it is loaded. It points into the bytes that it was made from.
class CodeObject {
 public:
  /// Of the memory that a loaded one takes.
  static constexpr uint64_t kMaxSize = uint64_t{1} << 32;

  struct Segment {
    uint64_t address;
    uint64_t size;
    /// The rest is zeros.
    std::string_view content;
    bool isWritable;
    bool isExecutable;
  };

  struct Symbol {
    std::string_view name;
    uint64_t address;
    uint64_t size;
  };

  /// Checks that it is a shared object for AMD, and has all of its sections and segments.
  explicit CodeObject(std::string_view code);

  /// In order of address, and without overlap.
  std::span<const Segment> segments() const { return segments_; }
  uint64_t loadedSize() const {
    return segments_.empty() ? 0 : segments_.back().address + segments_.back().size;
  }
  /// Copies the segments into `loadedSize()` bytes of zeros, and relocates them to lie there.
  void load(std::span<char> memory) const;

  /// One that is exported, and lies within a segment.
  std::optional<Symbol> find(std::string_view name) const;
  /// Empty if no symbol says.
  std::string_view functionAt(uint64_t address) const;

  KernelDescriptor descriptorOf(std::string_view kernel) const;
  /// The address of the kernel's first instruction.
  uint64_t entryOf(std::string_view kernel) const;

  /// The MessagePack of its notes. Each object that it was linked from has left one.
  std::vector<std::string_view> metadata() const;

 private:
  const Elf64_Shdr& sectionAt(size_t index) const;
  std::string_view contentOf(const Elf64_Shdr& section) const;
  std::string_view nameOf(const Elf64_Sym& symbol, const Elf64_Shdr& table) const;
  void addSegment(const Elf64_Phdr& header);
  const Segment* segmentHolding(uint64_t address, uint64_t size) const;
  Symbol descriptorSymbol(std::string_view kernel) const;
  uint64_t valueOf(const Elf64_Rela& relocation, const Elf64_Shdr& table, uint64_t base) const;

  std::string_view code_;
  std::vector<Elf64_Shdr> sections_;
  std::vector<Segment> segments_;
};

}  // namespace kzig::abi
