#include "codegen/llvm/gpu/parts.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>

#include <span>

#include "codegen/ir/builder.h"
#include "codegen/ir/context.h"
#include "codegen/ir/cxx_api.h"
#include "codegen/ir/digest.h"
#include "codegen/ir/inventory.h"
#include "codegen/ir/walk.h"
#include "codegen/llvm/gpu/partition.h"
#include "codegen/llvm/gpu/ptx_text.h"
#include "codegen/llvm/machine.h"
#include "support/bug.h"
#include "support/format.h"
#include "support/parallel.h"

namespace kzig::codegen {
namespace {

/// A constant has one address, so its copies in the parts get a linkage that makes one of them again. Until
/// then they are seen outside their part, under their names with `suffix`.
void shareConstants(LLVMModuleRef part, std::string_view suffix = "") {
  for (IrValue global : globalsOf(part)) {
    if (LLVMIsGlobalConstant(global) == 0 || LLVMIsDeclaration(global) != 0 || isExported(global)) continue;
    LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
    const std::string name = fmt::format("{}{}", nameOf(global), suffix);
    LLVMSetValueName2(global, name.data(), name.size());
  }
}

void hideSharedConstants(LLVMModuleRef whole) {
  for (IrValue global : globalsOf(whole)) {
    if (LLVMGetLinkage(global) != LLVMLinkOnceODRLinkage) continue;
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    LLVMSetLinkage(global, LLVMInternalLinkage);
  }
}

/// The parts of PTX end up in one text, where their copies of a symbol need different names. The first
/// part keeps its own, since it has the variables that a host may look up.
void numberCopies(LLVMModuleRef part, size_t number, Blame& blame) {
  for (IrValue symbol : symbolsOf(part)) {
    if (LLVMIsDeclaration(symbol) != 0 || isExported(symbol)) continue;
    const std::string name = fmt::format("{}$part{}", nameOf(symbol), number);
    blame.claimAlike(name, nameOf(symbol));
    LLVMSetValueName2(symbol, name.data(), name.size());
  }
}

/// Disposes of the part. One context serves one thread, and bitcode is the only way from one context to
/// another.
std::string intoBitcode(LLVMModuleRef part) {
  std::string bitcode = takeBuffer(LLVMWriteBitcodeToMemoryBuffer(part));
  LLVMDisposeModule(part);
  return bitcode;
}

Machine::Output compileBitcode(std::string_view bitcode, const Platform& platform, const Options& options,
                               const Blame& blame) {
  const IrContext context;
  LLVMModuleRef part = parseOwnBitcode(context.get(), bitcode, options.name);
  const Machine machine(platform, options, blame);
  machine.optimize(part);
  return machine.emit(part, machine.objectKind());
}

}  // namespace

std::vector<std::string> compileInParts(LLVMModuleRef module, const Platform& platform,
                                        const Options& options, Blame& blame, StageClock* clock,
                                        StackNeeds& stacks) {
  const bool isPtx = platform.target.arch == Arch::nvptx64;
  // The debug sections of several texts of PTX cannot be joined.
  if (isPtx ? !options.strip : platform.target.arch != Arch::amdgcn) return {};

  const std::vector<Partition> partitions = partitionKernels(module);
  if (partitions.empty()) return {};

  const StageClock::Stage stage(clock, "parallel parts");
  // An object may be linked with those of other modules, whose constants have the same names.
  const std::string suffix = isPtx ? "" : "$" + digestOf(module);
  std::vector<std::string> parts;
  for (const Partition& partition : partitions) {
    LLVMModuleRef part = cloneDefinitions(module, partition);
    shareConstants(part, suffix);
    if (isPtx && !parts.empty()) numberCopies(part, parts.size(), blame);
    parts.push_back(intoBitcode(part));
  }
  std::vector<Machine::Output> outputs(parts.size());
  forEachInParallel(parts.size(), [&](size_t index) {
    outputs[index] = compileBitcode(parts[index], platform, options, blame);
  });
  for (size_t index = 0; index < parts.size(); ++index) {
    parts[index] = std::move(outputs[index].bytes);
    stacks.merge(outputs[index].stacks);
  }
  if (isPtx) return {joinPtx(parts, module)};
  return parts;
}

LLVMModuleRef optimizeInParts(LLVMModuleRef module, const Platform& platform, const Options& options,
                              const Blame& blame, StageClock* clock) {
  if (platform.target.arch != Arch::spirv64 || options.optimize == OptimizeMode::debug) return nullptr;
  const std::vector<Partition> partitions = partitionKernels(module);
  if (partitions.empty()) return nullptr;

  const StageClock::Stage stage(clock, "parallel parts");
  std::vector<std::string> parts;
  for (const Partition& partition : partitions) {
    LLVMModuleRef part = cloneDefinitions(module, partition);
    shareConstants(part);
    parts.push_back(intoBitcode(part));
  }
  forEachInParallel(parts.size(), [&](size_t index) {
    const IrContext context;
    LLVMModuleRef part = parseOwnBitcode(context.get(), parts[index], options.name);
    Machine(platform, options, blame).optimize(part);
    parts[index] = intoBitcode(part);
  });
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMModuleRef whole = parseOwnBitcode(context, parts.front(), options.name);
  for (const std::string& part : std::span(parts).subspan(1)) {
    const bool isLinked = LLVMLinkModules2(whole, parseOwnBitcode(context, part, options.name)) == 0;
    invariant(isLinked, "the parts of a module do not fit together");
  }
  hideSharedConstants(whole);
  return whole;
}

}  // namespace kzig::codegen
