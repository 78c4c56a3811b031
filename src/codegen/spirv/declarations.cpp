#include "codegen/spirv/declarations.h"

#include <algorithm>
#include <cstring>

#include "codegen/ir/constants.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"
#include "codegen/legalize/memory/access.h"
#include "codegen/legalize/passes.h"
#include "support/bug.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen::spirv {
namespace {

using spv::Capability;
using spv::Decoration;
using spv::Op;
using spv::StorageClass;

/// An instruction has fewer than 65,536 words.
constexpr uint32_t kLongestTable = 65'000;
constexpr uint32_t kTableRow = 4096;

bool ordersMemory(IrValue instruction) {
  if (const std::optional<Access> access = accessOf(instruction))
    return access->order > LLVMAtomicOrderingMonotonic;
  return LLVMIsAFenceInst(instruction) != nullptr || isCallOf(instruction, calls::kBarrier) ||
         isCallOf(instruction, calls::kControlBarrier) || isCallOf(instruction, calls::kMemoryBarrier);
}

bool ordersMemory(LLVMModuleRef module) {
  return std::ranges::any_of(kernelsOf(module), [](IrValue kernel) {
    return std::ranges::any_of(instructionsOf(kernel),
                               [](IrValue instruction) { return ordersMemory(instruction); });
  });
}

bool hasBoundVariables(LLVMModuleRef module) {
  return std::ranges::any_of(globalsOf(module),
                             [](IrValue global) { return isBound(addressSpaceOf(global)); });
}

}  // namespace

Declarations::Declarations(LLVMModuleRef module, Environment environment, const Format& format,
                           const Globals& globals)
    : isVulkan(environment == Environment::vulkan),
      synchronises(ordersMemory(module)),
      usesVulkanModel(isVulkan && synchronises && !hasBoundVariables(module)),
      module_(module),
      emulatesHalves_(!format.hasHalfArithmetic),
      globals_(globals) {}

Id Declarations::intType(unsigned bits) {
  if (bits == 64) out.require(Capability::Int64);
  if (bits < 32 && !isVulkan) out.require(bits == 8 ? Capability::Int8 : Capability::Int16);
  return out.intern(Op::OpTypeInt, 0, {bits, 0});
}

Id Declarations::floatType(unsigned bits) {
  invariant(bits <= 64, "a float is too wide for SPIR-V");
  if (bits != 32) out.require(bits == 16 ? Capability::Float16 : Capability::Float64);
  return out.intern(Op::OpTypeFloat, 0, {bits});
}

bool Declarations::isHeldAsInteger(IrType type) const {
  return isInteger(type) || (emulatesHalves_ && LLVMGetTypeKind(type) == LLVMHalfTypeKind);
}

Id Declarations::registerType(IrType type) {
  if (isPointer(type)) return isVulkan ? intType(64) : pointerType(StorageClass::CrossWorkgroup, intType(8));
  const unsigned bits = bitsOf(type);
  if (!isHeldAsInteger(type)) return floatType(bits);
  invariant(bits <= 64, "an integer is too wide for SPIR-V");
  return bits == 1 ? boolType() : intType(bits <= 32 ? 32 : 64);
}

Id Declarations::memoryType(IrType type) {
  return isHeldAsInteger(type) ? intType(8 * bytesOf(type)) : registerType(type);
}

Words Declarations::literal(IrType type, uint64_t bits) {
  return bitsOf(type) > 32 ? wordsOf(bits, bits >> 32U) : wordsOf(bits);
}

Id Declarations::number(IrType type, uint64_t bits) {
  const Id held = registerType(type);
  if (bitsOf(type) == 1) return out.intern(bits != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, held, {});
  if (isVulkan || !isPointer(type)) return out.intern(Op::OpConstant, held, literal(type, bits));
  if (bits == 0) return out.intern(Op::OpConstantNull, held, {});
  const Id address = out.intern(Op::OpConstant, intType(64), literal(type, bits));
  return out.intern(Op::OpSpecConstantOp, held, wordsOf(Op::OpConvertUToPtr, address));
}

uint64_t Declarations::bitsOfConstant(IrValue value) const {
  return evaluate(LLVMGetModuleDataLayout(module_), value, {});
}

