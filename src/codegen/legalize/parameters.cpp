/// What a kernel gets from the host: its parameters, and the block of mutable globals.

#include <llvm-c/Target.h>

#include <algorithm>
#include <bit>
#include <map>
#include <string>

#include "abi/bindings.h"
#include "abi/parameters.h"
#include "abi/status_block.h"
#include "codegen/ir/constants.h"
#include "codegen/ir/source_names.h"
#include "codegen/legalize/buffers.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/passes.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen::legalize {
namespace {

constexpr uint32_t kWordBytes = 4;

LLVMAttributeRef attributeOf(IrValue kernel, unsigned parameter, std::string_view name) {
  const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
  return LLVMGetEnumAttributeAtIndex(kernel, parameter + 1, kind);
}

uint32_t alignmentOf(IrValue kernel, unsigned parameter) {
  if (attributeOf(kernel, parameter, "byval") == nullptr) {
    return bytesOf(LLVMTypeOf(LLVMGetParam(kernel, parameter)));
  }
  return LLVMGetEnumAttributeValue(attributeOf(kernel, parameter, "align"));
}

/// Values below a word are cut from one, which needs no feature of the device.
IrValue readPushed(Builder& ir, IrType type, uint32_t offset) {
  if (bytesOf(type) >= kWordBytes) return callPure(ir, calls::kPushed, type, {ir.i32(offset)});
  IrValue word = readPushed(ir, ir.intType(32), offset - offset % kWordBytes);
  IrValue bits = ir.resize(ir.binary(LLVMLShr, word, offset % kWordBytes * 8), ir.intType(bitsOf(type)));
  return ir.cast(LLVMBitCast, bits, type);
}

/// The same from single words, for a format whose block of parameters has nothing else.
IrValue readWords(Builder& ir, IrType type, uint32_t offset) {
  if (bytesOf(type) < kWordBytes) return readPushed(ir, type, offset);
  IrValue bits = readPushed(ir, ir.intType(32), offset);
  if (bytesOf(type) > kWordBytes) {
    IrValue high = ir.resize(readPushed(ir, ir.intType(32), offset + kWordBytes), ir.intType(64));
    high = ir.binary(LLVMShl, high, 32);
    bits = ir.binary(LLVMOr, high, ir.resize(bits, ir.intType(64)));
  }
  return isInteger(type) ? ir.resize(bits, type) : ir.cast(LLVMBitCast, bits, type);
}

IrValue pointerInto(Builder& ir, uint32_t binding, IrValue offset) {
  IrValue start = callPure(ir, calls::kBinding, ir.pointerType(kGlobal), {ir.i32(binding)});
  return addBytes(ir, start, ir.resize(offset, ir.intType(64)));
}

/// The buffer is known from the parameter's place, so the tag in its slot only tells whether it is null.
IrValue readBufferPointer(Builder& ir, IrType type, uint32_t slot, uint32_t binding, bool mayBeNull) {
  IrValue pointer = pointerInto(ir, binding, readPushed(ir, ir.intType(32), slot));
  pointer = ir.inSpace(pointer, LLVMGetPointerAddressSpace(type));
  if (!mayBeNull) return pointer;
  IrValue isNull = ir.compare(LLVMIntEQ, readPushed(ir, ir.intType(32), slot + kWordBytes), 0);
  return ir.select(isNull, LLVMConstNull(type), pointer);
}

/// Replaces a `byval` parameter with a variable, filled with what `readPiece(type, index)` gives.
template <typename ReadPiece>
void copyToVariable(Builder& ir, IrValue parameter, IrType pieces, uint32_t alignment, ReadPiece readPiece) {
  const Place variable = {addSlot(LLVMGetParamParent(parameter), pieces), alignment};
  LLVMSetAlignment(variable.pointer, alignment);
  LLVMReplaceAllUsesWith(parameter, variable.pointer);
  IrType piece = LLVMGetElementType(pieces);
  for (uint32_t index = 0; index < LLVMGetArrayLength2(pieces); ++index) {
    ir.store(readPiece(piece, index), ir.at(variable, uint64_t{index} * bytesOf(piece)));
  }
}

/// `read` gives a piece of a `byval` parameter, and `readParameter` any other. Returns where the last
/// parameter ends.
template <typename Read, typename ReadParameter>
uint64_t readBlock(Builder& ir, IrValue kernel, Read read, ReadParameter readParameter) {
  abi::ParameterLayout layout;
  for (unsigned position = 0; position < LLVMCountParams(kernel); ++position) {
    IrValue parameter = LLVMGetParam(kernel, position);
    const uint32_t alignment = alignmentOf(kernel, position);
    if (IrType pieces = piecesOf(kernel, position)) {
      const uint64_t offset =
          layout.add(LLVMGetArrayLength2(pieces) * bytesOf(LLVMGetElementType(pieces)), alignment);
      copyToVariable(ir, parameter, pieces, alignment, [&](IrType piece, uint32_t index) {
        return read(ir, piece, offset + index * bytesOf(piece));
      });
    } else {
      const uint64_t offset = layout.add(bytesOf(LLVMTypeOf(parameter)), alignment);
      LLVMReplaceAllUsesWith(parameter, readParameter(position, LLVMTypeOf(parameter), offset));
    }
  }
  return layout.bytes();
}

void readPushConstants(Builder& ir, IrValue kernel) {
  readBlock(ir, kernel, readPushed, [&](unsigned /*position*/, IrType type, uint32_t offset) {
    return readPushed(ir, type, offset);
  });
}

/// Names each word that the kernel reads of its parameters after the first that lies in it.
void nameWords(IrValue kernel) {
  std::map<uint64_t, std::string> names;
  abi::ParameterLayout layout;
  for (unsigned position = 0; position < LLVMCountParams(kernel); ++position) {
    IrValue parameter = LLVMGetParam(kernel, position);
    IrType pieces = piecesOf(kernel, position);
    const uint64_t size = pieces != nullptr
                              ? LLVMGetArrayLength2(pieces) * bytesOf(LLVMGetElementType(pieces))
                              : bytesOf(LLVMTypeOf(parameter));
    const uint64_t first = layout.add(size, alignmentOf(kernel, position)) / kWordBytes;
    const auto suffixOf = [&](uint64_t word) -> std::string {
      if (size <= kWordBytes) return "";
      if (pieces != nullptr) return fmt::format("_{}", word);
      if (bufferParameterOf(kernel, position)) return word == 0 ? "_offset" : "_binding";
      return word == 0 ? "_low" : "_high";
    };
    for (uint64_t word = first; word * kWordBytes < layout.bytes(); ++word)
      names.try_emplace(word, std::string(sourceNameOf(parameter)) + suffixOf(word - first));
  }
  for (IrValue call : instructionsOf(kernel)) {
    if (isCallOf(call, calls::kPushed)) setSourceName(call, names[constantOperand(call, 0) / kWordBytes]);
  }
}

void readBindings(Builder& ir, IrValue kernel, const Format& format, Interface& interface) {
  const uint64_t bytes =
      readBlock(ir, kernel, readWords, [&](unsigned position, IrType type, uint32_t offset) {
        const std::optional<BufferParameter> buffer = bufferParameterOf(kernel, position);
        if (!buffer) return readWords(ir, type, offset);
        const auto binding = static_cast<uint32_t>(interface.buffers.size() + 1);
        interface.buffers.push_back(
            {nullptr, binding, buffer->name, buffer->isConst && format.hasReadOnlyBuffers});
        return readBufferPointer(ir, type, offset, binding, buffer->mayBeNull);
      });
  interface.uniformBytes = abi::uniformBytes(bytes);
  nameWords(kernel);
  for (IrValue call : instructionsOf(kernel)) {
    if (!isCallOf(call, calls::kGroupCount)) continue;
    LLVMPositionBuilderBefore(ir.get(), call);
    const uint64_t offset = abi::groupCountsOffset(bytes) + kWordBytes * constantOperand(call, 0);
    IrValue count = readPushed(ir, ir.intType(32), offset);
    setSourceName(count, fmt::format("group_count_{}", "xyz"[constantOperand(call, 0)]));
    replaceAndErase(call, count);
  }
}

bool loadsLogAddress(IrValue load, IrValue status) {
  if (LLVMIsALoadInst(load) == nullptr) return false;
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(status));
  IrValue pointer = LLVMGetOperand(load, 0);
  uint64_t offset = 0;
  for (; opcodeOf(pointer) == LLVMGetElementPtr || opcodeOf(pointer) == LLVMAddrSpaceCast;
       pointer = LLVMGetOperand(pointer, 0)) {
    if (opcodeOf(pointer) != LLVMGetElementPtr) continue;
    const Displacement displacement = displacementOf(layout, pointer);
    if (!displacement.terms.empty()) return false;
    offset += displacement.fixed;
  }
  return pointer == status && offset == offsetof(abi::StatusBlock, log);
}

