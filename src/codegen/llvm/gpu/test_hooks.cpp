#include "codegen/llvm/gpu/test_hooks.h"

namespace kzig::codegen {
namespace {

/// The calls are direct, since on SPIR-V a test in a table would be a possible callee of the tests' own calls
/// through pointers.
void buildCallTest(Unit& unit, Builder& ir, IrValue index, std::span<const Function* const> tests) {
  IrBlock none = ir.newBlock("none");
  IrValue choice = LLVMBuildSwitch(ir.get(), index, none, 0);
  for (uint32_t number = 0; const Function* test : tests) {
    ir.start(ir.newBlock("test"));
    LLVMAddCase(choice, ir.i32(number++), ir.currentBlock());
    const FunctionAbi abi = abiOf(unit, test->type.signature());
    const std::vector<IrValue> site(abi.passesSite ? 1 : 0, ir.i32(0));
    IrValue error = ir.call(unit.symbols.addressOf(*test), site);
    applyAbi(unit, abi, error);
    // Inlining hundreds of tests into one function would only make the optimiser slow.
    LLVMAddCallSiteAttribute(error, LLVMAttributeFunctionIndex, ir.attribute("noinline"));
    LLVMBuildRet(ir.get(), ir.resize(error, ir.intType(32)));
  }
  ir.start(none);
  LLVMBuildRet(ir.get(), ir.i32(0));
}

}  // namespace

IrValue defineTestHook(Unit& unit, Name name) {
  const bool callsTest = name.text() == "kzig_call_test";
  const std::optional<TestBatch>& batch = unit.options.testBatch;
  if (!batch || (!callsTest && name.text() != "kzig_test_is_shaped")) return nullptr;

  Builder ir(unit.ir.module());
  IrType word = ir.intType(32);
  IrValue hook = unit.symbols.addHelper(name.text(), LLVMFunctionType(word, &word, callsTest ? 1 : 0, 0));
  ir.startFunction(hook);
  if (callsTest) {
    ir.addFunctionAttribute(hook, "convergent");
    buildCallTest(unit, ir, LLVMGetParam(hook, 0), batch->tests);
  } else {
    LLVMBuildRet(ir.get(), ir.i32(batch->isShaped ? 1 : 0));
  }
  return hook;
}

}  // namespace kzig::codegen
