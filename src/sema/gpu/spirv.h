#pragma once

/// Zig's own way to reach the buffers that a Vulkan host binds.

#include <optional>

#include "pool/symbol.h"
#include "sema/core/block.h"

namespace kzig::sema {

/// Whether `@SpirvType(.{ .runtime_array = ... })` made the type.
bool isRuntimeArray(Type type);
Type runtimeArrayElement(Type array);

/// These two take a pointer to a runtime array. The length is a `u32`.
air::Ref runtimeArrayLength(Block& block, air::Ref pointer);
/// A slice where an index is to be checked and the length is known; else a pointer to many.
air::Ref runtimeArrayElements(Block& block, air::Ref pointer);

/// What the `decoration` of an `@extern`, an optional, says.
std::optional<Binding> bindingOf(Block& block, Value decoration, Location where);

}  // namespace kzig::sema
