#include "codegen/llvm/gpu/stack_atomics.h"

#include "codegen/ir/cxx_api.h"
#include "codegen/ir/edit.h"

namespace kzig::codegen {
namespace {

constexpr unsigned kGenericSpace = 0;
constexpr unsigned kStackSpace = 5;

void lowerWithTest(Builder& ir, IrValue access, Arch arch) {
  LLVMPositionBuilderBefore(ir.get(), access);
  IrValue isOnStack =
      ir.intrinsic(arch == Arch::nvptx64 ? "llvm.nvvm.isspacep.local" : "llvm.amdgcn.is.private", {},
                   {LLVMGetOperand(access, addressOperandOf(access))});
  IrValue plain = nullptr;
  const auto emitAtomic = [&] {
    IrValue atomic = emitCopy(ir, access);
    // Or else amdgcn's code generator would test again.
    ir.setMetadata(atomic, "noalias.addrspace",
                   ir.metadataOf({ir.i32(kStackSpace), ir.i32(kStackSpace + 1)}));
    return atomic;
  };
  replaceWithBranch(ir, access, isOnStack, [&] { return plain = emitCopy(ir, access); }, emitAtomic);
  makeNonAtomic(plain);
}

}  // namespace

void lowerStackAtomics(LLVMModuleRef module, Arch arch) {
  Builder ir(module);
  for (IrValue access : instructionsOf(module)) {
    if (LLVMIsAtomic(access) == 0 || LLVMIsAFenceInst(access) != nullptr) continue;
    IrValue address = LLVMGetOperand(access, addressOperandOf(access));
    IrValue object = underlyingObject(address);
    if (LLVMIsAAllocaInst(object) != nullptr || addressSpaceOf(address) == kStackSpace) {
      makeNonAtomic(access);
    } else if (addressSpaceOf(address) == kGenericSpace &&
               (addressSpaceOf(object) == kGenericSpace || addressSpaceOf(object) == kStackSpace)) {
      lowerWithTest(ir, access, arch);
    }
  }
}

}  // namespace kzig::codegen
