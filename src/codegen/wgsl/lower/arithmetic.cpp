/// Operators, comparisons and casts.

#include <array>

#include "codegen/legalize/ir.h"
#include "codegen/wgsl/lower/kernel.h"
#include "codegen/wgsl/lower/literals.h"
#include "support/format.h"
#include "support/lookup.h"

namespace kzig::codegen::wgsl {
namespace {

constexpr uint32_t kWordBits = 32;

Type typeOfOperand(IrValue instruction) { return typeOf(LLVMTypeOf(LLVMGetOperand(instruction, 0))); }

std::optional<uint64_t> constantRight(IrValue instruction) {
  IrValue right = LLVMGetOperand(instruction, 1);
  return LLVMIsConstant(right) != 0 ? std::optional(bitsOfConstant(right)) : std::nullopt;
}

Expression byOperator(Kernel& kernel, IrValue instruction, std::string op) {
  return infix(kernel.operand(instruction, 0), std::move(op), kernel.operand(instruction, 1));
}

Expression byHelper(Kernel& kernel, IrValue instruction, std::string helper, bool isSwapped = false) {
  return call(std::move(helper), {kernel.operand(instruction, isSwapped ? 1 : 0),
                                  kernel.operand(instruction, isSwapped ? 0 : 1)});
}

Expression negatedIf(bool isNegated, Expression condition) {
  return isNegated ? prefix("!", std::move(condition)) : condition;
}

// ---- Operators

/// The word of which a pair is the zero extension, or null.
IrValue extendedWord(IrValue pair) {
  return opcodeOf(pair) == LLVMZExt && typeOfOperand(pair) == Type::u32 ? LLVMGetOperand(pair, 0) : nullptr;
}

/// For `zext(low) | zext(high) << 32`, in either order.
std::optional<Expression> joinedWords(Kernel& kernel, IrValue either) {
  for (const unsigned side : {0, 1}) {
    IrValue low = extendedWord(LLVMGetOperand(either, side));
    IrValue raised = LLVMGetOperand(either, 1 - side);
    if (low == nullptr || opcodeOf(raised) != LLVMShl || constantRight(raised) != kWordBits) continue;
    if (IrValue high = extendedWord(LLVMGetOperand(raised, 0)))
      return call("vec2u", {kernel.valueOf(low), kernel.valueOf(high)});
  }
  return std::nullopt;
}

Expression bitwise(Kernel& kernel, IrValue instruction, Type type) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMOr && type == Type::vec2u) {
    if (std::optional<Expression> pair = joinedWords(kernel, instruction)) return std::move(*pair);
  }
  if (opcode != LLVMXor) return byOperator(kernel, instruction, opcode == LLVMAnd ? "&" : "|");
  const bool isComplement = LLVMGetOperand(instruction, 1) == LLVMConstAllOnes(LLVMTypeOf(instruction));
  if (isComplement) return prefix(type == Type::bool_ ? "!" : "~", kernel.operand(instruction, 0));
  return byOperator(kernel, instruction, type == Type::bool_ ? "!=" : "^");
}

Expression floatOperation(Kernel& kernel, IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMFNeg) return prefix("-", kernel.operand(instruction, 0));
  return byOperator(
      kernel, instruction,
      lookUp<const char*>(opcode, {{LLVMFAdd, "+"}, {LLVMFSub, "-"}, {LLVMFMul, "*"}, {LLVMFDiv, "/"}}));
}

// A constant divisor of zero, and a constant shift by the width or more, are errors in WGSL. In the IR their
// results are undefined, so any will do.

Expression wordDivision(Kernel& kernel, IrValue instruction) {
  if (constantRight(instruction) == 0) return word(0);
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMUDiv || opcode == LLVMURem)
    return byOperator(kernel, instruction, opcode == LLVMUDiv ? "/" : "%");
  Expression left = kernel.signedOperand(instruction, 0);
  Expression right = kernel.signedOperand(instruction, 1);
  return call("u32", {opcode == LLVMSDiv ? infix(left, "/", right) : call("remainder_i32", {left, right})});
}

