#include "sim/gcn/engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

#include "sim/dispatch.h"
#include "sim/gcn/source_lines.h"
#include "sim/gcn/workgroup.h"
#include "support/failure.h"

namespace kzig::sim::gcn {
namespace {

using Segment = abi::CodeObject::Segment;

/// More than any variable asks for.
constexpr uint64_t kModuleAlignment = uint64_t{1} << 21;
constexpr uint64_t kMaxCodeBytes = uint64_t{1} << 28;

uint32_t generationOf(std::string_view chip) {
  if (chip == "gfx942") return 9;
  if (chip.starts_with("gfx11")) return 11;
  throw Failure(fmt::format("'emu' runs AMD code for gfx942 and the gfx11 chips, not for {}", chip));
}

std::string nameOfBuffer(uint64_t address, const Launch& launch) {
  for (const runtime::NamedBuffer& named : launch.buffers) {
    if (named.buffer->address() == address) return fmt::format("'{}'", named.name);
  }
  return "a buffer";
}

class EmulatedModule final : public runtime::LoadedModule {
 public:
  EmulatedModule(const abi::Image& image, ThreadPool& threads)
      : image_(image),
        threads_(threads),
        object_(image.code),
        metadata_(abi::metadataOf(object_)),
        generation_(generationOf(metadata_.chip)),
        reservation_(object_.loadedSize() + kPageSize, kModuleAlignment) {
    object_.load({reservation_.commit(0, object_.loadedSize() + kWidestRead), object_.loadedSize()});
  }

