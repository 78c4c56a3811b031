#include "codegen/dxil/module.h"

#include <llvm/Bitcode/LLVMBitCodes.h>

#include <bit>

namespace kzig::codegen::dxil {

using namespace llvm::bitc;

Value Module::number(Type type, uint64_t bits) {
  if (type == types.f32 || type == types.f64) {
    return intern(type, bits == 0 ? Record{CST_CODE_NULL} : Record{CST_CODE_FLOAT, {bits}});
  }
  const uint64_t spareBits = 64 - types.entries()[type.index].record.operands.front();
  const int64_t extended = static_cast<int64_t>(bits << spareBits) >> spareBits;
  return intern(type,
                extended == 0 ? Record{CST_CODE_NULL} : Record{CST_CODE_INTEGER, {encodeSigned(extended)}});
}

Value Module::undefined(Type type) { return intern(type, {CST_CODE_UNDEF}); }

Value Module::aggregate(Type type, const std::vector<Value>& members) {
  Record record = {CST_CODE_AGGREGATE};
  for (const Value& member : members) record.operands.push_back(member.index);
  return intern(type, std::move(record));
}

Value Module::wordArray(std::span<const uint32_t> words) {
  return intern(types.array(types.i32, words.size()), {CST_CODE_DATA, {words.begin(), words.end()}});
}

Value Module::intern(Type type, Record record) {
  const Value next = {Value::Kind::constant, static_cast<uint32_t>(constants.size()), type};
  const auto [position, isNew] = known_.try_emplace({type.index, std::move(record)}, next);
  if (isNew) constants.push_back({type, position->first.second});
  return position->second;
}

Value Module::addFunction(Function function) {
  const Value value = {Value::Kind::function, static_cast<uint32_t>(functions.size()),
                       types.pointer(function.type)};
  functions.push_back(std::move(function));
  return value;
}

Value Module::addVariable(Variable variable) {
  const Value value = {Value::Kind::variable, static_cast<uint32_t>(variables.size()),
                       types.pointer(variable.type, variable.space)};
  variables.push_back(std::move(variable));
  return value;
}

Metadata Module::addString(std::string_view text) {
  std::vector<Field> bytes;
  for (const unsigned char byte : text) bytes.emplace_back(byte);
  return addMetadata(METADATA_STRING_OLD, std::move(bytes));
}

Metadata Module::addValue(Value value) {
  Metadata& known = valuesInMetadata_[{value.kind, value.index}];
  if (known.number == 0) known = addMetadata(METADATA_VALUE, {value.type, {value, Field::Form::absolute}});
  return known;
}

Metadata Module::addNode(const std::vector<Metadata>& operands) {
  std::vector<Field> numbers;
  for (const Metadata operand : operands) numbers.emplace_back(operand.number);
  return addMetadata(METADATA_NODE, std::move(numbers));
}

Metadata Module::addMetadata(unsigned code, std::vector<Field> fields) {
  metadata.emplace_back(code, std::move(fields));
  return {static_cast<uint32_t>(metadata.size())};
}

uint64_t encodeAlignment(uint32_t bytes) { return std::bit_width(bytes); }

uint64_t encodeSigned(int64_t number) {
  const auto bits = static_cast<uint64_t>(number);
  return number >= 0 ? bits << 1U : -bits << 1U | 1U;
}

}  // namespace kzig::codegen::dxil