Id Declarations::constant(IrValue value) {
  IrType type = LLVMTypeOf(value);
  // Even an undefined integer must have zeros above its own bits.
  const bool fillsRegister = !isHeldAsInteger(type) || bitsOf(type) == 1 || bitsOf(type) % 32 == 0;
  if (LLVMIsUndef(value) != 0 && fillsRegister) return out.intern(Op::OpUndef, registerType(type), {});
  return number(type, bitsOfConstant(value));
}

Id Declarations::specConstant(uint32_t specId, IrType type, uint64_t initial, bool isUsers, IrValue kernel) {
  if (const auto found = specConstants_.find(specId); found != specConstants_.end()) {
    const SpecConstant& known = found->second;
    if (known.isUsers != isUsers) {
      throw Failure::about(nameOf(kernel),
                           fmt::format("kzig needs specialisation constant {} in this module", specId));
    }
    if (known.type != type || known.initial != initial) {
      throw Failure::about(nameOf(kernel),
                           fmt::format("specialisation constant {} has two types or two defaults", specId));
    }
    return known.id;
  }
  const unsigned bits = bitsOf(type);
  if (isInteger(type) && (bits == 8 || bits == 16))
    out.require(bits == 8 ? Capability::Int8 : Capability::Int16);
  const Op truth = initial != 0 ? Op::OpSpecConstantTrue : Op::OpSpecConstantFalse;
  const Id id = bits == 1 ? out.declare(truth, boolType(), {})
                          : out.declare(Op::OpSpecConstant, memoryType(type), literal(type, initial));
  out.decorate(id, wordsOf(Decoration::SpecId, specId));
  specConstants_.emplace(specId, SpecConstant{id, type, initial, isUsers});
  return id;
}

Id Declarations::dynamicSharedBytes(IrValue kernel) {
  return specConstant(abi::kDynamicSharedBytesId, LLVMInt32TypeInContext(LLVMGetModuleContext(module_)), 0,
                      false, kernel);
}

Id Declarations::stackBytes(IrValue kernel) {
  return specConstant(abi::kStackBytesId, LLVMInt32TypeInContext(LLVMGetModuleContext(module_)),
                      kDefaultStackBytes, false, kernel);
}

/// No array may be empty.
Id Declarations::hostSizedArrayType(IrType cell, Id bytes) {
  const auto compute = [&](Id type, Op op, const Words& operands) {
    return out.intern(Op::OpSpecConstantOp, type, wordsOf(op, operands));
  };
  const Id rounded = compute(intType(32), Op::OpIAdd, {bytes, word(bytesOf(cell) - 1)});
  const Id cells = compute(intType(32), Op::OpUDiv, {rounded, word(bytesOf(cell))});
  const Id isEmpty = compute(boolType(), Op::OpIEqual, {cells, word(0)});
  const Id length = compute(intType(32), Op::OpSelect, {isEmpty, word(1), cells});
  return out.intern(Op::OpTypeArray, 0, {memoryType(cell), length});
}

Declarations::Table Declarations::table(IrType cell, std::string_view bytes) {
  const size_t count = bytes.size() / bytesOf(cell);
  const size_t rowLength = count > kLongestTable ? kTableRow : count;
  const Id rowType = arrayType(memoryType(cell), rowLength);
  Words rows;
  for (size_t first = 0; first < count; first += rowLength) {
    Words cells;
    for (size_t index = first; index < first + rowLength; ++index) {
      uint64_t bits = 0;
      if (index < count) std::memcpy(&bits, &bytes[index * bytesOf(cell)], bytesOf(cell));
      cells.push_back(number(cell, bits));
    }
    rows.push_back(out.intern(Op::OpConstantComposite, rowType, cells));
  }
  if (rows.size() == 1) return {rowType, rows.front()};
  const Id type = arrayType(rowType, rows.size());
  return {type, out.intern(Op::OpConstantComposite, type, rows), kTableRow};
}

Id Declarations::variable(StorageClass storage, Id type, Id initial) {
  return out.declare(Op::OpVariable, pointerType(storage, type),
                     initial != 0 ? wordsOf(storage, initial) : wordsOf(storage));
}

