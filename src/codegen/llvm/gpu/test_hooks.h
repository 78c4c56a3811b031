#pragma once

#include "codegen/llvm/unit.h"

namespace kzig::codegen {

/// lib/runtime/testing.zig declares two functions whose bodies follow from `Options::testBatch`. If `name` is
/// that of one, defines it; otherwise gives null.
IrValue defineTestHook(Unit& unit, Name name);

}  // namespace kzig::codegen
