/// The names of enum values and errors, from tables that are made on first use.

#include <vector>

#include "codegen/llvm/abi.h"
#include "codegen/llvm/constants.h"
#include "codegen/llvm/instructions.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

using air::Inst;

/// The name at `index` in the table for `owner`, which has the names that `listNames()` gives.
template <typename ListNames>
Lowered lookUpName(Frame& frame, Type owner, IrValue index, ListNames listNames) {
  Pool& pool = frame.unit.pool;
  const Type nameType = pool.terminatedStringType;
  Place& table = frame.unit.nameTables[owner];
  if (table.pointer == nullptr) {
    std::vector<Value> names;
    for (const Name name : listNames()) names.push_back(pool.stringSlice(nameType, name.text()));
    table = frame.unit.symbols.constant(pool.aggregate(pool.arrayType(names.size(), nameType), names));
  }
  IrValue wideIndex = frame.ir.resize(index, frame.ir.intType(64));
  return read(frame, frame.ir.element(table, wideIndex, nameType.size()), nameType);
}

bool countsFromZero(Type type) {
  const std::span<const Field> fields = type.fields();
  for (size_t index = 0; index < fields.size(); ++index) {
    if (fields[index].value.toInt() != BigInt(index)) return false;
  }
  return true;
}

/// A function from a value of the enum to the index of its field.
IrValue makeTagIndexer(Unit& unit, Type type) {
  Builder ir(unit.ir.module());
  IrType passed = passInternally(unit, type).pieces[0].type;
  IrValue function = unit.symbols.addHelper(fmt::format("{}.fieldIndex", type),
                                            LLVMFunctionType(ir.intType(32), &passed, 1, 0));
  ir.startFunction(function);
  const std::span<const Field> fields = type.fields();
  IrBlock first = ir.newBlock("field");
  IrValue tag = ir.resize(LLVMGetParam(function, 0), unit.shapes.scalarType(type));
  IrValue choice = LLVMBuildSwitch(ir.get(), tag, first, fields.size());
  for (uint32_t index = 0; index < fields.size(); ++index) {
    ir.start(index == 0 ? first : ir.newBlock("field"));
    if (index != 0) LLVMAddCase(choice, scalarConstant(unit, fields[index].value), ir.currentBlock());
    LLVMBuildRet(ir.get(), ir.i32(index));
  }
  return function;
}

}  // namespace

Lowered lowerTagName(Frame& frame, const Inst& inst) {
  Unit& unit = frame.unit;
  const Type type = inst.operands[0].type();
  const auto [indexer, isNew] = unit.tagIndexers.try_emplace(type, nullptr);
  if (isNew && !countsFromZero(type)) indexer->second = makeTagIndexer(unit, type);

  IrValue index = scalarOf(frame, inst.operands[0]);
  if (indexer->second != nullptr) {
    IrValue tag = frame.ir.resize(index, LLVMTypeOf(LLVMGetParam(indexer->second, 0)));
    index = frame.ir.call(indexer->second, {&tag, 1});
  }
  return lookUpName(frame, type, index, [&] {
    std::vector<Name> names;
    for (const Field& field : type.fields()) names.push_back(field.name);
    return names;
  });
}

Lowered lowerErrorName(Frame& frame, const Inst& inst) {
  Pool& pool = frame.unit.pool;
  IrValue index = frame.ir.binary(LLVMSub, scalarOf(frame, inst.operands[0]), 1);
  return lookUpName(frame, pool.anyerror, index, [&] { return pool.errorNames(); });
}

Lowered lowerIsErrorCode(Frame& frame, const Inst& inst) {
  IrValue index = frame.ir.binary(LLVMSub, scalarOf(frame, inst.operands[0]), 1);
  return frame.ir.compare(LLVMIntULT, index, frame.unit.pool.errorNames().size());
}

}  // namespace kzig::codegen
