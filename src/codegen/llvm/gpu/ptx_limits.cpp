#include "codegen/llvm/gpu/ptx_limits.h"

#include <algorithm>
#include <array>

#include "codegen/ir/walk.h"
#include "codegen/llvm/gpu/parameters.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/text.h"

namespace kzig::codegen {
namespace {

constexpr uint64_t kLargeParameterBytes = 32764;
constexpr uint64_t kConstantBankBytes = 64 << 10;

/// The words of ptxas's grammar that start with neither `.` nor `%`, and a symbol that it declares itself. It
/// tells the names of instructions by their position, so those are free.
constexpr auto kReservedNames =
    std::to_array<std::string_view>({"WARP_SZ", "function_name", "inlined_at", "A7"});
/// LLVM's labels, and what ptxas adds to a module.
constexpr auto kReservedPrefixes =
    std::to_array<std::string_view>({"$L_", "__cuda_dummy_", "__cuda_sm", "__nv_reservedSMEM"});
/// With a number after them, LLVM declares these within functions.
constexpr auto kLocalStems =
    std::to_array<std::string_view>({"param", "retval", "func_retval", "prototype_", "__local_depot"});

bool isReserved(std::string_view name) {
  return std::ranges::count(kReservedNames, name) != 0 ||
         std::ranges::any_of(kReservedPrefixes,
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// Whether a declaration within some function could hide a symbol of this name.
bool isLocalName(LLVMModuleRef module, std::string_view name) {
  std::string_view stem = name;
  while (!stem.empty() && isDigit(stem.back())) stem.remove_suffix(1);
  if (stem == name) return false;
  constexpr std::string_view kParameter = "_param_";
  if (!stem.ends_with(kParameter)) return std::ranges::count(kLocalStems, stem) != 0;
  return LLVMGetNamedFunctionWithLength(module, stem.data(), stem.size() - kParameter.size()) != nullptr;
}

void checkNames(const Unit& unit, std::vector<Diagnostic>& errors) {
  for (const auto& [symbol, location] : unit.symbols.linked()) {
    const std::string_view name = nameOf(symbol);
    if (isReserved(name)) {
      errors.push_back({location.span(), fmt::format("symbol '{}' has a name that PTX reserves", name)});
    } else if (LLVMGetFirstUse(symbol) != nullptr && isLocalName(unit.ir.module(), name)) {
      errors.push_back(
          {location.span(),
           fmt::format("symbol '{}' has a name that means something else within functions in PTX", name)});
    }
  }
}

bool isOnlyRead(IrValue pointer) {
  return std::ranges::all_of(usersOf(pointer), [&](IrValue user) {
    if (opcodeOf(user) == LLVMGetElementPtr || opcodeOf(user) == LLVMAddrSpaceCast) return isOnlyRead(user);
    return LLVMIsALoadInst(user) != nullptr ||
           (LLVMIsAMemIntrinsic(user) != nullptr && LLVMGetOperand(user, 0) != pointer);
  });
}

/// PTX has no aliases of variables. A copy will do for one that no kernel changes.
void checkSecondNames(const Unit& unit, std::vector<Diagnostic>& errors) {
  for (const auto& [symbol, location] : unit.symbols.copied()) {
    if (LLVMIsGlobalConstant(symbol) != 0 || isOnlyRead(symbol)) continue;
    errors.push_back(
        {location.span(),
         fmt::format("PTX cannot give a second name to '{}', which a kernel may write", nameOf(symbol))});
  }
}

void checkParameters(const Unit& unit, std::vector<Diagnostic>& errors) {
  const uint64_t limit = unit.target.generation() >= 70 ? kLargeParameterBytes : kSmallParameterBytes;
  for (const auto& [function, symbol] : unit.symbols.functions()) {
    if (function->type.signature().convention.kind != CallingConvention::Kind::kernel) continue;
    const uint64_t bytes = layOutParameters(*function, unit.target).bytes;
    if (bytes <= limit) continue;
    errors.push_back(
        {function->location.span(),
         fmt::format("kernel has {} bytes of parameters, but {} allows {}", bytes, unit.target.chip, limit)});
  }
}

void checkConstantBank(const Unit& unit, std::vector<Diagnostic>& errors) {
  uint64_t bytes = 0;
  for (const auto& [global, symbol] : unit.symbols.variables()) {
    if (global->space != AddressSpace::constant || global->isExtern()) continue;
    bytes += global->type.size();
    if (bytes <= kConstantBankBytes) continue;
    errors.push_back(
        {global->location.span(), fmt::format("this brings constant memory to {} bytes, but {} allows {}",
                                              bytes, unit.target.chip, kConstantBankBytes)});
    return;
  }
}

}  // namespace

void checkPtxLimits(const Unit& unit) {
  std::vector<Diagnostic> errors;
  checkNames(unit, errors);
  checkSecondNames(unit, errors);
  checkParameters(unit, errors);
  checkConstantBank(unit, errors);
  if (!errors.empty()) throw Failure(std::move(errors));
}

}  // namespace kzig::codegen
