// Any text must be refused, or give a module whose initial values stay within their variables, and whose
// kernels can be measured.

#include "sim/ptx/program.h"
#include "support/bug.h"
#include "support/failure.h"
#include "target.h"

using namespace kzig;
using namespace kzig::sim::ptx;

namespace {

void checkInitialValue(const Variable& variable) {
  for (const Content& content : variable.content)
    invariant(content.offset + content.bytes.size() <= variable.size, "an initial value leaves its variable");
  for (const Relocation& relocation : variable.relocations)
    invariant(relocation.offset + relocation.size <= variable.size, "an address leaves its variable");
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    const Program program(fuzz::toText(data, size));
    for (const Variable* variable : program.data()) checkInitialValue(*variable);
    for (const Function& function : program.module().functions) {
      if (function.isKernel && function.body) program.reachOf(function);
    }
  } catch (const Failure&) {
    return 0;
  }
  return 0;
}
