#pragma once

/// Ways to read and edit LLVM IR that the SPIR-V passes share.

#include <llvm-c/TargetMachine.h>

#include <string>
#include <string_view>
#include <vector>

#include "codegen/llvm/edit.h"
#include "codegen/llvm/run_passes.h"
#include "codegen/llvm/walk.h"
#include "support/activity.h"

namespace kzig::codegen::spirv {

std::vector<IrValue> kernelsOf(LLVMModuleRef module);

/// While one lives, a fault of a pass names the function.
class WorkOn {
 public:
  explicit WorkOn(IrValue function) : name_(nameOf(function)) {}

 private:
  std::string name_;
  Activity activity_ = {"making SPIR-V for", name_};
};

/// Calls `pass(kernel)` for each, under a `WorkOn`.
template <typename Pass>
void forEachKernel(LLVMModuleRef module, Pass pass) {
  for (IrValue kernel : kernelsOf(module)) {
    const WorkOn work(kernel);
    pass(kernel);
  }
}

/// The bits of an integer, a float or a pointer.
unsigned bitsOf(IrType type);
inline unsigned bytesOf(IrType type) { return (bitsOf(type) + 7) / 8; }
constexpr uint64_t roundUp(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit * unit; }
/// The integers of a function's or global's metadata node; none if it has no such node.
std::vector<uint32_t> metadataNumbers(IrValue symbol, std::string_view kind);

/// `callByName` for a function that touches no memory. The result's type becomes the suffix of its name.
IrValue callPure(Builder& ir, std::string_view name, IrType result, std::initializer_list<IrValue> arguments);

}  // namespace kzig::codegen::spirv
