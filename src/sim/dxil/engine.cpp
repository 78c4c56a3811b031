#include "sim/dxil/engine.h"

#include "abi/bindings.h"
#include "runtime/bound_launch.h"
#include "runtime/reported_faults.h"
#include "sim/dxil/translator.h"
#include "sim/launch.h"
#include "support/format.h"

namespace kzig::sim::dxil {
namespace {

/// Those of Direct3D 12.
constexpr runtime::BindingLimits kLimits = {.device = "Direct3D",
                                            .groups = 65535,
                                            .alignment = 16,
                                            .bytes = abi::kLargestBinding,
                                            .allowsAliases = true};

/// A launch of fewer items seldom runs for as long as the optimiser would.
constexpr uint64_t kLeastItemsToOptimize = 512;

/// Counts binding 0.
uint32_t bindingCountOf(const abi::ModuleInfo& module, const abi::KernelInfo& kernel) {
  return abi::bindingsOf(module, kernel).size() + 1;
}

void checkResources(const Shader& shader, const abi::ModuleInfo& module, const abi::KernelInfo& kernel) {
  for (const Resource& resource : shader.resources) {
    if (resource.binding < bindingCountOf(module, kernel) &&
        resource.bytes <= abi::uniformBytes(kernel.parameterBytes)) {
      continue;
    }
    throw Failure(fmt::format("the DXIL needs more at binding {} than the kernel info gives kernel '{}'",
                              resource.binding, kernel.name));
  }
}

/// The one parameter of a translated shader, as `guard.h` describes it.
std::string parameterFor(Guard& guard, const runtime::BoundLaunch& bound) {
  std::vector<Word> words = {reinterpret_cast<uintptr_t>(&guard),
                             reinterpret_cast<uintptr_t>(bound.uniforms.data()), bound.uniforms.size()};
  for (const runtime::BoundRange& range : bound.ranges) {
    words.push_back(range.buffer != nullptr ? range.buffer->address() + range.offset : 0);
    words.push_back(range.size);
  }
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word)};
}

class EmulatedModule final : public runtime::LoadedModule {
 public:
  EmulatedModule(const abi::Image& image, runtime::Device& device, uint32_t waveSize, ThreadPool& threads)
      : info_(image.info),
        waveSize_(waveSize),
        threads_(threads),
        shader_(image.code),
        globals_(device, info_) {
    for (const abi::KernelInfo& kernel : info_.kernels) checkResources(shader_, info_, kernel);
  }

  runtime::Outcome run(const Launch& launch) override {
    const runtime::BoundLaunch bound = bindLaunch(info_, launch, globals_, kLimits);
    prepare(launch);
    Guard guard(code_->sites, memoriesOf(bound));
    const std::string parameter = parameterFor(guard, bound);
    const abi::KernelInfo translated = {.parameters = {{.type = {.size = parameter.size()}}}};
    const HostKernel host = {
        .target = info_.target,
        .entry = code_->entry,
        .waveSize = waveSize_,
        .shared = code_->shared,
        .stackBytes = static_cast<uint32_t>(code_->privateBytes),
        .isEmulated = true,
        .describeSite = [&](Site site) {
          return SiteText{.instruction = fmt::format("'{}'", textOf(code_->sites[site].instruction))};
        }};
    const Launch onHost = {.kernel = &translated,
                           .grid = launch.grid,
                           .parameters = parameter,
                           .buffers = launch.buffers,
                           .startedGroups = launch.startedGroups};
    runtime::Outcome outcome = launchOnHost(host, onHost, threads_);
    const std::optional<Fault> reported = takeReportedFault(globals_, "the emulator");
    if (!outcome.fault) outcome.fault = reported;
    return outcome;
  }

  bool readGlobal(std::string_view name, std::span<char> bytes) override {
    return globals_.read(name, bytes);
  }
  bool writeGlobal(std::string_view name, std::span<const char> bytes) override {
    return globals_.write(name, bytes);
  }
  std::unique_ptr<runtime::Buffer> allocateLog(uint64_t size) override { return globals_.extend(size); }

 private:
  void prepare(const Launch& launch) {
    const bool optimizes =
        volume(launch.grid.groups) >= kLeastItemsToOptimize / volume(launch.grid.groupSize);
    if (code_ != nullptr && (isOptimized_ || !optimizes)) return;
    code_ = compile(shader_, bindingCountOf(info_, *launch.kernel), optimizes);
    isOptimized_ = optimizes;
  }

  std::vector<Variable> memoriesOf(const runtime::BoundLaunch& bound) const {
    std::vector<Variable> memories = {{.name = "the constant buffer"}};
    for (const Resource& resource : shader_.resources) {
      if (resource.resourceClass == ResourceClass::constants) memories.front().size = resource.bytes;
    }
    for (const runtime::BoundRange& range : bound.ranges)
      memories.push_back({.name = range.name, .size = range.size});
    memories.insert(memories.end(), code_->arrays.begin(), code_->arrays.end());
    return memories;
  }

  const abi::ModuleInfo& info_;
  uint32_t waveSize_;
  ThreadPool& threads_;
  Shader shader_;
  runtime::GlobalsBlock globals_;
  /// Null until the first launch.
  std::unique_ptr<CompiledShader> code_;
  bool isOptimized_ = false;
};

}  // namespace

std::unique_ptr<runtime::LoadedModule> load(const abi::Image& image, runtime::Device& device,
                                            uint32_t waveSize, ThreadPool& threads) {
  return std::make_unique<EmulatedModule>(image, device, waveSize, threads);
}

}  // namespace kzig::sim::dxil
