#pragma once

/// What a module declares outside its functions, each on first use.
///
/// An integer is held in 32 or 64 bits with zeros above its own, so that arithmetic needs neither `Int8` nor
/// `Int16`. A pointer to the device's memory is a 64-bit integer on Vulkan, and points to bytes on OpenCL.

#include <map>
#include <string>
#include <unordered_map>

#include "codegen/ir/builder.h"
#include "codegen/spirv/assembler.h"
#include "codegen/spirv/spirv.h"
#include "codegen/spirv/writer.h"

namespace kzig::codegen::spirv {

using namespace legalize;

/// A variable that holds one of the arrays of `lowerMemory`.
struct ArrayVariable {
  Id id = 0;
  spv::StorageClass storage = spv::StorageClass::Function;
  IrType cell = nullptr;
  /// Whether the array is the only member of a struct.
  bool isBlock = false;
  /// If not 0, the array is cut into rows of this many cells.
  uint32_t rowLength = 0;
};

class Declarations {
 public:
  Declarations(LLVMModuleRef module, Environment environment, const Format& format, const Globals& globals);

  Assembler out;
  const bool isVulkan;
  /// Whether items may order their plain accesses, and whether Vulkan's own memory model describes that. The
  /// older one cannot for device addresses, but asks no feature of programs that only bind buffers.
  const bool synchronises;
  const bool usesVulkanModel;
  /// What the device must have beyond the capabilities: the purpose of each, by its name.
  std::map<std::string, std::string> requirements;
  Words copiedTables;
  bool needsFusedMultiplyAdd = false;

  Id voidType() { return out.intern(spv::Op::OpTypeVoid, 0, {}); }
  Id boolType() { return out.intern(spv::Op::OpTypeBool, 0, {}); }
  /// Of 8, 16, 32 or 64 bits. On Vulkan, the user of a narrow one must require a capability for it.
  Id intType(unsigned bits);
  Id floatType(unsigned bits);
  Id vectorType(Id lane, uint32_t count) { return out.intern(spv::Op::OpTypeVector, 0, {lane, count}); }
  Id arrayType(Id element, uint32_t count) {
    return out.intern(spv::Op::OpTypeArray, 0, {element, word(count)});
  }
  Id pointerType(spv::StorageClass storage, Id pointee) {
    return out.intern(spv::Op::OpTypePointer, 0, wordsOf(storage, pointee));
  }
  /// Of an integer, and of an emulated `half`.
  bool isHeldAsInteger(IrType type) const;
  /// The type in which a value is held, and that with just its bits.
  Id registerType(IrType type);
  Id memoryType(IrType type);

  /// A literal for a number of `type`.
  static Words literal(IrType type, uint64_t bits);
  template <typename Number>
  Id word(Number number) {
    return out.intern(spv::Op::OpConstant, intType(32), wordsOf(number));
  }
  /// A constant in the register type.
  Id number(IrType type, uint64_t bits);
  Id constant(IrValue value);
  uint64_t bitsOfConstant(IrValue value) const;

  /// Throws a `Failure` if one id gets two meanings.
  Id specConstant(uint32_t specId, IrType type, uint64_t initial, bool isUsers, IrValue kernel);
  Id dynamicSharedBytes(IrValue kernel);
  Id stackBytes(IrValue kernel);
  /// The type of an array that holds as many bytes as a specialisation constant says.
  Id hostSizedArrayType(IrType cell, Id bytes);

  const ArrayVariable& array(IrValue global, IrValue kernel);
  Id variable(spv::StorageClass storage, Id type, Id initial = 0);
  Id builtIn(spv::BuiltIn which, Id type);
  /// OpenCL's block of mutable globals.
  Id globalsVariable();
  /// The environment's set of mathematical instructions.
  Id extendedSet();

 private:
  struct SpecConstant {
    Id id;
    IrType type;
    uint64_t initial;
    bool isUsers;
  };

  /// An array of cells with this content, in rows if it is too long for one instruction.
  struct Table {
    Id type;
    Id content;
    uint32_t rowLength = 0;
  };
  Table table(IrType cell, std::string_view bytes);
  void declareBound(IrValue global, ArrayVariable& array);

  LLVMModuleRef module_;
  bool emulatesHalves_;
  const Globals& globals_;
  std::map<uint32_t, SpecConstant> specConstants_;
  std::unordered_map<IrValue, ArrayVariable> arrays_;
  std::map<spv::BuiltIn, Id> builtIns_;
  Id globalsVariable_ = 0;
  Id extendedSet_ = 0;
};

}  // namespace kzig::codegen::spirv
