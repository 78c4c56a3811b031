/// x86_64: the System V and Windows conventions, and System V's `va_list`.

#include <algorithm>
#include <array>
#include <bit>

#include "codegen/llvm/cpu/c_types.h"
#include "codegen/llvm/cpu/platform.h"
#include "codegen/llvm/cpu/x86_64_classify.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

using x86_64::Classification;
using x86_64::classify;
using x86_64::kIntegerRegisters;
using x86_64::kVectorRegisters;
using Kind = Passing::Kind;

constexpr uint32_t kPromotedBits = 32;

bool passesAsItself(Unit& unit, Type type) {
  return isCScalar(unit, type) || (isPlainVector(unit, type) && type.size() >= 16);
}

Passing passClassified(Unit& unit, Type type, Classification classification) {
  if (passesAsItself(unit, type)) return passScalar(unit, type, kPromotedBits);
  return {type, Kind::bytes, std::move(classification.pieces)};
}

Passing systemVResult(Unit& unit, Type type) {
  if (!type.hasRuntimeBits()) return {type};
  Classification classification = classify(unit, type);
  if (classification.pieces.empty()) return passAddress(unit, type, Kind::reference);
  return passClassified(unit, type, std::move(classification));
}

FunctionAbi systemV(Unit& unit, const CallTypes& call) {
  FunctionAbi abi = {systemVResult(unit, call.result)};
  uint32_t freeIntegers = kIntegerRegisters - (abi.result.isAddress() ? 1 : 0);
  uint32_t freeVectors = kVectorRegisters;
  for (const Type type : call.arguments) {
    if (!type.hasRuntimeBits()) {
      abi.parameters.push_back({type});
      continue;
    }
    Classification wanted = classify(unit, type);
    const bool fits = !wanted.isPassedInMemory() && wanted.integerRegisters <= freeIntegers &&
                      wanted.vectorRegisters <= freeVectors;
    if (fits) {
      freeIntegers -= wanted.integerRegisters;
      freeVectors -= wanted.vectorRegisters;
    }
    // LLVM puts a scalar on the stack by itself, but would split anything else.
    abi.parameters.push_back(fits || isCScalar(unit, type) ? passClassified(unit, type, std::move(wanted))
                                                           : passAddress(unit, type, Kind::stack_copy));
  }
  return abi;
}

/// `indirect` is for all that does not fit one register.
Passing passForWindows(Unit& unit, Type type, Kind indirect) {
  if (!type.hasRuntimeBits()) return {type};
  if (type.size() <= 8 && std::has_single_bit(type.size())) {
    return isCScalar(unit, type) ? passScalar(unit, type) : passWords(unit, type, type.size());
  }
  const bool isVectorResult =
      indirect == Kind::reference && type.size() == 16 && (type.isVector() || type.isInt());
  if (isVectorResult) return {type, Kind::bytes, {{LLVMVectorType(unit.ir.intType(64), 2)}}};
  return passAddress(unit, type, indirect);
}

FunctionAbi windows(Unit& unit, const CallTypes& call) {
  FunctionAbi abi = {passForWindows(unit, call.result, Kind::reference)};
  for (const Type type : call.arguments)
    abi.parameters.push_back(passForWindows(unit, type, Kind::scratch_reference));
  return abi;
}

/// For conventions whose rules for aggregates kzig does not have.
FunctionAbi scalarsOnly(Unit& unit, const CallTypes& call) {
  const auto pass = [&](Type type) {
    if (!type.hasRuntimeBits()) return Passing{type};
    if (passesAsItself(unit, type)) return passScalar(unit, type, kPromotedBits);
    throw Failure(fmt::format("passing '{}' with this calling convention is not supported", type));
  };
  FunctionAbi abi = {pass(call.result)};
  for (const Type type : call.arguments) abi.parameters.push_back(pass(type));
  return abi;
}

/// The C API has no name for it.
constexpr unsigned kPreserveNone = 21;

constexpr std::array kConventions = {
    Convention{"x86_64_sysv", LLVMCCallConv, systemV},
    Convention{"x86_64_win", LLVMWin64CallConv, windows},
    Convention{"x86_64_preserve_none", kPreserveNone, systemV},
    Convention{"x86_64_regcall_v3_sysv", LLVMX86RegCallCallConv, scalarsOnly},
    Convention{"x86_64_vectorcall", LLVMX86VectorCallCallConv, scalarsOnly},
};

