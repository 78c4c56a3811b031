#include "codegen/llvm/gpu/parameters.h"

#include "abi/parameters.h"
#include "pool/pool.h"

namespace kzig::codegen {

HostParameters layOutParameters(const Function& kernel, const Target& target) {
  const Signature& signature = kernel.type.signature();
  abi::ParameterLayout layout;
  std::vector<HostParameters::Slot> slots;
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    const Type type = signature.parameters[index].type;
    if (!type.hasRuntimeBits() || (type.isContainer() && type.container().isPosition)) continue;
    const uint32_t alignment = target.parameterAlignment(type.alignment());
    slots.push_back({index, layout.add(type.size(), alignment), alignment});
  }
  return {std::move(slots), layout.bytes()};
}

}  // namespace kzig::codegen
