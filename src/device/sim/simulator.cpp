#include "device/sim/simulator.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <chrono>

#include "codegen/llvm/module.h"
#include "device/sim/argument_memory.h"
#include "device/sim/dispatch.h"
#include "device/sim/explain.h"
#include "device/sim/jit.h"
#include "device/sim/passes.h"
#include "support/bug.h"

namespace kzig::device::sim {
namespace {

/// What running a module needs to know of its IR.
struct ModuleFacts {
  std::vector<SourcePlace> sites;
  SharedLayout shared;
  /// The symbols of the global variables that are checked.
  std::vector<std::string> watched;
  /// By symbol: the size of each exported global, and how many parameters each kernel has in LLVM.
  std::unordered_map<std::string, uint64_t> globalSizes = {};
  std::unordered_map<std::string, size_t> parameterCounts = {};
};

ModuleFacts rewriteForHost(LLVMModuleRef module, const Target& target, OptimizeMode mode,
                           std::span<const std::string> kernels) {
  ModuleFacts facts;
  for (const std::string& kernel : kernels) {
    IrValue function = LLVMGetNamedFunctionWithLength(module, kernel.data(), kernel.size());
    invariant(function != nullptr, "an exported kernel is not in the module");
    facts.parameterCounts[kernel] = LLVMCountParams(function);
  }
  Rewriter rewriter(module, target);
  rewriter.isChecked = hasSafety(mode);
  addEntries(rewriter, kernels);
  countFrames(rewriter, mode);
  for (void (*pass)(Rewriter&) : {connectChecker, refuseForeignCode, resetAttributes, guardUnreachable,
                                  checkAlignments, expandConstants, flattenLayouts, placeSharedVariables,
                                  replaceIntrinsics, pinFloatResults, adaptAtomics, lowerWindowPointers}) {
    pass(rewriter);
  }
  if (rewriter.isChecked) facts.watched = exposeVariables(rewriter);
  for (const std::vector<IrValue>& symbols : {rewriter.globals(), rewriter.aliases()}) {
    for (IrValue symbol : symbols) {
      const LLVMLinkage linkage = LLVMGetLinkage(symbol);
      if (linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage) continue;
      facts.globalSizes.emplace(codegen::nameOf(symbol),
                                LLVMABISizeOfType(rewriter.gpuLayout, LLVMGlobalGetValueType(symbol)));
    }
  }
  facts.sites = std::move(rewriter.sites);
  facts.shared = std::move(rewriter.shared);
  return facts;
}

class SimulatedModule final : public LoadedModule {
 public:
  SimulatedModule(LLVMModuleRef module, const Target& target, OptimizeMode mode, uint32_t waveSize,
                  std::span<const std::string> kernels)
      : target_(target),
        waveSize_(waveSize),
        isChecked_(hasSafety(mode)),
        facts_(rewriteForHost(module, target, mode, kernels)),
        jit_(module, mode != OptimizeMode::debug) {}

  Outcome run(Launch& launch) override {
    checkSharedSize(launch);
    ArgumentMemory memory(launch.arguments);
    invariant(memory.pointers().size() == facts_.parameterCounts.at(launch.kernel),
              "the host and the kernel disagree about its parameters");
    std::atomic<uint64_t> startedGroups = 0;
    Dispatch dispatch = {
        .entry = reinterpret_cast<Entry>(jit_.addressOf(entrySymbol(launch.kernel))),
        .arguments = memory.pointers(),
        .grid = launch.grid,
        .waveSize = waveSize_,
        .shared = facts_.shared,
        .dynamicSharedSize = launch.dynamicShared,
        .stackBytes = launch.stackBytes,
        .globals = watchedGlobals(),
        .startedGroups = launch.startedGroups != nullptr ? *launch.startedGroups : startedGroups};
    if (dispatch.shared.hasDynamicPart) dispatch.shared.variables.back().size = launch.dynamicShared;
    std::optional<Checker> checker;
    if (isChecked_)
      dispatch.checker = &checker.emplace(memory.buffers(), dispatch.globals, dispatch.shared, waveSize_);
    const auto start = std::chrono::steady_clock::now();
    const std::optional<Failure> failure = runGroups(dispatch);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (failure) return {elapsed.count(), explain(*failure, dispatch, memory, facts_.sites)};
    if (const std::optional<std::string> where = memory.describeStrayWrite()) {
      return {elapsed.count(), Fault{"an item wrote " + *where}};
    }
    memory.copyBack();
    return {elapsed.count()};
  }

