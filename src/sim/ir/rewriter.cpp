#include "sim/ir/rewriter.h"

#include <fmt/core.h>
#include <llvm-c/DebugInfo.h>

#include <cstddef>

#include "support/files.h"

namespace kzig::sim {
namespace {

SourcePlace placeIn(LLVMMetadataRef scope, uint32_t line, uint32_t column) {
  const auto text = [&](auto get) {
    unsigned length = 0;
    const char* start = get(LLVMDIScopeGetFile(scope), &length);
    return std::string_view(start, length);
  };
  return {joinPath(text(LLVMDIFileGetDirectory), text(LLVMDIFileGetFilename)), line, column};
}

SourcePlace placeAt(LLVMMetadataRef location) {
  SourcePlace place = placeIn(LLVMDILocationGetScope(location), LLVMDILocationGetLine(location),
                              LLVMDILocationGetColumn(location));
  if (LLVMMetadataRef call = LLVMDILocationGetInlinedAt(location))
    place.caller = std::make_shared<SourcePlace>(placeAt(call));
  return place;
}

SourcePlace placeOf(IrValue instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  if (location != nullptr && LLVMDILocationGetLine(location) != 0) return placeAt(location);
  LLVMMetadataRef function = LLVMGetSubprogram(codegen::functionOf(instruction));
  return function != nullptr ? placeIn(function, LLVMDISubprogramGetLine(function), 0) : SourcePlace();
}

}  // namespace

Rewriter::Rewriter(LLVMModuleRef module, const Target& gpu, const abi::Sources& sources)
    : ir(module), target(gpu), gpuLayout(LLVMGetModuleDataLayout(module)), sources_(sources) {}

std::optional<uint64_t> Rewriter::windowOf(IrType type) const {
  if (!isPointer(codegen::laneType(type))) return std::nullopt;
  const unsigned space = LLVMGetPointerAddressSpace(codegen::laneType(type));
  if (space == kSharedSpace) return kSharedWindow;
  if (space == kPrivateSpace && target.arch == Arch::amdgcn) return kPrivateWindow;
  return std::nullopt;
}

void Rewriter::moveTo(IrValue instruction) {
  position_ = instruction;
  LLVMPositionBuilderBefore(ir.get(), instruction);
}

void Rewriter::replaceWith(IrValue value) {
  if (LLVMGetFirstUse(position_) != nullptr) LLVMReplaceAllUsesWith(position_, value);
  LLVMInstructionEraseFromParent(position_);
  position_ = nullptr;
}

void Rewriter::refuse(std::string_view what) const {
  throw runtime::failureOf({fmt::format("the simulator cannot run {}", what), placeOf(position_)}, sources_);
}

IrValue Rewriter::regionAddress(uint64_t offset) {
  IrValue function = codegen::functionOf(position_);
  IrValue& region = regions_[function];
  if (region == nullptr) {
    codegen::Builder entry(ir.module());
    LLVMPositionBuilderBefore(entry.get(), LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    IrValue frame = entry.intrinsic("llvm.frameaddress", {ir.pointerType()}, {ir.i32(0)});
    region =
        entry.binary(LLVMAnd, entry.cast(LLVMPtrToInt, frame, ir.intType(64)), ir.i64(~(kWindowSize - 1)));
  }
  return ir.binary(LLVMAdd, region, ir.i64(offset));
}

IrValue Rewriter::registerAddress(size_t offset) {
  return ir.at({ir.cast(LLVMIntToPtr, regionAddress(kRegistersOffset), ir.pointerType())}, offset).pointer;
}

IrValue Rewriter::loadInvariant(IrType type, IrValue pointer) {
  IrValue value = ir.load(type, {pointer, alignof(uint32_t)});
  ir.setMetadata(value, "invariant.load", ir.metadataOf({}));
  return value;
}

IrValue Rewriter::readRegister(size_t offset) {
  return loadInvariant(ir.intType(32), registerAddress(offset));
}

IrValue Rewriter::callServiceAt(uintptr_t address, std::span<const IrValue> operands) {
  std::vector<IrValue> arguments = {
      loadInvariant(ir.pointerType(), registerAddress(offsetof(Registers, group))), ir.i32(sites.size())};
  sites.push_back(placeOf(position_));
  for (IrValue operand : operands) arguments.push_back(toWord(operand));
  std::vector<IrType> types;
  for (IrValue argument : arguments) types.push_back(LLVMTypeOf(argument));
  // The host's convention lets a caller expect a word from a function that returns none.
  return LLVMBuildCall2(ir.get(), LLVMFunctionType(ir.intType(64), types.data(), types.size(), 0),
                        LLVMConstIntToPtr(ir.i64(address), ir.pointerType()), arguments.data(),
                        arguments.size(), "");
}

IrValue Rewriter::toWord(IrValue value) {
  IrType type = LLVMTypeOf(value);
  if (isPointer(type)) return ir.cast(LLVMPtrToInt, value, ir.intType(64));
  const uint64_t bits = LLVMSizeOfTypeInBits(gpuLayout, type);
  if (bits > 64 || isPointer(codegen::laneType(type)))
    refuse("a wave operation on more than 64 bits at once");
  return ir.resize(ir.cast(LLVMBitCast, value, ir.intType(bits)), ir.intType(64));
}

IrValue Rewriter::fromWord(IrValue word, IrType type) {
  if (type == ir.voidType()) return nullptr;
  if (isPointer(type)) return ir.cast(LLVMIntToPtr, word, type);
  if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
    return ir.tuple(std::array{fromWord(word, LLVMStructGetTypeAtIndex(type, 0)),
                               fromWord(ir.binary(LLVMLShr, word, 32), ir.intType(1))});
  }
  return ir.cast(LLVMBitCast, ir.resize(word, ir.intType(LLVMSizeOfTypeInBits(gpuLayout, type))), type);
}

std::vector<IrValue> argumentsOf(IrValue call) {
  std::vector<IrValue> arguments = operandsOf(call);
  arguments.resize(LLVMGetNumArgOperands(call));
  return arguments;
}

std::string_view intrinsicNameOf(IrValue instruction) {
  if (LLVMIsAIntrinsicInst(instruction) == nullptr) return {};
  return codegen::nameOf(LLVMGetCalledValue(instruction));
}

unsigned attributeKind(std::string_view name) {
  return LLVMGetEnumAttributeKindForName(name.data(), name.size());
}

}  // namespace kzig::sim
