#include "codegen/legalize/memory/cells.h"

#include <algorithm>

#include "codegen/legalize/ir.h"
#include "codegen/legalize/memory/offsets.h"
#include "codegen/legalize/passes.h"
#include "codegen/legalize/types/types.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen::legalize {
namespace {

using Kind = Access::Kind;

/// What an access leaves in memory that held `old`.
IrValue combine(Builder& ir, const Access& access, IrValue old) {
  IrValue value = access.value;
  if (access.kind == Kind::compare_exchange)
    return ir.select(ir.compare(LLVMIntEQ, old, access.expected), value, old);
  switch (access.operation) {
    case LLVMAtomicRMWBinOpXchg: return value;
    case LLVMAtomicRMWBinOpAdd: return ir.binary(LLVMAdd, old, value);
    case LLVMAtomicRMWBinOpSub: return ir.binary(LLVMSub, old, value);
    case LLVMAtomicRMWBinOpAnd: return ir.binary(LLVMAnd, old, value);
    case LLVMAtomicRMWBinOpNand: return ir.bitNot(ir.binary(LLVMAnd, old, value));
    case LLVMAtomicRMWBinOpOr: return ir.binary(LLVMOr, old, value);
    case LLVMAtomicRMWBinOpXor: return ir.binary(LLVMXor, old, value);
    case LLVMAtomicRMWBinOpMax: return ir.overloaded("llvm.smax", {old, value});
    case LLVMAtomicRMWBinOpMin: return ir.overloaded("llvm.smin", {old, value});
    case LLVMAtomicRMWBinOpUMax: return ir.overloaded("llvm.umax", {old, value});
    case LLVMAtomicRMWBinOpUMin: return ir.overloaded("llvm.umin", {old, value});
    case LLVMAtomicRMWBinOpFAdd: return ir.binary(LLVMFAdd, old, value);
    case LLVMAtomicRMWBinOpFSub: return ir.binary(LLVMFSub, old, value);
    case LLVMAtomicRMWBinOpFMax: return ir.overloaded("llvm.maxnum", {old, value});
    case LLVMAtomicRMWBinOpFMin: return ir.overloaded("llvm.minnum", {old, value});
    default: bug("Zig has no such atomic operation");
  }
}

/// Arithmetic on floats is left out, since devices have it only through extensions.
bool hasInstruction(const Access& access) {
  return access.operation == LLVMAtomicRMWBinOpXchg ||
         (isInteger(access.type) && access.operation != LLVMAtomicRMWBinOpNand);
}

class CellAccessor {
 public:
  CellAccessor(Builder& ir, const Location& location, IrValue before)
      : ir_(ir),
        region_(*location.region),
        address_(location.address),
        allowsNarrow_(location.allowsNarrow),
        before_(before) {
    if (region_.kind != Region::Kind::globals) return;
    IrValue block = callPure(ir, calls::kGlobalsAddress, ir.pointerType(kGlobal), {});
    address_ = addBytes(ir, block, ir.resize(address_, ir.intType(64)));
  }

  IrValue access(const Access& access) {
    if (access.isAtomic() && region_.isContended()) return atomically(access);
    IrValue old = access.kind != Kind::store ? load(access) : nullptr;
    if (access.kind != Kind::load && region_.isWritable()) store(access, combine(ir_, access, old));
    return old;
  }

 private:
  /// A field of `type` within one cell.
  struct Field {
    IrType type;
    IrType cell;
    /// Any byte of the cell.
    IrValue address;
    /// The field's first bit; null if it is the whole cell.
    IrValue shift = nullptr;
  };

  bool isArray() const { return region_.kind == Region::Kind::array; }
  IrType bitsType(IrType type) const { return ir_.intType(bitsOf(type)); }
  IrValue bits(IrValue value) { return ir_.cast(LLVMBitCast, value, bitsType(LLVMTypeOf(value))); }

  /// The type of the parts into which an access falls, each within a cell.
  IrType pieceOf(const Access& access) const {
    const uint32_t bytes =
        std::min({bytesOf(access.type), access.alignment, isArray() ? bytesOf(region_.cell) : 8});
    return bytes == bytesOf(access.type) && bytes >= 4 ? access.type : ir_.intType(8 * bytes);
  }

  Field fieldAt(uint32_t offset, IrType type, bool isAtomic) {
    IrValue address = address_;
    if (offset != 0)
      address =
          isArray() ? addOffset(ir_, address, ir_.i32(offset)) : addBytes(ir_, address, ir_.i64(offset));
    const bool isWhole = bytesOf(type) >= 4 || (allowsNarrow_ && !isAtomic);
    IrType cell = isArray() ? region_.cell : isWhole ? type : ir_.intType(32);
    if (isAtomic) cell = bitsType(cell);
    if (bytesOf(type) == bytesOf(cell)) return {type, cell, address};

    IrValue number = isArray() ? address : ir_.cast(LLVMPtrToInt, address, ir_.intType(64));
    IrValue byte = ir_.binary(LLVMAnd, number, bytesOf(cell) - 1);
    if (!isArray()) address = addBytes(ir_, address, LLVMBuildNeg(ir_.get(), byte, ""));
    return {type, cell, address, ir_.binary(LLVMShl, ir_.resize(byte, cell), 3)};
  }

