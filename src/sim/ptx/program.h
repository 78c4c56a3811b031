#pragma once

/// A parsed module, with what its names mean and what its functions use.

#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "sim/ptx/syntax.h"
#include "sim/variables.h"
#include "target/stack.h"

namespace kzig::sim::ptx {

/// What a function keeps in the item's local memory.
struct Frame {
  /// Its `.local` variables, and the parameters whose addresses it takes.
  std::unordered_map<const Variable*, uint64_t> offsets;
  uint64_t size = 0;
  uint32_t alignment = 1;
  /// What comes before the variables. It stands for the return address and the registers that a chip saves.
  uint32_t linkBytes = 0;
};

/// All that one kernel can come to use.
struct Reach {
  /// The kernel is the first.
  std::vector<const Function*> functions;
  SharedLayout shared;
  std::unordered_map<const Variable*, uint64_t> sharedOffsets;
  StackNeed stack;
  uint32_t stackAlignment = 16;
  /// Chips ignore the high bits of a shared address, though the ISA does not say where the window lies.
  /// Kernels that find their shared memory by `cvta.shared` of a number count on that, and only they may.
  bool truncatesSharedAddresses = false;
};

class Program {
 public:
  /// The text must outlive this.
  explicit Program(std::string_view text);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  const Module& module() const { return module_; }
  /// These two give a definition if there is one, and null for a name that is not even declared.
  const Function* findFunction(std::string_view name) const;
  const Variable* findVariable(std::string_view name) const;
  /// The variables in global and constant memory that the module defines, in functions too.
  const std::vector<const Variable*>& data() const { return data_; }

  const Frame& frameOf(const Function& function) const { return uses_.at(&function).frame; }
  /// Whether a call through a pointer could reach it.
  bool isAddressTaken(const Function& function) const { return addressTaken_.contains(&function); }
  Reach reachOf(const Function& kernel) const;

 private:
  struct Uses {
    Frame frame;
    std::set<const Function*> callees;
    bool callsIndirectly = false;
    bool convertsSharedNumber = false;
    std::vector<const Variable*> sharedVariables;
  };

  void scan(const Function& function, const Block& block, Uses& uses);
  void scan(const Function& function, const Instruction& instruction, Uses& uses);
  void scan(const Function& function, const Operand& operand, Uses& uses);
  void addData(const Variable& variable);
  std::vector<const Function*> calleesOf(const Function& function) const;
  StackNeed stackNeedOf(const Function& function, uint32_t depth,
                        std::unordered_map<const Function*, StackNeed>& known) const;
  void placeSharedVariables(Reach& reach) const;

  Module module_;
  std::unordered_map<std::string_view, const Function*> functions_;
  std::unordered_map<std::string_view, const Variable*> variables_;
  std::vector<const Variable*> data_;
  std::unordered_map<const Function*, Uses> uses_;
  /// They lie in one array, so the order is that of the text.
  std::set<const Function*> addressTaken_;
};

}  // namespace kzig::sim::ptx