  std::unique_ptr<DeviceMemory> allocate(uint64_t size) override { return std::make_unique<Buffer>(size); }

  bool readGlobal(std::string_view name, std::span<char> bytes) override {
    const char* address = globalAt(name, bytes.size());
    if (address != nullptr) std::copy_n(address, bytes.size(), bytes.begin());
    return address != nullptr;
  }

  bool writeGlobal(std::string_view name, std::span<const char> bytes) override {
    char* address = globalAt(name, bytes.size());
    if (address != nullptr) std::ranges::copy(bytes, address);
    return address != nullptr;
  }

 private:
  std::vector<Variable> watchedGlobals() const {
    std::vector<Variable> globals;
    for (const std::string& symbol : facts_.watched) {
      globals.push_back({quotedSourceName(symbol), reinterpret_cast<uintptr_t>(jit_.addressOf(symbol)),
                         facts_.globalSizes.at(symbol)});
    }
    return globals;
  }

  void checkSharedSize(const Launch& launch) const {
    if (uint64_t{facts_.shared.staticSize} + launch.dynamicShared <= target_.totalSharedMemoryLimit()) return;
    throw UserError(fmt::format(
        "{} bytes of dynamic shared memory and {} of shared variables are too many; {} allows {}",
        launch.dynamicShared, facts_.shared.staticSize, target_.chip, target_.totalSharedMemoryLimit()));
  }

  char* globalAt(std::string_view name, uint64_t size) const {
    const auto found = facts_.globalSizes.find(globalSymbol(name));
    if (found == facts_.globalSizes.end()) return nullptr;
    invariant(size <= found->second, "the host copies more than a global holds");
    return static_cast<char*>(jit_.addressOf(found->first));
  }

  Target target_;
  uint32_t waveSize_;
  bool isChecked_;
  ModuleFacts facts_;
  Jit jit_;
};

class Simulator final : public Device {
 public:
  explicit Simulator(std::optional<uint32_t> waveSize) : waveSize_(waveSize) {
    if (waveSize && (!std::has_single_bit(*waveSize) || *waveSize > kMaxWaveSize)) {
      throw UserError(
          fmt::format("'--wave-size' must be a power of two up to {}, not {}", kMaxWaveSize, *waveSize));
    }
  }

  void chooseTarget(std::string& triple, std::string& chip) const override {
    if (triple.empty()) triple = chip.starts_with("gfx") ? "amdgcn-amdhsa" : "nvptx64-cuda";
    if (chip.empty() && triple.starts_with("nvptx64")) chip = "sm_90";
  }

  std::unique_ptr<LoadedModule> load(codegen::LlvmModule& module, const Target& target, OptimizeMode mode,
                                     std::span<const std::string> kernels) override {
    const uint32_t waveSize = waveSize_.value_or(target.waveSize());
    if (waveSize != target.waveSize() && target.arch != Arch::spirv64) {
      throw UserError(fmt::format("'--wave-size' is for SPIR-V targets; this code for {} has waves of {}",
                                  target.chip, target.waveSize()));
    }
    if (hasSafety(mode)) {
      Rewriter rewriter(module.get(), target);
      announceAccesses(rewriter);
    }
    module.optimize();
    module.estimateStacks();
    return std::make_unique<SimulatedModule>(module.get(), target, mode, waveSize, kernels);
  }

 private:
  std::optional<uint32_t> waveSize_;
};

}  // namespace

std::unique_ptr<Device> makeSimulator(std::optional<uint32_t> waveSize) {
  return std::make_unique<Simulator>(waveSize);
}

}  // namespace kzig::device::sim
