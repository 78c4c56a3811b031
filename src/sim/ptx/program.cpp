#include "sim/ptx/program.h"

#include <algorithm>
#include <unordered_set>

#include "support/format.h"
#include "support/rounding.h"

namespace kzig::sim::ptx {
namespace {

constexpr uint32_t kLinkBytes = 16;
/// A longer chain of calls counts as recursion.
constexpr uint32_t kMostCallDepth = 1024;

void addToFrame(Frame& frame, const Variable& variable, uint64_t size) {
  const uint64_t offset = roundUp(frame.size, variable.alignment);
  if (!frame.offsets.emplace(&variable, offset).second) return;
  frame.size = offset + size;
  frame.alignment = std::max(frame.alignment, variable.alignment);
  frame.linkBytes = kLinkBytes;
}

}  // namespace

Program::Program(std::string_view text) : module_(parseModule(text)) {
  for (const Function& function : module_.functions) {
    const Function*& known = functions_[function.name];
    if (known != nullptr && known->body && function.body)
      failOnLine(function.line, fmt::format("'{}' is declared twice", function.name));
    if (known == nullptr || function.body) known = &function;
  }
  for (const auto& [alias, name] : module_.aliases) {
    if (const Function* function = findFunction(name)) functions_[alias] = function;
  }
  for (const Variable& variable : module_.variables) {
    const Variable*& known = variables_[variable.name];
    if (known != nullptr && !known->isExtern && !variable.isExtern)
      failOnLine(variable.line, fmt::format("'{}' is declared twice", variable.name));
    if (known == nullptr || !variable.isExtern) known = &variable;
    addData(variable);
  }
  for (const Function& function : module_.functions) {
    if (function.body) scan(function, *function.body, uses_[&function]);
  }
}

const Function* Program::findFunction(std::string_view name) const {
  const auto found = functions_.find(name);
  return found != functions_.end() ? found->second : nullptr;
}

const Variable* Program::findVariable(std::string_view name) const {
  const auto found = variables_.find(name);
  return found != variables_.end() ? found->second : nullptr;
}

void Program::addData(const Variable& variable) {
  if (variable.isExtern || (variable.space != Space::global && variable.space != Space::constant)) return;
  data_.push_back(&variable);
  for (const Relocation& relocation : variable.relocations) {
    if (const Function* function = findFunction(relocation.symbol)) addressTaken_.insert(function);
  }
}

void Program::scan(const Function& function, const Block& block, Uses& uses) {
  for (const Statement& statement : block.statements) {
    if (const auto* instruction = std::get_if<Instruction>(&statement.value)) {
      scan(function, *instruction, uses);
    } else if (const auto* inner = std::get_if<Block>(&statement.value)) {
      scan(function, *inner, uses);
    } else if (const auto* variable = std::get_if<Variable>(&statement.value)) {
      if (variable->space == Space::local) addToFrame(uses.frame, *variable, variable->size);
      if (variable->space == Space::shared) uses.sharedVariables.push_back(variable);
      addData(*variable);
    }
  }
}

void Program::scan(const Function& function, const Instruction& instruction, Uses& uses) {
  if (instruction.opcode == "cvta" && std::ranges::count(instruction.modifiers, "shared") != 0)
    uses.convertsSharedNumber |=
        std::ranges::count(instruction.operands, Operand::Kind::integer, &Operand::kind) != 0;
  if (instruction.opcode != "call") {
    for (const Operand& operand : instruction.operands) scan(function, operand, uses);
    return;
  }
  const CallOperands call = operandsOfCall(instruction);
  uses.frame.linkBytes = kLinkBytes;
  uses.callsIndirectly |= call.isIndirect;
  if (const Function* callee = findFunction(call.callee->name)) uses.callees.insert(callee);
}

void Program::scan(const Function& function, const Operand& operand, Uses& uses) {
  for (const Operand& part : operand.parts) scan(function, part, uses);
  if (operand.name.empty() || operand.name.starts_with('%')) return;
  if (const Function* named = findFunction(operand.name)) addressTaken_.insert(named);
  const Variable* variable = findVariable(operand.name);
  if (variable != nullptr && variable->space == Space::shared) uses.sharedVariables.push_back(variable);
  if (function.isKernel || operand.kind != Operand::Kind::name) return;
  const auto parameter = std::ranges::find(function.parameters, operand.name, &Variable::name);
  if (parameter != function.parameters.end() && parameter->space == Space::parameter)
    addToFrame(uses.frame, *parameter, roundUp(parameter->size, kParameterPadding));
}

std::vector<const Function*> Program::calleesOf(const Function& function) const {
  const Uses& uses = uses_.at(&function);
  std::vector<const Function*> callees(uses.callees.begin(), uses.callees.end());
  if (uses.callsIndirectly) callees.insert(callees.end(), addressTaken_.begin(), addressTaken_.end());
  std::erase_if(callees, [](const Function* callee) { return !callee->body || callee->isKernel; });
  return callees;
}

StackNeed Program::stackNeedOf(const Function& function, uint32_t depth,
                               std::unordered_map<const Function*, StackNeed>& known) const {
  // This is what a call finds that closes a cycle.
  const auto [entry, isNew] = known.emplace(&function, StackNeed{.isBounded = false});
  if (!isNew || depth == kMostCallDepth) return entry->second;
  StackNeed need;
  for (const Function* callee : calleesOf(function)) {
    const StackNeed inner = stackNeedOf(*callee, depth + 1, known);
    need = {std::max(need.bytes, inner.bytes), need.isBounded && inner.isBounded};
  }
  const Frame& frame = frameOf(function);
  need.bytes += frame.linkBytes + frame.alignment - 1 + frame.size;
  return known[&function] = need;
}

/// They lie in the order of the text, and dynamic shared memory follows them.
void Program::placeSharedVariables(Reach& reach) const {
  std::vector<const Variable*> variables;
  for (const Function* function : reach.functions) {
    for (const Variable* variable : uses_.at(function).sharedVariables) {
      if (reach.sharedOffsets.emplace(variable, 0).second) variables.push_back(variable);
    }
  }
  std::ranges::sort(variables, {}, [](const Variable* variable) { return variable->name.data(); });
  SharedLayout& shared = reach.shared;
  uint64_t dynamicAlignment = kDynamicSharedAlignment;
  for (const Variable* variable : variables) {
    if (variable->isExtern) {
      dynamicAlignment = std::max<uint64_t>(dynamicAlignment, variable->alignment);
      shared.hasDynamicPart = true;
      continue;
    }
    const uint64_t offset = reach.sharedOffsets[variable] = roundUp(shared.extent(), variable->alignment);
    shared.variables.push_back({"shared " + quotedSourceName(variable->name), offset, variable->size});
  }
  if (shared.hasDynamicPart) shared.addDynamicPart(roundUp(shared.extent(), dynamicAlignment));
  shared.staticSize = std::min<uint64_t>(shared.extent(), UINT32_MAX);
  for (const Variable* variable : variables) {
    if (variable->isExtern) reach.sharedOffsets[variable] = shared.extent();
  }
}

Reach Program::reachOf(const Function& kernel) const {
  Reach reach = {.functions = {&kernel}};
  std::unordered_set<const Function*> seen;
  for (size_t index = 0; index < reach.functions.size(); ++index) {
    const Function& function = *reach.functions[index];
    reach.stackAlignment = std::max(reach.stackAlignment, frameOf(function).alignment);
    reach.truncatesSharedAddresses |= uses_.at(&function).convertsSharedNumber;
    for (const Function* callee : calleesOf(function)) {
      if (seen.insert(callee).second) reach.functions.push_back(callee);
    }
  }
  std::unordered_map<const Function*, StackNeed> known;
  reach.stack = stackNeedOf(kernel, 0, known);
  placeSharedVariables(reach);
  return reach;
}

}  // namespace kzig::sim::ptx
