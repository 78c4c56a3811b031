/// The limit on shared memory, which LLVM or the driver would otherwise report with no source line.

#include <llvm-c/Target.h>

#include <unordered_map>
#include <vector>

#include "codegen/ir/inventory.h"
#include "codegen/ir/walk.h"
#include "codegen/llvm/gpu/platform.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

struct Demand {
  uint64_t bytes = 0;
  std::vector<Note> variables;
};

}  // namespace

void checkSharedMemory(Unit& unit) {
  std::unordered_map<IrValue, Demand> demands;
  std::unordered_map<IrValue, const Global*> sources;
  for (const auto& [global, symbol] : unit.symbols.variables()) sources[symbol] = global;
  for (IrValue symbol : globalsOf(unit.ir.module())) {
    if (addressSpaceOf(symbol) != kSharedSpace || LLVMIsDeclaration(symbol) != 0) continue;
    const uint64_t alignment = LLVMGetAlignment(symbol);
    const uint64_t size =
        LLVMABISizeOfType(LLVMGetModuleDataLayout(unit.ir.module()), LLVMGlobalGetValueType(symbol));
    for (IrValue reacher : reachersOf(symbol)) {
      if (LLVMIsAFunction(reacher) == nullptr) continue;
      Demand& demand = demands[reacher];
      demand.bytes = (demand.bytes + alignment - 1) / alignment * alignment + size;
      if (!sources.contains(symbol)) continue;
      demand.variables.push_back(
          {sources[symbol]->location.span(), fmt::format("this variable takes {} bytes", size)});
    }
  }

  const uint32_t limit = unit.target.sharedMemoryLimit();
  std::vector<Diagnostic> errors;
  for (const auto& [function, symbol] : unit.symbols.functions()) {
    Demand& demand = demands[symbol];
    if (demand.bytes <= limit ||
        function->type.signature().convention.kind != CallingConvention::Kind::kernel)
      continue;
    errors.push_back({function->location.span(),
                      fmt::format("kernel needs {} bytes of shared memory, but {} allows {}", demand.bytes,
                                  unit.target.chip, limit),
                      std::move(demand.variables)});
  }
  if (!errors.empty()) throw Failure(std::move(errors));
}

}  // namespace kzig::codegen
