/// Accesses to memory of sizes that SPIR-V has no load or store for.

#include <algorithm>
#include <bit>

#include "codegen/legalize/ir.h"
#include "codegen/legalize/types/types.h"

namespace kzig::codegen::legalize {
namespace {

/// In bytes. Every device can access this much at once.
constexpr uint32_t kLargestUnit = 4;
/// A bulk operation on more units is a loop.
constexpr uint64_t kMostUnrolledUnits = 16;

// ---- Bulk operations

/// A power of two, at most `kLargestUnit`, that is sure to divide `length`.
uint32_t knownFactor(IrValue length, unsigned depth = 4) {
  if (LLVMIsAConstantInt(length) != nullptr) {
    return uint32_t{1} << std::countr_zero(LLVMConstIntGetZExtValue(length) | kLargestUnit);
  }
  if (depth == 0) return 1;
  const auto factor = [&](unsigned index) { return knownFactor(LLVMGetOperand(length, index), depth - 1); };
  switch (opcodeOf(length).value_or(LLVMUserOp1)) {
    case LLVMZExt:
    case LLVMSExt: return factor(0);
    case LLVMAdd:
    case LLVMSub: return std::min(factor(0), factor(1));
    case LLVMSelect: return std::min(factor(1), factor(2));
    case LLVMAnd: return std::max(factor(0), factor(1));
    case LLVMMul: return std::min(factor(0) * factor(1), kLargestUnit);
    case LLVMShl: {
      if (LLVMIsAConstantInt(LLVMGetOperand(length, 1)) == nullptr) return factor(0);
      return std::min(factor(0) << std::min<uint64_t>(constantOperand(length, 1), 2), kLargestUnit);
    }
    default: return 1;
  }
}

Place argumentPlace(IrValue call, unsigned index) {
  constexpr std::string_view kAlign = "align";
  LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(
      call, index + 1, LLVMGetEnumAttributeKindForName(kAlign.data(), kAlign.size()));
  return {LLVMGetOperand(call, index),
          alignment == nullptr ? 1 : static_cast<uint32_t>(LLVMGetEnumAttributeValue(alignment)),
          constantOperand(call, 3) != 0};
}

/// Moves the largest units that the length and the alignments allow, so that words stay words.
class BulkOperation {
 public:
  BulkOperation(Builder& ir, IrValue call)
      : ir_(ir),
        call_(call),
        isFill_(isCallOf(call, "llvm.memset")),
        target_(argumentPlace(call, 0)),
        source_(isFill_ ? target_ : argumentPlace(call, 1)),
        unit_(std::min({knownFactor(LLVMGetOperand(call, 2)), target_.alignment, source_.alignment})) {}

  void expand() {
    LLVMPositionBuilderBefore(ir_.get(), call_);
    IrValue length = ir_.resize(LLVMGetOperand(call_, 2), ir_.intType(64));
    IrValue count = ir_.binary(LLVMLShr, length, std::countr_zero(unit_));
    if (LLVMIsAConstantInt(count) != nullptr && LLVMConstIntGetZExtValue(count) <= kMostUnrolledUnits) {
      unroll(LLVMConstIntGetZExtValue(count));
    } else {
      loop(count);
    }
    LLVMInstructionEraseFromParent(call_);
  }

 private:
  IrValue read(IrValue index) {
    IrType type = ir_.intType(8 * unit_);
    if (!isFill_) return ir_.load(type, ir_.element(source_, index, unit_));
    return ir_.binary(LLVMMul, ir_.resize(LLVMGetOperand(call_, 1), type), 0x01010101);
  }

  void write(IrValue index, IrValue value) { ir_.store(value, ir_.element(target_, index, unit_)); }

  /// Reads all before it writes any, in case the two overlap.
  void unroll(uint64_t count) {
    std::vector<IrValue> units;
    for (uint64_t index = 0; index < count; ++index) units.push_back(read(ir_.i64(index)));
    for (uint64_t index = 0; index < count; ++index) write(ir_.i64(index), units[index]);
  }

  void loop(IrValue count) {
    splitBefore(ir_, call_);
    ir_.countedLoop(count, [&](IrValue step) {
      IrValue index = isCallOf(call_, "llvm.memmove") ? overlapSafeIndex(step, count) : step;
      write(index, read(index));
    });
    ir_.jump(LLVMGetInstructionParent(call_));
  }

  /// Counts down when moving up.
  IrValue overlapSafeIndex(IrValue step, IrValue count) {
    IrValue from = ir_.inSpace(source_.pointer, 0);
    IrValue movesUp = ir_.compare(LLVMIntULT, from, ir_.inSpace(target_.pointer, 0));
    return ir_.select(movesUp, ir_.binary(LLVMAdd, count, ir_.bitNot(step)), step);
  }

  Builder& ir_;
  IrValue call_;
  bool isFill_;
  Place target_;
  Place source_;
  uint32_t unit_;
};

// ---- Integers of odd widths

bool isOddInteger(IrType type) {
  return isInteger(type) && (bitsOf(type) < 8 || !std::has_single_bit(bitsOf(type)));
}

/// Calls `visit(offset, type)` for each piece of the bytes that hold an integer of `type`.
template <typename Visit>
void forEachPiece(const Builder& ir, IrType type, Visit visit) {
  const unsigned size = (bitsOf(type) + 7) / 8;
  for (unsigned offset = 0; offset < size; offset += std::bit_floor(size - offset)) {
    visit(offset, ir.intType(8 * std::bit_floor(size - offset)));
  }
}

void splitLoad(Builder& ir, IrValue load) {
  std::vector<IrValue> pieces;
  forEachPiece(ir, LLVMTypeOf(load), [&](unsigned offset, IrType piece) {
    pieces.push_back(ir.load(piece, ir.at(placeOf(load), offset)));
  });
  replaceAndErase(load, ir.resize(joinBits(ir, pieces), LLVMTypeOf(load)));
}

void splitStore(Builder& ir, IrValue store) {
  IrValue value = LLVMGetOperand(store, 0);
  forEachPiece(ir, LLVMTypeOf(value), [&](unsigned offset, IrType piece) {
    IrValue bits = bitField(ir, value, 8 * offset, piece);
    ir.store(bits, ir.at(placeOf(store), offset));
  });
  LLVMInstructionEraseFromParent(store);
}

}  // namespace

void expandBulkMemory(IrValue function) {
  Builder ir(LLVMGetGlobalParent(function));
  for (IrValue instruction : instructionsOf(function)) {
    if (LLVMIsAMemIntrinsic(instruction) != nullptr) BulkOperation(ir, instruction).expand();
  }
}

void splitOddAccesses(IrValue function) {
  Builder ir(LLVMGetGlobalParent(function));
  for (IrValue instruction : instructionsOf(function)) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMPositionBuilderBefore(ir.get(), instruction);
    if (opcode == LLVMLoad && isOddInteger(LLVMTypeOf(instruction))) {
      splitLoad(ir, instruction);
    } else if (opcode == LLVMStore && isOddInteger(LLVMTypeOf(LLVMGetOperand(instruction, 0)))) {
      splitStore(ir, instruction);
    }
  }
}

}  // namespace kzig::codegen::legalize
