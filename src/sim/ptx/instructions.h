#pragma once

/// The handlers of `instructions.def`, and what they share. Each follows its section of NVIDIA's PTX ISA.

#include "sim/ptx/operation.h"

namespace kzig::sim::ptx {

#define PTX_INSTRUCTION(opcode, handler) void handler(Operation& op);
#include "sim/ptx/instructions.def"

// ---- floats.cpp: the float forms of the opcodes that integers have too.

void addFloats(Operation& op);
void multiplyFloats(Operation& op);
void divideFloats(Operation& op);
void floatExtremes(Operation& op);
/// `abs` and `neg`.
void changeFloatSign(Operation& op);

/// Those of 16 bits and more on which there is arithmetic.
bool isArithmeticFloat(const Type& type);
/// A lane's bits as a float of the host that holds every value of the type.
IrValue decodeLane(Operation& op, IrValue bits, const Type& type);
/// The other way, from any float of the host.
IrValue encodeLane(Operation& op, IrValue value, const Type& type, Rounding rounding = Rounding::nearest_even,
                   bool saturates = false);
/// What `.sat` does: to between 0 and 1, and a NaN to 0.
IrValue saturate(Operation& op, IrValue value);
/// What `.relu` does.
IrValue rectify(Operation& op, IrValue value);

// ---- integers.cpp

/// The nearest value that an integer of `bits` bits can have, at that width.
IrValue clampInteger(Operation& op, IrValue value, bool isSigned, uint32_t bits, bool resultIsSigned);

// ---- memory.cpp

/// An `i64` in some space.
struct Address {
  Space space;
  IrValue value;
};

/// Reads `[...]` for an instruction that names this space.
Address readAddress(Operation& op, size_t index, Space space);
/// These two access `size` bytes, a power of two, as an integer.
IrValue loadFrom(Operation& op, const Address& address, uint32_t size);
void storeTo(Operation& op, const Address& address, IrValue value);
/// The `Effect`s of the modifiers for order and scope, which it takes.
uint8_t takeOrder(Operation& op);
/// Also the operand of `.L2::cache_hint`, which is the last.
void takeCacheHints(Operation& op);

// ---- memory_barriers.cpp

/// The rest of `cp.async.mbarrier.arrive`, once the copies have arrived.
void arriveAfterCopies(Operation& op);

// ---- system_calls.cpp

/// Translates a call of a function that the driver defines. False if this is none.
bool callSystem(Operation& op, std::string_view name, std::span<const ParameterSlot> results,
                std::span<const ParameterSlot> arguments);

}  // namespace kzig::sim::ptx
