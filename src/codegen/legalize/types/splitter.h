#pragma once

#include <unordered_map>
#include <vector>

#include "codegen/ir/builder.h"

namespace kzig::codegen::legalize {

/// Rewrites a function so that each value of certain types is held in several parts.
class Splitter {
 public:
  explicit Splitter(IrValue function) : ir(LLVMGetGlobalParent(function)), function_(function) {}
  Splitter(const Splitter&) = delete;
  Splitter& operator=(const Splitter&) = delete;
  virtual ~Splitter() = default;

  void run();

 protected:
  using Parts = std::vector<IrValue>;

  virtual bool splits(IrType type) const = 0;
  virtual std::vector<IrType> partTypes(IrType type) const = 0;
  /// For a constant that is not an expression.
  virtual Parts splitConstant(IrValue constant) = 0;
  /// Builds the equal of an instruction or constant expression that takes or gives a split type, and is not a
  /// `phi`, a `freeze`, or a `select` by one condition.
  virtual Parts rebuild(IrValue user) = 0;

  /// A value of any other type is its own only part.
  Parts partsOf(IrValue value);
  Parts operandParts(IrValue user, unsigned index) { return partsOf(LLVMGetOperand(user, index)); }
  Parts selectParts(IrValue condition, const Parts& ifTrue, Parts ifFalse);

  Builder ir;

 private:
  bool concerns(IrValue instruction) const;
  Parts rebuildAny(IrValue instruction);
  void finishPhi(IrValue phi);

  IrValue function_;
  std::unordered_map<IrValue, Parts> parts_;
};

}  // namespace kzig::codegen::legalize
