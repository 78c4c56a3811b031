#pragma once

/// What the passes that turn GPU IR into host IR have in common.

#include <llvm-c/Target.h>

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "codegen/ir/walk.h"
#include "sim/machine.h"
#include "sim/runtime_names.h"
#include "sim/variables.h"

namespace kzig::sim {

using codegen::IrBlock;
using codegen::IrType;
using codegen::IrValue;
using codegen::isPointer;
using codegen::operandsOf;

/// LLVM's numbers for address spaces, which nvptx and amdgcn share.
inline constexpr unsigned kGlobalSpace = 1;
inline constexpr unsigned kSharedSpace = 3;
inline constexpr unsigned kPrivateSpace = 5;

class Rewriter {
 public:
  /// `sources` gives its failures their lines.
  Rewriter(LLVMModuleRef module, const Target& gpu, const abi::Sources& sources);

  codegen::Builder ir;
  const Target& target;
  /// The module keeps the GPU's layout until all passes have run.
  LLVMTargetDataRef gpuLayout;
  /// By `Site`.
  std::vector<SourcePlace> sites;
  bool isChecked = false;
  SharedLayout shared;

  // ---- Reading. These lists stay as they are while the module changes.

  std::vector<IrValue> functions() const { return codegen::allFunctionsOf(ir.module()); }
  std::vector<IrValue> globals() const { return codegen::globalsOf(ir.module()); }
  std::vector<IrValue> aliases() const { return codegen::aliasesOf(ir.module()); }
  std::vector<IrValue> instructions() const { return codegen::instructionsOf(ir.module()); }

  /// Where the memory that a pointer of this type, or each lane of it, is an offset into lies in the region.
  /// None for a pointer that is a host address, and for any other type.
  std::optional<uint64_t> windowOf(IrType type) const;

  // ---- Building

  /// What is built next goes before `instruction`.
  void moveTo(IrValue instruction);
  /// The instruction last moved to.
  IrValue position() const { return position_; }
  /// Removes that instruction. `value` takes its place if it has uses.
  void replaceWith(IrValue value);
  /// Throws a `Failure`, at that instruction's source line.
  [[noreturn]] void refuse(std::string_view what) const;

  /// The `i64` address of this offset into the thread's region.
  IrValue regionAddress(uint64_t offset);
  /// These two take an offset into `Registers`.
  IrValue registerAddress(size_t offset);
  IrValue readRegister(size_t offset);

  /// Calls a function of the form that `services.h` describes. The operands are scalars of up to 64 bits.
  template <typename Result, typename... Words>
  IrValue callService(Result (*service)(Group&, Site, Words...),
                      const std::array<IrValue, sizeof...(Words)>& operands) {
    return callServiceAt(reinterpret_cast<uintptr_t>(service), operands);
  }
  IrValue toWord(IrValue value);
  /// `type` may be `void`, or a pair of a 32-bit value and a flag, which is bit 32 of the word.
  IrValue fromWord(IrValue word, IrType type);

 private:
  IrValue callServiceAt(uintptr_t address, std::span<const IrValue> operands);
  IrValue loadInvariant(IrType type, IrValue pointer);

  const abi::Sources& sources_;
  IrValue position_ = nullptr;
  /// The address of the region, as each function has computed it.
  std::unordered_map<IrValue, IrValue> regions_;
};

std::vector<IrValue> argumentsOf(IrValue call);
/// Empty if the instruction is not a call of an intrinsic.
std::string_view intrinsicNameOf(IrValue instruction);
unsigned attributeKind(std::string_view name);

}  // namespace kzig::sim
