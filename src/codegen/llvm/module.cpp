#include "codegen/llvm/module.h"

#include <llvm-c/BitWriter.h>

#include <optional>
#include <utility>

#include "codegen/ir/context.h"
#include "codegen/llvm/gpu/parts.h"
#include "codegen/llvm/gpu/stack.h"
#include "codegen/llvm/gpu/writers.h"
#include "codegen/llvm/machine.h"
#include "codegen/llvm/unit.h"
#include "support/bug.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen {

std::unique_ptr<Platform> makePlatform(const Target& target) {
  initializeLlvmTarget(target.arch);
  switch (target.arch) {
    case Arch::x86_64: return makeX86Platform(target);
    case Arch::nvptx64: return makeNvptxPlatform(target);
    case Arch::amdgcn: return makeAmdgcnPlatform(target);
    case Arch::spirv64: return makeSpirvPlatform(target);
    case Arch::aarch64: return makeAarch64Platform(target);
    case Arch::arm: return makeArmPlatform(target);
    case Arch::riscv64: return makeRiscv64Platform(target);
    case Arch::sparc64: return makeSparc64Platform(target);
    case Arch::wasm32: return makeWasm32Platform(target);
  }
  bug("unknown architecture");
}

struct LlvmModule::State {
  State(const Target& target, Options itsOptions)
      : options(std::move(itsOptions)),
        platform(makePlatform(target)),
        machine(*platform, options, blame),
        module(machine.makeModule(context.get())) {}

  /// Runs `step`, and gives a line to the failures that name only a symbol.
  void run(const std::function<void()>& step) {
    invariant(!hasFailed, "the module is used after a failure");
    hasFailed = true;
    try {
      runGuarded(context.get(), blame, step);
    } catch (const Failure& failure) {
      if (failure.symbol().empty()) throw;
      throw Failure({blame.diagnoseIn(failure.symbol(), failure.what())});
    }
    hasFailed = false;
  }

  std::string emit(LLVMCodeGenFileType kind, Use use) {
    Machine::Output output;
    // The context owns the copy.
    run([&] { output = machine.emit(use == Use::preserve ? LLVMCloneModule(module) : module, kind); });
    noteStacks(std::move(output.stacks));
    return std::move(output.bytes);
  }

  void noteStacks(StackNeeds needs) {
    const Target& target = platform->target;
    for (const auto& [kernel, need] : needs) {
      if (need.bytes <= stackLimitOf(target)) continue;
      throw Failure({blame.diagnoseIn(kernel, fmt::format("kernel needs {} bytes of stack, but {} allows {}",
                                                          need.bytes, target.chip, stackLimitOf(target)))});
    }
    stacks.merge(needs);
  }

  const Options options;
  const std::unique_ptr<Platform> platform;
  Blame blame;
  const Machine machine;
  const IrContext context;
  LLVMModuleRef module;
  std::vector<syntax::Location> sites;
  std::vector<Diagnostic> warnings;
  std::optional<legalize::Binary> writtenBinary;
  StackNeeds stacks;
  bool hasFailed = false;
};

LlvmModule::LlvmModule(const air::Program& program, Pool& pool, const Options& options)
    : state_(std::make_unique<State>(pool.target, options)) {
  State& state = *state_;
  state.run([&] {
    Unit unit(program, pool, state.options, *state.platform, state.module, state.blame);
    lowerProgram(unit);
    state.sites = std::move(unit.sites);
    state.warnings = std::move(unit.warnings);
    if (options.verify) verifyModule(state.module);
  });
}

LlvmModule::~LlvmModule() = default;

void LlvmModule::optimize(StageClock* clock) {
  State& state = *state_;
  state.run([&] {
    LLVMModuleRef optimized =
        optimizeInParts(state.module, *state.platform, state.options, state.blame, clock);
    if (optimized == nullptr) return state.machine.optimize(state.module);
    LLVMDisposeModule(std::exchange(state.module, optimized));
  });
}

std::vector<std::string> LlvmModule::objectsInParallel(StageClock* clock) {
  State& state = *state_;
  StackNeeds stacks;
  std::vector<std::string> objects =
      compileInParts(state.module, *state.platform, state.options, state.blame, clock, stacks);
  state.noteStacks(std::move(stacks));
  return objects;
}

const StackNeeds& LlvmModule::stacks() const { return state_->stacks; }

void LlvmModule::estimateStacks() {
  StackModel model(state_->module);
  model.estimateFrames(state_->platform->target, state_->options.optimize);
  state_->noteStacks(model.needs());
}

std::span<const syntax::Location> LlvmModule::sites() const { return state_->sites; }

std::string LlvmModule::irText() const { return takeMessage(LLVMPrintModuleToString(state_->module)); }

std::string LlvmModule::bitcode() const { return takeBuffer(LLVMWriteBitcodeToMemoryBuffer(state_->module)); }

std::span<const Diagnostic> LlvmModule::warnings() const { return state_->warnings; }

const legalize::Binary& LlvmModule::writtenBinary(Use use) {
  State& state = *state_;
  if (state.writtenBinary) return *state.writtenBinary;
  legalize::Binary binary;
  state.run([&] {
    binary = writeModule(use == Use::preserve ? LLVMCloneModule(state.module) : state.module,
                         state.machine.get(), state.platform->target, state.options);
  });
  state.noteStacks(binary.stacks);
  return state.writtenBinary.emplace(std::move(binary));
}

std::string LlvmModule::assembly(Use use) {
  const Target& target = state_->platform->target;
  if (target.arch == Arch::spirv64) return textOf(writtenBinary(use).code, target);
  return state_->emit(LLVMAssemblyFile, use);
}

std::string LlvmModule::object(Use use) {
  if (state_->platform->target.arch == Arch::spirv64) return writtenBinary(use).code;
  return state_->emit(state_->machine.objectKind(), use);
}

LLVMModuleRef LlvmModule::get() const { return state_->module; }

}  // namespace kzig::codegen
