#include <llvm-c/Target.h>

#include <algorithm>
#include <bit>

#include "codegen/ir/constants.h"
#include "codegen/ir/cxx_api.h"
#include "codegen/ir/inventory.h"
#include "codegen/llvm/workarounds/rewrites.h"
#include "support/rounding.h"

namespace kzig::codegen::workarounds {
namespace {

/// From this many bytes on, LLVM makes a loop of a copy.
constexpr uint64_t kLongCopy = 128;
/// The base 2 logarithm of the bytes of the widest load.
constexpr unsigned kWidestAccess = 4;

/// If a term of an `f32` sum is at least this large, a subnormal one cannot show in the sum, nor can the sum
/// be one.
constexpr double kAbsorbsSubnormals = 0x1p-100;

Place placeOfArgument(IrValue copy, unsigned index) {
  return {LLVMGetOperand(copy, index), alignmentOfArgument(copy, index), constantOperand(copy, 3) != 0};
}

/// A sum that leaves the bits as they are, as adding zero nearly always does, is not written, and so never
/// has to be tried again.
IrValue addByExchanges(Builder& ir, IrValue update) {
  IrValue term = LLVMGetOperand(update, 1);
  IrType word = ir.intType(32);
  const Place place = {LLVMGetOperand(update, 0), sizeof(float)};
  const unsigned scope = LLVMGetAtomicSyncScopeID(update);
  IrValue first = ir.load(word, place);
  LLVMSetOrdering(first, LLVMAtomicOrderingMonotonic);
  LLVMSetAtomicSyncScopeID(first, scope);

  IrBlock before = ir.currentBlock();
  IrBlock retry = ir.newBlock("retry");
  IrBlock exchange = ir.newBlock("exchange");
  IrBlock done = ir.newBlock("added");
  ir.jump(retry);
  ir.start(retry);
  IrValue seen = ir.phi(word);
  IrValue old = ir.cast(LLVMBitCast, seen, LLVMTypeOf(term));
  IrValue sum = ir.cast(LLVMBitCast, ir.binary(LLVMFAdd, old, term), word);
  ir.branch(ir.compare(LLVMIntEQ, sum, seen), done, exchange);
  ir.start(exchange);
  IrValue outcome = LLVMBuildAtomicCmpXchgSyncScope(
      ir.get(), place.pointer, seen, sum, LLVMGetOrdering(update), LLVMAtomicOrderingMonotonic, scope);
  Builder::addIncoming(seen, first, before);
  Builder::addIncoming(seen, ir.member(outcome, 0), exchange);
  ir.branch(ir.member(outcome, 1), done, retry);
  ir.start(done);
  return old;
}

/// The optimiser splits a variable into the types with which it is accessed.
bool isOddScalar(IrType type) {
  if (isVector(type)) return !isPointer(laneType(type));
  if (isInteger(type))
    return laneBits(type) < 8 || laneBits(type) > 64 || !std::has_single_bit(laneBits(type));
  return LLVMGetTypeKind(type) == LLVMHalfTypeKind;
}

}  // namespace

void loadWholeBytes(Builder& ir, IrValue instruction) {
  IrType type = LLVMTypeOf(instruction);
  if (LLVMIsALoadInst(instruction) == nullptr || !isVector(type) || !isInteger(laneType(type))) return;
  const unsigned bits = totalBits(type);
  if (bits % 8 == 0) return;
  IrValue bytes = reloadAsInteger(ir, instruction, roundUp(bits, 8));
  replaceAndErase(instruction, ir.cast(LLVMBitCast, ir.resize(bytes, ir.intType(bits)), type));
}

void expandMemmove(Builder& ir, IrValue instruction) {
  if (LLVMIsAMemMoveInst(instruction) == nullptr) return;
  IrValue size = LLVMGetOperand(instruction, 2);
  if (LLVMIsAConstantInt(size) != nullptr && LLVMConstIntGetZExtValue(size) < kLongCopy) return;

  const Place to = placeOfArgument(instruction, 0);
  const Place from = placeOfArgument(instruction, 1);
  const unsigned aligned = std::countr_zero(to.alignment | from.alignment);
  const unsigned shift = std::min({kWidestAccess, aligned, knownZerosOf(ir.module(), size).trailing});
  const uint32_t stride = 1U << shift;
  IrType piece = stride <= 8 ? ir.intType(8 * stride) : LLVMVectorType(ir.intType(64), stride / 8);

  IrBlock rest = LLVMGetInstructionParent(instruction);
  splitBefore(ir, instruction);
  IrValue count = ir.resize(ir.binary(LLVMLShr, size, shift), ir.intType(64));
  IrValue goesBackwards = ir.compare(LLVMIntUGT, ir.inSpace(to.pointer, 0), ir.inSpace(from.pointer, 0));
  ir.countedLoop(count, [&](IrValue round) {
    IrValue index = ir.select(goesBackwards, ir.binary(LLVMAdd, count, ir.bitNot(round)), round);
    IrValue value = ir.load(piece, ir.element(from, index, stride));
    ir.store(value, ir.element(to, index, stride));
  });
  ir.jump(rest);
  LLVMInstructionEraseFromParent(instruction);
}

void freezeLargeStore(Builder& ir, IrValue instruction) {
  if (LLVMIsAStoreInst(instruction) == nullptr) return;
  IrValue value = LLVMGetOperand(instruction, 0);
  if (LLVMStoreSizeOfType(LLVMGetModuleDataLayout(ir.module()), LLVMTypeOf(value)) < kLongCopy) return;
  LLVMSetOperand(instruction, 0, LLVMBuildFreeze(ir.get(), value, ""));
}

void keepSubnormalsInAtomicAdd(Builder& ir, IrValue instruction) {
  if (LLVMIsAAtomicRMWInst(instruction) == nullptr ||
      LLVMGetAtomicRMWBinOp(instruction) != LLVMAtomicRMWBinOpFAdd ||
      LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMFloatTypeKind ||
      addressSpaceOf(underlyingObject(LLVMGetOperand(instruction, 0))) == kSharedSpace) {
    return;
  }
  IrValue size = ir.overloaded("llvm.fabs", {LLVMGetOperand(instruction, 1)});
  IrValue isTiny =
      LLVMBuildFCmp(ir.get(), LLVMRealOLT, size, floatConstant(LLVMTypeOf(size), kAbsorbsSubnormals), "");
  replaceWithBranch(
      ir, instruction, isTiny, [&] { return addByExchanges(ir, instruction); },
      [&] { return emitCopy(ir, instruction); });
}

void spellInitializersAsBytes(LLVMModuleRef module) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
  for (IrValue global : globalsOf(module)) {
    IrValue initial = LLVMGetInitializer(global);
    if (initial == nullptr || LLVMIsUndef(initial) != 0 || !isOddScalar(LLVMTypeOf(initial)) ||
        !globalsIn(initial).empty()) {
      continue;
    }
    std::string bytes(LLVMABISizeOfType(layout, LLVMTypeOf(initial)), '\0');
    writeConstant(layout, initial, {}, bytes);
    LLVMSetAlignment(global, LLVMPreferredAlignmentOfGlobal(layout, global));
    replaceInitializer(
        global, LLVMConstStringInContext2(LLVMGetModuleContext(module), bytes.data(), bytes.size(), 1));
  }
}

}  // namespace kzig::codegen::workarounds
