/// WebAssembly, with the Basic C ABI of its tool conventions.

#include <array>

#include "codegen/llvm/cpu/c_types.h"
#include "codegen/llvm/cpu/platform.h"
#include "codegen/llvm/values.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

using air::Op;
using Kind = Passing::Kind;

constexpr uint32_t kWord = 4;

bool isDirect(Unit& unit, Type type) { return isCScalar(unit, type) || isPlainVector(unit, type); }

/// The scalar that is all there is to a struct, union or array, if there is one.
Type onlyScalarOf(Unit& unit, Type type) {
  constexpr uint64_t kLargestScalar = 16;
  if (type.size() > kLargestScalar) return {};
  const std::vector<Part> parts = membersOf(type).parts;
  const Type first = parts.front().type;
  return parts.size() == 1 && first.size() == type.size() && isDirect(unit, first) ? first : Type();
}

Passing pass(Unit& unit, Type type, Kind indirect) {
  if (!type.hasRuntimeBits()) return {type};
  if (isDirect(unit, type)) return passScalar(unit, type, 8 * kWord);
  if (const Type only = onlyScalarOf(unit, type))
    return {type, Kind::bytes, {{unit.shapes.leafOf(only).inMemory}}};
  return passAddress(unit, type, indirect);
}

FunctionAbi basicAbi(Unit& unit, const CallTypes& call) {
  FunctionAbi abi = {pass(unit, call.result, Kind::reference)};
  for (const Type type : call.arguments) abi.parameters.push_back(pass(unit, type, Kind::scratch_reference));
  return abi;
}

constexpr std::array kConventions = {Convention{"wasm_mvp", LLVMCCallConv, basicAbi}};

class Wasm32Platform final : public CpuPlatform {
 public:
  explicit Wasm32Platform(const Target& forTarget)
      : CpuPlatform(forTarget, {.intrinsicPrefix = "llvm.wasm."}, kConventions) {}

  /// `extern "m" fn` is an import from module `m`. There is no stack to walk or unwind.
  void describeFunction(Unit& unit, const Function& function, IrValue symbol) const override {
    const LinkName& link = function.external;
    if (!link.library || link.library == "c") return;
    unit.ir.addFunctionAttribute(symbol, "wasm-import-module", link.library.text());
    unit.ir.addFunctionAttribute(symbol, "wasm-import-name", link.name.text());
  }

  Lowered machineInstruction(Frame& frame, const air::Inst& inst) const override {
    Builder& ir = frame.ir;
    if (inst.op == Op::return_address) return ir.i32(0);
    if (inst.op == Op::prefetch) return {};
    if (inst.op != Op::wasm_memory_size && inst.op != Op::wasm_memory_grow) {
      return CpuPlatform::machineInstruction(frame, inst);
    }
    if (inst.detail.number != 0)
      throw Failure(fmt::format("there is no memory {}; a module has only memory 0", inst.detail.number));
    if (inst.op == Op::wasm_memory_size)
      return ir.intrinsic("llvm.wasm.memory.size", {ir.intType(32)}, {ir.i32(0)});
    return ir.intrinsic("llvm.wasm.memory.grow", {ir.intType(32)},
                        {ir.i32(0), scalarOf(frame, inst.operands[0])});
  }

 private:
  void takeVariadic(Frame& frame, const Place& list, Type type, const Place& result) const override {
    takeFromSlot(frame, list, {kWord, type.alignment(), pass(frame.unit, type, Kind::reference).isAddress()},
                 type, result);
  }
};

}  // namespace

std::unique_ptr<Platform> makeWasm32Platform(const Target& target) {
  return std::make_unique<Wasm32Platform>(target);
}

}  // namespace kzig::codegen
