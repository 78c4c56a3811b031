#include "codegen/llvm/constants.h"

#include <algorithm>

#include "codegen/llvm/unit.h"
#include "support/bug.h"

namespace kzig::codegen {
namespace {

Type pointerTypeOf(Type address) { return address.isOptional() ? address.child() : address; }

IrValue integerAddress(const Unit& unit, IrType type, uint64_t address) {
  return address == 0 ? LLVMConstNull(type) : LLVMConstIntToPtr(unit.ir.i64(address), type);
}

/// Null for a function that has no code, such as a generic or inline one.
IrValue functionAddress(Unit& unit, const Function& function) {
  const bool exists = function.isExtern() || unit.program.codeOf(function) != nullptr;
  return exists ? unit.symbols.addressOf(function) : nullptr;
}

/// Null if the object does not exist at run time.
IrValue baseAddress(Unit& unit, const Address& address) {
  switch (address.base) {
    case Address::Base::global: return unit.symbols.addressOf(*address.global);
    case Address::Base::function: return functionAddress(unit, *address.function);
    case Address::Base::constant:
    case Address::Base::comptime_field: {
      const Value content = address.constant;
      if (content.kind() == ValueKind::function) return functionAddress(unit, content.function());
      if (content.type().size() == 0 || content.type().typeClass() == TypeClass::comptime_only)
        return nullptr;
      return unit.symbols.constant(content, address.alignment).pointer;
    }
    case Address::Base::integer:
    case Address::Base::variable: return nullptr;
  }
  bug("unknown kind of address");
}

IrValue pointerConstant(Unit& unit, const Address& address, IrType type) {
  if (address.base == Address::Base::integer) return integerAddress(unit, type, address.offset);
  IrValue pointer = baseAddress(unit, address);
  if (pointer == nullptr) {
    const uint32_t natural = address.constant ? address.constant.type().alignment() : 1;
    return integerAddress(unit, type, std::max(address.alignment, natural) + address.offset);
  }
  if (address.offset != 0) {
    IrValue offset = unit.ir.i64(address.offset);
    pointer = LLVMConstGEP2(unit.ir.intType(8), pointer, &offset, 1);
  }
  return LLVMConstPointerCast(pointer, type);
}

IrValue floatBitsConstant(Unit& unit, Value value, IrType type) {
  const BigInt bits = value.toFloat().toBits(value.type().floatFormat());
  if (unit.shapes.isSoftFloat(value.type())) return constantOf(type, bits);
  return LLVMConstFPFromBits(type, bits.toWords(value.type().bits()).data());
}

IrValue vectorConstant(Unit& unit, Value value) {
  std::vector<IrValue> lanes(value.type().length());
  for (size_t index = 0; index < lanes.size(); ++index) {
    lanes[index] = scalarConstant(unit, unit.pool.part(value, index));
  }
  return LLVMConstVector(lanes.data(), lanes.size());
}

void collectLeaves(Unit& unit, const Shape& shape, const StoredPart& part, Lowered& into) {
  const Type type = part.value.type();
  if (part.value.isUndefined() || !type.hasRuntimeBits()) return;
  if (isScalar(type)) {
    into.leaves[shape.firstLeafAt(part.offset)] = scalarConstant(unit, part.value);
    return;
  }
  for (const StoredPart& inner : storedParts(unit.pool, part.value)) {
    collectLeaves(unit, shape, {inner.value, part.offset + inner.offset}, into);
  }
}

}  // namespace

IrValue nullPointer(Unit& unit, Type type) {
  const uint64_t address = unit.target.nullAddress(pointerTypeOf(type).pointer().space);
  return integerAddress(unit, unit.shapes.scalarType(type), address);
}

IrValue danglingPointer(Unit& unit, uint32_t alignment) {
  return integerAddress(unit, unit.ir.pointerType(), alignment);
}

IrValue scalarConstant(Unit& unit, Value value) {
  IrType type = unit.shapes.scalarType(value.type());
  if (!value.type().hasRuntimeBits()) return LLVMConstNull(type);
  switch (value.kind()) {
    case ValueKind::undefined: return LLVMGetUndef(type);
    case ValueKind::integer: return constantOf(type, value.toInt());
    case ValueKind::float_: return floatBitsConstant(unit, value, type);
    case ValueKind::error: return constantOf(type, unit.pool.errorCode(value.name()));
    case ValueKind::null: return nullPointer(unit, value.type());
    case ValueKind::wrapped: return scalarConstant(unit, value.payload());
    case ValueKind::pointer: return pointerConstant(unit, value.address(), type);
    case ValueKind::aggregate: return vectorConstant(unit, value);
    default: bug("the value is not a scalar");
  }
}

Lowered lowerConstant(Unit& unit, Value value) {
  const Shape& shape = unit.shapes.of(value.type());
  if (shape.isInMemory()) return unit.symbols.constant(value);
  Lowered lowered;
  collectLeaves(unit, shape, {value}, lowered);
  for (size_t index = 0; index < shape.leaves().size(); ++index) {
    IrValue& leaf = lowered.leaves[index];
    if (leaf == nullptr) leaf = LLVMGetUndef(shape.leaves()[index].inRegister);
  }
  return lowered;
}

}  // namespace kzig::codegen
