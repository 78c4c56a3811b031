#include "codegen/legalize/ir.h"

#include <algorithm>
#include <string>

#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen::legalize {

std::vector<IrValue> kernelsOf(LLVMModuleRef module) {
  std::vector<IrValue> kernels = functionsOf(module);
  std::erase_if(kernels,
                [](IrValue function) { return LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv; });
  return kernels;
}

std::vector<uint32_t> metadataNumbers(IrValue symbol, std::string_view kind) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(symbol));
  const unsigned wanted = LLVMGetMDKindIDInContext(context, kind.data(), kind.size());
  size_t count = 0;
  LLVMValueMetadataEntry* entries = LLVMGlobalCopyAllMetadata(symbol, &count);
  std::vector<uint32_t> numbers;
  for (unsigned index = 0; index < count; ++index) {
    if (LLVMValueMetadataEntriesGetKind(entries, index) != wanted) continue;
    IrValue node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, index));
    for (IrValue number : operandsOf(node)) numbers.push_back(LLVMConstIntGetZExtValue(number));
  }
  LLVMDisposeValueMetadataEntries(entries);
  return numbers;
}

IrValue callPure(Builder& ir, std::string_view name, IrType result,
                 std::initializer_list<IrValue> arguments) {
  const std::string symbol =
      isPointer(result) ? fmt::format("{}.p{}", name, LLVMGetPointerAddressSpace(result))
                        : fmt::format("{}.{}{}", name, isInteger(result) ? 'i' : 'f', bitsOf(result));
  IrValue call = callByName(ir, symbol, result, arguments);
  for (const std::string_view attribute : {"memory", "nounwind", "willreturn"}) {
    ir.addFunctionAttribute(LLVMGetCalledValue(call), attribute);
  }
  return call;
}

}  // namespace kzig::codegen::legalize
