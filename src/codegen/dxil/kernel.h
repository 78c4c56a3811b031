#pragma once

/// The state of the one kernel that is being written, and the functions that write its instructions.

#include <unordered_map>

#include "codegen/dxil/code.h"
#include "codegen/dxil/shader.h"
#include "codegen/dxil/survey.h"

namespace kzig::codegen::dxil {

/// What stands for an array of the IR.
struct Array {
  /// The handle of a buffer, or a pointer to any other array.
  Value base;
  /// A word, whatever the IR's cell is, unless the array has 64-bit atomics. Floats are then never changed
  /// by being stored, and vkd3d has no wider cells in shared memory.
  Type cell = {};
  /// In cells; 0 for a buffer.
  uint64_t length = 0;
  AddressSpace space = AddressSpace::item;
  bool isWritten = false;

  bool isBuffer() const { return length == 0; }
};

struct Kernel {
  Type typeOf(IrValue value) const;
  /// Of a constant, or of an instruction that has been written.
  Value valueOf(IrValue value);
  Value operand(IrValue user, unsigned index) { return valueOf(LLVMGetOperand(user, index)); }

  IrValue function;
  ShaderModel model;
  Module module = {};
  Code code = Code(module);
  std::unordered_map<IrValue, Value> values = {};
  std::unordered_map<IrValue, Array> arrays = {};
  /// The handle of the constant buffer.
  Value uniforms = {};
};

/// DXIL's `fast` allows all that LLVM's flags can, so an instruction with only some is precise.
Precision precisionOf(IrValue instruction);

// arrays.cpp

/// Writes the start of the first block, which makes the handles and the item's own arrays.
void declareArrays(Kernel& kernel, const Survey& survey);

// accesses.cpp

Value writeAccess(Kernel& kernel, IrValue instruction);
/// Orders the item's accesses to buffers and shared memory.
void writeFence(Kernel& kernel);
/// The same, and waits for the group.
void writeBarrier(Kernel& kernel);

// arithmetic.cpp

Value writeArithmetic(Kernel& kernel, IrValue instruction);
Value writeComparison(Kernel& kernel, IrValue instruction);
Value writeCast(Kernel& kernel, IrValue instruction);
Value writeAbsolute(Kernel& kernel, IrValue call);

// calls.cpp

Value writeCall(Kernel& kernel, IrValue call);

// body.cpp

void writeBody(Kernel& kernel);

}  // namespace kzig::codegen::dxil
