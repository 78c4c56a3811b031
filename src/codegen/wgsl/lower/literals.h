#pragma once

/// LLVM's types and constants as WGSL's.

#include <cstdint>

#include "codegen/ir/builder.h"
#include "codegen/wgsl/tree.h"

namespace kzig::codegen::wgsl {

Type typeOf(IrType type);

Expression signedWord(uint32_t bits);

/// A literal if WGSL has one for the float, and otherwise a call.
Expression floatOf(uint32_t bits);

/// Of a number. What is undefined is zero.
uint64_t bitsOfConstant(IrValue constant);

Expression constantOf(Type type, uint64_t bits);

}  // namespace kzig::codegen::wgsl
