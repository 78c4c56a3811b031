#include "codegen/ir/builder.h"

#include <llvm-c/Target.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "support/bug.h"

namespace kzig::codegen {
namespace {

IrValue inEachLane(IrType type, IrValue lane) {
  if (!isVector(type)) return lane;
  std::vector<IrValue> lanes(LLVMGetVectorSize(type), lane);
  return LLVMConstVector(lanes.data(), lanes.size());
}

/// On a big-endian target `bitcast` puts lane 0 highest, and is not reliable for lanes of odd widths.
bool bitcastKeepsLaneOrder(LLVMModuleRef module, IrType type) {
  return !isVector(type) || LLVMByteOrder(LLVMGetModuleDataLayout(module)) == LLVMLittleEndian;
}

bool hasOddLanes(IrType type) {
  return isVector(type) && isInteger(laneType(type)) && !std::has_single_bit(laneBits(type));
}

/// LLVM 22 folds a constant wrongly in a `bitcast` between vectors whose lanes straddle each other, and makes
/// such casts from pairs of others, and from shifts. So the bits of a vector with lanes of an odd width pass
/// through a call that the optimiser cannot see through, and that the code generator drops.
IrValue hideFromCasts(Builder& ir, IrValue bits, IrType type) {
  if (!hasOddLanes(type)) return bits;
  IrValue noText = LLVMConstNull(ir.pointerType());
  return ir.intrinsic("llvm.annotation", {LLVMTypeOf(bits), ir.pointerType()},
                      {bits, noText, noText, ir.i32(0)});
}

/// What is known of an address with this alignment after a move by any multiple of `distance`.
uint32_t alignmentAfter(uint32_t alignment, uint64_t distance) {
  return uint32_t{1} << std::countr_zero(distance | alignment);
}

}  // namespace

bool isVector(IrType type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }

IrType laneType(IrType type) { return isVector(type) ? LLVMGetElementType(type) : type; }

IrType withLanes(IrType shape, IrType lane) {
  return isVector(shape) ? LLVMVectorType(lane, LLVMGetVectorSize(shape)) : lane;
}

unsigned laneBits(IrType type) { return LLVMGetIntTypeWidth(laneType(type)); }

unsigned addressSpaceOf(IrValue pointer) { return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)); }

std::string_view nameOf(IrValue value) {
  size_t length = 0;
  const char* text = LLVMGetValueName2(value, &length);
  return {text, length};
}

IrValue constantOf(IrType type, const BigInt& value) {
  const unsigned bits = laneBits(type);
  if (bits <= 64) {
    const uint64_t word = value.lowWord() & (~uint64_t{0} >> (64 - bits));
    return inEachLane(type, LLVMConstInt(laneType(type), word, 0));
  }
  const std::vector<uint64_t> words = value.toWords(bits);
  return inEachLane(type, LLVMConstIntOfArbitraryPrecision(laneType(type), words.size(), words.data()));
}

IrValue floatConstant(IrType type, double value) {
  return inEachLane(type, LLVMConstReal(laneType(type), value));
}

Builder::Builder(LLVMModuleRef module)
    : module_(module),
      context_(LLVMGetModuleContext(module)),
      builder_(LLVMCreateBuilderInContext(context_)) {}

Builder::~Builder() { LLVMDisposeBuilder(builder_); }

IrType Builder::tupleType(std::span<IrType> members) const {
  if (members.size() <= 1) return members.empty() ? voidType() : members[0];
  return LLVMStructTypeInContext(context_, members.data(), members.size(), 0);
}

LLVMAttributeRef Builder::attribute(std::string_view name, uint64_t value) const {
  const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
  invariant(kind != 0, "LLVM has no such attribute");
  return LLVMCreateEnumAttribute(context_, kind, value);
}

LLVMAttributeRef Builder::typeAttribute(std::string_view name, IrType type) const {
  return LLVMCreateTypeAttribute(context_, LLVMGetEnumAttributeKindForName(name.data(), name.size()), type);
}

LLVMAttributeRef Builder::stringAttribute(std::string_view key, std::string_view value) const {
  return LLVMCreateStringAttribute(context_, key.data(), key.size(), value.data(), value.size());
}

void Builder::addFunctionAttribute(IrValue function, std::string_view name, uint64_t value) const {
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute(name, value));
}

void Builder::addFunctionAttribute(IrValue function, std::string_view key, std::string_view value) const {
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, stringAttribute(key, value));
}

unsigned Builder::metadataKind(std::string_view name) const {
  return LLVMGetMDKindIDInContext(context_, name.data(), name.size());
}

LLVMMetadataRef Builder::metadataOf(std::initializer_list<IrValue> constants) const {
  std::vector<LLVMMetadataRef> items;
  for (IrValue constant : constants) items.push_back(LLVMValueAsMetadata(constant));
  return LLVMMDNodeInContext2(context_, items.data(), items.size());
}

void Builder::setMetadata(IrValue instruction, std::string_view kind, LLVMMetadataRef node) const {
  LLVMSetMetadata(instruction, metadataKind(kind), LLVMMetadataAsValue(context_, node));
}

void Builder::addModuleFlag(LLVMModuleFlagBehavior behavior, std::string_view key, uint32_t value) const {
  LLVMAddModuleFlag(module_, behavior, key.data(), key.size(), LLVMValueAsMetadata(i32(value)));
}

IrValue Builder::splat(IrValue value, uint32_t length) {
  IrValue poison = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), length));
  IrValue firstLaneOnly = LLVMConstNull(LLVMVectorType(intType(32), length));
  return LLVMBuildShuffleVector(builder_, withLane(poison, 0, value), poison, firstLaneOnly, "");
}

