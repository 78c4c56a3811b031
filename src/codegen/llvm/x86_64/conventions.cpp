#include "codegen/llvm/x86_64/conventions.h"

#include <algorithm>
#include <array>
#include <bit>

#include "codegen/llvm/values.h"
#include "codegen/llvm/x86_64/classify.h"
#include "support/format.h"

namespace kzig::codegen::x86_64 {
namespace {

using Kind = Passing::Kind;

/// The C API has no name for it.
constexpr unsigned kPreserveNone = 21;

/// Whether LLVM already knows what C does with the type.
bool isCScalar(Unit& unit, Type type) {
  if (!type.isVector()) return isScalar(type);
  const Leaf& leaf = unit.shapes.leafOf(type);
  return type.size() >= 16 && type.child().size() <= 8 && leaf.inMemory == leaf.inRegister;
}

Passing passScalar(Unit& unit, Type type) {
  const Leaf& leaf = unit.shapes.leafOf(type);
  const bool isNarrow = type.size() < 4 && !type.isFloat();
  return {type, Kind::leaves, {{type.isBool() ? leaf.inRegister : leaf.inMemory}}, isNarrow};
}

Passing passClassified(Unit& unit, Type type, Classification classification) {
  return isCScalar(unit, type) ? passScalar(unit, type)
                               : Passing{type, Kind::bytes, std::move(classification.pieces)};
}

Passing systemVResult(Unit& unit, Type type) {
  if (!type.hasRuntimeBits()) return {type};
  Classification classification = classify(unit, type);
  if (classification.pieces.empty()) return passAddress(type, Kind::reference, unit.ir.pointerType());
  return passClassified(unit, type, std::move(classification));
}

FunctionAbi systemVAbi(Unit& unit, Type result, std::span<const Type> arguments) {
  FunctionAbi abi = {systemVResult(unit, result)};
  uint32_t freeIntegers = kIntegerRegisters - (abi.result.isAddress() ? 1 : 0);
  uint32_t freeVectors = kVectorRegisters;
  for (const Type type : arguments) {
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
    const bool isDirect = fits || (isScalar(type) && !type.isVector());
    abi.parameters.push_back(isDirect ? passClassified(unit, type, std::move(wanted))
                                      : passAddress(type, Kind::stack_copy, unit.ir.pointerType()));
  }
  return abi;
}

/// `indirect` is for all that does not fit one register.
Passing passForWindows(Unit& unit, Type type, Kind indirect) {
  if (!type.hasRuntimeBits()) return {type};
  if (type.size() <= 8 && std::has_single_bit(type.size())) {
    return isCScalar(unit, type) ? passScalar(unit, type)
                                 : Passing{type, Kind::bytes, {{unit.ir.intType(8 * type.size())}}};
  }
  const bool isVectorResult =
      indirect == Kind::reference && type.size() == 16 && (type.isVector() || type.isInt());
  if (isVectorResult) return {type, Kind::bytes, {{LLVMVectorType(unit.ir.intType(64), 2)}}};
  return passAddress(type, indirect, unit.ir.pointerType());
}

FunctionAbi windowsAbi(Unit& unit, Type result, std::span<const Type> arguments) {
  FunctionAbi abi = {passForWindows(unit, result, Kind::reference)};
  for (const Type type : arguments)
    abi.parameters.push_back(passForWindows(unit, type, Kind::scratch_reference));
  return abi;
}

/// For conventions whose rules for aggregates kzig does not have.
FunctionAbi scalarsOnlyAbi(Unit& unit, Type result, std::span<const Type> arguments) {
  const auto pass = [&](Type type) {
    if (!type.hasRuntimeBits()) return Passing{type};
    if (isCScalar(unit, type)) return passScalar(unit, type);
    throw Refusal(fmt::format("passing '{}' with this calling convention is not supported", type));
  };
  FunctionAbi abi = {pass(result)};
  for (const Type type : arguments) abi.parameters.push_back(pass(type));
  return abi;
}

struct Convention {
  std::string_view tag;
  unsigned llvmNumber;
  FunctionAbi (*assign)(Unit&, Type, std::span<const Type>);
};

constexpr std::array kConventions = {
    Convention{"x86_64_sysv", LLVMCCallConv, systemVAbi},
    Convention{"x86_64_win", LLVMWin64CallConv, windowsAbi},
    Convention{"x86_64_preserve_none", kPreserveNone, systemVAbi},
    Convention{"x86_64_regcall_v3_sysv", LLVMX86RegCallCallConv, scalarsOnlyAbi},
    Convention{"x86_64_vectorcall", LLVMX86VectorCallCallConv, scalarsOnlyAbi},
};

/// The fields of a `va_list`.
class VariadicList {
 public:
  VariadicList(Frame& frame, const Place& list) : frame_(frame), ir_(frame.ir), list_(list) {}

