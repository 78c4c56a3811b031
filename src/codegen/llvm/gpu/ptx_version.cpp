#include "codegen/llvm/gpu/ptx_version.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Target.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "codegen/ir/context.h"
#include "codegen/ir/walk.h"
#include "codegen/llvm/gpu/parameters.h"
#include "codegen/llvm/gpu/ptx_instructions.h"
#include "codegen/llvm/gpu/ptx_limits.h"
#include "codegen/llvm/machine.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/split_join.h"
#include "target/chips.h"

namespace kzig::codegen {
namespace {

constexpr std::string_view kVersionFlag = "kzig.ptx";
constexpr uint32_t kAddressBytesVersion = 71;
constexpr uint32_t kLargeParametersVersion = 81;

/// Common intrinsics that every version has, and that so need no trial.
constexpr auto kOldIntrinsics = std::to_array<std::string_view>({
    "llvm.nvvm.read.ptx.sreg.tid.",
    "llvm.nvvm.read.ptx.sreg.ntid.",
    "llvm.nvvm.read.ptx.sreg.ctaid.",
    "llvm.nvvm.read.ptx.sreg.nctaid.",
    "llvm.nvvm.read.ptx.sreg.laneid",
    "llvm.nvvm.read.ptx.sreg.warpsize",
    "llvm.nvvm.barrier.cta.",
    "llvm.nvvm.bar.warp.",
    "llvm.nvvm.shfl.",
    "llvm.nvvm.vote.",
});

std::string featureOf(uint32_t version) { return fmt::format("ptx{}", version); }

std::string withVersion(const Target& target, uint32_t version) {
  std::vector<std::string> features;
  const std::string own = target.llvmFeatures();
  for (const std::string_view feature : split(own, ',')) {
    if (!feature.empty() && !feature.starts_with("+ptx")) features.emplace_back(feature);
  }
  features.push_back('+' + featureOf(version));
  return join(features, ",");
}

/// Which instruction an intrinsic stands for may depend on its constant arguments. These are null for the
/// others.
std::vector<IrValue> constantArgumentsOf(IrValue call) {
  std::vector<IrValue> arguments = operandsOf(call);
  arguments.resize(LLVMGetNumArgOperands(call));
  std::ranges::replace_if(
      arguments,
      [](IrValue argument) {
        return LLVMIsAConstantInt(argument) == nullptr && LLVMIsAConstantFP(argument) == nullptr;
      },
      nullptr);
  return arguments;
}

/// Those that the intrinsic requires to be constant. Calls that agree in them need the same version.
std::vector<IrValue> immediatesAmong(const Unit& unit, IrValue intrinsic, std::vector<IrValue> arguments) {
  const unsigned immediate = LLVMGetEnumAttributeKind(unit.ir.attribute("immarg"));
  for (unsigned index = 0; index < arguments.size(); ++index) {
    if (LLVMGetEnumAttributeAtIndex(intrinsic, index + 1, immediate) == nullptr) arguments[index] = nullptr;
  }
  return arguments;
}

/// The bitcode of a module with one function, which only calls the intrinsic.
std::string makeProbe(LLVMModuleRef module, IrValue intrinsic, std::vector<IrValue> arguments) {
  LLVMModuleRef probe = LLVMModuleCreateWithNameInContext("probe", LLVMGetModuleContext(module));
  LLVMSetTarget(probe, LLVMGetTarget(module));
  LLVMSetDataLayout(probe, LLVMGetDataLayoutStr(module));
  {
    Builder ir(probe);
    IrType type = LLVMGlobalGetValueType(intrinsic);
    IrValue function = LLVMAddFunction(probe, "probe", type);
    ir.startFunction(function);
    for (unsigned index = 0; index < arguments.size(); ++index) {
      if (arguments[index] == nullptr) arguments[index] = LLVMGetParam(function, index);
    }
    IrValue call = ir.call(LLVMAddFunction(probe, std::string(nameOf(intrinsic)).c_str(), type), arguments);
    LLVMBuildRet(ir.get(), LLVMTypeOf(call) == ir.voidType() ? nullptr : call);
  }
  std::string bitcode = takeBuffer(LLVMWriteBitcodeToMemoryBuffer(probe));
  LLVMDisposeModule(probe);
  return bitcode;
}

void recordVersion(LLVMModuleRef module, uint32_t version) {
  Builder(module).addModuleFlag(LLVMModuleFlagBehaviorOverride, kVersionFlag, version);
}

/// Nothing if LLVM cannot write it in this version. A failure spoils its context, so each trial has its own.
std::optional<std::string> compileProbe(const Unit& unit, std::string_view bitcode, uint32_t version) {
  const IrContext context;
  LLVMModuleRef probe = parseOwnBitcode(context.get(), bitcode, "probe");
  recordVersion(probe, version);
  try {
    return Machine(unit.platform, unit.options, unit.blame).emit(probe, LLVMAssemblyFile).bytes;
  } catch (const Failure&) {
    return std::nullopt;
  }
}

/// LLVM does not tell what an intrinsic needs, so each version from `least` on is tried.
uint32_t versionForProbe(const Unit& unit, std::string_view bitcode, uint32_t least) {
  constexpr uint32_t kPastAllVersions = 200;
  for (uint32_t version = least; version < kPastAllVersions; ++version) {
    if (!chipFamily(Arch::nvptx64).findFeature(featureOf(version))) continue;
    const std::optional<std::string> ptx = compileProbe(unit, bitcode, version);
    // LLVM allows some instructions in versions where ptxas does not.
    if (ptx) return std::max(version, ptxVersionOfText(*ptx, unit.target));
  }
  return least;
}

uint32_t versionForIntrinsics(const Unit& unit, uint32_t version) {
  for (IrValue intrinsic : unit.namedIntrinsics) {
    const auto isPrefix = [&](std::string_view prefix) { return nameOf(intrinsic).starts_with(prefix); };
    if (std::ranges::any_of(kOldIntrinsics, isPrefix)) continue;
    std::set<std::vector<IrValue>> tried;
    for (IrValue call : usersOf(intrinsic)) {
      const std::vector<IrValue> arguments = constantArgumentsOf(call);
      if (!tried.insert(immediatesAmong(unit, intrinsic, arguments)).second) continue;
      version = versionForProbe(unit, makeProbe(unit.ir.module(), intrinsic, arguments), version);
    }
  }
  return version;
}

uint32_t versionForParameters(const Unit& unit) {
  const auto hasLargeParameters = [&](const Symbols::Definition& definition) {
    const Function& function = *definition.function;
    return function.type.signature().convention.kind == CallingConvention::Kind::kernel &&
           layOutParameters(function, unit.target).bytes > kSmallParameterBytes;
  };
  return std::ranges::any_of(unit.symbols.functions(), hasLargeParameters) ? kLargeParametersVersion : 0;
}

/// Whether a global's first value holds an address, yet is no array of whole words. PTX then spells out each
/// byte of that address. An `Image` is one flat struct.
bool needsAddressBytes(IrValue global) {
  constexpr uint64_t kWordBytes = 8;
  IrType type = LLVMGlobalGetValueType(global);
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind) return false;
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(global));
  const bool isWholeWords = LLVMABISizeOfType(layout, type) % kWordBytes == 0;
  for (unsigned index = 0; index < LLVMCountStructElementTypes(type); ++index) {
    if (!isPointer(LLVMStructGetTypeAtIndex(type, index))) continue;
    if (!isWholeWords || LLVMOffsetOfElement(layout, type, index) % kWordBytes != 0) return true;
  }
  return false;
}

}  // namespace

void choosePtxVersion(Unit& unit) {
  const uint32_t least = unit.target.leastPtxVersion();
  uint32_t version = std::max(least, versionForParameters(unit));
  for (const std::string& text : unit.program.assembly)
    version = std::max(version, ptxVersionOfText(text, unit.target));
  for (const Name text : unit.inlineAssembly)
    version = std::max(version, ptxVersionOfText(text.text(), unit.target));
  if (std::ranges::any_of(globalsOf(unit.ir.module()), needsAddressBytes))
    version = std::max(version, kAddressBytesVersion);
  version = versionForIntrinsics(unit, version);
  if (version > least) recordVersion(unit.ir.module(), version);
}

std::string featuresFor(LLVMModuleRef module, const Target& target) {
  LLVMMetadataRef flag = LLVMGetModuleFlag(module, kVersionFlag.data(), kVersionFlag.size());
  if (flag == nullptr) return target.llvmFeatures();
  IrValue version = nullptr;
  LLVMGetMDNodeOperands(LLVMMetadataAsValue(LLVMGetModuleContext(module), flag), &version);
  return withVersion(target, LLVMConstIntGetZExtValue(version));
}

}  // namespace kzig::codegen