  /// Does `access`, whatever type and alignment it states, on the field's whole cell.
  IrValue onCell(const Field& field, Access access) {
    access.type = field.cell;
    access.alignment = bytesOf(field.cell);
    if (access.isAtomic() && region_.space == kShared) access.scope = groupScope(ir_.context());
    if (!isArray()) return emit(ir_, access, field.address);
    const std::string name = fmt::format("{}.p{}", calls::kElement, addressSpaceOf(region_.variable));
    IrValue index = cellIndex(ir_, field.address, bytesOf(field.cell));
    return emit(ir_, access, callByName(ir_, name, LLVMTypeOf(region_.variable), {region_.variable, index}));
  }

  Access relaxed(Kind kind, IrValue value = nullptr,
                 LLVMAtomicRMWBinOp operation = LLVMAtomicRMWBinOpXchg) const {
    return {.kind = kind,
            .value = value,
            .operation = operation,
            .order = LLVMAtomicOrderingMonotonic,
            .scope = deviceScope(ir_.context())};
  }

  IrValue extract(const Field& field, IrValue cell) {
    if (field.shift != nullptr)
      cell = ir_.resize(ir_.binary(LLVMLShr, cell, field.shift), bitsType(field.type));
    return ir_.cast(LLVMBitCast, cell, field.type);
  }

  /// A cell with `value` in the field, and zeros around it.
  IrValue positioned(const Field& field, IrValue value) {
    if (field.shift == nullptr) return ir_.cast(LLVMBitCast, value, field.cell);
    return ir_.binary(LLVMShl, ir_.resize(bits(value), field.cell), field.shift);
  }

  /// A cell with zeros in the field, and ones around it.
  IrValue surroundings(const Field& field) {
    return ir_.bitNot(positioned(field, LLVMConstAllOnes(bitsType(field.type))));
  }

  IrValue insert(const Field& field, IrValue cell, IrValue value) {
    IrValue moved = positioned(field, value);
    return field.shift == nullptr ? moved
                                  : ir_.binary(LLVMOr, ir_.binary(LLVMAnd, cell, surroundings(field)), moved);
  }

  /// Whether another item may be writing the rest of the field's cell.
  bool sharesCell(const Field& field) const { return field.shift != nullptr && region_.isContended(); }

  IrValue load(const Access& access) {
    IrType piece = pieceOf(access);
    IrValue whole = nullptr;
    for (uint32_t offset = 0; offset < bytesOf(access.type); offset += bytesOf(piece)) {
      const Field field = fieldAt(offset, piece, false);
      IrValue part = extract(
          field,
          onCell(field, sharesCell(field) ? relaxed(Kind::load) : Access{.isVolatile = access.isVolatile}));
      if (piece == access.type) return part;
      part = ir_.resize(part, bitsType(access.type));
      whole = offset == 0 ? part : ir_.binary(LLVMOr, whole, ir_.binary(LLVMShl, part, 8 * offset));
    }
    return ir_.cast(LLVMBitCast, whole, access.type);
  }

  void store(const Access& access, IrValue value) {
    IrType piece = pieceOf(access);
    for (uint32_t offset = 0; offset < bytesOf(access.type); offset += bytesOf(piece)) {
      const Field field = fieldAt(offset, piece, false);
      IrValue part = piece == access.type ? value : bitField(ir_, bits(value), 8 * offset, piece);
      if (sharesCell(field)) {
        onCell(field, relaxed(Kind::update, surroundings(field), LLVMAtomicRMWBinOpAnd));
        onCell(field, relaxed(Kind::update, positioned(field, part), LLVMAtomicRMWBinOpOr));
      } else {
        IrValue cell = insert(field, field.shift != nullptr ? onCell(field, {}) : nullptr, part);
        onCell(field, {.kind = Kind::store, .value = cell, .isVolatile = access.isVolatile});
      }
    }
  }

  IrValue atomically(Access access) {
    const Field field = fieldAt(0, access.type, true);
    if (access.kind != Kind::load && (field.shift != nullptr || !hasInstruction(access))) {
      return exchangeInLoop(field, access);
    }
    if (access.value != nullptr) access.value = bits(access.value);
    IrValue old = onCell(field, access);
    return old != nullptr ? extract(field, old) : nullptr;
  }

  IrValue exchangeInLoop(const Field& field, const Access& access) {
    IrValue first = onCell(field, relaxed(Kind::load));
    IrBlock start = splitBefore(ir_, before_);
    IrBlock end = LLVMGetInstructionParent(before_);
    IrBlock loop = LLVMInsertBasicBlockInContext(ir_.context(), end, "exchange");
    ir_.jump(loop);

    LLVMPositionBuilderAtEnd(ir_.get(), loop);
    IrValue seen = ir_.phi(field.cell);
    IrValue old = extract(field, seen);
    IrValue found = onCell(field, {.kind = Kind::compare_exchange,
                                   .value = insert(field, seen, combine(ir_, access, old)),
                                   .expected = seen,
                                   .order = access.order,
                                   .scope = access.scope});
    ir_.branch(ir_.compare(LLVMIntEQ, found, seen), end, loop);
    Builder::addIncoming(seen, first, start);
    Builder::addIncoming(seen, found, loop);
    LLVMPositionBuilderBefore(ir_.get(), before_);
    return access.kind == Kind::store ? nullptr : old;
  }

  Builder& ir_;
  const Region& region_;
  IrValue address_;
  bool allowsNarrow_;
  IrValue before_;
};

}  // namespace

IrValue emitInCells(Builder& ir, const Access& access, const Location& location, IrValue before) {
  return CellAccessor(ir, location, before).access(access);
}

}  // namespace kzig::codegen::legalize
