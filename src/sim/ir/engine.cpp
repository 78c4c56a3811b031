#include "sim/ir/engine.h"

#include <fmt/core.h>

#include <algorithm>

#include "abi/parameters.h"
#include "codegen/ir/context.h"
#include "sim/ir/passes.h"
#include "sim/jit.h"
#include "sim/launch.h"
#include "sim/loops/build_loop.h"
#include "sim/profile/instrumenter.h"
#include "sim/profile/profiler.h"
#include "sim/simulator.h"
#include "support/bug.h"

namespace kzig::sim {
namespace {

/// Named metadata, by which a module asks to be profiled.
constexpr std::string_view kProfileMark = "kzig.profile";

/// What running a module needs to know of its IR.
struct ModuleFacts {
  std::vector<SourcePlace> sites;
  std::vector<bool> isLibrarySite;
  SharedLayout shared;
  std::vector<std::shared_ptr<const void>> retained;
  /// The symbols of the global variables that are checked.
  std::vector<std::string> watched;
  /// All globals and constants, if the module is checked.
  std::vector<GlobalObject> objects;
  /// By symbol: the size of each exported global, and how many parameters each kernel has in LLVM.
  std::unordered_map<std::string, uint64_t> globalSizes = {};
  std::unordered_map<std::string, size_t> parameterCounts = {};
  /// By name, for the kernels that need no fibers.
  std::unordered_map<std::string, std::optional<LoopLayout>> loops = {};
  bool isChecked = false;
  std::optional<profile::Plan> profilePlan = {};
};

ModuleFacts rewriteForHost(LLVMModuleRef module, const abi::Image& image, OptimizeMode mode) {
  ModuleFacts facts;
  std::vector<std::string> kernels;
  for (const abi::KernelInfo& kernel : image.info.kernels) kernels.push_back(kernel.name);
  for (const std::string& kernel : kernels) {
    IrValue function = LLVMGetNamedFunctionWithLength(module, kernel.data(), kernel.size());
    invariant(function != nullptr, "an exported kernel is not in the module");
    facts.parameterCounts[kernel] = LLVMCountParams(function);
  }
  Rewriter rewriter(module, image.info.target, image.sources);
  const bool isProfiled = LLVMGetNamedMetadata(module, kProfileMark.data(), kProfileMark.size()) != nullptr;
  facts.isChecked = rewriter.isChecked = hasSafety(mode) && !isProfiled;
  addEntries(rewriter, kernels);
  std::optional<profile::Instrumenter> instrumenter;
  if (isProfiled) rewriter.instrumenter = &instrumenter.emplace(rewriter, image.sources, mode);
  countFrames(rewriter, mode);
  if (isProfiled) instrumenter->placeMarkers();
  for (void (*pass)(Rewriter&) : {trackCalls, connectChecks, expandPtx, expandAmdAssembly, expandAmdMatrices})
    pass(rewriter);
  if (isProfiled) facts.profilePlan = instrumenter->finish();
  if (mode == OptimizeMode::debug) promoteVariables(rewriter);
  for (void (*pass)(Rewriter&) :
       {refuseForeignCode, resetAttributes, guardUnreachable, checkAlignments, expandConstants,
        flattenLayouts, placeSharedVariables, replaceIntrinsics, pinFloatResults, adaptAtomics,
        lowerWindowPointers, watchLoops, unlockSharedAtomics}) {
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
  if (rewriter.isChecked) facts.objects = separateGlobals(rewriter);
  for (const SourcePlace& site : rewriter.sites) facts.isLibrarySite.push_back(rewriter.isLibraryCode(site));
  if (!isProfiled) {
    retargetToHost(module);
    const WaitAnalysis waits(rewriter.ir);
    for (const std::string& kernel : kernels)
      facts.loops[kernel] =
          buildLoop(rewriter, waits, LLVMGetNamedFunction(module, entrySymbol(kernel).c_str()),
                    image.info.target.waveSize());
  }
  facts.sites = std::move(rewriter.sites);
  facts.shared = std::move(rewriter.shared);
  facts.retained = std::move(rewriter.retained);
  return facts;
}

class SimulatedModule final : public runtime::LoadedModule {
 public:
  /// `module` has been read from `code`, and this is its last use.
  SimulatedModule(const abi::Image& image, const abi::SimulatorCode& code, LLVMModuleRef module,
                  uint32_t waveSize, ThreadPool& threads)
      : target_(image.info.target),
        stacks_(code.stacks),
        threads_(threads),
        waveSize_(waveSize),
        facts_(rewriteForHost(module, image, code.mode)),
        jit_(module, code.mode != OptimizeMode::debug) {
    if (facts_.profilePlan)
      profiler_ =
          std::make_unique<profile::Profiler>(std::move(*facts_.profilePlan), target_, code.mode, waveSize);
  }

  /// Null unless the module is profiled.
  profile::Profiler* profiler() const { return profiler_.get(); }

  runtime::Outcome run(const Launch& launch) override {
    const std::string& kernel = launch.kernel->name;
    invariant(abi::slotsOf(*launch.kernel).size() == facts_.parameterCounts.at(kernel),
              "the host and the kernel disagree about its parameters");
    const HostKernel host = {
        .target = target_,
        .entry = reinterpret_cast<Entry>(jit_.addressOf(entrySymbol(kernel))),
        .loop = facts_.loops[kernel],
        .waveSize = waveSize_,
        .shared = facts_.shared,
        .stackBytes = launch.stackBytes.value_or(defaultStackFor(stacks_.at(kernel), target_)),
        .isChecked = facts_.isChecked,
        .globals = watchedGlobals(),
        .objects = objects_,
        .isLibrarySite = facts_.isLibrarySite,
        .describeSite = [&](Site site) { return SiteText{facts_.sites[site]}; },
        .profiler = profiler()};
    runtime::Outcome outcome = launchOnHost(host, launch, threads_);
    if (profiler_ != nullptr) profiler_->addLaunch(launch);
    return outcome;
  }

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
      globals.push_back({sourceNameOf(symbol), reinterpret_cast<uintptr_t>(jit_.addressOf(symbol)),
                         facts_.globalSizes.at(symbol)});
    }
    return globals;
  }