void replaceLogAddress(Builder& ir, IrValue load, uint32_t binding) {
  LLVMPositionBuilderBefore(ir.get(), load);
  IrValue log = pointerInto(ir, binding, ir.load(ir.intType(32), {LLVMGetOperand(load, 0), kWordBytes}));
  const auto inSpaceOf = [&](IrValue like) { return ir.inSpace(log, addressSpaceOf(like)); };
  if (isPointer(LLVMTypeOf(load))) return replaceAndErase(load, inSpaceOf(load));
  for (IrValue user : usersOf(load)) {
    if (LLVMIsAIntToPtrInst(user) != nullptr) replaceAndErase(user, inSpaceOf(user));
  }
  replaceAndErase(load, ir.cast(LLVMPtrToInt, log, LLVMTypeOf(load)));
}

void readPieces(Builder& ir, IrValue kernel) {
  for (unsigned position = 0; position < LLVMCountParams(kernel); ++position) {
    IrType pieces = piecesOf(kernel, position);
    if (pieces == nullptr) continue;
    IrValue parameter = LLVMGetParam(kernel, position);
    copyToVariable(ir, parameter, pieces, alignmentOf(kernel, position), [&](IrType piece, uint32_t index) {
      return callPure(ir, calls::kPiece, piece, {parameter, ir.i32(index)});
    });
  }
}

