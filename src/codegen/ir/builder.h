#pragma once

/// LLVM's instruction builder, with shorter names for what kzig uses most. It knows nothing of Zig.

#include <llvm-c/Core.h>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "support/big_int.h"

namespace kzig::codegen {

using IrValue = LLVMValueRef;
using IrType = LLVMTypeRef;
using IrBlock = LLVMBasicBlockRef;

/// Some memory, and how it may be accessed.
struct Place {
  IrValue pointer = nullptr;
  uint32_t alignment = 1;
  bool isVolatile = false;
};

bool isVector(IrType type);
inline bool isInteger(IrType type) { return LLVMGetTypeKind(type) == LLVMIntegerTypeKind; }
inline bool isPointer(IrType type) { return LLVMGetTypeKind(type) == LLVMPointerTypeKind; }
/// The element of a vector; any other type itself.
IrType laneType(IrType type);
/// `lane`, or a vector of it if `shape` is a vector, of the same length.
IrType withLanes(IrType shape, IrType lane);
/// Of an integer, or of each lane.
unsigned laneBits(IrType type);
unsigned addressSpaceOf(IrValue pointer);
std::string_view nameOf(IrValue value);
inline IrValue functionOf(IrValue instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

/// Integers, the same in each lane. They keep the low bits of `value`.
IrValue constantOf(IrType type, const BigInt& value);
IrValue floatConstant(IrType type, double value);

class Builder {
 public:
  explicit Builder(LLVMModuleRef module);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder();

  /// For the rest of the C API.
  LLVMBuilderRef get() const { return builder_; }
  LLVMModuleRef module() const { return module_; }
  LLVMContextRef context() const { return context_; }

  // ---- Types and constants

  IrType voidType() const { return LLVMVoidTypeInContext(context_); }
  IrType intType(unsigned bits) const { return LLVMIntTypeInContext(context_, bits); }
  IrType pointerType(unsigned space = 0) const { return LLVMPointerTypeInContext(context_, space); }
  IrType bytesType(uint64_t size) const { return LLVMArrayType2(intType(8), size); }
  /// `void` for no members, and the member itself for one.
  IrType tupleType(std::span<IrType> members) const;

  IrValue i1(bool value) const { return LLVMConstInt(intType(1), value ? 1 : 0, 0); }
  IrValue i32(uint32_t value) const { return LLVMConstInt(intType(32), value, 0); }
  IrValue i64(uint64_t value) const { return LLVMConstInt(intType(64), value, 0); }

  // ---- Attributes and metadata

  LLVMAttributeRef attribute(std::string_view name, uint64_t value = 0) const;
  LLVMAttributeRef typeAttribute(std::string_view name, IrType type) const;
  LLVMAttributeRef stringAttribute(std::string_view key, std::string_view value = "") const;
  void addFunctionAttribute(IrValue function, std::string_view name, uint64_t value = 0) const;
  void addFunctionAttribute(IrValue function, std::string_view key, std::string_view value) const;
  unsigned metadataKind(std::string_view name) const;
  LLVMMetadataRef metadataOf(std::initializer_list<IrValue> constants) const;
  void setMetadata(IrValue instruction, std::string_view kind, LLVMMetadataRef node) const;
  void addModuleFlag(LLVMModuleFlagBehavior behavior, std::string_view key, uint32_t value) const;

  // ---- Arithmetic

  IrValue binary(LLVMOpcode opcode, IrValue a, IrValue b) {
    return LLVMBuildBinOp(builder_, opcode, a, b, "");
  }
  /// With a constant of `a`'s type on the right. As a template, it outranks the above for a literal 0.
  template <std::convertible_to<BigInt> Number>
  IrValue binary(LLVMOpcode opcode, IrValue a, const Number& b) {
    return binary(opcode, a, constantOf(LLVMTypeOf(a), b));
  }
  IrValue compare(LLVMIntPredicate predicate, IrValue a, IrValue b) {
    return LLVMBuildICmp(builder_, predicate, a, b, "");
  }
  template <std::convertible_to<BigInt> Number>
  IrValue compare(LLVMIntPredicate predicate, IrValue a, const Number& b) {
    return compare(predicate, a, constantOf(LLVMTypeOf(a), b));
  }
  IrValue select(IrValue condition, IrValue a, IrValue b) {
    return LLVMBuildSelect(builder_, condition, a, b, "");
  }
  IrValue bitNot(IrValue value) { return LLVMBuildNot(builder_, value, ""); }
  /// Extends or truncates integers.
  IrValue resize(IrValue value, IrType type, bool isSigned = false) {
    return LLVMBuildIntCast2(builder_, value, type, isSigned ? 1 : 0, "");
  }
  IrValue cast(LLVMOpcode opcode, IrValue value, IrType type) {
    return LLVMBuildCast(builder_, opcode, value, type, "");
  }
  /// The pointer in another address space, unless it is there already.
  IrValue inSpace(IrValue pointer, unsigned space) {
    return cast(LLVMAddrSpaceCast, pointer, pointerType(space));
  }

  // ---- Vectors and tuples

  IrValue lane(IrValue vector, uint32_t index) {
    return LLVMBuildExtractElement(builder_, vector, i32(index), "");
  }
  IrValue withLane(IrValue vector, uint32_t index, IrValue value) {
    return LLVMBuildInsertElement(builder_, vector, value, i32(index), "");
  }
  IrValue splat(IrValue value, uint32_t length);
  /// Whether a bool, or any lane of a vector of them, is true.
  IrValue anyLane(IrValue bools);
  /// The bits of a number, or of a vector of them with lane 0 lowest, as one integer of this width.
  IrValue joinLanes(IrValue value, unsigned bits);
  /// The reverse.
  IrValue splitLanes(IrValue bits, IrType type);

  /// Applies `transform`, which keeps the type, to a scalar or to each lane.
  template <typename Transform>
  IrValue mapLanes(IrValue value, Transform transform) {
    IrType type = LLVMTypeOf(value);
    if (!isVector(type)) return transform(value);
    IrValue result = LLVMGetPoison(type);
    for (uint32_t index = 0; index < LLVMGetVectorSize(type); ++index) {
      result = withLane(result, index, transform(lane(value, index)));
    }
    return result;
  }

  IrValue member(IrValue tuple, unsigned index) { return LLVMBuildExtractValue(builder_, tuple, index, ""); }
  /// A value of `tupleType`, from at least one member.
  IrValue tuple(std::span<const IrValue> members);
  /// The reverse, for a `tupleType` of `count` members.
  std::vector<IrValue> members(IrValue tuple, size_t count);

  // ---- Memory

  IrValue load(IrType type, const Place& place);
  IrValue store(IrValue value, const Place& place);
  /// The place `offset` bytes on, in the same object.
  Place at(const Place& place, uint64_t offset);
  /// Element `index` of an array whose elements are `stride` bytes apart.
  Place element(const Place& array, IrValue index, uint64_t stride);

  // ---- Calls

  IrValue call(IrValue function, std::span<const IrValue> arguments);
  /// `overloads` are the types that the intrinsic's name leaves open.
  IrValue declareIntrinsic(std::string_view name, std::initializer_list<IrType> overloads) const;
  IrValue intrinsic(std::string_view name, std::initializer_list<IrType> overloads,
                    std::initializer_list<IrValue> arguments) {
    return call(declareIntrinsic(name, overloads), arguments);
  }
  /// An intrinsic that is overloaded on the type of its first argument alone.
  IrValue overloaded(std::string_view name, std::initializer_list<IrValue> arguments) {
    return intrinsic(name, {LLVMTypeOf(*arguments.begin())}, arguments);
  }

  // ---- Control flow

  /// A block that is in no function until it is started.
  IrBlock newBlock(const char* name) const { return LLVMCreateBasicBlockInContext(context_, name); }
  IrBlock currentBlock() const { return LLVMGetInsertBlock(builder_); }
  bool isTerminated() const { return LLVMGetBasicBlockTerminator(currentBlock()) != nullptr; }
  /// Gives `function` its first block, and goes on there.
  void startFunction(IrValue function);
  /// Appends `block` to the current function, and goes on there.
  void start(IrBlock block);
  void jump(IrBlock block) { LLVMBuildBr(builder_, block); }
  IrValue branch(IrValue condition, IrBlock ifTrue, IrBlock ifFalse) {
    return LLVMBuildCondBr(builder_, condition, ifTrue, ifFalse);
  }
  IrValue phi(IrType type) { return LLVMBuildPhi(builder_, type, ""); }
  static void addIncoming(IrValue phi, IrValue value, IrBlock from) {
    LLVMAddIncoming(phi, &value, &from, 1);
  }

  /// A loop that runs what `emitBody(index)` emits for each index below `count`.
  template <typename EmitBody>
  void countedLoop(IrValue count, EmitBody emitBody) {
    IrBlock exit = newBlock("counted");
    IrValue index = openCountedLoop(count, exit);
    emitBody(index);
    closeCountedLoop(index, exit);
  }

 private:
  IrValue openCountedLoop(IrValue count, IrBlock exit);
  void closeCountedLoop(IrValue index, IrBlock exit);

  LLVMModuleRef module_;
  LLVMContextRef context_;
  LLVMBuilderRef builder_;
};

/// The C API takes arrays that it only reads through pointers to mutable elements.
template <typename T>
T* forCApi(const T* elements) {
  return const_cast<T*>(elements);
}

}  // namespace kzig::codegen