Expression wordShift(Kernel& kernel, IrValue instruction) {
  if (constantRight(instruction) >= kWordBits) return word(0);
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode != LLVMAShr) return byOperator(kernel, instruction, opcode == LLVMShl ? "<<" : ">>");
  return call("u32", {infix(kernel.signedOperand(instruction, 0), ">>", kernel.operand(instruction, 1))});
}

Expression wordOperation(Kernel& kernel, IrValue instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd: {
      const uint32_t negated = -constantRight(instruction).value_or(0);
      const bool subtracts = negated > 0 && negated <= UINT16_MAX;
      return subtracts ? infix(kernel.operand(instruction, 0), "-", word(negated))
                       : byOperator(kernel, instruction, "+");
    }
    case LLVMSub: return byOperator(kernel, instruction, "-");
    case LLVMMul: return byOperator(kernel, instruction, "*");
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return wordShift(kernel, instruction);
    default: return wordDivision(kernel, instruction);
  }
}

Expression pairShift(Kernel& kernel, IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  Expression value = kernel.operand(instruction, 0);
  const std::optional<uint64_t> count = constantRight(instruction);
  if (count == kWordBits && opcode == LLVMShl) return call("vec2u", {word(0), member(value, "x")});
  if (count == kWordBits && opcode == LLVMLShr) return call("vec2u", {member(value, "y"), word(0)});
  const char* helper = opcode == LLVMShl    ? "shift_left64"
                       : opcode == LLVMLShr ? "shift_right64"
                                            : "signed_shift_right64";
  return call(helper, {value, count ? word(*count) : member(kernel.operand(instruction, 1), "x")});
}

Expression pairOperation(Kernel& kernel, IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) return pairShift(kernel, instruction);
  return byHelper(kernel, instruction,
                  lookUp<const char*>(opcode, {{LLVMAdd, "add64"},
                                               {LLVMSub, "sub64"},
                                               {LLVMMul, "mul64"},
                                               {LLVMUDiv, "divide64"},
                                               {LLVMSDiv, "signed_divide64"},
                                               {LLVMURem, "remainder64"},
                                               {LLVMSRem, "signed_remainder64"}}));
}

// ---- Comparisons

Expression compareIntegers(Kernel& kernel, IrValue comparison) {
  // In the order of LLVM's predicates.
  constexpr auto kOperators =
      std::to_array<std::string_view>({"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="});
  const LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  const std::string op(kOperators[predicate - LLVMIntEQ]);
  const bool isSigned = predicate >= LLVMIntSGT;
  if (typeOfOperand(comparison) != Type::vec2u) {
    if (!isSigned) return byOperator(kernel, comparison, op);
    return infix(kernel.signedOperand(comparison, 0), op, kernel.signedOperand(comparison, 1));
  }
  if (predicate <= LLVMIntNE)
    return negatedIf(predicate == LLVMIntNE, byHelper(kernel, comparison, "equal64"));
  const bool isSwapped = op == ">" || op == "<=";
  return negatedIf(op.ends_with('='),
                   byHelper(kernel, comparison, isSigned ? "signed_less64" : "less64", isSwapped));
}

/// The bits of LLVM's predicate are, from the lowest, whether it holds for equal, greater, less and unordered
/// operands. So one that holds for NaNs is the negation of one that does not.
Expression compareFloats(Kernel& kernel, IrValue comparison) {
  struct Relation {
    const char* op;
    const char* helper;
  };
  constexpr auto kRelations = std::to_array<Relation>({{"==", "equal"},
                                                       {">", "greater"},
                                                       {">=", "greater_equal"},
                                                       {"<", "less"},
                                                       {"<=", "less_equal"},
                                                       {"!=", "less_or_greater"}});
  const unsigned predicate = LLVMGetFCmpPredicate(comparison);
  const bool holdsForNans = predicate >= LLVMRealUNO;
  const unsigned ordered = holdsForNans ? LLVMRealPredicateTrue - predicate : predicate;
  if (ordered == LLVMRealPredicateFalse) return constantOf(Type::bool_, holdsForNans ? 1 : 0);
  if (ordered == LLVMRealORD) return negatedIf(!holdsForNans, byHelper(kernel, comparison, "unordered"));
  const Relation& relation = kRelations[ordered - LLVMRealOEQ];
  const bool hasNoNans = (LLVMGetFastMathFlags(comparison) & LLVMFastMathNoNaNs) != 0;
  return negatedIf(holdsForNans, hasNoNans ? byOperator(kernel, comparison, relation.op)
                                           : byHelper(kernel, comparison, relation.helper));
}

