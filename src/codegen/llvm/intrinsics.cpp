/// Calls of `extern fn @"llvm.*"`. LLVM trusts its input, so everything about one is checked here.

#include <algorithm>
#include <array>
#include <vector>

#include "codegen/ir/cxx_api.h"
#include "codegen/llvm/instructions.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

using air::Inst;

/// A name that earlier versions of LLVM had, and that existing kernels still use.
struct FormerName {
  std::string_view former;
  std::string_view current;
  /// The current intrinsic takes the number of a barrier, where the former always meant barrier 0.
  bool gainsZero = false;
};

constexpr std::array kFormerNames = {
    FormerName{"llvm.nvvm.barrier0", "llvm.nvvm.barrier.cta.sync.aligned.all", true},
    FormerName{"llvm.nvvm.barrier.n", "llvm.nvvm.barrier.cta.sync.aligned.all"},
    FormerName{"llvm.nvvm.bar.sync", "llvm.nvvm.barrier.cta.sync.aligned.all"},
    FormerName{"llvm.nvvm.barrier.sync", "llvm.nvvm.barrier.cta.sync.all"},
};

unsigned findIntrinsic(const Frame& frame, std::string_view name) {
  const unsigned id = LLVMLookupIntrinsicID(name.data(), name.size());
  if (id == 0) throw Failure(fmt::format("LLVM has no intrinsic named '{}'", name));
  if (isTargetIntrinsic(id) && !name.starts_with(frame.unit.platform.traits.intrinsicPrefix)) {
    throw Failure(fmt::format("intrinsic '{}' is not available on {}", name, frame.unit.target.arch));
  }
  return id;
}

/// Null if the Zig types have no counterpart.
IrType functionTypeOf(Frame& frame, Type result, std::span<const IrValue> arguments) {
  const Shape& shape = frame.unit.shapes.of(result);
  if (shape.isInMemory()) return nullptr;
  std::vector<IrType> results;
  for (const Leaf& leaf : shape.leaves()) results.push_back(leaf.inRegister);
  std::vector<IrType> parameters(arguments.size());
  std::ranges::transform(arguments, parameters.begin(), LLVMTypeOf);
  return LLVMFunctionType(frame.ir.tupleType(results), parameters.data(), parameters.size(), 0);
}

void checkImmediates(const Builder& ir, IrValue intrinsic, std::span<const IrValue> arguments,
                     std::string_view name) {
  const unsigned immediate = LLVMGetEnumAttributeKind(ir.attribute("immarg"));
  for (unsigned index = 0; index < arguments.size(); ++index) {
    IrValue argument = arguments[index];
    const bool isNumber = LLVMIsAConstantInt(argument) != nullptr || LLVMIsAConstantFP(argument) != nullptr;
    if (!isNumber && LLVMGetEnumAttributeAtIndex(intrinsic, index + 1, immediate) != nullptr) {
      throw Failure(fmt::format("argument {} of intrinsic '{}' must be comptime-known", index + 1, name));
    }
  }
}

}  // namespace

bool isIntrinsic(const Function& function) { return function.external.name.text().starts_with("llvm."); }

Lowered lowerIntrinsicCall(Frame& frame, const Inst& inst, const Function& callee) {
  Builder& ir = frame.ir;
  const std::string_view written = callee.external.name.text();
  const auto* renamed = std::ranges::find(kFormerNames, written, &FormerName::former);
  const bool isRenamed = renamed != kFormerNames.end();
  const unsigned id = findIntrinsic(frame, isRenamed ? renamed->current : written);

  std::vector<IrValue> arguments;
  if (isRenamed && renamed->gainsZero) arguments.push_back(ir.i32(0));
  const std::span<const air::Ref> operands = inst.operands.subspan(1);
  const bool takesScalars = std::ranges::all_of(
      operands, [](air::Ref operand) { return isScalar(operand.type()) && operand.type().hasRuntimeBits(); });
  if (takesScalars) {
    for (const air::Ref operand : operands) arguments.push_back(scalarOf(frame, operand));
  }
  IrType type = takesScalars ? functionTypeOf(frame, inst.type, arguments) : nullptr;
  IrValue intrinsic = type != nullptr ? declareIntrinsicOfType(ir.module(), id, type) : nullptr;
  if (intrinsic == nullptr)
    throw Failure(fmt::format("intrinsic '{}' cannot have type '{}'", written, callee.type));
  checkImmediates(ir, intrinsic, arguments, written);
  std::vector<IrValue>& named = frame.unit.namedIntrinsics;
  if (std::ranges::count(named, intrinsic) == 0) named.push_back(intrinsic);

  size_t length = 0;
  const char* baseName = LLVMIntrinsicCopyOverloadedName2(ir.module(), id, nullptr, 0, &length);
  frame.unit.blame.claim({baseName, length}, inst.origin);
  LLVMDisposeMessage(forCApi(baseName));

  IrValue call = ir.call(intrinsic, arguments);
  Lowered result;
  std::ranges::copy(ir.members(call, frame.unit.shapes.of(inst.type).leaves().size()), result.leaves.begin());
  return result;
}

}  // namespace kzig::codegen
