#pragma once

/// How each AIR instruction is written. function.cpp chooses among these, and calls none for an instruction
/// that has no effect and whose result has no run-time bits.

#include "codegen/c/frame.h"

namespace kzig::codegen::c {

// function.cpp
void emitBody(Frame& frame, const air::Body& body);
/// The whole definition.
std::string writeFunction(Unit& unit, const air::Code& code);

// memory.cpp
void emitAlloc(Frame& frame, const air::Inst& inst);
void emitValueAddress(Frame& frame, const air::Inst& inst);
void emitLoad(Frame& frame, const air::Inst& inst);
void emitStore(Frame& frame, const air::Inst& inst);
void emitPartPointer(Frame& frame, const air::Inst& inst);
void emitParentPointer(Frame& frame, const air::Inst& inst);
void emitPointerStep(Frame& frame, const air::Inst& inst, const Operator& direction);
void emitCopy(Frame& frame, const air::Inst& inst);
void emitMemset(Frame& frame, const air::Inst& inst);
void emitPrefetch(Frame& frame, const air::Inst& inst);

// atomics.cpp
void emitAtomicLoad(Frame& frame, const air::Inst& inst);
void emitAtomicStore(Frame& frame, const air::Inst& inst);
void emitAtomicRmw(Frame& frame, const air::Inst& inst);
void emitCompareExchange(Frame& frame, const air::Inst& inst);
void emitFence(Frame& frame, const air::Inst& inst);

// composites.cpp
void emitAggregate(Frame& frame, const air::Inst& inst);
void emitUnionInit(Frame& frame, const air::Inst& inst);
void emitSplat(Frame& frame, const air::Inst& inst);
void emitExtract(Frame& frame, const air::Inst& inst);
void emitArrayElement(Frame& frame, const air::Inst& inst);
void emitInsertLane(Frame& frame, const air::Inst& inst);
void emitShuffle(Frame& frame, const air::Inst& inst);
void emitWrapPayload(Frame& frame, const air::Inst& inst);
void emitWrapError(Frame& frame, const air::Inst& inst);
void emitLacksPayload(Frame& frame, const air::Inst& inst);
void emitLacksPayloadAt(Frame& frame, const air::Inst& inst);
void emitMarkPayload(Frame& frame, const air::Inst& inst);

// arithmetic.cpp
void emitBinary(Frame& frame, const air::Inst& inst, const Operator& operation);
void emitSaturating(Frame& frame, const air::Inst& inst, const Operator& operation);
void emitChecked(Frame& frame, const air::Inst& inst, const Operator& operation);
void emitOverflows(Frame& frame, const air::Inst& inst, const Operator& operation);
void emitCompare(Frame& frame, const air::Inst& inst, std::string_view relation);
void emitAbs(Frame& frame, const air::Inst& inst);
void emitNegate(Frame& frame, const air::Inst& inst);
void emitFloatFunction(Frame& frame, const air::Inst& inst);
void emitBitNot(Frame& frame, const air::Inst& inst);
void emitShift(Frame& frame, const air::Inst& inst);
void emitBitCount(Frame& frame, const air::Inst& inst);
void emitReverse(Frame& frame, const air::Inst& inst);
void emitSelect(Frame& frame, const air::Inst& inst);
void emitReduce(Frame& frame, const air::Inst& inst);

// conversions.cpp
void emitNumberCast(Frame& frame, const air::Inst& inst);
void emitAddressCast(Frame& frame, const air::Inst& inst);
void emitRetype(Frame& frame, const air::Inst& inst);
void emitBitCast(Frame& frame, const air::Inst& inst);
void emitRepack(Frame& frame, const air::Inst& inst);
void emitTagName(Frame& frame, const air::Inst& inst);
void emitErrorName(Frame& frame, const air::Inst& inst);
void emitIsErrorCode(Frame& frame, const air::Inst& inst);

// control.cpp
void emitBlock(Frame& frame, const air::Inst& inst);
void emitLoop(Frame& frame, const air::Inst& inst);
void emitJump(Frame& frame, const air::Inst& inst);
void emitCondBr(Frame& frame, const air::Inst& inst);
void emitSwitch(Frame& frame, const air::Inst& inst);
/// Enters the only body of `inst`, which does not come back, if `condition` holds.
void emitExitIf(Frame& frame, const air::Inst& inst, const Expression& condition);

// calls.cpp
void emitCall(Frame& frame, const air::Inst& inst);
void emitRet(Frame& frame, const air::Inst& inst);
Expression errorTraceOf(Frame& frame);
void emitVaStart(Frame& frame, const air::Inst& inst);
void emitVaArg(Frame& frame, const air::Inst& inst);
void emitVaCopy(Frame& frame, const air::Inst& inst);
void emitVaEnd(Frame& frame, const air::Inst& inst);

// assembly.cpp
void emitAssembly(Frame& frame, const air::Inst& inst);

}  // namespace kzig::codegen::c