bool isUsedIn(IrValue constant, IrValue kernel) {
  return std::ranges::any_of(usersOf(constant), [&](IrValue user) {
    if (LLVMIsAInstruction(user) == nullptr)
      return LLVMIsAConstantExpr(user) != nullptr && isUsedIn(user, kernel);
    return functionOf(user) == kernel;
  });
}

/// Each item copies the words whose numbers, modulo the items of the launch, are its own.
void addCopyKernel(Builder& ir, std::string_view name, uint64_t words, bool writesGlobals) {
  IrType pointer = ir.pointerType(kGlobal);
  const std::string symbol(name);
  if (LLVMGetNamedFunction(ir.module(), symbol.c_str()) != nullptr) {
    throw Failure::about(name, fmt::format("the name '{}' is that of a kernel that kzig generates", name));
  }
  IrValue kernel =
      LLVMAddFunction(ir.module(), symbol.c_str(), LLVMFunctionType(ir.voidType(), &pointer, 1, 0));
  LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
  ir.startFunction(kernel);

  const auto position = [&](std::string_view intrinsic) {
    return ir.resize(ir.intrinsic(intrinsic, {ir.intType(32)}, {ir.i32(0)}), ir.intType(64));
  };
  IrValue groupSize = position(calls::kGroupSize);
  IrValue first =
      ir.binary(LLVMAdd, ir.binary(LLVMMul, position(calls::kGroupId), groupSize), position(calls::kItemId));
  IrValue items = ir.binary(LLVMMul, position(calls::kGroupCount), groupSize);
  IrValue count = ir.binary(LLVMUDiv, ir.binary(LLVMAdd, ir.binary(LLVMSub, items, first), words - 1), items);

  IrValue source = LLVMGetParam(kernel, 0);
  IrValue destination = callPure(ir, calls::kGlobalsAddress, pointer, {});
  if (!writesGlobals) std::swap(source, destination);
  ir.countedLoop(count, [&](IrValue round) {
    IrValue word = ir.binary(LLVMAdd, ir.binary(LLVMMul, round, items), first);
    IrValue offset = ir.binary(LLVMMul, word, kWordBytes);
    IrValue value = ir.load(ir.intType(32), {addBytes(ir, source, offset), kWordBytes});
    ir.store(value, {addBytes(ir, destination, offset), kWordBytes});
  });
  LLVMBuildRetVoid(ir.get());
}

}  // namespace