/// The types are not interned, since only those of bound variables may have a layout.
void Declarations::declareBound(IrValue global, ArrayVariable& array) {
  const unsigned space = addressSpaceOf(global);
  array.isBlock = true;
  array.storage = space == kPushConstant ? StorageClass::PushConstant : StorageClass::StorageBuffer;
  Id element = memoryType(array.cell);
  if (space == kUniform) {
    // The elements of an array in a uniform buffer are 16 bytes apart.
    array.storage = StorageClass::Uniform;
    array.rowLength = 4;
    element = vectorType(element, array.rowLength);
  }
  const uint32_t perElement = std::max(array.rowLength, 1U);
  const uint64_t length =
      roundUp(LLVMGetArrayLength2(LLVMGlobalGetValueType(global)), perElement) / perElement;
  const Id elements = space == kStorageBuffer ? out.declare(Op::OpTypeRuntimeArray, 0, {element})
                                              : out.declare(Op::OpTypeArray, 0, {element, word(length)});
  out.decorate(elements, wordsOf(Decoration::ArrayStride, bytesOf(array.cell) * perElement));
  const Id block = out.declare(Op::OpTypeStruct, 0, {elements});
  out.decorate(block, wordsOf(Decoration::Block));
  out.add(Assembler::Section::decorations, Op::OpMemberDecorate, wordsOf(block, 0, Decoration::Offset, 0));

  array.id = variable(array.storage, block);
  if (space == kPushConstant) return;
  const std::vector<uint32_t> binding = metadataNumbers(global, kBindingMetadata);
  out.decorate(array.id, wordsOf(Decoration::DescriptorSet, binding.at(0)));
  out.decorate(array.id, wordsOf(Decoration::Binding, binding.at(1)));
  if (space == kStorageBuffer && synchronises) out.decorate(array.id, wordsOf(Decoration::Coherent));
}

const ArrayVariable& Declarations::array(IrValue global, IrValue kernel) {
  ArrayVariable& array = arrays_[global];
  if (array.id != 0) return array;
  IrType type = LLVMGlobalGetValueType(global);
  array.cell = LLVMGetElementType(type);
  const uint64_t length = LLVMGetArrayLength2(type);
  if (isBound(addressSpaceOf(global))) {
    declareBound(global, array);
  } else if (addressSpaceOf(global) == kShared) {
    array.storage = StorageClass::Workgroup;
    array.id =
        variable(array.storage, length != 0 ? arrayType(memoryType(array.cell), length)
                                            : hostSizedArrayType(array.cell, dynamicSharedBytes(kernel)));
  } else {
    std::string bytes(length * bytesOf(array.cell), '\0');
    writeConstant(LLVMGetModuleDataLayout(module_), LLVMGetInitializer(global), {}, bytes);
    const Table content = table(array.cell, bytes);
    array.storage = isVulkan ? StorageClass::Private : StorageClass::UniformConstant;
    array.rowLength = content.rowLength;
    array.id = variable(array.storage, content.type, content.content);
    out.decorate(array.id, wordsOf(isVulkan ? Decoration::NonWritable : Decoration::Constant));
    if (!metadataNumbers(global, kCopiedTableMetadata).empty()) copiedTables.push_back(array.id);
  }
  out.name(array.id, nameOf(global));
  return array;
}

Id Declarations::builtIn(spv::BuiltIn which, Id type) {
  Id& id = builtIns_[which];
  if (id != 0) return id;
  id = variable(StorageClass::Input, type);
  out.decorate(id, wordsOf(Decoration::BuiltIn, which));
  return id;
}

Id Declarations::globalsVariable() {
  if (globalsVariable_ != 0) return globalsVariable_;
  const Table content = table(LLVMInt64TypeInContext(LLVMGetModuleContext(module_)), globals_.content);
  globalsVariable_ = variable(StorageClass::CrossWorkgroup, content.type, content.content);
  out.decorate(globalsVariable_, wordsOf(Decoration::Alignment, globals_.alignment));
  out.name(globalsVariable_, "kzig_globals");
  return globalsVariable_;
}

Id Declarations::extendedSet() {
  if (extendedSet_ != 0) return extendedSet_;
  extendedSet_ = out.newId();
  out.add(Assembler::Section::imports, Op::OpExtInstImport,
          wordsOf(extendedSet_, isVulkan ? "GLSL.std.450" : "OpenCL.std"));
  return extendedSet_;
}

}  // namespace kzig::codegen::spirv