  ObjectMap locateObjects() const {
    if (facts_.objects.empty()) return {};
    const auto* address = static_cast<const uint64_t*>(jit_.addressOf(kObjectTableSymbol));
    std::vector<Object> objects;
    for (const GlobalObject& object : facts_.objects)
      objects.push_back({object.name.c_str(), *address++, object.size, object.isConstant});
    return ObjectMap(std::move(objects));
  }

  char* globalAt(std::string_view name, uint64_t size) const {
    const auto found = facts_.globalSizes.find(globalSymbol(name));
    if (found == facts_.globalSizes.end()) return nullptr;
    checkGlobalSize(name, found->second, size);
    return static_cast<char*>(jit_.addressOf(found->first));
  }

  const Target& target_;
  const StackNeeds& stacks_;
  ThreadPool& threads_;
  uint32_t waveSize_;
  ModuleFacts facts_;
  Jit jit_;
  ObjectMap objects_ = locateObjects();
  std::unique_ptr<profile::Profiler> profiler_;
};

}  // namespace

std::unique_ptr<runtime::LoadedModule> loadIr(const abi::Image& image, uint32_t waveSize,
                                              ThreadPool& threads) {
  const abi::SimulatorCode& code = *image.simulatorCode;
  const codegen::IrContext context;
  return std::make_unique<SimulatedModule>(
      image, code, codegen::parseOwnBitcode(context.get(), code.bitcode, "simulated"), waveSize, threads);
}

void instrument(LLVMModuleRef module, const Target& target, OptimizeMode mode) {
  if (!hasSafety(mode)) return;
  const abi::Sources none;
  Rewriter rewriter(module, target, none);
  insertChecks(rewriter);
}

void markForProfile(LLVMModuleRef module, const Target& /*target*/, OptimizeMode /*mode*/) {
  LLVMGetOrInsertNamedMetadata(module, kProfileMark.data(), kProfileMark.size());
}

profile::Profile takeProfile(runtime::LoadedModule& module) {
  const auto* simulated = dynamic_cast<SimulatedModule*>(&module);
  if (simulated == nullptr) throw Failure("only a module on 'sim' has a profile");
  if (simulated->profiler() == nullptr) throw Failure("the module was not compiled for profiling");
  return simulated->profiler()->take();
}

void checkCanProfile(const runtime::Device& device) {
  if (!device.isSimulator())
    throw Failure(
        fmt::format("only 'sim' can profile a kernel, and the device is '{}'", device.identity().kind));
}

}  // namespace kzig::sim
