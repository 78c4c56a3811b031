#include "abi/bindings.h"

namespace kzig::abi {

std::vector<Binding> bindingsOf(const ModuleInfo& module, const KernelInfo& kernel) {
  std::vector<Binding> bindings;
  for (const Member& parameter : kernel.parameters) {
    if (!parameter.type.pointsToMemory()) continue;
    bindings.push_back({&parameter, module.target.os == Os::webgpu && !parameter.type.isWritable});
  }
  if (module.globalsBlock && !module.globalsBlock->variables.empty()) bindings.emplace_back();
  return bindings;
}

}  // namespace kzig::abi
