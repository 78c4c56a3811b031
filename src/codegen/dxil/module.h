#pragma once

/// A module of LLVM 3.7 with one defined function. It is held as the records of its bitcode, but that values
/// have no numbers yet: those depend on how many constants and symbols there come to be.

#include <optional>
#include <span>
#include <string_view>

#include "codegen/dxil/types.h"

namespace kzig::codegen::dxil {

inline constexpr std::string_view kTriple = "dxil-ms-dx";
inline constexpr std::string_view kDataLayout =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";

struct Value {
  /// In the order in which bitcode numbers them.
  enum class Kind : uint8_t { variable, function, constant, result };

  Kind kind = Kind::result;
  /// Its position among those of its kind.
  uint32_t index = 0;
  Type type = {};
};

/// A position in the module's metadata, counted from 1. The default is null.
struct Metadata {
  uint32_t number = 0;
};

struct Variable {
  std::string name;
  Type type;
  AddressSpace space;
  uint32_t alignment;
  /// A variable that has it is constant.
  std::optional<Value> content = {};
};

struct Function {
  std::string name;
  Type type;
  /// As the operands of a group of attributes.
  std::vector<uint64_t> attributes = {};
};

struct Constant {
  Type type;
  /// That of an aggregate has the indices of other constants.
  Record record;
};

/// An operand in an instruction's record.
struct Field {
  enum class Form : uint8_t {
    literal,
    /// The distance back to a value.
    relative,
    /// The same with a sign, since a phi may name a later value.
    signed_relative,
    absolute,
  };

  Field(uint64_t number) : literal(number) {}
  Field(Type type) : literal(type.index) {}
  Field(Value operand, Form encoding = Form::relative) : form(encoding), value(operand) {}

  Form form = Form::literal;
  uint64_t literal = 0;
  Value value = {};
};

struct Instruction {
  unsigned code;
  std::vector<Field> fields;
  bool hasResult;
  /// Its `dx.precise`.
  Metadata precise = {};
};

class Module {
 public:
  /// Constants, each made once. A number is given by its bits.
  Value number(Type type, uint64_t bits);
  Value word(uint32_t value) { return number(types.i32, value); }
  Value truth(bool value) { return number(types.i1, value ? 1 : 0); }
  Value undefined(Type type);
  Value aggregate(Type type, const std::vector<Value>& members);
  Value wordArray(std::span<const uint32_t> words);

  /// The first function that is added is the defined one.
  Value addFunction(Function function);
  Value addVariable(Variable variable);

  Metadata addString(std::string_view text);
  Metadata addValue(Value value);
  Metadata addNode(const std::vector<Metadata>& operands);

  Types types;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::vector<Constant> constants;
  std::vector<std::pair<unsigned, std::vector<Field>>> metadata;
  std::vector<std::pair<std::string_view, Metadata>> namedMetadata;

  /// Of the defined function. Each terminator ends a block.
  std::vector<Instruction> instructions;
  uint32_t blockCount = 0;

 private:
  Value intern(Type type, Record record);
  Metadata addMetadata(unsigned code, std::vector<Field> fields);

  std::map<std::pair<uint32_t, Record>, Value> known_;
  std::map<std::pair<Value::Kind, uint32_t>, Metadata> valuesInMetadata_;
};

/// How a record spells an alignment.
uint64_t encodeAlignment(uint32_t bytes);
/// How it spells a signed number: the magnitude, and then the sign as the lowest bit.
uint64_t encodeSigned(int64_t number);

}  // namespace kzig::codegen::dxil
