#include "codegen/llvm/cpu/c_types.h"

#include <algorithm>

#include "codegen/llvm/values.h"

namespace kzig::codegen {
namespace {

void addMembers(Members& members, Type type, uint64_t offset) {
  if (!type.hasRuntimeBits()) return;
  if (type.isArray()) {
    for (uint64_t at = 0; at < type.size(); at += type.child().size())
      addMembers(members, type.child(), offset + at);
  } else if (type.isContainer() && !isScalar(type)) {
    members.hasUnion |= type.is(TypeKind::union_);
    for (const Field& field : type.fields()) addMembers(members, field.type, offset + field.offset);
  } else {
    members.parts.push_back({type, offset});
  }
}

}  // namespace

bool isCScalar(const Unit& unit, Type type) {
  return isScalar(type) && !type.isVector() && !unit.shapes.isSoftFloat(type);
}

bool isPlainVector(Unit& unit, Type type) {
  if (!type.isVector() || type.child().size() > 8) return false;
  const Leaf& leaf = unit.shapes.leafOf(type);
  return leaf.inMemory == leaf.inRegister;
}

Passing passScalar(Unit& unit, Type type, uint32_t promotedBits) {
  const Leaf& leaf = unit.shapes.leafOf(type);
  Passing passing = {type, Passing::Kind::leaves, {{type.isBool() ? leaf.inRegister : leaf.inMemory}}};
  if (isInteger(leaf.inMemory) && 8 * type.size() < promotedBits) {
    passing.attribute = isSignedScalar(type) ? "signext" : "zeroext";
  }
  return passing;
}

Passing passWords(const Unit& unit, Type type, uint32_t wordSize) {
  const uint64_t count = (type.size() + wordSize - 1) / wordSize;
  IrType word = unit.ir.intType(8 * wordSize);
  return {.type = type,
          .kind = Passing::Kind::bytes,
          .pieces = {{count == 1 ? word : LLVMArrayType2(word, count)}},
          .overhang = static_cast<uint32_t>(count * wordSize - type.size())};
}

Passing passAddress(const Unit& unit, Type type, Passing::Kind kind) {
  return passAddress(type, kind, unit.ir.pointerType());
}

Members membersOf(Type type) {
  Members members;
  addMembers(members, type, 0);
  return members;
}

IrType homogeneousArray(Unit& unit, Type type) {
  constexpr uint64_t kMostElements = 4;
  constexpr uint64_t kLargestElement = 16;
  if (isScalar(type) || type.size() > kMostElements * kLargestElement) return nullptr;
  const std::vector<Part> parts = membersOf(type).parts;
  const Type base = parts.front().type;
  const auto isLikeBase = [&](const Part& part) {
    if (part.type.size() != base.size() || part.type.isFloat() != base.isFloat()) return false;
    if (part.type.isFloat()) return !unit.shapes.isSoftFloat(part.type);
    return isPlainVector(unit, part.type) && (base.size() == 8 || base.size() == kLargestElement);
  };
  const uint64_t count = type.size() / base.size();
  if (count > kMostElements || !std::ranges::all_of(parts, isLikeBase)) return nullptr;
  for (uint64_t index = 0; index < count; ++index) {
    const bool isPadding = std::ranges::count(parts, index * base.size(), &Part::offset) == 0;
    if (isPadding) return nullptr;
  }
  return LLVMArrayType2(unit.shapes.scalarType(base), count);
}

void takeFromSlot(Frame& frame, const Place& cursor, const VariadicSlot& slot, Type type,
                  const Place& result) {
  Builder& ir = frame.ir;
  const Target& target = frame.unit.target;
  Place argument = {ir.load(ir.pointerType(), cursor), slot.size};
  if (!slot.isIndirect && slot.alignment > slot.size) {
    IrValue beyond = ir.at(argument, slot.alignment - 1).pointer;
    IrType mask = ir.intType(target.usizeBits());
    argument = {ir.intrinsic("llvm.ptrmask", {ir.pointerType(), mask},
                             {beyond, constantOf(mask, -BigInt(slot.alignment))}),
                slot.alignment};
  }
  const uint64_t size = slot.isIndirect ? target.pointerSize() : type.size();
  ir.store(ir.at(argument, (size + slot.size - 1) / slot.size * slot.size).pointer, cursor);

  if (slot.isIndirect) {
    argument = {ir.load(ir.pointerType(), argument), type.alignment()};
  } else if (target.endian() == Endian::big && isCScalar(frame.unit, type) && size < slot.size) {
    argument = ir.at(argument, slot.size - size);
  }
  copyBytes(frame, result, argument, ir.i64(type.size()), Overlap::none);
}

}  // namespace kzig::codegen
