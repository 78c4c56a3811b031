#include "codegen/dxil/dxil.h"

#include "support/bug.h"

namespace kzig::codegen::dxil {

legalize::Binary write(LLVMModuleRef module, const legalize::Legalized& /*legalized*/) {
  return {.code = LLVMPrintModuleToString(module)};
}

std::string disassemble(std::string_view /*container*/) { bug("no writer of DXIL"); }

}  // namespace kzig::codegen::dxil
