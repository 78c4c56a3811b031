#pragma once

/// Translates the statements of one function to the host's IR, and keeps the names that they declare.

#include <unordered_map>
#include <variant>
#include <vector>

#include "sim/ptx/environment.h"

namespace kzig::sim::ptx {

/// Its slot holds an integer of `bits` bits, or an array of them for a vector.
struct Register {
  IrValue slot;
  uint32_t bits;
  uint32_t vectorLength = 1;
};

using Meaning = std::variant<Register, ParameterSlot, Symbol, IrBlock, const BranchTargets*>;

class Body {
 public:
  /// The emitter must be in the function.
  Body(Emitter& itsEmitter, Environment& itsEnvironment);

  Emitter& emitter;
  Environment& environment;

  /// Appends the statements to the emitter's block, and leaves that open. What they declare outside braces
  /// stays declared, so the block must outlive this.
  void translate(const Block& block);

  /// The same, as if the statements stood in braces.
  void translateInScope(const Block& block);

  /// In the innermost scope.
  void bind(std::string_view name, const Meaning& meaning) {
    scopes_.back().names.insert_or_assign(name, meaning);
  }
  /// Null if no block declares the name.
  const Meaning* find(std::string_view name);

  /// It starts with bytes of `kUnwrittenByte`.
  Register newRegister(uint32_t bits, uint32_t vectorLength = 1);
  ParameterSlot newParameter(uint64_t size);
  /// The slot of the flag that `add.cc` sets.
  IrValue carry();
  /// Memory for an instruction to use until it ends.
  IrValue scratch();
  static constexpr uint64_t kScratchBytes = 256;

 private:
  struct Scope {
    std::unordered_map<std::string_view, Meaning> names;
    /// By their prefix. Each register of these gets its slot when it is first named.
    std::unordered_map<std::string_view, const Variable*> ranges;
  };

  void declareLabels(const Block& block);
  void declare(const Variable& variable);
  void translate(const Instruction& instruction);
  const Meaning* findInRanges(Scope& scope, std::string_view name);

  /// Adds to the start of the function.
  codegen::Builder prologue_;
  IrValue function_;
  std::vector<Scope> scopes_;
  IrValue carry_ = nullptr;
  IrValue scratch_ = nullptr;
};

}  // namespace kzig::sim::ptx
