#include "codegen/legalize/limits.h"

#include <algorithm>

#include "codegen/legalize/ir.h"
#include "support/bug.h"
#include "support/failure.h"
#include "support/format.h"
#include "target/limits.h"

namespace kzig::codegen::legalize {
namespace {

uint64_t demandOf(Limit::Kind kind, IrValue kernel, const Interface& interface, uint64_t sharedBytes) {
  const std::vector<uint32_t> size = metadataNumbers(kernel, kGroupSizeMetadata);
  switch (kind) {
    case Limit::Kind::buffers: return interface.buffers.size();
    case Limit::Kind::group_items: return uint64_t{size[0]} * size[1] * size[2];
    case Limit::Kind::group_x: return size[0];
    case Limit::Kind::group_y: return size[1];
    case Limit::Kind::group_z: return size[2];
    case Limit::Kind::shared_bytes: return sharedBytes;
    case Limit::Kind::parameter_bytes: return interface.uniformBytes;
  }
  bug("unknown limit");
}

}  // namespace

void checkLimits(Binary& binary, LLVMModuleRef module, const Legalized& legalized, const Settings& settings) {
  const bool isRaisable = settings.format.hasRaisableLimits;
  for (IrValue kernel : kernelsOf(module)) {
    const uint64_t sharedBytes = binary.kernels.find(nameOf(kernel))->second.sharedBytes;
    for (const Limit& limit : kernelLimits()) {
      const uint64_t demand = demandOf(limit.kind, kernel, legalized.interfaces.at(kernel), sharedBytes);
      const uint32_t usual = isRaisable ? limit.onWebGpu : limit.onDirect3d;
      const auto chosen = settings.choices.limits.find(limit.name);
      const uint32_t allowed = chosen != settings.choices.limits.end() ? chosen->second : usual;
      if (demand > allowed) {
        const bool countsGlobals = limit.kind == Limit::Kind::buffers && !legalized.globals.variables.empty();
        const std::string need = fmt::format("kernel needs {} {}{}", demand, limit.unit,
                                             countsGlobals ? ", with one for globals and panics" : "");
        throw Failure::about(
            nameOf(kernel),
            isRaisable ? fmt::format("{}, but WebGPU allows {}; for devices with more, use '--limit {}={}'",
                                     need, allowed, limit.name, demand)
                       : fmt::format("{}, but Direct3D allows {}", need, allowed));
      }
      if (demand <= usual) continue;
      uint32_t& needed = binary.limits[std::string(limit.name)];
      needed = std::max<uint64_t>(needed, demand);
    }
  }
}

}  // namespace kzig::codegen::legalize
