#include "codegen/llvm/cxx_api.h"
#include "codegen/llvm/values.h"
#include "codegen/llvm/x86_64/conventions.h"
#include "support/bug.h"

namespace kzig::codegen {
namespace {

using air::Op;

constexpr PlatformTraits kTraits = {.intrinsicPrefix = "llvm.x86.",
                                    .implicitClobbers = "~{dirflag},~{fpsr},~{flags}"};

void prefetch(Frame& frame, const air::Inst& inst) {
  Builder& ir = frame.ir;
  const uint32_t request = inst.detail.number;
  const bool isData = (request >> 3 & 1) != 0;
  if (!isData) return;
  ir.overloaded("llvm.prefetch", {scalarOf(frame, inst.operands[0]), ir.i32(request & 1),
                                  ir.i32(request >> 1 & 3), ir.i32(1)});
}

class X86Platform final : public Platform {
 public:
  explicit X86Platform(const Target& forTarget) : Platform(forTarget, kTraits) {}

  /// For any other ABI, LLVM hands an `f128` to `sinl` and the like, which take an `f80`. For this one it
  /// calls `sinf128`, as `compiler_rt` names it.
  std::string triple() const override { return "x86_64-unknown-linux-gnu"; }

  unsigned addressSpace(AddressSpace space) const override {
    switch (space) {
      case AddressSpace::gs: return 256;
      case AddressSpace::fs: return 257;
      case AddressSpace::ss: return 258;
      default: return 0;
    }
  }

  std::string passes(OptimizeMode mode) const override {
    if (mode == OptimizeMode::debug) return {};
    return mode == OptimizeMode::small ? "default<Oz>" : "default<O2>";
  }

  FunctionAbi externalAbi(Unit& unit, const Signature& signature,
                          std::span<const Type> arguments) const override {
    return x86_64::conventionAbi(unit, signature, arguments);
  }

  void describeFunction(Unit& unit, const Function& function, IrValue symbol) const override {
    const CallingConvention& convention = function.type.signature().convention;
    if (function.isExtern()) return;
    const Builder& ir = unit.ir;
    constexpr uint64_t kAsynchronous = 2;
    if (unit.options.unwindTables) ir.addFunctionAttribute(symbol, "uwtable", kAsynchronous);
    if (convention.kind == CallingConvention::Kind::naked) return;
    if (!unit.options.omitFramePointer) ir.addFunctionAttribute(symbol, "frame-pointer", "all");
    if (hasSafety(unit.options.optimize)) ir.addFunctionAttribute(symbol, "probe-stack", "inline-asm");
    constexpr uint32_t kStackAlignment = 16;
    if (convention.stackAlignment != 0 && convention.stackAlignment < kStackAlignment) {
      ir.addFunctionAttribute(symbol, "stackrealign", "");
    }
  }

  void describeExport(Unit& unit, IrValue symbol) const override {
    if (unit.options.isExecutable || !unit.options.positionIndependentCode) markDsoLocal(symbol);
  }

  void finishModule(Unit& unit) const override {
    constexpr uint32_t kLargeOffsets = 2;
    if (!unit.options.positionIndependentCode) return;
    unit.ir.addModuleFlag(LLVMModuleFlagBehaviorWarning, "PIC Level", kLargeOffsets);
    if (unit.options.isExecutable)
      unit.ir.addModuleFlag(LLVMModuleFlagBehaviorWarning, "PIE Level", kLargeOffsets);
  }

  Lowered machineInstruction(Frame& frame, const air::Inst& inst) const override {
    Builder& ir = frame.ir;
    const auto asResult = [&](IrValue pointer) {
      return inst.type.isInt() ? ir.cast(LLVMPtrToInt, pointer, ir.intType(64)) : pointer;
    };
    switch (inst.op) {
      case Op::prefetch: prefetch(frame, inst); return {};
      case Op::return_address: return asResult(ir.intrinsic("llvm.returnaddress", {}, {ir.i32(0)}));
      case Op::frame_address:
        return asResult(ir.intrinsic("llvm.frameaddress", {ir.pointerType()}, {ir.i32(0)}));
      case Op::va_start:
      case Op::va_arg:
      case Op::va_copy:
      case Op::va_end: return x86_64::lowerVariadic(frame, inst);
      default: bug("a GPU instruction on a CPU");
    }
  }
};

}  // namespace

std::unique_ptr<Platform> makeX86Platform(const Target& target) {
  return std::make_unique<X86Platform>(target);
}

}  // namespace kzig::codegen
