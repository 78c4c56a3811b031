#pragma once

/// From a compilation for a GPU to the image that a device loads.

#include <llvm-c/Types.h>

#include <optional>
#include <string>

#include "abi/image.h"
#include "compiler/compilation.h"

namespace kzig::compiler {

struct ImageRequest {
  /// What a driver loads, and what can be saved.
  bool wantsCode = true;
  /// If not null, the image gets `simulatorCode`, and this is `sim::instrument`.
  void (*instrument)(LLVMModuleRef module, const Target& target, OptimizeMode mode) = nullptr;
  /// If not empty, the info lists this kernel alone. In DXIL and WGSL the code has no other either.
  std::string kernel = {};
  // These two replace the compilation's own.
  std::optional<codegen::TestBatch> testBatch = {};
  std::optional<KernelChoices> choices = {};
};

struct MadeImage {
  std::shared_ptr<const abi::Image> image;
  /// The sites of its info, with the span of each. They point into the compilation.
  std::vector<syntax::Location> sites;
};

/// Throws a `Failure` for what the target cannot do.
MadeImage makeImage(Compilation& compilation, const ImageRequest& request);

}  // namespace kzig::compiler
