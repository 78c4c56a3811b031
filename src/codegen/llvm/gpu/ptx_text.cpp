#include "codegen/llvm/gpu/ptx_text.h"

#include <llvm-c/Core.h>

#include <algorithm>
#include <unordered_set>

#include "codegen/ir/inventory.h"
#include "support/split_join.h"

namespace kzig::codegen {
namespace {

constexpr std::string_view kWeak = ".weak ";
constexpr std::string_view kExtern = ".extern ";

/// The variable of `whole` that the line declares or defines for other parts to see; null for any other line.
LLVMValueRef commonVariableIn(std::string_view line, LLVMModuleRef whole) {
  const bool hasLinkage =
      line.starts_with(kWeak) || line.starts_with(kExtern) || line.starts_with(".visible ");
  if (!hasLinkage || !line.ends_with(';')) return nullptr;
  const std::string_view name = declaredName(line);
  return LLVMGetNamedGlobalWithLength(whole, name.data(), name.size());
}

}  // namespace

std::string_view declaratorOf(std::string_view line) {
  line.remove_prefix(line.find(' ') + 1);
  return line.substr(0, std::min(line.find(" = "), line.find(';')));
}

std::string_view declaredName(std::string_view line) {
  const std::string_view declarator = declaratorOf(line);
  const std::string_view name = declarator.substr(declarator.rfind(' ') + 1);
  return name.substr(0, name.find('['));
}

std::string joinPtx(std::span<const std::string> parts, LLVMModuleRef whole) {
  std::string text;
  std::unordered_set<LLVMValueRef> defined;
  for (std::string_view part : parts) {
    if (!text.empty()) part.remove_prefix(part.find('\n', part.find("\n.address_size") + 1) + 1);
    for (std::string_view line : split(part, '\n')) {
      if (LLVMValueRef variable = commonVariableIn(line, whole)) {
        if (defined.contains(variable)) continue;
        if (!line.starts_with(kExtern)) defined.insert(variable);
        if (line.starts_with(kWeak) && !isExported(variable)) line.remove_prefix(kWeak.size());
      }
      text.append(line).push_back('\n');
    }
  }
  return text;
}

}  // namespace kzig::codegen
