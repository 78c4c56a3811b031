#include "codegen/wgsl/wgsl.h"

#include "support/bug.h"

namespace kzig::codegen::wgsl {

legalize::Binary write(LLVMModuleRef module, const legalize::Legalized& /*legalized*/) {
  return {.code = LLVMPrintModuleToString(module)};
}

}  // namespace kzig::codegen::wgsl
