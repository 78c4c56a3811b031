#include "sim/dxil/operations.h"

#include <algorithm>

#include "codegen/ir/edit.h"
#include "support/format.h"

namespace kzig::sim::dxil {
namespace {

constexpr std::string_view kPrefix = "dx.op.";

/// Null for a letter that names no scalar.
IrType scalarNamed(const codegen::Builder& ir, char letter) {
  switch (letter) {
    case 'h': return LLVMHalfTypeInContext(ir.context());
    case 'f': return LLVMFloatTypeInContext(ir.context());
    case 'd': return LLVMDoubleTypeInContext(ir.context());
    case '1': return ir.intType(1);
    case '8': return ir.intType(8);
    case 'w': return ir.intType(16);
    case 'i': return ir.intType(32);
    case 'l': return ir.intType(64);
    default: return nullptr;
  }
}

const Operation* findOperation(uint64_t opcode) {
  for (const std::span<const Operation> table :
       {arithmeticOperations(), resourceOperations(), groupOperations()}) {
    const auto found = std::ranges::find(table, opcode, &Operation::opcode);
    if (found != table.end()) return &*found;
  }
  return nullptr;
}

/// The one that the function's name gives. None if the operation has no function of that name.
std::optional<IrType> overloadOf(const codegen::Builder& ir, const Operation& operation,
                                 std::string_view name) {
  name.remove_prefix(kPrefix.size());
  const size_t dot = std::min(name.find('.'), name.size());
  if (name.substr(0, dot) != operation.className) return std::nullopt;
  const std::string_view suffix = name.substr(dot);
  if (operation.overloads.empty() && suffix.empty()) return nullptr;
  for (const char letter : operation.overloads) {
    IrType type = scalarNamed(ir, letter);
    if (suffix == fmt::format(".{}{}", codegen::isInteger(type) ? 'i' : 'f', codegen::bitsOf(type)))
      return type;
  }
  return std::nullopt;
}

bool hasParameters(const Call& call, std::string_view letters) {
  if (LLVMGetNumArgOperands(call.source) != letters.size() + 1) return false;
  for (unsigned index = 0; index < letters.size(); ++index) {
    IrType type = LLVMTypeOf(call.sourceOperand(index));
    const bool fits = letters[index] == 'S'   ? LLVMGetTypeKind(type) == LLVMStructTypeKind
                      : letters[index] == 'T' ? type == call.overload
                                              : type == scalarNamed(call.ir, letters[index]);
    if (!fits) return false;
  }
  return true;
}

}  // namespace

uint32_t Call::choice(unsigned index, uint64_t end) const {
  IrValue constant = LLVMIsAConstantInt(sourceOperand(index));
  if (constant == nullptr || LLVMConstIntGetZExtValue(constant) >= end) translator.rejectInstruction();
  return LLVMConstIntGetZExtValue(constant);
}

void translateCall(Translator& translator, IrValue source) {
  const std::string_view name = codegen::nameOf(LLVMGetCalledValue(source));
  if (name.starts_with("llvm.lifetime.")) return;
  IrValue opcode = LLVMIsAConstantInt(LLVMGetOperand(source, 0));
  if (!name.starts_with(kPrefix) || opcode == nullptr || LLVMTypeOf(opcode) != translator.ir.intType(32))
    translator.refuse("a call of this function");
  const Operation* operation = findOperation(LLVMConstIntGetZExtValue(opcode));
  if (operation == nullptr)
    translator.refuse(fmt::format("DXIL's operation {}", LLVMConstIntGetZExtValue(opcode)));
  translator.requireModel(operation->minorModel);
  const std::optional<IrType> overload = overloadOf(translator.ir, *operation, name);
  if (!overload) translator.rejectInstruction();
  const Call call = {translator, translator.ir, source, *overload};
  if (!hasParameters(call, operation->parameters)) translator.rejectInstruction();
  operation->translate(call);
}

}  // namespace kzig::sim::dxil
