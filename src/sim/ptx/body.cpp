#include "sim/ptx/body.h"

#include <charconv>
#include <ranges>
#include <set>

#include "codegen/ir/edit.h"
#include "sim/memory.h"
#include "sim/ptx/instructions.h"
#include "support/format.h"
#include "support/text.h"

namespace kzig::sim::ptx {
namespace {

struct Row {
  std::string_view opcode;
  void (*translate)(Operation& op);
};

constexpr auto kInstructions = std::to_array<Row>({
#define PTX_INSTRUCTION(opcode, handler) {opcode, handler},
#include "sim/ptx/instructions.def"
});
static_assert(std::ranges::is_sorted(kInstructions, {}, &Row::opcode));

/// More than a chip's stack could hold.
constexpr uint64_t kMostParameterBytes = 1 << 20;

}  // namespace

Body::Body(Emitter& itsEmitter, Environment& itsEnvironment)
    : emitter(itsEmitter),
      environment(itsEnvironment),
      prologue_(emitter.ir.module()),
      function_(LLVMGetBasicBlockParent(emitter.ir.currentBlock())),
      scopes_(1) {}

void Body::translate(const Block& block) {
  declareLabels(block);
  for (const Statement& statement : block.statements) {
    if (const auto* instruction = std::get_if<Instruction>(&statement.value)) {
      translate(*instruction);
    } else if (const auto* variable = std::get_if<Variable>(&statement.value)) {
      declare(*variable);
    } else if (const auto* label = std::get_if<Label>(&statement.value)) {
      const Meaning& meaning = *find(label->name);
      if (!std::holds_alternative<IrBlock>(meaning))
        failOnLine(label->line, fmt::format("'{}' is declared twice", label->name));
      emitter.ir.jump(std::get<IrBlock>(meaning));
      LLVMMoveBasicBlockAfter(std::get<IrBlock>(meaning), emitter.ir.currentBlock());
      LLVMPositionBuilderAtEnd(emitter.ir.get(), std::get<IrBlock>(meaning));
    } else if (const auto* inner = std::get_if<Block>(&statement.value)) {
      translateInScope(*inner);
    }
  }
}

void Body::translateInScope(const Block& block) {
  scopes_.emplace_back();
  translate(block);
  scopes_.pop_back();
}

void Body::declareLabels(const Block& block) {
  std::set<std::string_view> labels;
  for (const Statement& statement : block.statements) {
    if (const auto* targets = std::get_if<BranchTargets>(&statement.value)) bind(targets->name, targets);
    const auto* label = std::get_if<Label>(&statement.value);
    if (label == nullptr) continue;
    if (!labels.insert(label->name).second)
      failOnLine(label->line, fmt::format("'{}' is declared twice", label->name));
    bind(label->name, LLVMAppendBasicBlockInContext(emitter.ir.context(), function_, ""));
  }
}

void Body::declare(const Variable& variable) {
  if (variable.registerCount) {
    scopes_.back().ranges[variable.name] = &variable;
  } else if (variable.space == Space::register_) {
    bind(variable.name, newRegister(variable.type->bits(), variable.vectorLength));
  } else if (variable.space == Space::parameter) {
    if (variable.size > kMostParameterBytes)
      failOnLine(variable.line, fmt::format("a parameter may have at most {} bytes", kMostParameterBytes));
    bind(variable.name, newParameter(variable.size));
  } else {
    bind(variable.name, environment.place(variable));
  }
}

void Body::translate(const Instruction& instruction) {
  environment.enter(instruction);
  Operation op(*this, instruction);
  const auto* row = std::ranges::lower_bound(kInstructions, instruction.opcode, {}, &Row::opcode);
  if (row == kInstructions.end() || row->opcode != instruction.opcode) op.refuse();

  const auto emit = [&] {
    row->translate(op);
    op.finish();
  };
  if (instruction.guard) return op.emitIf(op.read(*instruction.guard, typeNamed("pred")), emit);
  emit();
  if (emitter.ir.isTerminated()) op.startBlock(op.newBlock());
}

const Meaning* Body::find(std::string_view name) {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto found = scope->names.find(name); found != scope->names.end()) return &found->second;
    if (const Meaning* meaning = findInRanges(*scope, name)) return meaning;
  }
  return nullptr;
}

const Meaning* Body::findInRanges(Scope& scope, std::string_view name) {
  for (size_t start = name.size(); start-- > 0 && isDigit(name[start]);) {
    const auto found = scope.ranges.find(name.substr(0, start));
    if (found == scope.ranges.end()) continue;
    const Variable& range = *found->second;
    uint64_t number = UINT64_MAX;
    std::from_chars(name.data() + start, name.data() + name.size(), number);
    if (number < *range.registerCount)
      return &scope.names.emplace(name, newRegister(range.type->bits(), range.vectorLength)).first->second;
  }
  return nullptr;
}

Register Body::newRegister(uint32_t bits, uint32_t vectorLength) {
  IrBlock entry = LLVMGetEntryBasicBlock(function_);
  LLVMPositionBuilder(prologue_.get(), entry, LLVMGetFirstInstruction(entry));
  // LLVM would take a branch on an undefined value for unreachable.
  constexpr std::array<uint64_t, 2> kUnwritten = {kUndefinedWord, kUndefinedWord};
  IrValue value =
      LLVMConstIntOfArbitraryPrecision(prologue_.intType(bits), kUnwritten.size(), kUnwritten.data());
  if (vectorLength > 1) {
    std::vector<IrValue> elements(vectorLength, value);
    value = LLVMConstArray2(LLVMTypeOf(value), elements.data(), vectorLength);
  }
  IrValue slot = LLVMBuildAlloca(prologue_.get(), LLVMTypeOf(value), "");
  prologue_.store(value, {slot});
  return {slot, bits, vectorLength};
}

ParameterSlot Body::newParameter(uint64_t size) {
  return {codegen::addSlot(function_, prologue_.bytesType(roundUp(size, kParameterPadding))), size};
}

IrValue Body::scratch() {
  if (scratch_ == nullptr)
    scratch_ =
        codegen::addSlot(function_, LLVMArrayType2(prologue_.intType(64), kScratchBytes / sizeof(Word)));
  return scratch_;
}

IrValue Body::carry() {
  if (carry_ == nullptr) carry_ = newRegister(1).slot;
  return carry_;
}

}  // namespace kzig::sim::ptx