  runtime::Outcome run(const Launch& launch) override {
    const abi::KernelMetadata& kernel = metadataOf(launch.kernel->name);
    const abi::KernelDescriptor descriptor = object_.descriptorOf(kernel.name);
    const uint32_t dynamicStack = descriptor.hasDynamicStack() ? launch.stackOrDefault() : 0;
    const StackSize stack = {std::max(descriptor.fixedStackBytes, dynamicStack),
                             descriptor.hasDynamicStack()};
    checkLimits(launch, kernel, descriptor, stack);
    const Isa isa = {generation_, generation_ >= 10 ? descriptor.waveSize() : kMaxLanes};
    const LaunchBlock block(launch, kernel, descriptor, stack);
    const GlobalMemory memory(regionsFor(launch, block));
    std::atomic<uint64_t> startedGroups = 0;
    KernelDispatch dispatch = {
        .program = programFor(isa),
        .isa = isa,
        .descriptor = descriptor,
        .entry = addressOf(object_.entryOf(kernel.name)),
        .userRegisters = block.userRegisters(descriptor),
        .memory = memory,
        .grid = launch.grid,
        .sharedBytes = descriptor.sharedBytes + launch.dynamicShared,
        .stack = stack,
        .startedGroups = launch.startedGroups != nullptr ? *launch.startedGroups : startedGroups};
    const auto start = std::chrono::steady_clock::now();
    const std::optional<GroupFault> fault = shareGroups<Workgroup>(dispatch, threads_, UINT64_MAX);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (fault) return {elapsed.count(), explain(*fault, dispatch.program)};
    return {elapsed.count()};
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
  const Target& target() const { return image_.info.target; }
  uint64_t addressOf(uint64_t offset) const { return reinterpret_cast<uintptr_t>(reservation_.at(offset)); }

  char* globalAt(std::string_view name, uint64_t size) const {
    const std::optional<abi::CodeObject::Symbol> symbol = object_.find(name);
    if (!symbol) return nullptr;
    checkGlobalSize(name, symbol->size, size);
    return reservation_.at(symbol->address);
  }

  const abi::KernelMetadata& metadataOf(std::string_view name) const {
    const auto found = std::ranges::find(metadata_.kernels, name, &abi::KernelMetadata::name);
    if (found != metadata_.kernels.end()) return *found;
    std::vector<std::string_view> names;
    for (const abi::KernelMetadata& kernel : metadata_.kernels) names.push_back(kernel.name);
    abi::failToFindKernel(name, names);
  }

  void checkLimits(const Launch& launch, const abi::KernelMetadata& kernel,
                   const abi::KernelDescriptor& descriptor, StackSize stack) const {
    const auto check = [&](uint64_t wanted, std::string_view what, uint64_t limit, std::string_view limiter) {
      if (wanted > limit)
        throw Failure(fmt::format("the launch needs {} {}, but {} allows {}", wanted, what, limiter, limit));
    };
    check(uint64_t{descriptor.sharedBytes} + launch.dynamicShared, "bytes of shared memory",
          target().totalSharedMemoryLimit(), target().chip);
    check(stack.bytes, "bytes of stack", stackLimitOf(target()), target().chip);
    check(volume(launch.grid.groupSize), "items in a group", kernel.maxGroupItems, "the kernel");
  }

  Program& programFor(Isa isa) {
    const auto code = std::ranges::find_if(object_.segments(), &Segment::isExecutable);
    if (std::ranges::count_if(object_.segments(), &Segment::isExecutable) != 1 ||
        code->content.size() != code->size || code->isWritable || code->size > kMaxCodeBytes) {
      throw Failure(
          fmt::format("'emu' needs a code object with one read-only segment of code, of up to {} MiB",
                      kMaxCodeBytes >> 20U));
    }
    const std::string_view bytes(reservation_.at(code->address), code->size);
    return programs_.try_emplace(isa.waveSize, bytes, metadata_.chip, isa).first->second;
  }

  /// A kernel may have been left the address of a buffer that is not among its arguments.
  std::vector<GlobalMemory::Region> regionsFor(const Launch& launch, const LaunchBlock& block) const {
    std::vector<GlobalMemory::Region> regions = {block.argumentRegion(), block.packetRegion()};
    for (const Segment& segment : object_.segments()) {
      const char* name = segment.isExecutable ? "the module's code" : "a segment of the module's data";
      regions.push_back(
          {{name, addressOf(segment.address), segment.size}, segment.size + kWidestRead, segment.isWritable});
    }
    for (const MappedBuffer& buffer : bufferMap()) {
      const uint64_t size = buffer.size;
      if (size == 0) continue;
      const uint64_t start = buffer.start;
      regions.push_back({.extent = {nameOfBuffer(start, launch), start, size},
                         .readable = roundUp(size, kWidestRead),
                         .isWritable = true,
                         .surroundings = uint64_t{1} << kZoneBits});
    }
    return regions;
  }

  /// A note that names the instruction at this address, and has its line.
  Fault noteOn(uint64_t address, std::string_view role, Program& program) const {
    const uint64_t offset = reservation_.offsetOf(address);
    const std::string_view function = object_.functionAt(offset);
    return {fmt::format("{} is '{}', at {:#x}{}", role, program.textAt(address), offset,
                        function.empty() ? "" : fmt::format(" in '{}'", function)),
            placeOfInstruction(image_.code, offset)};
  }

  Fault explain(const GroupFault& failure, Program& program) const {
    Fault note = noteOn(failure.address, "the instruction", program);
    Fault fault = {fmt::format("{} {}", itemText(failure.item, failure.group), failure.cause.deed),
                   std::exchange(note.place, {})};
    fault.notes.push_back(std::move(note));
    if (failure.cause.load) fault.notes.push_back(noteOn(*failure.cause.load, "the load", program));
    return fault;
  }

  const abi::Image& image_;
  ThreadPool& threads_;
  abi::CodeObject object_;
  abi::CodeObjectMetadata metadata_;
  uint32_t generation_;
  Reservation reservation_;
  /// By the size of a wave, which each kernel has its own of.
  std::map<uint32_t, Program> programs_;
};

}  // namespace

abi::ModuleInfo describe(std::string_view code) { return abi::infoOf(abi::CodeObject(code)); }

std::unique_ptr<runtime::LoadedModule> load(const abi::Image& image, ThreadPool& threads) {
  return std::make_unique<EmulatedModule>(image, threads);
}

}  // namespace kzig::sim::gcn
