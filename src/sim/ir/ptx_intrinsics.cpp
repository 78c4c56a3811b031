// NVIDIA's intrinsics. Each is compiled as a function that takes and gives words, and the PTX of that
// function is translated in the place of the call. So the table of PTX defines them all.

#include <llvm-c/BitWriter.h>

#include <algorithm>

#include "codegen/ir/context.h"
#include "codegen/llvm/code_generator.h"
#include "codegen/llvm/machine.h"
#include "codegen/llvm/module.h"
#include "sim/ir/ptx_expansion.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::sim {
namespace {

/// This chip has the instructions of all earlier ones.
constexpr const char* kChip = "sm_100";
constexpr const char* kFeatures = "+ptx88";

bool isImmediate(IrValue call, unsigned index) {
  return LLVMGetEnumAttributeAtIndex(LLVMGetCalledValue(call), index + 1, attributeKind("immarg")) != nullptr;
}

std::vector<IrType> resultTypesOf(IrValue call) {
  IrType type = LLVMTypeOf(call);
  if (LLVMGetTypeKind(type) == LLVMVoidTypeKind) return {};
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind) return {type};
  std::vector<IrType> types(LLVMCountStructElementTypes(type));
  LLVMGetStructElementTypes(type, types.data());
  return types;
}

/// Builds that function in a module of its own.
class Wrapper final : public Emitter {
 public:
  Wrapper(LLVMModuleRef module, const Rewriter& rewriter) : Emitter(module), rewriter_(rewriter) {}

  void define(IrValue call) {
    std::vector<IrValue> arguments = argumentsOf(call);
    std::vector<IrType> parameters(arguments.size(), ir.intType(64));
    std::vector<IrType> results(resultTypesOf(call).size(), ir.intType(64));
    IrValue function =
        LLVMAddFunction(ir.module(), "wrapper",
                        LLVMFunctionType(ir.tupleType(results), parameters.data(), parameters.size(), 0));
    ir.startFunction(function);
    for (unsigned index = 0; index < arguments.size(); ++index) {
      if (!isImmediate(call, index))
        arguments[index] = fromWord(LLVMGetParam(function, index), LLVMTypeOf(arguments[index]));
    }
    IrValue intrinsic = LLVMAddFunction(ir.module(), std::string(intrinsicNameOf(call)).c_str(),
                                        LLVMGetCalledFunctionType(call));
    std::vector<IrValue> values = ir.members(ir.call(intrinsic, arguments), results.size());
    for (IrValue& value : values) value = toWord(value);
    LLVMBuildRet(ir.get(), values.empty() ? nullptr : ir.tuple(values));
  }

 private:
  [[noreturn]] void refuse(std::string_view what) const override { rewriter_.refuse(what); }
  Site newSite() override { bug("a wrapper calls no service"); }

  const Rewriter& rewriter_;
};

std::string wrapperBitcode(const Rewriter& rewriter, IrValue call) {
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", rewriter.ir.context());
  LLVMSetTarget(module, LLVMGetTarget(rewriter.ir.module()));
  LLVMSetDataLayout(module, LLVMGetDataLayoutStr(rewriter.ir.module()));
  Wrapper(module, rewriter).define(call);
  std::string bitcode = codegen::takeBuffer(LLVMWriteBitcodeToMemoryBuffer(module));
  LLVMDisposeModule(module);
  return bitcode;
}

/// A failure spoils its context, so this has its own.
std::optional<std::string> compileToPtx(std::string_view bitcode) {
  codegen::initializeLlvmTarget(Arch::nvptx64);
  const codegen::IrContext context;
  LLVMModuleRef module = codegen::parseOwnBitcode(context.get(), bitcode, "wrapper");
  const std::unique_ptr<LLVMOpaqueTargetMachine, decltype(&LLVMDisposeTargetMachine)> machine(
      LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), LLVMGetTarget(module), kChip, kFeatures,
                              LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault),
      LLVMDisposeTargetMachine);
  std::string text;
  try {
    codegen::runGuarded(context.get(), {},
                        [&] { text = codegen::generateCode(machine.get(), module, LLVMAssemblyFile, {}); });
  } catch (const std::exception&) {
    return std::nullopt;
  }
  return text;
}

}  // namespace

const ptx::Function& PtxExpansion::functionFor(IrValue call) {
  std::vector<IrValue> key = {LLVMGetCalledValue(call)};
  for (unsigned index = 0; index < LLVMGetNumArgOperands(call); ++index) {
    if (isImmediate(call, index)) key.push_back(LLVMGetOperand(call, index));
  }
  if (!intrinsics_.contains(key)) {
    std::optional<std::string> text = compileToPtx(wrapperBitcode(rewriter_, call));
    if (!text) rewriter_.refuse(fmt::format("the intrinsic '{}'", intrinsicNameOf(call)));
    intrinsics_[key] = ptx::parseModule(texts_.emplace_back(std::move(*text)));
  }
  return intrinsics_[key].functions.back();
}

void PtxExpansion::expandIntrinsic() {
  IrValue call = rewriter_.position();
  const ptx::Function& function = functionFor(call);
  replaceCall([&](ptx::Body& body) -> IrValue {
    const auto bind = [&](const ptx::Variable& variable) {
      const ptx::ParameterSlot slot = body.newParameter(variable.size);
      body.bind(variable.name, slot);
      return codegen::Place{slot.pointer};
    };
    for (size_t index = 0; index < function.parameters.size(); ++index)
      ir_.store(rewriter_.toWord(LLVMGetOperand(call, index)), bind(function.parameters[index]));
    const codegen::Place words = function.results.empty() ? codegen::Place() : bind(function.results.front());

    exit_ = ir_.newBlock("");
    LLVMInsertExistingBasicBlockAfterInsertBlock(ir_.get(), exit_);
    try {
      body.translateInScope(*function.body);
    } catch (const Failure&) {
      rewriter_.refuse(fmt::format("the intrinsic '{}'", intrinsicNameOf(call)));
    }
    leave();
    LLVMPositionBuilderAtEnd(ir_.get(), std::exchange(exit_, nullptr));

    std::vector<IrValue> results;
    for (IrType type : resultTypesOf(call))
      results.push_back(
          fromBits(ir_.load(ir_.intType(64), ir_.at(words, results.size() * sizeof(uint64_t))), type));
    if (LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMStructTypeKind)
      return results.empty() ? nullptr : results.front();
    IrValue whole = LLVMGetPoison(LLVMTypeOf(call));
    for (unsigned index = 0; index < results.size(); ++index)
      whole = LLVMBuildInsertValue(ir_.get(), whole, results[index], index, "");
    return whole;
  });
}

}  // namespace kzig::sim