  /// Moves the next argument to `result`.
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
    for (const Piece& piece : wanted.pieces)
      ir_.store(takeRegister(piece.type), ir_.at(result, piece.offset));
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
    const bool isInteger = LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
    const Place field = ir_.at(list_, isInteger ? kIntegerOffset : kVectorOffset);
    IrValue offset = ir_.load(ir_.intType(32), field);
    ir_.store(ir_.binary(LLVMAdd, offset, isInteger ? kIntegerSlot : kVectorSlot), field);
    const Place registers = {ir_.load(ir_.pointerType(), ir_.at(list_, kSavedRegistersPointer))};
    return ir_.load(type, ir_.element(registers, offset, 1));
  }

  void takeFromStack(Type type, const Place& result) {
    const Place field = ir_.at(list_, kStackPointer);
    Place argument = {ir_.load(ir_.pointerType(), field), std::max(type.alignment(), kIntegerSlot)};
    if (argument.alignment > kIntegerSlot) {
      IrValue beyond = ir_.at(argument, argument.alignment - 1).pointer;
      argument.pointer = ir_.intrinsic("llvm.ptrmask", {ir_.pointerType(), ir_.intType(64)},
                                       {beyond, ir_.i64(-uint64_t{argument.alignment})});
    }
    copyBytes(frame_, result, argument, ir_.i64(type.size()), Overlap::none);
    const uint64_t slots = (type.size() + kIntegerSlot - 1) / kIntegerSlot;
    ir_.store(ir_.at(argument, slots * kIntegerSlot).pointer, field);
  }

  Frame& frame_;
  Builder& ir_;
  Place list_;
};

}  // namespace

FunctionAbi conventionAbi(Unit& unit, const Signature& signature, std::span<const Type> arguments) {
  const Name tag = signature.convention.tag;
  const auto* convention = std::ranges::find(kConventions, tag.text(), &Convention::tag);
  if (convention == kConventions.end())
    throw Refusal(fmt::format("calling convention '{}' is not supported", tag));
  FunctionAbi abi = convention->assign(unit, signature.result, arguments);
  abi.convention = convention->llvmNumber;
  return abi;
}

Lowered lowerVariadic(Frame& frame, const air::Inst& inst) {
  Builder& ir = frame.ir;
  if (inst.op == air::Op::va_end) return ir.overloaded("llvm.va_end", {scalarOf(frame, inst.operands[0])});
  if (!inst.type.hasRuntimeBits()) return {};
  const Place result = resultMemory(frame, inst);
  if (inst.op == air::Op::va_start) {
    if (frame.abi.convention != LLVMCCallConv)
      throw Refusal("'@cVaStart' needs the System V calling convention");
    ir.overloaded("llvm.va_start", {result.pointer});
  } else if (inst.op == air::Op::va_copy) {
    ir.overloaded("llvm.va_copy", {result.pointer, scalarOf(frame, inst.operands[0])});
  } else {
    VariadicList(frame, pointeeOf(frame, inst.operands[0])).take(inst.type, result);
  }
  return read(frame, result, inst.type);
}

}  // namespace kzig::codegen::x86_64
