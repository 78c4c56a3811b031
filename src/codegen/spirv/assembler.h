#pragma once

/// Collects the sections of a module. It knows nothing of LLVM.

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "abi/spirv_words.h"

namespace kzig::codegen::spirv {

using namespace abi::spirv;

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