IrValue Builder::anyLane(IrValue bools) {
  return isVector(LLVMTypeOf(bools)) ? overloaded("llvm.vector.reduce.or", {bools}) : bools;
}

IrValue Builder::joinLanes(IrValue value, unsigned bits) {
  IrType type = LLVMTypeOf(value);
  // The cast of a constant would stay an expression behind that call. Lane by lane, it folds to a number.
  const bool folds = hasOddLanes(type) && LLVMIsConstant(value) != 0;
  if (bitcastKeepsLaneOrder(module_, type) && !folds)
    return hideFromCasts(*this, cast(LLVMBitCast, value, intType(bits)), type);
  const unsigned width = bits / LLVMGetVectorSize(type);
  IrValue joined = LLVMConstNull(intType(bits));
  for (unsigned index = 0; index < LLVMGetVectorSize(type); ++index) {
    IrValue part = resize(cast(LLVMBitCast, lane(value, index), intType(width)), intType(bits));
    joined = binary(LLVMOr, joined, binary(LLVMShl, part, index * width));
  }
  return joined;
}

IrValue Builder::splitLanes(IrValue bits, IrType type) {
  if (bitcastKeepsLaneOrder(module_, type)) return cast(LLVMBitCast, hideFromCasts(*this, bits, type), type);
  const unsigned width = laneBits(LLVMTypeOf(bits)) / LLVMGetVectorSize(type);
  IrValue vector = LLVMGetPoison(type);
  for (unsigned index = 0; index < LLVMGetVectorSize(type); ++index) {
    IrValue part = resize(binary(LLVMLShr, bits, index * width), intType(width));
    vector = withLane(vector, index, cast(LLVMBitCast, part, laneType(type)));
  }
  return vector;
}

IrValue Builder::tuple(std::span<const IrValue> members) {
  if (members.size() == 1) return members[0];
  std::vector<IrType> types(members.size());
  std::ranges::transform(members, types.begin(), LLVMTypeOf);
  IrValue result = LLVMGetPoison(tupleType(types));
  for (unsigned index = 0; index < members.size(); ++index) {
    result = LLVMBuildInsertValue(builder_, result, members[index], index, "");
  }
  return result;
}

std::vector<IrValue> Builder::members(IrValue tuple, size_t count) {
  if (count == 1) return {tuple};
  std::vector<IrValue> all;
  for (unsigned index = 0; index < count; ++index) all.push_back(member(tuple, index));
  return all;
}

IrValue Builder::load(IrType type, const Place& place) {
  IrValue access = LLVMBuildLoad2(builder_, type, place.pointer, "");
  LLVMSetAlignment(access, place.alignment);
  if (place.isVolatile) LLVMSetVolatile(access, 1);
  return access;
}

IrValue Builder::store(IrValue value, const Place& place) {
  IrValue access = LLVMBuildStore(builder_, value, place.pointer);
  LLVMSetAlignment(access, place.alignment);
  if (place.isVolatile) LLVMSetVolatile(access, 1);
  return access;
}

Place Builder::at(const Place& place, uint64_t offset) {
  if (offset == 0) return place;
  IrValue distance = i64(offset);
  IrValue pointer = LLVMBuildGEPWithNoWrapFlags(builder_, intType(8), place.pointer, &distance, 1, "",
                                                LLVMGEPFlagInBounds | LLVMGEPFlagNUW);
  return {pointer, alignmentAfter(place.alignment, offset), place.isVolatile};
}

Place Builder::element(const Place& array, IrValue index, uint64_t stride) {
  IrValue pointer = LLVMBuildGEPWithNoWrapFlags(builder_, bytesType(stride), array.pointer, &index, 1, "",
                                                LLVMGEPFlagInBounds | LLVMGEPFlagNUW);
  return {pointer, alignmentAfter(array.alignment, stride), array.isVolatile};
}

IrValue Builder::call(IrValue function, std::span<const IrValue> arguments) {
  return LLVMBuildCall2(builder_, LLVMGlobalGetValueType(function), function, forCApi(arguments.data()),
                        arguments.size(), "");
}

IrValue Builder::declareIntrinsic(std::string_view name, std::initializer_list<IrType> overloads) const {
  const unsigned id = LLVMLookupIntrinsicID(name.data(), name.size());
  invariant(id != 0, "LLVM has no such intrinsic");
  return LLVMGetIntrinsicDeclaration(module_, id, forCApi(overloads.begin()), overloads.size());
}

void Builder::startFunction(IrValue function) {
  LLVMPositionBuilderAtEnd(builder_, LLVMAppendBasicBlockInContext(context_, function, "entry"));
  LLVMSetCurrentDebugLocation2(builder_, nullptr);
}

void Builder::start(IrBlock block) {
  LLVMAppendExistingBasicBlock(LLVMGetBasicBlockParent(currentBlock()), block);
  LLVMPositionBuilderAtEnd(builder_, block);
}

IrValue Builder::openCountedLoop(IrValue count, IrBlock exit) {
  IrBlock before = currentBlock();
  IrBlock test = newBlock("count");
  IrBlock body = newBlock("each");
  jump(test);
  start(test);
  IrValue index = phi(LLVMTypeOf(count));
  addIncoming(index, LLVMConstNull(LLVMTypeOf(count)), before);
  branch(compare(LLVMIntULT, index, count), body, exit);
  start(body);
  return index;
}

void Builder::closeCountedLoop(IrValue index, IrBlock exit) {
  addIncoming(index, LLVMBuildNUWAdd(builder_, index, constantOf(LLVMTypeOf(index), 1), ""), currentBlock());
  jump(LLVMGetInstructionParent(index));
  start(exit);
}

}  // namespace kzig::codegen
