#include "device/sim/passes.h"
#include "device/sim/services.h"

namespace kzig::device::sim {
namespace {

/// LLVM's number for the scope that takes in every thread of the host.
constexpr unsigned kSystemScope = 1;

/// The intrinsic that says what both GPUs do, where `name` leaves it to the target; else nothing.
std::string_view exactIntrinsicFor(std::string_view name) {
  if (name.starts_with("llvm.fmuladd.")) return "llvm.fma";
  // These two put -0 below +0.
  if (name.starts_with("llvm.minnum.")) return "llvm.minimumnum";
  if (name.starts_with("llvm.maxnum.")) return "llvm.maximumnum";
  return {};
}

bool readsWhatOthersWrite(IrValue instruction) {
  if (LLVMGetFirstUse(instruction) == nullptr) return false;
  return LLVMIsAtomic(instruction) != 0 ||
         (LLVMIsALoadInst(instruction) != nullptr && LLVMGetVolatile(instruction) != 0);
}

}  // namespace

void pinFloatResults(Rewriter& rewriter) {
  codegen::Builder& ir = rewriter.ir;
  for (IrValue instruction : rewriter.instructions()) {
    if (LLVMCanValueUseFastMathFlags(instruction) == 0) continue;
    rewriter.moveTo(instruction);
    const std::string_view intrinsic = intrinsicNameOf(instruction);
    const std::string_view exact = exactIntrinsicFor(intrinsic);
    if (!exact.empty()) {
      rewriter.replaceWith(
          ir.call(ir.declareIntrinsic(exact, {LLVMTypeOf(instruction)}), argumentsOf(instruction)));
      continue;
    }
    // The flags would let the host fuse and approximate as it can. The C API cannot clear them.
    if (LLVMGetFastMathFlags(instruction) == LLVMFastMathNone) continue;
    if (!intrinsic.empty()) {
      rewriter.replaceWith(ir.call(LLVMGetCalledValue(instruction), argumentsOf(instruction)));
    } else if (LLVMIsABinaryOperator(instruction) != nullptr) {
      const std::vector<IrValue> operands = operandsOf(instruction);
      rewriter.replaceWith(ir.binary(LLVMGetInstructionOpcode(instruction), operands[0], operands[1]));
    }
  }
}

void adaptAtomics(Rewriter& rewriter) {
  for (IrValue instruction : rewriter.instructions()) {
    if (LLVMIsAtomic(instruction) != 0) LLVMSetAtomicSyncScopeID(instruction, kSystemScope);
    if (!readsWhatOthersWrite(instruction)) continue;
    rewriter.moveTo(instruction);
    rewriter.callService(poll, {});
  }
}

void guardUnreachable(Rewriter& rewriter) {
  for (IrValue instruction : rewriter.instructions()) {
    if (LLVMIsAUnreachableInst(instruction) == nullptr) continue;
    rewriter.moveTo(instruction);
    rewriter.callService(reachUnreachable, {});
  }
}

}  // namespace kzig::device::sim
