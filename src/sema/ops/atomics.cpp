/// The atomic builtins. On comptime memory they are plain loads and stores.

#include <algorithm>

#include "sema/coerce/coerce.h"
#include "sema/comptime/comptime_memory.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/lang.h"
#include "sema/ops/memory.h"
#include "sema/types/types.h"

namespace kzig::sema {
namespace {

using air::AtomicOp;
using air::AtomicOrder;

enum class Floats : uint8_t { refused, allowed };
enum class Use : uint8_t { read, write };

Type evaluateAtomicType(Block& block, const zir::Builtin& inst, Floats floats) {
  const Type type = evaluateType(block, inst.arguments[0]);
  const Location where = block.here(Piece::item, 0);
  resolveLayout(block, type, where);
  const bool isPackedStruct = type.isPacked() && type.is(TypeKind::struct_);
  const bool isEnum = type.is(TypeKind::enum_) && type.backingInt().isInt();
  const bool allowsFloats = floats == Floats::allowed;
  if (!type.isBool() && !type.isInt() && !isEnum && !isPackedStruct && !type.isAddress() &&
      !(type.isFloat() && allowsFloats)) {
    Error(block, where, "expected bool, integer, {}enum, packed struct, or pointer type; found '{}'",
          allowsFloats ? "float, " : "", type)
        .noteDeclaration(type)
        .raise();
  }
  const uint32_t limit = block.pool.target.maxAtomicBits();
  if (type.bitSize() > limit) {
    fail(block, where, "expected {0}-bit {1} type or smaller; found {2}-bit {1} type", limit,
         type.isFloat() ? "float" : "integer", type.bitSize());
  }
  return type;
}

/// A single-item pointer to `type` with its natural alignment or more.
Operand evaluateAtomicPointer(Block& block, const zir::Builtin& inst, Type type, Use use) {
  const Operand operand = evaluate(block, inst.arguments[1]);
  PointerInfo wanted = {.child = type, .isConst = use == Use::read};
  if (operand.type().isPointer()) {
    const PointerInfo& found = operand.type().pointer();
    wanted.space = found.space;
    wanted.isVolatile = found.isVolatile;
    wanted.allowsZero = found.allowsZero;
  }
  return coerce(block, operand, block.pool.pointerType(wanted));
}

AtomicOrder evaluateOrder(Block& block, const zir::Body& body) {
  return static_cast<AtomicOrder>(
      evaluateLangEnum(block, body, "AtomicOrder", "atomic order must be comptime-known"));
}

/// All items that can reach the memory: on a GPU, a group for shared memory and otherwise the device.
air::Scope scopeOf(const Block& block, const Operand& pointer) {
  if (!block.pool.target.isGpu()) return air::Scope::system;
  return pointer.type().pointer().space == AddressSpace::shared ? air::Scope::group : air::Scope::device;
}

/// The pointer, if it is to comptime memory.
Value comptimeTarget(const Block& block, const Operand& pointer) {
  const Value known = definedValue(block, pointer);
  return known && isComptimeMutable(known) ? known : Value();
}

void checkOperation(const Block& block, Type type, AtomicOp op) {
  if (op == AtomicOp::exchange || type.isInt() || type.isPacked()) return;
  const Location where = block.here(Piece::item, 2);
  if (!type.isFloat()) {
    const std::string_view kind = type.isBool() ? "bool" : type.isAddress() ? "pointer" : "enum";
    fail(block, where, "@atomicRmw with {} only allowed with .Xchg", kind);
  }
  if (op == AtomicOp::add || op == AtomicOp::sub || op == AtomicOp::max || op == AtomicOp::min) return;
  fail(block, where, "@atomicRmw with float only allowed with .Xchg, .Add, .Sub, .Max, and .Min");
}

Float applyToFloats(AtomicOp op, Float old, Float operand, FloatFormat format) {
  if (op == AtomicOp::add) return old.add(operand, format);
  if (op == AtomicOp::sub) return old.sub(operand, format);
  return op == AtomicOp::max ? old.max(operand, format) : old.min(operand, format);
}

/// The caller wraps the result.
BigInt applyToInts(AtomicOp op, const BigInt& old, const BigInt& operand) {
  switch (op) {
    case AtomicOp::exchange: break;
    case AtomicOp::add: return old + operand;
    case AtomicOp::sub: return old - operand;
    case AtomicOp::bit_and: return old & operand;
    case AtomicOp::nand: return ~(old & operand);
    case AtomicOp::bit_or: return old | operand;
    case AtomicOp::bit_xor: return old ^ operand;
    case AtomicOp::max: return std::max(old, operand);
    case AtomicOp::min: return std::min(old, operand);
  }
  return operand;
}

Value applyKnown(Pool& pool, AtomicOp op, Value old, Value operand) {
  const Type type = old.type();
  if (op == AtomicOp::exchange) return operand;
  if (old.isUndefined() || operand.isUndefined()) return pool.undefined(type);
  if (type.isFloat())
    return pool.floating(type, applyToFloats(op, old.toFloat(), operand.toFloat(), type.floatFormat()));
  return pool.fromBits(type, applyToInts(op, old.toInt(), operand.toInt()));
}

void checkExchangeOrders(const Block& block, AtomicOrder success, AtomicOrder failure) {
  const Location where = block.here(Piece::item, 5);
  if (success == AtomicOrder::unordered) {
    fail(block, block.here(Piece::item, 4), "success atomic ordering must be monotonic or stricter");
  }
  if (failure == AtomicOrder::unordered)
    fail(block, where, "failure atomic ordering must be monotonic or stricter");
  if (failure > success) fail(block, where, "failure atomic ordering must be no stricter than success");
  if (failure == AtomicOrder::release || failure == AtomicOrder::acq_rel) {
    fail(block, where, "failure atomic ordering must not be release or acq_rel");
  }
}

air::Ref emitAtomic(Block& block, air::Op op, Type result, const Operand& pointer,
                    std::initializer_list<air::Ref> operands, air::Atomic atomic) {
  requireRuntime(block, pointer.location);
  atomic.scope = scopeOf(block, pointer);
  return emit(block, op, result, operands, {.atomic = atomic});
}

}  // namespace

Result analyzeAtomicLoad(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateAtomicType(block, inst, Floats::allowed);
  const Operand pointer = evaluateAtomicPointer(block, inst, type, Use::read);
  const AtomicOrder order = evaluateOrder(block, inst.arguments[2]);
  if (order == AtomicOrder::release || order == AtomicOrder::acq_rel) {
    fail(block, block.here(Piece::item, 2), "@atomicLoad atomic ordering must not be release or acq_rel");
  }
  if (!type.hasRuntimeBits()) return load(block, pointer);
  if (const Value known = definedValue(block, pointer)) {
    if (const Value content = loadKnown(block, known, pointer.location)) return content;
  }
  return emitAtomic(block, air::Op::atomic_load, type, pointer, {pointer.ref}, {.order = order});
}

Result analyzeAtomicStore(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateAtomicType(block, inst, Floats::allowed);
  const Operand pointer = evaluateAtomicPointer(block, inst, type, Use::write);
  const Operand value = evaluateAs(block, inst.arguments[2], type);
  const AtomicOrder order = evaluateOrder(block, inst.arguments[3]);
  if (order == AtomicOrder::acquire || order == AtomicOrder::acq_rel) {
    fail(block, block.here(Piece::item, 3), "@atomicStore atomic ordering must not be acquire or acq_rel");
  }
  if (!type.hasRuntimeBits() || comptimeTarget(block, pointer)) {
    store(block, pointer, value);
    return block.pool.voidValue;
  }
  return emitAtomic(block, air::Op::atomic_store, block.pool.voidType, pointer, {pointer.ref, value.ref},
                    {.order = order});
}

Result analyzeAtomicRmw(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateAtomicType(block, inst, Floats::allowed);
  const Operand pointer = evaluateAtomicPointer(block, inst, type, Use::write);
  const auto op = static_cast<AtomicOp>(evaluateLangEnum(block, inst.arguments[2], "AtomicRmwOp",
                                                         "'@atomicRmw' operation must be comptime-known"));
  checkOperation(block, type, op);
  const Operand value = evaluateAs(block, inst.arguments[3], type);
  const AtomicOrder order = evaluateOrder(block, inst.arguments[4]);
  if (order == AtomicOrder::unordered) {
    fail(block, block.here(Piece::item, 4), "@atomicRmw atomic ordering must not be unordered");
  }

  if (!type.hasRuntimeBits()) return block.pool.onlyValue(type);
  if (const Value target = comptimeTarget(block, pointer); target && value.value()) {
    if (const Value old = loadKnown(block, target, pointer.location)) {
      storeKnown(block, target, applyKnown(block.pool, op, old, value.value()), block.here());
      return old;
    }
  }
  return emitAtomic(block, air::Op::atomic_rmw, type, pointer, {pointer.ref, value.ref},
                    {.order = order, .op = op});
}

Result analyzeCmpxchg(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Type type = evaluateAtomicType(block, inst, Floats::refused);
  const Operand pointer = evaluateAtomicPointer(block, inst, type, Use::write);
  const Operand expected = evaluateAs(block, inst.arguments[2], type);
  const Operand replacement = evaluateAs(block, inst.arguments[3], type);
  const AtomicOrder success = evaluateOrder(block, inst.arguments[4]);
  const AtomicOrder failure = evaluateOrder(block, inst.arguments[5]);
  checkExchangeOrders(block, success, failure);

  const Type result = pool.optionalType(type);
  if (!type.hasRuntimeBits()) return pool.null(result);
  if (const Value target = comptimeTarget(block, pointer);
      target && expected.value() && replacement.value()) {
    if (const Value old = loadKnown(block, target, pointer.location)) {
      if (old.isUndefined() || expected.value().isUndefined()) return pool.undefined(result);
      if (old != expected.value()) return pool.wrapped(result, old);
      storeKnown(block, target, replacement.value(), block.here());
      return pool.null(result);
    }
  }
  return emitAtomic(
      block, air::Op::cmpxchg, result, pointer, {pointer.ref, expected.ref, replacement.ref},
      {.order = success, .failureOrder = failure, .isWeak = block.op() == zir::Op::cmpxchg_weak});
}

}  // namespace kzig::sema
