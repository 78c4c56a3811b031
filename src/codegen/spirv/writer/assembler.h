#pragma once

/// The binary form of SPIR-V. It knows nothing of LLVM.

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <type_traits>
#include <vector>

namespace kzig::codegen::spirv {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

/// Appends an id, a literal, an enumerator, a string, or several words.
template <typename Number>
  requires std::is_integral_v<Number> || std::is_enum_v<Number>
void append(Words& words, Number number) {
  words.push_back(static_cast<uint32_t>(number));
}
void append(Words& words, std::string_view text);
void append(Words& words, const Words& more);

inline constexpr size_t kHeaderWords = 5;
inline constexpr std::string_view kReconvergenceExtension = "SPV_KHR_subgroup_uniform_control_flow";

/// Appends an instruction.
void encode(Words& words, spv::Op op, const Words& operands);

template <typename... Operands>
Words wordsOf(const Operands&... operands) {
  Words words;
  (append(words, operands), ...);
  return words;
}

/// The flags of a mask as a number, for the headers' masks have few operators.
template <typename... Flags>
constexpr uint32_t maskOf(Flags... flags) {
  return (static_cast<uint32_t>(flags) | ...);
}

class Assembler {
 public:
  /// In the order that a module has them, after its capabilities.
  enum class Section : uint8_t {
    extensions,
    imports,
    model,
    entry_points,
    modes,
    names,
    decorations,
    declarations,
    code
  };

  Id newId() { return bound_++; }
  void require(spv::Capability capability) { capabilities_.insert(capability); }
  bool has(spv::Capability capability) const { return capabilities_.contains(capability); }

  void add(Section section, spv::Op op, const Words& operands);
  void decorate(Id target, const Words& decoration) {
    add(Section::decorations, spv::Op::OpDecorate, wordsOf(target, decoration));
  }
  void name(Id target, std::string_view text);

  /// A new type, if `type` is 0; otherwise a new constant or variable.
  Id declare(spv::Op op, Id type, const Words& operands);
  /// The same, but equal declarations share an id.
  Id intern(spv::Op op, Id type, const Words& operands);

  /// A module of SPIR-V 1.`minorVersion`.
  Words finish(uint32_t minorVersion) const;

  Words& code() { return sections_.back(); }

 private:
  Id bound_ = 1;
  std::set<spv::Capability> capabilities_;
  std::array<Words, static_cast<size_t>(Section::code) + 1> sections_;
  std::map<Words, Id> interned_;
};

}  // namespace kzig::codegen::spirv
