#include "codegen/llvm/cpu/plain_forms.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace kzig::codegen {
namespace {

using IrBuilder = llvm::IRBuilder<>;

/// Whether x86 has a conditional move for it.
bool isMovable(const llvm::Type* type) {
  return type->isIntegerTy(16) || type->isIntegerTy(32) || type->isIntegerTy(64);
}

llvm::Value* compareBools(IrBuilder& ir, llvm::ICmpInst& comparison) {
  llvm::Value* left = comparison.getOperand(0);
  llvm::Value* right = comparison.getOperand(1);
  if (!comparison.isEquality() || !left->getType()->isIntegerTy(1)) return nullptr;
  ir.SetInsertPoint(&comparison);
  if (llvm::isa<llvm::Constant>(left)) std::swap(left, right);
  if (comparison.getPredicate() == llvm::ICmpInst::ICMP_EQ) right = ir.CreateNot(right);
  return llvm::PatternMatch::match(right, llvm::PatternMatch::m_Zero()) ? left : ir.CreateXor(left, right);
}

llvm::Value* chooseExtreme(IrBuilder& ir, llvm::MinMaxIntrinsic& call) {
  if (!isMovable(call.getType())) return nullptr;
  ir.SetInsertPoint(&call);
  llvm::Value* takesLeft = ir.CreateICmp(call.getPredicate(), call.getLHS(), call.getRHS());
  return ir.CreateSelect(takesLeft, call.getLHS(), call.getRHS());
}

llvm::Value* saturate(IrBuilder& ir, llvm::SaturatingInst& call) {
  llvm::Type* type = call.getType();
  if (call.isSigned() || !isMovable(type)) return nullptr;
  ir.SetInsertPoint(&call);
  llvm::Value* wrapped = ir.CreateBinOp(call.getBinaryOp(), call.getLHS(), call.getRHS());
  if (call.getBinaryOp() == llvm::Instruction::Add)
    return ir.CreateSelect(ir.CreateICmpULT(wrapped, call.getLHS()), llvm::Constant::getAllOnesValue(type),
                           wrapped);
  return ir.CreateSelect(ir.CreateICmpULT(call.getLHS(), call.getRHS()), llvm::Constant::getNullValue(type),
                         wrapped);
}

/// Null if there is none.
llvm::Value* plainFormOf(IrBuilder& ir, llvm::Instruction& instruction) {
  if (auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) return compareBools(ir, *comparison);
  if (auto* call = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction)) return chooseExtreme(ir, *call);
  if (auto* call = llvm::dyn_cast<llvm::SaturatingInst>(&instruction)) return saturate(ir, *call);
  return nullptr;
}

}  // namespace

void spellPlainly(Builder& ir, IrValue instruction) {
  auto& original = *llvm::unwrap<llvm::Instruction>(instruction);
  llvm::Value* plain = plainFormOf(*llvm::unwrap(ir.get()), original);
  if (plain == nullptr) return;
  original.replaceAllUsesWith(plain);
  original.eraseFromParent();
}

}  // namespace kzig::codegen
