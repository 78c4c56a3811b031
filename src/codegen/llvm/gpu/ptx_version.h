#pragma once

/// A module declares the oldest version of PTX that will do, because a driver refuses one newer than itself.

#include <llvm-c/Types.h>

#include <string>

#include "target/target.h"

namespace kzig::codegen {

struct Unit;

/// Records the version in the module, where copies and parts of it keep it. If no version has an intrinsic
/// for the chip, the code generator is left to say so.
void choosePtxVersion(Unit& unit);

/// `Target::llvmFeatures`, with the version of PTX if the module needs a newer one.
std::string featuresFor(LLVMModuleRef module, const Target& target);

}  // namespace kzig::codegen
