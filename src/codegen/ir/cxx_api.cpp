#include "codegen/ir/cxx_api.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "support/bug.h"
#include "support/failure.h"

namespace kzig::codegen {

LlvmMessage readDiagnostic(LLVMDiagnosticInfoRef info) {
  const llvm::DiagnosticInfo* diagnostic = llvm::unwrap(info);
  if (const auto* parsing = llvm::dyn_cast<llvm::DiagnosticInfoSrcMgr>(diagnostic)) {
    return {parsing->getSMDiag().getMessage().str(), parsing->getLocCookie()};
  }
  if (const auto* operands = llvm::dyn_cast<llvm::DiagnosticInfoInlineAsm>(diagnostic)) {
    return {operands->getMsgStr().str(), operands->getLocCookie()};
  }
  if (const auto* unsupported = llvm::dyn_cast<llvm::DiagnosticInfoUnsupported>(diagnostic)) {
    return {unsupported->getMessage().str(), 0, unsupported->getFunction().getName().str()};
  }
  LlvmMessage message;
  llvm::raw_string_ostream stream(message.text);
  llvm::DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
  if (const auto* limit = llvm::dyn_cast<llvm::DiagnosticInfoResourceLimit>(diagnostic)) {
    message.function = limit->getFunction().getName().str();
  }
  return message;
}

LLVMModuleRef parseWithLayout(LLVMContextRef context, std::string_view bitcode, std::string_view layout) {
  const llvm::ParserCallbacks callbacks(
      [&](llvm::StringRef /*triple*/, llvm::StringRef /*stated*/) { return std::string(layout); });
  llvm::Expected<std::unique_ptr<llvm::Module>> module =
      llvm::parseBitcodeFile({bitcode, "bitcode"}, *llvm::unwrap(context), callbacks);
  if (!module) throw Failure(llvm::toString(module.takeError()));
  return llvm::wrap(module->release());
}

LLVMValueRef declareIntrinsicOfType(LLVMModuleRef module, unsigned id, LLVMTypeRef functionType) {
  llvm::SmallVector<llvm::Type*> overloads;
  if (!llvm::Intrinsic::getIntrinsicSignature(id, llvm::unwrap<llvm::FunctionType>(functionType),
                                              overloads)) {
    return nullptr;
  }
  return llvm::wrap(llvm::Intrinsic::getOrInsertDeclaration(llvm::unwrap(module), id, overloads));
}

bool isTargetIntrinsic(unsigned id) { return llvm::Intrinsic::isTargetIntrinsic(id); }

std::optional<std::string> checkConstraints(LLVMTypeRef functionType, std::string_view constraints) {
  llvm::Error error = llvm::InlineAsm::verify(llvm::unwrap<llvm::FunctionType>(functionType), constraints);
  if (!error) return std::nullopt;
  return llvm::toString(std::move(error));
}

void skipQuadraticPasses(LLVMContextRef context) {
  struct Gate final : llvm::OptPassGate {
    bool isEnabled() const override { return true; }
    bool shouldRunPass(llvm::StringRef pass, llvm::StringRef /*subject*/) const override {
      return pass != "slsr" && pass != "nary-reassociate";
    }
  };
  static Gate gate;
  llvm::unwrap(context)->setOptPassGate(gate);
}

std::string functionInPass() {
  // The two pass managers write `on function '@name'` and `on function "name"`.
  const llvm::Regex mention(R"(on function ['"]@?"?([^'"]+))");
  const auto* entry = static_cast<const llvm::PrettyStackTraceEntry*>(llvm::SavePrettyStackState());
  for (; entry != nullptr; entry = entry->getNextEntry()) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    entry->print(stream);
    llvm::SmallVector<llvm::StringRef, 2> groups;
    if (mention.match(text, &groups)) return groups[1].str();
  }
  return {};
}

void forgetRunningPasses() { llvm::RestorePrettyStackState(nullptr); }

