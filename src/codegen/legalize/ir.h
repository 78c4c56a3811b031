#pragma once

/// Ways to read and edit LLVM IR that these passes share.

#include <llvm-c/TargetMachine.h>

#include <string>
#include <string_view>
#include <vector>

#include "codegen/ir/edit.h"
#include "codegen/ir/run_passes.h"
#include "codegen/ir/walk.h"
#include "support/activity.h"
#include "support/rounding.h"

namespace kzig::codegen::legalize {

std::vector<IrValue> kernelsOf(LLVMModuleRef module);

/// While one lives, a fault of a pass names the function.
class WorkOn {
 public:
  explicit WorkOn(IrValue function) : name_(nameOf(function)) {}

 private:
  std::string name_;
  Activity activity_ = {"legalising or writing", name_};
};

/// Calls `pass(kernel)` for each, under a `WorkOn`.
template <typename Pass>
void forEachKernel(LLVMModuleRef module, Pass pass) {
  for (IrValue kernel : kernelsOf(module)) {
    const WorkOn work(kernel);
    pass(kernel);
  }
}

/// The integers of a function's or global's metadata node; none if it has no such node.
std::vector<uint32_t> metadataNumbers(IrValue symbol, std::string_view kind);

/// `callByName` for a function that touches no memory. The result's type becomes the suffix of its name.
IrValue callPure(Builder& ir, std::string_view name, IrType result, std::initializer_list<IrValue> arguments);

}  // namespace kzig::codegen::legalize
