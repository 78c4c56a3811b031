#include "codegen/llvm/gpu/parameters.h"

#include "pool/pool.h"

namespace kzig::codegen {

ParameterLayout layOutParameters(const Function& kernel, const Target& target) {
  const Signature& signature = kernel.type.signature();
  ParameterLayout layout;
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    const Type type = signature.parameters[index].type;
    if (!type.hasRuntimeBits() || (type.isContainer() && type.container().isPosition)) continue;
    const uint32_t alignment = target.parameterAlignment(type.alignment());
    const uint64_t offset = (layout.bytes + alignment - 1) / alignment * alignment;
    layout.slots.push_back({index, offset, alignment});
    layout.bytes = offset + type.size();
  }
  return layout;
}

}  // namespace kzig::codegen
