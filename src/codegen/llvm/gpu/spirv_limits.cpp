/// What SPIR-V cannot do, found while the source's own functions and places are still known.

#include "codegen/ir/inventory.h"
#include "codegen/legalize/calls/calls.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"
#include "codegen/llvm/gpu/spirv.h"
#include "codegen/llvm/sites.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

/// Every Vulkan device has room for the first, and few have more than the second.
constexpr uint64_t kPortablePushBytes = 128;
constexpr uint64_t kMostPushBytes = 256;

/// Some functions of `std` only end in a call of themselves, as `std.math.pow` does, and need no stack.
void turnLibraryTailCallsIntoLoops(const Unit& unit) {
  for (const auto& [function, symbol] : unit.symbols.functions()) {
    if (isUsers(unit, function->location) || callsOf(symbol, symbol).empty()) continue;
    runPasses(symbol, nullptr, "sroa,simplifycfg,tailcallelim");
  }
}

uint64_t parameterBytes(Unit& unit, const Function& kernel) {
  uint64_t size = 0;
  for (const Passing& passing : abiOf(unit, kernel.type.signature()).parameters) {
    if (passing.pieces.empty()) continue;
    const uint64_t alignment = passing.type.alignment();
    size = (size + alignment - 1) / alignment * alignment + passing.type.size();
  }
  return size;
}

void refusePushVariables(const Unit& unit, const Function& kernel, IrValue function) {
  for (const auto& [global, symbol] : unit.symbols.variables()) {
    if (global->space != AddressSpace::push_constant || !reachersOf(symbol).contains(function)) continue;
    throw Failure(
        {{kernel.location.span(),
          "a kernel's parameters are its push constants, so it cannot also use a 'push_constant' variable",
          {{global->location.span(), "variable declared here"}}}});
  }
}

}  // namespace

void prepareRecursion(Unit& unit) {
  if (LLVMGetNamedFunction(unit.ir.module(), legalize::kStackOverflowHandler) == nullptr) return;
  turnLibraryTailCallsIntoLoops(unit);
  const CallGraph graph(unit.ir.module(), CallGraph::Calls::all);
  for (const auto& [function, symbol] : unit.symbols.functions()) {
    if (!graph.isRecursive(symbol)) continue;
    LLVMGlobalSetMetadata(symbol, unit.ir.metadataKind(legalize::kSiteMetadata),
                          unit.ir.metadataOf({addSite(unit, function->location)}));
  }
}

void checkPushConstants(Unit& unit) {
  for (const auto& [function, symbol] : unit.symbols.functions()) {
    if (function->type.signature().convention.kind != CallingConvention::Kind::kernel) continue;
    const uint64_t size = parameterBytes(unit, *function);
    if (size != 0) refusePushVariables(unit, *function, symbol);
    if (size <= kPortablePushBytes) continue;
    const bool fits = size <= kMostPushBytes;
    Diagnostic report = {
        .where = function->location.span(),
        .message =
            fmt::format("kernel's parameters take {} bytes, but {} allows {}", size,
                        fits ? "many a Vulkan device" : "Vulkan", fits ? kPortablePushBytes : kMostPushBytes),
        .notes = {{function->location.span(), "pass a pointer to a buffer that holds them"}},
        .isWarning = fits,
    };
    if (!fits) throw Failure({std::move(report)});
    unit.warnings.push_back(std::move(report));
  }
}

}  // namespace kzig::codegen
