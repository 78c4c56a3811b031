#include "codegen/wgsl/lower/arrays.h"

#include <algorithm>
#include <cstring>

#include "codegen/ir/source_names.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/memory/access.h"
#include "codegen/legalize/passes.h"
#include "codegen/wgsl/lower/literals.h"
#include "support/format.h"
#include "support/text.h"

namespace kzig::codegen::wgsl {
namespace {

using legalize::Access;

/// Tint allows an array outside a buffer 65,535 elements, and a constructor 32,767 arguments.
constexpr uint32_t kLongestArray = 32'767;
constexpr uint32_t kRowLength = 4096;
constexpr uint32_t kNumbersInLine = 8;

IrType arrayTypeOf(IrValue array) {
  return LLVMIsAAllocaInst(array) != nullptr ? LLVMGetAllocatedType(array) : LLVMGlobalGetValueType(array);
}

std::vector<Access> accessesTo(IrValue array) {
  std::vector<Access> accesses;
  for (IrValue element : usersOf(array)) {
    for (IrValue user : usersOf(element)) accesses.push_back(legalize::accessOf(user).value());
  }
  return accesses;
}

Array::Cell plainCellOf(IrValue array) {
  return typeOf(LLVMGetElementType(arrayTypeOf(array))) == Type::f32 ? Array::Cell::f32 : Array::Cell::u32;
}

/// For an array that other items may write. Only atomic accesses have any order between barriers.
Array::Cell contendedCellOf(IrValue array, bool isOrdered) {
  const std::vector<Access> accesses = accessesTo(array);
  const auto takesExtremes = [&](LLVMAtomicRMWBinOp min, LLVMAtomicRMWBinOp max) {
    return std::ranges::any_of(
        accesses, [&](const Access& access) { return access.operation == min || access.operation == max; });
  };
  const auto isAtomic = [](const Access& access) { return access.isAtomic() || access.isVolatile; };
  if (!isOrdered && std::ranges::none_of(accesses, isAtomic)) return plainCellOf(array);
  const bool isSigned = takesExtremes(LLVMAtomicRMWBinOpMin, LLVMAtomicRMWBinOpMax) &&
                        !takesExtremes(LLVMAtomicRMWBinOpUMin, LLVMAtomicRMWBinOpUMax);
  return isSigned ? Array::Cell::atomic_i32 : Array::Cell::atomic_u32;
}

std::vector<uint32_t> contentOf(IrValue table) {
  IrValue initializer = LLVMGetInitializer(table);
  std::vector<uint32_t> words(LLVMGetArrayLength2(LLVMTypeOf(initializer)));
  if (LLVMIsAConstantDataArray(initializer) == nullptr) return words;
  size_t bytes = 0;
  const char* data = LLVMGetRawDataValues(initializer, &bytes);
  std::memcpy(words.data(), data, bytes);
  return words;
}

/// A table with a float that has no literal holds bits.
Array::Cell tableCellOf(IrValue table) {
  const auto hasLiteral = [](uint32_t bits) { return floatOf(bits).kind == Expression::Kind::literal; };
  const bool holdsFloats =
      plainCellOf(table) == Array::Cell::f32 && std::ranges::all_of(contentOf(table), hasLiteral);
  return holdsFloats ? Array::Cell::f32 : Array::Cell::u32;
}

std::string typeText(const Array& array) {
  const std::string cell =
      array.isAtomic() ? fmt::format("atomic<{}>", array.scalarType()) : std::string(array.scalarType());
  if (!array.length) return fmt::format("array<{}>", cell);
  if (array.rowLength == 0) return fmt::format("array<{}, {}>", cell, *array.length);
  const uint64_t rows = roundUp(*array.length, array.rowLength) / array.rowLength;
  return fmt::format("array<array<{}, {}>, {}>", cell, array.rowLength, rows);
}

std::string listNumbers(const Array& table, std::span<const uint32_t> words) {
  std::string text;
  for (size_t index = 0; index < words.size(); ++index) {
    text += index % kNumbersInLine == 0 ? "\n  " : " ";
    text += (table.cell == Array::Cell::f32 ? floatOf(words[index]) : word(words[index])).text;
    text += ',';
  }
  return text + '\n';
}

std::string constructorOf(const Array& table, std::vector<uint32_t> words) {
  if (table.rowLength == 0) return fmt::format("{}({})", typeText(table), listNumbers(table, words));
  words.resize(roundUp(words.size(), table.rowLength));
  std::string rows;
  for (size_t start = 0; start < words.size(); start += table.rowLength)
    rows += fmt::format("array({}), ", listNumbers(table, std::span(words).subspan(start, table.rowLength)));
  return fmt::format("{}({})", typeText(table), rows);
}

/// The last part of a variable's qualified name, such as `tile` of `matmul$Gemm_f32_$tile.array`.
std::string_view shortNameOf(IrValue global, std::string_view otherwise) {
  std::string_view name = nameOf(global);
  if (name.starts_with("kzig.")) name.remove_prefix(name.find('.') + 1);
  name = name.substr(0, name.find('.'));
  name.remove_prefix(name.rfind('$') + 1);
  return name.empty() || isDigit(name.front()) || name == "const" || name == "pool" ? otherwise : name;
}

}  // namespace

std::string_view Array::scalarType() const {
  return cell == Cell::f32 ? "f32" : cell == Cell::atomic_i32 ? "i32" : "u32";
}

bool keepsOrders(IrValue kernel) {
  return std::ranges::any_of(instructionsOf(kernel), [](IrValue instruction) {
    const std::optional<Access> access = legalize::accessOf(instruction);
    return access ? access->order > LLVMAtomicOrderingMonotonic : LLVMIsAFenceInst(instruction) != nullptr;
  });
}

ArrayDeclarations Arrays::declareFor(IrValue kernel, const legalize::Interface& interface,
                                     std::string_view prefix) {
  const bool isOrdered = keepsOrders(kernel);
  ArrayDeclarations lines;
  for (const legalize::Buffer& buffer : interface.buffers) {
    if (buffer.array == nullptr) continue;
    const Array& array = arrays_[buffer.array] = {
        .name = scope_.declare(fmt::format("{}{}", prefix, buffer.name.empty() ? "globals" : buffer.name)),
        .cell = buffer.isReadOnly ? plainCellOf(buffer.array) : contendedCellOf(buffer.array, isOrdered),
        .isWritable = !buffer.isReadOnly,
        .isUniform = buffer.isReadOnly};
    lines.buffers += fmt::format("@group(0) @binding({}) var<storage{}> {}: {};\n", buffer.binding,
                                 buffer.isReadOnly ? "" : ", read_write", array.name, typeText(array));
  }

  for (IrValue instruction : instructionsOf(kernel)) {
    if (!isCallOf(instruction, legalize::calls::kElement)) continue;
    IrValue variable = LLVMGetOperand(instruction, 0);
    const auto [entry, isNew] = arrays_.try_emplace(variable);
    if (!isNew) continue;
    Array& array = entry->second;
    array.length = std::max<uint64_t>(LLVMGetArrayLength2(arrayTypeOf(variable)), 1);
    if (addressSpaceOf(variable) == legalize::kShared) {
      array.name = scope_.declare(shortNameOf(variable, "shared_memory"));
      array.cell = contendedCellOf(variable, isOrdered);
      lines.others += fmt::format("var<workgroup> {}: {};\n", array.name, typeText(array));
      continue;
    }
    if (*array.length > kLongestArray) array.rowLength = kRowLength;
    if (LLVMIsAAllocaInst(variable) != nullptr) {
      array.name = scope_.declare(sourceNameOf(variable).empty() ? "locals" : sourceNameOf(variable));
      array.cell = plainCellOf(variable);
      lines.locals += fmt::format("  var {}: {};\n", array.name, typeText(array));
    } else {
      array.name = scope_.declare(shortNameOf(variable, "table"));
      array.cell = tableCellOf(variable);
      array.isWritable = false;
      lines.others +=
          fmt::format("var<private> {} = {};\n", array.name, constructorOf(array, contentOf(variable)));
    }
  }
  return lines;
}

}  // namespace kzig::codegen::wgsl
