#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "codegen/legalize/bound.h"
#include "codegen/wgsl/names.h"
#include "codegen/wgsl/tree.h"

namespace kzig::codegen::wgsl {

/// A kernel's uniform buffer: a struct with a member for each word that it reads, or an array if those are
/// many.
class Parameters {
 public:
  /// `prefix` starts the names that it declares.
  Parameters(IrValue kernel, const legalize::Interface& interface, Scope& scope, std::string_view prefix);

  /// Empty if the kernel reads none.
  const std::string& declaration() const { return declaration_; }

  // These two take a call of `kPushed`.

  Expression read(IrValue call) const;
  /// `f32` for a member that the kernel takes as nothing else.
  Type typeOf(IrValue call) const;

 private:
  struct Word {
    std::string name;
    bool isFloat = true;
  };

  bool isStruct() const;
  std::string declareMembers();

  /// By offset.
  std::map<uint32_t, Word> words_;
  std::string variable_;
  std::string declaration_;
};

}  // namespace kzig::codegen::wgsl