LLVMModuleRef cloneDefinitions(LLVMModuleRef module, const std::unordered_set<LLVMValueRef>& symbols) {
  llvm::ValueToValueMapTy copies;
  std::unique_ptr<llvm::Module> clone =
      llvm::CloneModule(*llvm::unwrap(module), copies,
                        [&](const llvm::GlobalValue* symbol) { return symbols.contains(wrap(symbol)); });
  for (llvm::GlobalValue& symbol : llvm::make_early_inc_range(clone->global_values())) {
    if (symbol.isDeclaration() && symbol.use_empty()) symbol.eraseFromParent();
  }
  return llvm::wrap(clone.release());
}

KindsOfValues kindsOfValuesIn(LLVMValueRef function) {
  KindsOfValues kinds;
  const auto note = [&](const llvm::Type* type) {
    kinds.hasVectors = kinds.hasVectors || type->isVectorTy();
    kinds.hasFloats = kinds.hasFloats || type->isFPOrFPVectorTy();
    kinds.hasLongIntegers = kinds.hasLongIntegers || (type->isIntegerTy() && type->getIntegerBitWidth() > 64);
  };
  for (const llvm::BasicBlock& block : *llvm::unwrap<llvm::Function>(function)) {
    for (const llvm::Instruction& instruction : block) {
      note(instruction.getType());
      if (instruction.isCast()) note(instruction.getOperand(0)->getType());
    }
  }
  return kinds;
}

void inlineCall(LLVMValueRef call) {
  llvm::InlineFunctionInfo info;
  const llvm::InlineResult result =
      llvm::InlineFunction(*llvm::unwrap<llvm::CallBase>(call), info, /*MergeAttributes=*/false,
                           /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false);
  invariant(result.isSuccess(), "LLVM cannot inline the call");
}

void expandConstantUses(LLVMValueRef global) {
  llvm::convertUsersOfConstantsToInstructions({llvm::unwrap<llvm::Constant>(global)});
}

KnownZeros knownZerosOf(LLVMModuleRef module, LLVMValueRef value) {
  const llvm::KnownBits known =
      llvm::computeKnownBits(llvm::unwrap(value), llvm::unwrap(module)->getDataLayout());
  return {known.countMinLeadingZeros(), known.countMinTrailingZeros()};
}

LLVMValueRef foldLoad(LLVMValueRef global, LLVMTypeRef type, uint64_t offset) {
  auto* variable = llvm::unwrap<llvm::GlobalVariable>(global);
  return llvm::wrap(llvm::ConstantFoldLoadFromConst(variable->getInitializer(), llvm::unwrap(type),
                                                    llvm::APInt(64, offset), variable->getDataLayout()));
}

void replaceInitializer(LLVMValueRef global, LLVMValueRef initializer) {
  llvm::unwrap<llvm::GlobalVariable>(global)->replaceInitializer(llvm::unwrap<llvm::Constant>(initializer));
}

void makeNonAtomic(LLVMValueRef access) {
  if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(llvm::unwrap(access))) {
    llvm::lowerAtomicRMWInst(update);
  } else if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(llvm::unwrap(access))) {
    llvm::lowerAtomicCmpXchgInst(exchange);
  } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(llvm::unwrap(access))) {
    load->setAtomic(llvm::AtomicOrdering::NotAtomic);
  } else {
    llvm::unwrap<llvm::StoreInst>(access)->setAtomic(llvm::AtomicOrdering::NotAtomic);
  }
}

void markDsoLocal(LLVMValueRef symbol) { llvm::unwrap<llvm::GlobalValue>(symbol)->setDSOLocal(true); }

void copyThreadLocality(LLVMValueRef alias, LLVMValueRef aliased) {
  llvm::unwrap<llvm::GlobalValue>(alias)->setThreadLocal(
      llvm::unwrap<llvm::GlobalValue>(aliased)->isThreadLocal());
}

}  // namespace kzig::codegen
