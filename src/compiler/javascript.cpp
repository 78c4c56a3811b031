#include "compiler/javascript.h"

#include "support/bug.h"

namespace kzig::compiler {

std::string toJavaScript(const abi::ModuleInfo& /*info*/, std::string_view /*code*/) {
  bug("no writer of JavaScript");
}
std::string toTypeScript(const abi::ModuleInfo& /*info*/) { bug("no writer of TypeScript"); }

}  // namespace kzig::compiler
