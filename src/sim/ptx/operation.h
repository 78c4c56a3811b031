#pragma once

/// One instruction as it is translated. Its handler takes the modifiers and operands that it knows, and if
/// any is left, the instruction is not covered. Values are integers of their type's width, floats too.

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>

#include "sim/ptx/body.h"
#include "sim/services.h"

namespace kzig::sim::ptx {

using Values = std::vector<IrValue>;

class Operation {
 public:
  Operation(Body& itsBody, const Instruction& instruction);

  Body& body;
  Emitter& emitter;
  codegen::Builder& ir;

  const Instruction& instruction() const { return instruction_; }
  std::string_view opcode() const { return instruction_.opcode; }
  /// Fails if anything has not been taken.
  void finish() const;
  /// For an instruction that may be valid, but is not covered.
  [[noreturn]] void refuse() const;
  /// For one that is malformed.
  [[noreturn]] void fail(std::string_view problem) const;

  // ---- Modifiers

  bool take(std::string_view modifier) { return !takeAny({modifier}).empty(); }
  /// The first that is among these; empty if there is none.
  std::string_view takeAny(std::initializer_list<std::string_view> modifiers);
  /// The same, but there must be one.
  std::string_view takeOne(std::initializer_list<std::string_view> modifiers);
  std::string_view takeFirst(const std::function<bool(std::string_view)>& isWanted);
  /// Null if no type is left.
  const Type* takeAnyType();
  /// The next type, which must satisfy the test.
  const Type& takeType(bool (*isAllowed)(const Type&));
  /// Leaves the type to be taken.
  bool hasFloatType() const;
  /// Generic if none is named.
  Space takeSpace();
  /// From `.rn` and its like, or if `isIntegral`, from `.rni` and its like.
  std::optional<Rounding> takeRounding(bool isIntegral = false);
  /// 1 without `.v2` or its like.
  uint32_t takeVectorLength();

  // ---- Operands

  size_t operandCount() const { return instruction_.operands.size(); }
  const Operand& operand(size_t index);
  /// Those of a list or a vector register, which must be `count`. For 1, also the operand itself.
  std::vector<Operand> elementsOf(const Operand& operand, size_t count);

  /// From now on a register may be wider than its type, as `ld`, `st` and `cvt` allow.
  void allowWideRegisters() { allowsWideRegisters_ = true; }
  IrValue read(const Operand& operand, const Type& type);
  IrValue read(size_t index, const Type& type) { return read(operand(index), type); }
  IrValue read32(size_t index) { return read(index, typeNamed("b32")); }
  IrValue readPredicate(size_t index) { return read(index, typeNamed("pred")); }
  /// The operand must be an integer.
  uint64_t readConstant(size_t index);
  /// A wider register gets the value extended.
  void write(const Operand& operand, IrValue value, bool isSigned = false);
  void write(size_t index, IrValue value, bool isSigned = false) { write(operand(index), value, isSigned); }
  /// Writes the first operand, which may be `d|p` or just `d`.
  void writePair(IrValue first, IrValue second);

  /// The register that an operand names, if it names one.
  std::optional<Register> registerOf(const Operand& operand);
  /// The same for a variable or a function.
  std::optional<Symbol> symbolOf(const Operand& operand);

  template <typename Wanted>
  const Wanted* find(const Operand& operand) {
    return std::get_if<Wanted>(body.find(operand.name));
  }

  // ---- Lanes

  /// The lowest comes first.
  Values split(IrValue value, uint32_t count);
  IrValue join(std::span<const IrValue> lanes);
  /// Writes to the first operand what `compute` makes of the same lane of each of the next `count`.
  void mapLanes(const Type& type, size_t count, const std::function<IrValue(const Values&)>& compute);

  // ---- Control flow

  IrBlock newBlock();
  void startBlock(IrBlock block) { LLVMPositionBuilderAtEnd(ir.get(), block); }
  /// `emit` may end its block.
  void emitIf(IrValue condition, const std::function<void()>& emit);

 private:
  IrValue readName(const Operand& operand, const Type& type);
  void checkWidth(const Operand& operand, uint32_t registerBits, uint32_t bits) const;

  const Instruction& instruction_;
  /// Those that have not been taken.
  std::vector<std::string_view> modifiers_;
  size_t takenOperands_ = 0;
  bool allowsWideRegisters_ = false;
};

/// Tests for `takeType`. Integers include bits.
bool isScalarInteger(const Type& type);
bool isAnyInteger(const Type& type);
/// What a register or memory can hold.
bool isStorable(const Type& type);

/// Null if the operand is no special register.
IrValue readSpecialRegister(Emitter& emitter, std::string_view name, std::string_view component);

}  // namespace kzig::sim::ptx
