#pragma once

/// The state of one function while it is written, and the ways in which instructions read and make values.

#include <string>
#include <unordered_map>
#include <vector>

#include "air/liveness.h"
#include "codegen/c/locals.h"
#include "codegen/c/unit.h"

namespace kzig::codegen::c {

/// What the jumps to a block, loop or switch share.
struct JumpTarget {
  std::string label;
  /// Receives the operand of a jump; empty if there is none to keep.
  std::string variable = {};
  uint32_t jumps = 0;
  /// The results that are alive after a block.
  Locals::Owners survivors = {};
};

class Frame {
 public:
  Frame(Unit& forUnit, const air::Code& code);

  Unit& unit;
  const Signature& signature;
  const air::Liveness liveness;
  Locals locals;
  Writer out;
  std::vector<std::string> parameters;
  std::unordered_map<const air::Inst*, JumpTarget> targets;
  /// The instruction whose result the next one takes as an expression, with no variable between them.
  const air::Inst* folded = nullptr;
  /// An expression for the error return trace; empty until it is needed, if the function starts its own.
  std::string errorTrace;
  /// Statements that run before all others.
  Writer prologue;
  bool hasTailCall = false;

  // ---- Reading

  /// Unless the result is `folded`, it is cheap and may be repeated. It is an lvalue if the type is not
  /// scalar.
  Expression operand(air::Ref ref);
  Scalar scalar(air::Ref ref) { return {ref.type(), operand(ref)}; }
  /// An lvalue that holds the operand, and lasts as long as it is alive.
  Expression object(air::Ref ref);
  /// One lane of a vector; any other operand itself.
  Scalar lane(air::Ref ref, const std::string& index);
  /// The lvalue of `type` at `offset` from where `pointer` points, which has the pointer's volatility.
  Expression place(air::Ref pointer, Type type, uint64_t offset = 0);
  Expression pointee(air::Ref pointer) { return place(pointer, pointer.type().child()); }

  // ---- Writing

  /// The variable for the result of `inst`, which differs from those of its operands.
  std::string result(const air::Inst& inst);
  /// The result is the present value of `expression`.
  void define(const air::Inst& inst, const Expression& expression);
  /// The result is `expression`, whose value never changes, so that it needs no variable.
  void defineFixed(const air::Inst& inst, const Expression& expression);
  /// The result is the address of `variable`, which has the C type of the result's pointee.
  void defineAddress(const air::Inst& inst, const std::string& variable);
  bool isFixed(air::Ref ref) const;

  /// An undefined operand is as in the instruction `store`.
  void assign(const Expression& lvalue, air::Ref ref, bool isSafe);
  void setLane(const std::string& vector, Type type, const std::string& index, const Expression& value);
  /// As `result`, and ready for `setLane`.
  std::string vectorResult(const air::Inst& inst);
  /// Opens a loop in which `i` counts from `start` to below `end`.
  void openLoop(const Expression& end, uint64_t start = 0);

  /// The result is `compute(index)` for each lane, or just once if it is not a vector.
  template <typename Compute>
  void defineLanes(const air::Inst& inst, const Compute& compute) {
    if (!inst.type.isVector()) return define(inst, compute(""));
    const std::string vector = vectorResult(inst);
    openLoop(std::to_string(inst.type.length()));
    setLane(vector, inst.type, "i", compute("i"));
    out.close();
  }

  /// Frees the variables of the operands that `inst` is the last to use.
  void releaseOperands(const air::Inst& inst);

 private:
  struct Binding {
    Expression text;
    bool isFixed = false;
    /// The variable that the result points to, if it is known, and its type.
    std::string variable = {};
    Type variableType = {};
  };

  /// By `Inst::index`.
  std::vector<Binding> bindings_;
};

}  // namespace kzig::codegen::c
