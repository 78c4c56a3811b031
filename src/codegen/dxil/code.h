#pragma once

#include <llvm/Bitcode/LLVMBitCodes.h>

#include "codegen/dxil/module.h"
#include "codegen/dxil/ops.h"

namespace kzig::codegen::dxil {

namespace bitc = llvm::bitc;

/// Whether a driver must compute a float as IEEE 754 says, or may fuse, reorder and assume finite values.
enum class Precision : uint8_t { precise, fast };

/// Appends instructions to a module's function, and notes the features that they use. Blocks are numbered
/// from 0 in the order in which they are written.
class Code {
 public:
  explicit Code(Module& module) : module_(module), types_(module.types) {}

  Features features() const { return features_; }

  /// Floats have the signed operations.
  Value binary(bitc::BinaryOpcodes operation, Value a, Value b, Precision precision = Precision::precise);
  /// With a constant of `a`'s type on the right.
  Value binary(bitc::BinaryOpcodes operation, Value a, uint64_t b) {
    return binary(operation, a, module_.number(a.type, b));
  }
  Value negate(Value integer) { return binary(bitc::BINOP_SUB, module_.number(integer.type, 0), integer); }
  /// `predicate` is one of LLVM's, whose numbers have never changed.
  Value compare(unsigned predicate, Value a, Value b, Precision precision = Precision::precise);
  Value select(Value condition, Value a, Value b);
  Value cast(bitc::CastOpcodes operation, Value value, Type type);
  Value extract(Value aggregate, unsigned index, Type type);

  /// The opcode goes before the arguments.
  Value call(Op op, const std::vector<Value>& arguments, Precision precision = Precision::precise);

  /// The bits of a number of 32 or 64 bits as words, the low one first, and the reverse.
  std::vector<Value> split(Value number);
  Value join(const std::vector<Value>& words, Type type);

  /// A pointer to a new array of words, of the item's own.
  Value allocate(Type array);
  Value element(Value array, Type cell, uint64_t length, AddressSpace space, Value index);
  Value load(Value pointer, Type cell, bool isVolatile);
  void store(Value pointer, Value value, bool isVolatile);
  /// Both are for shared memory, and give the old value.
  Value update(bitc::RMWOperations operation, Value pointer, Value value);
  Value compareExchange(Value pointer, Value expected, Value value);

  /// Its operands can be added at any later time.
  Value phi(Type type);
  void addIncoming(Value phi, Value value, uint32_t block);
  void jump(uint32_t block);
  void branch(Value condition, uint32_t ifTrue, uint32_t ifFalse);
  void leave();

 private:
  struct Callee {
    Value function;
    Type type;
    Type result;
  };

  Value append(unsigned code, Type result, std::vector<Field> fields);
  void terminate(unsigned code, std::vector<Field> fields);
  void noteType(Type type);
  uint64_t alignmentOf(Type cell) const { return encodeAlignment(cell == types_.i64 ? 8 : 4); }
  bool isFloat(Type type) const { return type == types_.f32 || type == types_.f64; }

  Type overloadOf(const OpInfo& info, const std::vector<Value>& arguments) const;
  Type resultType(OpInfo::Result result, Type overload);
  const Callee& declare(const OpInfo& info, const std::vector<Value>& arguments);

  Module& module_;
  Types& types_;
  Features features_;
  /// For each result, the position of its instruction.
  std::vector<uint32_t> producers_;
  /// By class and overload.
  std::map<std::pair<std::string_view, uint32_t>, Callee> callees_;
  Metadata preciseNode_;
};

}  // namespace kzig::codegen::dxil
