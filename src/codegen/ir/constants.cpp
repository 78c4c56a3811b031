#include "codegen/ir/constants.h"

#include <algorithm>
#include <cstring>

#include "codegen/ir/edit.h"
#include "support/bug.h"

namespace kzig::codegen {
namespace {

IrType integerLike(IrValue value) {
  IrType type = LLVMTypeOf(value);
  return LLVMIntTypeInContext(LLVMGetTypeContext(type), bitsOf(type));
}

/// Writes a number of any width, from bit `start` on. The C API reads only 64 bits at a time.
void writeBits(IrValue number, uint64_t start, std::span<char> bytes) {
  IrType type = integerLike(number);
  LLVMContextRef context = LLVMGetTypeContext(type);
  IrValue bits = LLVMConstBitCast(number, type);
  LLVMBuilderRef folder = LLVMCreateBuilderInContext(context);
  for (unsigned low = 0; low < bitsOf(type); low += 64) {
    IrValue shifted = LLVMBuildLShr(folder, bits, LLVMConstInt(type, low, 0), "");
    uint64_t part =
        LLVMConstIntGetZExtValue(LLVMBuildIntCast2(folder, shifted, LLVMInt64TypeInContext(context), 0, ""));
    for (uint64_t at = start + low; part != 0; part >>= 8 - at % 8, at += 8 - at % 8) {
      bytes[at / 8] = static_cast<char>(static_cast<uint8_t>(bytes[at / 8]) | part << at % 8);
    }
  }
  LLVMDisposeBuilder(folder);
}

/// The lanes of a vector have no gaps, even if they are not whole bytes.
void writeScalar(LLVMTargetDataRef layout, IrValue scalar, const GlobalAddresses& addresses, uint64_t start,
                 std::span<char> bytes) {
  const bool isNumber = LLVMIsAConstantInt(scalar) != nullptr || LLVMIsAConstantFP(scalar) != nullptr;
  writeBits(isNumber ? scalar : LLVMConstInt(integerLike(scalar), evaluate(layout, scalar, addresses), 0),
            start, bytes);
}

}  // namespace

Displacement displacementOf(LLVMTargetDataRef layout, IrValue gep) {
  Displacement displacement;
  IrType type = LLVMGetGEPSourceElementType(gep);
  for (int position = 1; position < LLVMGetNumOperands(gep); ++position) {
    if (position > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      const unsigned field = constantOperand(gep, position);
      displacement.fixed += LLVMOffsetOfElement(layout, type, field);
      type = LLVMStructGetTypeAtIndex(type, field);
      continue;
    }
    if (position > 1) type = LLVMGetElementType(type);
    const uint64_t stride = LLVMABISizeOfType(layout, type);
    IrValue index = LLVMGetOperand(gep, position);
    if (LLVMIsAConstantInt(index) != nullptr) {
      displacement.fixed += stride * static_cast<uint64_t>(LLVMConstIntGetSExtValue(index));
    } else {
      displacement.terms.push_back({index, stride});
    }
  }
  return displacement;
}

std::vector<IrValue> globalsIn(IrValue constant) {
  if (LLVMIsAGlobalVariable(constant) != nullptr) return {constant};
  std::vector<IrValue> globals;
  for (IrValue operand : operandsOf(constant)) {
    const std::vector<IrValue> inner = globalsIn(operand);
    globals.insert(globals.end(), inner.begin(), inner.end());
  }
  return globals;
}

uint64_t evaluate(LLVMTargetDataRef layout, IrValue constant, const GlobalAddresses& addresses) {
  if (LLVMIsUndef(constant) != 0 || LLVMIsNull(constant) != 0) return 0;
  if (LLVMIsAGlobalVariable(constant) != nullptr) return addresses.at(constant);
  if (LLVMIsAConstantExpr(constant) == nullptr) {
    return LLVMConstIntGetZExtValue(LLVMConstBitCast(constant, integerLike(constant)));
  }
  const auto operand = [&](unsigned index) {
    return evaluate(layout, LLVMGetOperand(constant, index), addresses);
  };
  uint64_t result = operand(0);
  switch (LLVMGetConstOpcode(constant)) {
    case LLVMAdd: result += operand(1); break;
    case LLVMSub: result -= operand(1); break;
    case LLVMXor: result ^= operand(1); break;
    case LLVMGetElementPtr: {
      const Displacement displacement = displacementOf(layout, constant);
      result += displacement.fixed;
      for (const auto& [index, stride] : displacement.terms)
        result += stride * evaluate(layout, index, addresses);
      break;
    }
    default:
      invariant(LLVMGetNumOperands(constant) == 1, "a constant expression is neither arithmetic nor a cast");
  }
  return result & (UINT64_MAX >> (64 - std::min(64U, bitsOf(LLVMTypeOf(constant)))));
}

void writeConstant(LLVMTargetDataRef layout, IrValue constant, const GlobalAddresses& addresses,
                   std::span<char> bytes) {
  if (LLVMIsUndef(constant) != 0 || LLVMIsNull(constant) != 0) return;
  if (LLVMIsAConstantDataSequential(constant) != nullptr) {
    size_t size = 0;
    const char* data = LLVMGetRawDataValues(constant, &size);
    std::memcpy(bytes.data(), data, size);
    return;
  }
  IrType type = LLVMTypeOf(constant);
  const auto writePart = [&](unsigned index, uint64_t offset) {
    // The bytes may end where only zeros follow.
    if (offset < bytes.size())
      writeConstant(layout, LLVMGetAggregateElement(constant, index), addresses, bytes.subspan(offset));
  };
  switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
      for (unsigned index = 0; index < LLVMCountStructElementTypes(type); ++index) {
        writePart(index, LLVMOffsetOfElement(layout, type, index));
      }
      return;
    case LLVMArrayTypeKind:
      for (unsigned index = 0; index < LLVMGetArrayLength2(type); ++index) {
        writePart(index, index * LLVMABISizeOfType(layout, LLVMGetElementType(type)));
      }
      return;
    case LLVMVectorTypeKind:
      for (unsigned index = 0; index < LLVMGetVectorSize(type); ++index) {
        const uint64_t start = uint64_t{index} * bitsOf(laneType(type));
        writeScalar(layout, LLVMGetAggregateElement(constant, index), addresses, start, bytes);
      }
      return;
    default: writeScalar(layout, constant, addresses, 0, bytes);
  }
}

}  // namespace kzig::codegen
