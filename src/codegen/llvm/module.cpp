#include "codegen/llvm/module.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <optional>
#include <utility>

#include "codegen/llvm/cxx_api.h"
#include "codegen/llvm/unit.h"
#include "codegen/spirv/spirv.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

std::string takeMessage(char* message) {
  std::string text = message != nullptr ? message : "";
  LLVMDisposeMessage(message);
  return text;
}

std::string takeBuffer(LLVMMemoryBufferRef buffer) {
  std::string bytes(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return bytes;
}

std::unique_ptr<Platform> makePlatform(const Target& target) {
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

LLVMTargetMachineRef makeMachine(const Platform& platform, const Options& options) {
  const Target& target = platform.target;
  initializeLlvmTarget(target.arch);
  const std::string triple = platform.triple();
  LLVMTargetRef backEnd = nullptr;
  char* error = nullptr;
  if (LLVMGetTargetFromTriple(triple.c_str(), &backEnd, &error) != 0) bug(takeMessage(error));
  const bool isRelocatable = options.positionIndependentCode || target.isGpu();
  return LLVMCreateTargetMachine(
      backEnd, triple.c_str(), target.llvmCpu().c_str(), target.llvmFeatures().c_str(),
      options.optimize == OptimizeMode::debug ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault,
      isRelocatable ? LLVMRelocPIC : LLVMRelocStatic, LLVMCodeModelDefault);
}

void verify(LLVMModuleRef module) {
  char* message = nullptr;
  const bool isBroken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message) != 0;
  const std::string faults = takeMessage(message);
  constexpr size_t kLongestReport = 2000;
  if (isBroken) bug(fmt::format("invalid LLVM IR: {}", faults.substr(0, kLongestReport)));
}

}  // namespace

struct LlvmModule::State {
  State(const Target& target, Options itsOptions)
      : options(std::move(itsOptions)),
        platform(makePlatform(target)),
        machine(makeMachine(*platform, options)),
        context(LLVMContextCreate()),
        module(LLVMModuleCreateWithNameInContext(options.name.c_str(), context)) {
    LLVMSetTarget(module, platform->triple().c_str());
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    if (const std::string own(platform->dataLayout()); !own.empty()) LLVMSetDataLayout(module, own.c_str());
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    if (isMidway) return;
    if (context != nullptr) LLVMContextDispose(context);
    LLVMDisposeTargetMachine(machine);
  }

  /// Runs `step` and, if it throws, leaves LLVM's half-changed structures alone from then on.
  template <typename Step>
  void run(Step step) {
    invariant(!isMidway && context != nullptr, "the module is used after its end");
    isMidway = true;
    try {
      step();
    } catch (const spirv::Unsupported& refusal) {
      throw Failure({blame.diagnoseIn(refusal.symbol, refusal.what())});
    }
    isMidway = false;
  }

  std::string emit(LLVMCodeGenFileType kind, Use use) {
    LLVMMemoryBufferRef output = nullptr;
    char* error = nullptr;
    run([&] {
      if (platform->target.isGpu()) skipQuadraticPasses(context);
      runGuarded(context, blame, [&] {
        // The context owns the copy.
        LLVMModuleRef source = use == Use::preserve ? LLVMCloneModule(module) : module;
        LLVMTargetMachineEmitToMemoryBuffer(machine, source, kind, &error, &output);
      });
    });
    if (error != nullptr) bug(takeMessage(error));
    return takeBuffer(output);
  }

  const Options options;
  const std::unique_ptr<Platform> platform;
  LLVMTargetMachineRef machine;
  LLVMContextRef context;
  LLVMModuleRef module;
  Blame blame;
  std::vector<syntax::Location> sites;
  std::vector<Diagnostic> warnings;
  std::optional<spirv::Binary> spirvBinary;
  bool isMidway = false;
};

LlvmModule::LlvmModule(const air::Program& program, Pool& pool, const Options& options)
    : state_(std::make_unique<State>(pool.target, options)) {
  State& state = *state_;
  state.run([&] {
    Unit unit(program, pool, state.options, *state.platform, state.module, state.blame);
    lowerProgram(unit);
    state.sites = std::move(unit.sites);
    state.warnings = std::move(unit.warnings);
    if (options.verify) verify(state.module);
  });
}

LlvmModule::~LlvmModule() = default;

void LlvmModule::optimize() {
  State& state = *state_;
  const std::string passes = state.platform->passes(state.options.optimize);
  if (passes.empty()) return;
  LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
  const LLVMBool wantsSpeed = state.options.optimize != OptimizeMode::small ? 1 : 0;
  LLVMPassBuilderOptionsSetLoopUnrolling(settings, wantsSpeed);
  LLVMPassBuilderOptionsSetLoopVectorization(settings, wantsSpeed);
  LLVMPassBuilderOptionsSetSLPVectorization(settings, wantsSpeed);
  LLVMErrorRef error = nullptr;
  state.run([&] {
    runGuarded(state.context, state.blame, [&] {
      error = LLVMRunPasses(state.module, passes.c_str(), state.machine, settings);
      const std::string last = error == nullptr ? state.platform->finishOptimizing(state.module) : "";
      if (!last.empty()) error = LLVMRunPasses(state.module, last.c_str(), state.machine, settings);
    });
  });
  LLVMDisposePassBuilderOptions(settings);
  if (error != nullptr) bug(LLVMGetErrorMessage(error));
}

std::span<const syntax::Location> LlvmModule::sites() const { return state_->sites; }

std::string LlvmModule::irText() const { return takeMessage(LLVMPrintModuleToString(state_->module)); }

std::string LlvmModule::bitcode() const { return takeBuffer(LLVMWriteBitcodeToMemoryBuffer(state_->module)); }

std::span<const Diagnostic> LlvmModule::warnings() const { return state_->warnings; }

const spirv::Binary& LlvmModule::spirvBinary(Use use) {
  State& state = *state_;
  if (state.spirvBinary) return *state.spirvBinary;
  const bool isVulkan = state.platform->target.os == Os::vulkan;
  spirv::Binary binary;
  state.run([&] {
    binary =
        spirv::compile(use == Use::preserve ? LLVMCloneModule(state.module) : state.module, state.machine,
                       isVulkan ? spirv::Environment::vulkan : spirv::Environment::opencl);
  });
  return state.spirvBinary.emplace(std::move(binary));
}

std::string LlvmModule::assembly(Use use) {
  if (state_->platform->target.arch == Arch::spirv64) return spirv::disassemble(spirvBinary(use).words);
  return state_->emit(LLVMAssemblyFile, use);
}

std::string LlvmModule::object(Use use) {
  if (state_->platform->target.arch == Arch::spirv64) {
    const std::span<const uint32_t> words = spirvBinary(use).words;
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
  }
  return state_->emit(state_->platform->target.arch == Arch::nvptx64 ? LLVMAssemblyFile : LLVMObjectFile,
                      use);
}

LLVMModuleRef LlvmModule::get() const { return state_->module; }

LlvmModule::Released LlvmModule::release() {
  return {std::exchange(state_->context, nullptr), std::exchange(state_->module, nullptr)};
}

}  // namespace kzig::codegen
