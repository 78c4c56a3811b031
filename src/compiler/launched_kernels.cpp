#include "compiler/launched_kernels.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "abi/packed_image.h"
#include "support/files.h"
#include "support/format.h"
#include "support/spelling.h"
#include "support/version.h"
#include "target/query.h"

namespace kzig::compiler {
namespace {

constexpr const char* kNvidia = "nvptx64-cuda";
constexpr const char* kAmd = "amdgcn-amdhsa";
/// The oldest that CUDA 13 supports. A driver compiles its PTX for any later chip.
constexpr const char* kPortableChip = "sm_75";
constexpr const char* kSimulatedChip = "sm_90";

Gpu gpuNamed(const std::string& name) {
  if (name == "sim") return {name, kNvidia, kSimulatedChip};
  if (name == "cuda") return {name, kNvidia, kPortableChip};
  if (name == "vulkan" || name == "opencl") return {name, "spirv64-" + name};
  if (std::ranges::count(supportedChips(Arch::nvptx64), name) != 0) return {"cuda", kNvidia, name};
  if (std::ranges::count(supportedChips(Arch::amdgcn), name) != 0) return {"hip", kAmd, name};
  throw Failure(
      fmt::format("'--gpus' takes sim, cuda, vulkan, opencl, and chips such as sm_80 or gfx1100, not '{}'{}",
                  name, didYouMean(name, gpuChoices())));
}

/// `images.Entry` of lib/gpu/host, field by field.
using Entry = std::array<std::string, 4>;

class Embedder {
 public:
  Embedder(Compilation& host, const EmbedRequest& request)
      : host_(host), request_(request), kernels_(host.launches().kernels) {}

  Diagnostics run() {
    entries_.push_back({"", "", "", libraryPath()});
    if (!kernels_.empty()) std::ranges::for_each(request_.gpus, [&](const Gpu& gpu) { add(gpu); });
    for (const auto& [index, failures] : refusals_) {
      if (failures.size() == request_.gpus.size()) throw failures.front();
    }
    fillTable();
    return std::move(warnings_);
  }

 private:
  std::string libraryPath() const {
    const std::string_view number = kzigVersion();
    return joinPath(directoryOf(host_.job().libraries.installation),
                    fmt::format("libkzig.so.{}", number.substr(0, number.rfind('.'))));
  }

  Job jobFor(const Gpu& gpu) const {
    const Options& own = host_.job().options;
    Options options = {.modules = own.modules,
                       .code = {.target = gpu.triple, .cpu = gpu.chip, .optimize = own.code.optimize},
                       .contractFloats = own.contractFloats,
                       .approximatesMath = own.approximatesMath,
                       .userOptions = own.userOptions,
                       .verifyAir = own.verifyAir,
                       .skippedWorkarounds = own.skippedWorkarounds,
                       .zigLibDir = own.zigLibDir};
    return gpu.kind == "sim" ? makeKernelJob(std::move(options)) : makeJob(std::move(options), Goal::object);
  }

  /// The packed image. Kernels share a module, so that they share its global variables.
  std::string build(const Gpu& gpu, const std::vector<size_t>& kernels) {
    Compilation compilation(jobFor(gpu), host_, kernels);
    hasBadArgument_ |= compilation.launches().hasBadArgument;
    compilation.throwErrors();
    const bool isSimulated = gpu.kind == "sim";
    const MadeImage made = makeImage(
        compilation, {.wantsCode = !isSimulated, .instrument = isSimulated ? request_.instrument : nullptr});
    if (warnings_.items().empty()) warnings_ = compilation.warnings();
    return abi::packImage(*made.image);
  }

  void add(const Gpu& gpu) {
    std::vector<size_t> kernels(kernels_.size());
    std::iota(kernels.begin(), kernels.end(), 0);
    try {
      return entries_.push_back({gpu.kind, gpu.chip, "", build(gpu, kernels)});
    } catch (const Failure&) {
      if (!request_.dropsKernels || hasBadArgument_) throw;
    }
    std::erase_if(kernels, [&](size_t index) { return isRefused(gpu, index); });
    entries_.push_back({gpu.kind, gpu.chip, "", kernels.empty() ? "" : build(gpu, kernels)});
  }

  bool isRefused(const Gpu& gpu, size_t index) {
    try {
      build(gpu, {index});
      return false;
    } catch (const Failure& failure) {
      refusals_[index].push_back(failure);
      entries_.push_back(
          {gpu.kind, gpu.chip, kernels_[index].symbol,
           fmt::format("error: kernel '{}' could not be built for {}:\n{}", kernels_[index].function->name,
                       gpu.chip.empty() ? gpu.kind : gpu.chip, failure.render({}))});
      return true;
    }
  }

  void fillTable() {
    Global* table = host_.launches().table;
    if (table == nullptr) return;
    Pool& pool = host_.pool();
    const Type entryType = table->type.child();
    std::vector<Value> values;
    for (const Entry& entry : entries_) {
      std::vector<Value> fields;
      for (const std::string& text : entry)
        fields.push_back(pool.stringSlice(pool.terminatedStringType, text));
      values.push_back(pool.aggregate(entryType, fields));
    }
    const Address array = {.base = Address::Base::constant,
                           .constant = pool.aggregate(pool.arrayType(values.size(), entryType), values)};
    table->initial = pool.slice(table->type, pool.pointer(table->type.part(Type::kPointerPart).type, array),
                                pool.usizeValue(values.size()));
  }

  Compilation& host_;
  const EmbedRequest& request_;
  const std::vector<sema::LaunchedKernel>& kernels_;
  std::vector<Entry> entries_;
  /// By kernel.
  std::map<size_t, std::vector<Failure>> refusals_;
  bool hasBadArgument_ = false;
  Diagnostics warnings_;
};

}  // namespace

std::vector<Gpu> gpusNamed(std::span<const std::string> names) {
  if (names.empty()) return gpusNamed(std::to_array<std::string>({"sim", "cuda", "vulkan", "opencl"}));
  std::vector<Gpu> gpus;
  for (const std::string& name : names) {
    if (Gpu gpu = gpuNamed(name); std::ranges::count(gpus, gpu) == 0) gpus.push_back(std::move(gpu));
  }
  // The simulator stands for the first chip that is named.
  const auto simulator = std::ranges::find(gpus, "sim", &Gpu::kind);
  const auto chip =
      std::ranges::find_if(names, [](const std::string& name) { return gpuNamed(name).chip == name; });
  if (simulator != gpus.end() && chip != names.end()) *simulator = {"sim", gpuNamed(*chip).triple, *chip};
  return gpus;
}

Diagnostics embedKernels(Compilation& host, const EmbedRequest& request) {
  return Embedder(host, request).run();
}

}  // namespace kzig::compiler