/// The fields of a `va_list`.
class VariadicList {
 public:
  VariadicList(Frame& frame, const Place& list) : frame_(frame), ir_(frame.ir), list_(list) {}

  void take(Type type, const Place& result) {
    const Classification wanted = classify(frame_.unit, type);
    if (wanted.isPassedInMemory() || type.size() > kVectorSlot) return takeFromStack(type, result);

    IrValue integerOffset = ir_.load(ir_.intType(32), ir_.at(list_, kIntegerOffset));
    IrValue vectorOffset = ir_.load(ir_.intType(32), ir_.at(list_, kVectorOffset));
    IrValue hasIntegers =
        ir_.compare(LLVMIntULE, integerOffset, kIntegersEnd - wanted.integerRegisters * kIntegerSlot);
    IrValue hasVectors =
        ir_.compare(LLVMIntULE, vectorOffset, kVectorsEnd - wanted.vectorRegisters * kVectorSlot);
    IrBlock saved = ir_.newBlock("in_registers");
    IrBlock stacked = ir_.newBlock("on_stack");
    IrBlock done = ir_.newBlock("taken");
    ir_.branch(ir_.binary(LLVMAnd, hasIntegers, hasVectors), saved, stacked);

    ir_.start(saved);
    for (const Piece& piece : wanted.pieces) {
      IrValue value = takeRegister(piece.type);
      ir_.store(value, ir_.at(result, piece.offset));
    }
    ir_.jump(done);
    ir_.start(stacked);
    takeFromStack(type, result);
    ir_.jump(done);
    ir_.start(done);
  }

 private:
  static constexpr uint64_t kIntegerOffset = 0;
  static constexpr uint64_t kVectorOffset = 4;
  static constexpr uint64_t kStackPointer = 8;
  static constexpr uint64_t kSavedRegistersPointer = 16;

  static constexpr uint32_t kIntegerSlot = 8;
  static constexpr uint32_t kVectorSlot = 16;
  static constexpr uint32_t kIntegersEnd = kIntegerRegisters * kIntegerSlot;
  static constexpr uint32_t kVectorsEnd = kIntegersEnd + kVectorRegisters * kVectorSlot;

  IrValue takeRegister(IrType type) {
    const Place field = ir_.at(list_, isInteger(type) ? kIntegerOffset : kVectorOffset);
    IrValue offset = ir_.load(ir_.intType(32), field);
    ir_.store(ir_.binary(LLVMAdd, offset, isInteger(type) ? kIntegerSlot : kVectorSlot), field);
    const Place registers = {ir_.load(ir_.pointerType(), ir_.at(list_, kSavedRegistersPointer))};
    return ir_.load(type, ir_.element(registers, offset, 1));
  }

  void takeFromStack(Type type, const Place& result) {
    takeFromSlot(frame_, ir_.at(list_, kStackPointer), {kIntegerSlot, type.alignment()}, type, result);
  }

  Frame& frame_;
  Builder& ir_;
  Place list_;
};

constexpr PlatformTraits kTraits = {.intrinsicPrefix = "llvm.x86.",
                                    .implicitClobbers = "~{dirflag},~{fpsr},~{flags}"};

class X86Platform final : public CpuPlatform {
 public:
  explicit X86Platform(const Target& forTarget) : CpuPlatform(forTarget, kTraits, kConventions) {}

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

  void describeFunction(Unit& unit, const Function& function, IrValue symbol) const override {
    CpuPlatform::describeFunction(unit, function, symbol);
    if (!function.isExtern() && hasSafety(unit.options.optimize)) {
      unit.ir.addFunctionAttribute(symbol, "probe-stack", "inline-asm");
    }
  }

 private:
  void takeVariadic(Frame& frame, const Place& list, Type type, const Place& result) const override {
    VariadicList(frame, list).take(type, result);
  }
};

}  // namespace

std::unique_ptr<Platform> makeX86Platform(const Target& target) {
  return std::make_unique<X86Platform>(target);
}

}  // namespace kzig::codegen
