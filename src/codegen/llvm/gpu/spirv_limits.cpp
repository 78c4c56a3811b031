/// What SPIR-V cannot do, found while the source's own functions and places are still known.

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "codegen/llvm/gpu/inventory.h"
#include "codegen/llvm/gpu/spirv.h"
#include "codegen/llvm/sites.h"
#include "codegen/spirv/calls/calls.h"
#include "codegen/spirv/ir.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

/// Every Vulkan device has room for the first, and few have more than the second.
constexpr uint64_t kPortablePushBytes = 128;
constexpr uint64_t kMostPushBytes = 256;

bool calls(const air::Inst& inst, const Function& callee) {
  const Value target = inst.op == air::Op::call ? inst.operands[0].value() : Value();
  if (!target) return false;
  if (target.kind() == ValueKind::function) return &target.function() == &callee;
  return target.kind() == ValueKind::pointer && target.address().function == &callee;
}

std::optional<syntax::Location> findCall(const air::Body& body, const Function& callee) {
  for (const air::Inst* inst : body.insts) {
    if (calls(*inst, callee)) return inst->origin.location;
    for (const air::Body& inner : inst->bodies) {
      if (const std::optional<syntax::Location> found = findCall(inner, callee)) return found;
    }
  }
  return std::nullopt;
}

/// A user cannot rewrite a library's function, and some end in a call of themselves, as `std.math.pow` does.
void turnLibraryTailCallsIntoLoops(const Unit& unit) {
  for (const auto& [function, symbol] : unit.symbols.functions()) {
    if (isUsers(unit, function->location) || spirv::callsOf(symbol, symbol).empty()) continue;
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

void checkRecursion(Unit& unit) {
  turnLibraryTailCallsIntoLoops(unit);
  const std::vector<IrValue> cycle = spirv::CallGraph(unit.ir.module()).cycle;
  if (cycle.empty()) return;
  std::unordered_map<IrValue, const Function*> sources;
  for (const auto& [function, symbol] : unit.symbols.functions()) sources[symbol] = function;

  const Function& first = *sources.at(cycle.front());
  Diagnostic error = {first.location.span(),
                      fmt::format("function '{}' is recursive, and SPIR-V has no recursion", first.name)};
  for (size_t index = 0; index < cycle.size(); ++index) {
    const Function& caller = *sources.at(cycle[index]);
    const Function& callee = *sources.at(cycle[(index + 1) % cycle.size()]);
    const syntax::Location call =
        findCall(unit.program.codeOf(caller)->body, callee).value_or(caller.location);
    error.notes.push_back({call.span(), fmt::format("'{}' calls '{}' here", caller.name, callee.name)});
  }
  throw Failure({std::move(error)});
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