// ---- Casts

/// A bool, a word, or the low word of a pair.
Expression asWord(Expression value, Type type, bool isSigned) {
  if (type == Type::vec2u) return member(std::move(value), "x");
  if (type == Type::u32) return value;
  return isSigned ? call("select_u32", {word(0), word(UINT32_MAX), std::move(value)})
                  : call("u32", {std::move(value)});
}

Expression fromWord(Expression value, Type type, bool isSigned) {
  if (type == Type::bool_) return infix(infix(std::move(value), "&", word(1)), "!=", word(0));
  if (type == Type::u32) return value;
  return isSigned ? call("sign_extend64", {std::move(value)}) : call("vec2u", {std::move(value), word(0)});
}

Expression toFloat(Expression value, Type from, bool isSigned) {
  if (from == Type::vec2u) return call(isSigned ? "i64_to_f32" : "u64_to_f32", {std::move(value)});
  value = asWord(std::move(value), from, isSigned);
  return call("f32", {isSigned ? call("i32", {std::move(value)}) : std::move(value)});
}

Expression fromFloat(Expression value, Type to, bool isSigned) {
  if (to == Type::vec2u) return call(isSigned ? "f32_to_i64" : "f32_to_u64", {std::move(value)});
  return fromWord(call("u32", {isSigned ? call("i32", {std::move(value)}) : std::move(value)}), to, isSigned);
}

}  // namespace

Expression lowerArithmetic(Kernel& kernel, IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  const Type type = typeOf(LLVMTypeOf(instruction));
  if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor) return bitwise(kernel, instruction, type);
  if (type == Type::f32) return floatOperation(kernel, instruction);
  return type == Type::vec2u ? pairOperation(kernel, instruction) : wordOperation(kernel, instruction);
}

Expression lowerComparison(Kernel& kernel, IrValue instruction) {
  return LLVMIsAFCmpInst(instruction) != nullptr ? compareFloats(kernel, instruction)
                                                 : compareIntegers(kernel, instruction);
}

Expression lowerCast(Kernel& kernel, IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  const bool isSigned = opcode == LLVMSExt || opcode == LLVMSIToFP || opcode == LLVMFPToSI;
  const Type from = typeOfOperand(instruction);
  const Type to = typeOf(LLVMTypeOf(instruction));
  Expression value = kernel.operand(instruction, 0);
  if (opcode == LLVMBitCast) {
    // A parameter may be declared as the float that it is cast to.
    const bool isDone =
        value.kind == Expression::Kind::variable && kernel.function.variables[value.variable].type == to;
    return isDone ? value : call(fmt::format("bitcast<{}>", to), {std::move(value)});
  }
  if (to == Type::f32) return toFloat(std::move(value), from, isSigned);
  if (from == Type::f32) return fromFloat(std::move(value), to, isSigned);
  return fromWord(asWord(std::move(value), from, isSigned), to, isSigned);
}

Expression lowerSelect(Kernel& kernel, IrValue instruction) {
  const auto operand = [&](unsigned index) { return kernel.operand(instruction, index); };
  const Type type = typeOf(LLVMTypeOf(instruction));
  if (operand(2).is(Expression::Kind::literal, "false")) return infix(operand(0), "&", operand(1));
  if (operand(1).is(Expression::Kind::literal, "true")) return infix(operand(0), "|", operand(2));
  return call(fmt::format("select_{}", type), {operand(2), operand(1), operand(0)});
}

}  // namespace kzig::codegen::wgsl
