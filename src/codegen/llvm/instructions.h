#pragma once

/// The lowering of each AIR instruction, by the file that has it. None is called for an instruction that has
/// neither an effect nor a result with run-time bits.

#include <span>

#include "codegen/llvm/values.h"

namespace kzig::codegen {

// ---- memory.cpp

Lowered lowerAlloc(Frame& frame, const air::Inst& inst);
Lowered lowerValueAddress(Frame& frame, const air::Inst& inst);
Lowered lowerLoad(Frame& frame, const air::Inst& inst);
Lowered lowerStore(Frame& frame, const air::Inst& inst);
Lowered lowerPartPointer(Frame& frame, const air::Inst& inst);
Lowered lowerParentPointer(Frame& frame, const air::Inst& inst);
Lowered lowerPointerStep(Frame& frame, const air::Inst& inst);
Lowered lowerCopy(Frame& frame, const air::Inst& inst);
Lowered lowerMemset(Frame& frame, const air::Inst& inst);
Lowered lowerThreadLocalAddress(Frame& frame, const air::Inst& inst);

// ---- atomics.cpp

Lowered lowerAtomicLoad(Frame& frame, const air::Inst& inst);
Lowered lowerAtomicStore(Frame& frame, const air::Inst& inst);
Lowered lowerAtomicRmw(Frame& frame, const air::Inst& inst);
Lowered lowerCompareExchange(Frame& frame, const air::Inst& inst);
void emitFence(Frame& frame, air::AtomicOrder order, air::Scope scope);

// ---- composites.cpp

Lowered lowerAggregate(Frame& frame, const air::Inst& inst);
Lowered lowerUnionInit(Frame& frame, const air::Inst& inst);
Lowered lowerSplat(Frame& frame, const air::Inst& inst);
Lowered lowerExtract(Frame& frame, const air::Inst& inst);
Lowered lowerArrayElement(Frame& frame, const air::Inst& inst);
Lowered lowerWrapPayload(Frame& frame, const air::Inst& inst);
Lowered lowerWrapError(Frame& frame, const air::Inst& inst);
/// `is_null` and `is_error`.
Lowered lowerLacksPayload(Frame& frame, const air::Inst& inst);
Lowered lowerLacksPayloadAt(Frame& frame, const air::Inst& inst);
Lowered lowerMarkPayload(Frame& frame, const air::Inst& inst);
/// The instruction's result, an optional of a scalar, which is null if `isNull`.
Lowered makeOptional(Frame& frame, const air::Inst& inst, IrValue payload, IrValue isNull);

// ---- integers.cpp

/// `add`, `sub`, `mul` and their wrapping kinds, `div`, `rem`, `div_exact` and the bitwise operations.
Lowered lowerIntegerBinary(Frame& frame, const air::Inst& inst, LLVMOpcode opcode);
Lowered lowerSaturating(Frame& frame, const air::Inst& inst, LLVMOpcode opcode);
Lowered lowerChecked(Frame& frame, const air::Inst& inst, LLVMOpcode opcode);
Lowered lowerOverflows(Frame& frame, const air::Inst& inst, LLVMOpcode opcode);
Lowered lowerIntegerExtreme(Frame& frame, const air::Inst& inst);
Lowered lowerIntegerAbs(Frame& frame, const air::Inst& inst);
Lowered lowerShift(Frame& frame, const air::Inst& inst);
Lowered lowerSaturatingShift(Frame& frame, const air::Inst& inst);
Lowered lowerBitCount(Frame& frame, const air::Inst& inst);
Lowered lowerByteSwap(Frame& frame, const air::Inst& inst);
Lowered lowerIntegerCompare(Frame& frame, const air::Inst& inst);

// ---- floats.cpp

Lowered lowerFloatBinary(Frame& frame, const air::Inst& inst, LLVMOpcode opcode);
/// Any operation that is an intrinsic of all its operands.
Lowered lowerFloatIntrinsic(Frame& frame, const air::Inst& inst, std::string_view name);
Lowered lowerTranscendental(Frame& frame, const air::Inst& inst, std::string_view name);
/// `negate` and `abs`.
Lowered lowerSignChange(Frame& frame, const air::Inst& inst);
Lowered lowerFloatCompare(Frame& frame, const air::Inst& inst);
/// Refuses a float that the target lacks. Other types pass.
void requireHardFloat(Frame& frame, Type type);
/// Gives `result` the liberties that the instruction's float mode allows.
IrValue inFloatMode(Frame& frame, const air::Inst& inst, IrValue result);

// ---- vectors.cpp

Lowered lowerSelect(Frame& frame, const air::Inst& inst);
Lowered lowerShuffle(Frame& frame, const air::Inst& inst);
Lowered lowerReduce(Frame& frame, const air::Inst& inst);

// ---- conversions.cpp

Lowered lowerIntCast(Frame& frame, const air::Inst& inst);
/// Any conversion from or to floats.
Lowered lowerFloatConversion(Frame& frame, const air::Inst& inst);
Lowered lowerCast(Frame& frame, const air::Inst& inst, LLVMOpcode opcode);
Lowered lowerAddressSpaceCast(Frame& frame, const air::Inst& inst);
Lowered lowerRetype(Frame& frame, const air::Inst& inst);
Lowered lowerBitCast(Frame& frame, const air::Inst& inst);
Lowered lowerRepack(Frame& frame, const air::Inst& inst);

// ---- names.cpp

Lowered lowerTagName(Frame& frame, const air::Inst& inst);
Lowered lowerErrorName(Frame& frame, const air::Inst& inst);
Lowered lowerIsErrorCode(Frame& frame, const air::Inst& inst);

// ---- control.cpp

Lowered lowerBlock(Frame& frame, const air::Inst& inst);
Lowered lowerBr(Frame& frame, const air::Inst& inst);
Lowered lowerLoop(Frame& frame, const air::Inst& inst);
/// `repeat` and `dispatch`.
Lowered lowerJumpBack(Frame& frame, const air::Inst& inst);
Lowered lowerCondBr(Frame& frame, const air::Inst& inst);
Lowered lowerGuard(Frame& frame, const air::Inst& inst);
Lowered lowerSwitch(Frame& frame, const air::Inst& inst);
/// Goes to `body`, which does not come back, if `condition` equals `leavesOn`.
void leaveIf(Frame& frame, IrValue condition, bool leavesOn, const air::Body& body);

// ---- calls.cpp

/// Fills in `Frame::arguments` and `Frame::resultPlace`.
void receiveArguments(Frame& frame);
IrValue errorTraceOf(Frame& frame);
Lowered lowerCall(Frame& frame, const air::Inst& inst);
Lowered lowerRet(Frame& frame, const air::Inst& inst);

// ---- intrinsics.cpp

/// Whether it is an `extern fn @"llvm.*"`.
bool isIntrinsic(const Function& function);
Lowered lowerIntrinsicCall(Frame& frame, const air::Inst& inst, const Function& callee);

// ---- assembly.cpp

}  // namespace kzig::codegen