IrType piecesOf(IrValue kernel, unsigned parameter) {
  LLVMAttributeRef byValue = attributeOf(kernel, parameter, "byval");
  if (byValue == nullptr) return nullptr;
  LLVMModuleRef module = LLVMGetGlobalParent(kernel);
  const uint64_t size =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGetTypeAttributeValue(byValue));
  const uint64_t piece = uint64_t{1} << std::countr_zero(size | alignmentOf(kernel, parameter) | 8);
  return LLVMArrayType2(LLVMIntTypeInContext(LLVMGetModuleContext(module), 8 * piece), size / piece);
}

IrValue hasGlobalsBlock(Builder& ir, IrValue kernel, const Format& format) {
  if (format.hasModuleGlobals || !format.hasAddresses) return ir.i1(true);
  const auto isBoundHere = [&](IrValue global) {
    return isBound(addressSpaceOf(global)) && isUsedIn(global, kernel);
  };
  if (LLVMCountParams(kernel) == 0 && std::ranges::any_of(globalsOf(ir.module()), isBoundHere)) {
    return ir.i1(false);
  }
  IrValue address = callPure(ir, calls::kGlobalsAddress, ir.pointerType(kGlobal), {});
  return LLVMBuildIsNotNull(ir.get(), address, "");
}

void lowerParameters(LLVMModuleRef module, const Format& format, Interfaces& interfaces) {
  Builder ir(module);
  forEachKernel(module, [&](IrValue kernel) {
    LLVMPositionBuilderBefore(ir.get(), LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel)));
    if (!format.hasAddresses) {
      readBindings(ir, kernel, format, interfaces.at(kernel));
    } else if (!format.hasKernelParameters) {
      readPushConstants(ir, kernel);
    } else {
      readPieces(ir, kernel);
    }
    IrValue answer = hasGlobalsBlock(ir, kernel, format);
    for (IrValue instruction : instructionsOf(kernel)) {
      if (isCallOf(instruction, calls::kHasStatus)) replaceAndErase(instruction, answer);
    }
  });
}

void bindLog(LLVMModuleRef module, const Interfaces& interfaces) {
  IrValue status = LLVMGetNamedGlobalWithLength(module, abi::kStatusSymbol.data(), abi::kStatusSymbol.size());
  if (status == nullptr) return;
  Builder ir(module);
  forEachKernel(module, [&](IrValue kernel) {
    std::vector<IrValue> loads = instructionsOf(kernel);
    std::erase_if(loads, [&](IrValue load) { return !loadsLogAddress(load, status); });
    for (IrValue load : loads) replaceLogAddress(ir, load, interfaces.at(kernel).buffers.size() + 1);
  });
}

void addCopyKernels(LLVMModuleRef module, const Globals& globals) {
  Builder ir(module);
  const uint64_t words = globals.content.size() / kWordBytes;
  addCopyKernel(ir, abi::kWriteGlobalsKernel, words, true);
  addCopyKernel(ir, abi::kReadGlobalsKernel, words, false);
}

}  // namespace kzig::codegen::legalize
