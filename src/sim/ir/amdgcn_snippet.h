#pragma once

/// Lets simulated code have the emulator run some instructions, so that their meaning is written only there.

#include <functional>
#include <span>
#include <vector>

#include "sim/gcn/wave.h"
#include "sim/ir/rewriter.h"

namespace kzig::sim {

/// Work on the registers of a wave.
struct Snippet {
  /// Which lanes are active when it runs.
  enum class Lanes : uint8_t {
    /// One at a time.
    each,
    /// Those that reach it together.
    present,
    /// The same, and it is an error if that is not the whole wave.
    all,
  };

  Lanes lanes = Lanes::each;
  std::function<void(gcn::Wave&)> run = {};
  /// The registers that it works on. Those that no input fills start as unwritten.
  std::vector<gcn::RegisterUse> registers = {};
};

struct SnippetInput {
  gcn::Operand registers;
  IrValue value;
};

struct SnippetOutput {
  gcn::Operand registers;
  IrType type;
};

/// Emits a call of the snippet where the rewriter stands, and returns the values of the outputs.
std::vector<IrValue> callSnippet(Rewriter& rewriter, Snippet snippet, std::span<const SnippetInput> inputs,
                                 std::span<const SnippetOutput> outputs);

/// How many registers a value takes.
uint32_t registerCountOf(const Rewriter& rewriter, IrType type);

}  // namespace kzig::sim
