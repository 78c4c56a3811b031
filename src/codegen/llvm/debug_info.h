#pragma once

#include <llvm-c/DebugInfo.h>

#include <cstdint>
#include <unordered_map>

#include "codegen/ir/builder.h"
#include "codegen/llvm/debug_types.h"
#include "pool/symbol.h"

namespace kzig::codegen {

struct Unit;

/// The debug information that a module's functions share.
class DebugInfo {
 public:
  explicit DebugInfo(Unit& unit);
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;
  ~DebugInfo();

  LLVMDIBuilderRef builder() const { return builder_; }
  DebugTypes& types() { return types_; }

  struct Position {
    LLVMMetadataRef file = nullptr;
    /// 0 for code that has no place in the source.
    uint32_t line = 0;
    uint32_t column = 0;
  };
  Position positionOf(syntax::Location location);

  /// Gives the scope of the function's body.
  LLVMMetadataRef describeFunction(const Function& function, IrValue symbol);
  /// The scope that all inlined copies of the function share.
  LLVMMetadataRef inlinedScopeOf(const Function& function);
  void describeGlobal(const Global& global, IrValue symbol);

  void finish();

 private:
  LLVMMetadataRef fileOf(std::string_view path);
  LLVMMetadataRef makeSubprogram(const Function& function, std::string_view symbolName, bool isLocal);

  Unit& unit_;
  LLVMDIBuilderRef builder_;
  LLVMMetadataRef rootFile_;
  LLVMMetadataRef compileUnit_;
  DebugTypes types_;
  std::unordered_map<const SourceFile*, LLVMMetadataRef> files_;
  std::unordered_map<const Function*, LLVMMetadataRef> inlinedScopes_;
};

}  // namespace kzig::codegen
