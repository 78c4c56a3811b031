#pragma once

/// Kernels that a program for a CPU launches. Its own analysis only notes them. Each is analysed by a further
/// one for a GPU, which shares the sources and names, and translates the kernel into its own pool.

#include <span>

#include "sema/core/block.h"

namespace kzig::sema {

struct Decl;

// ---- launch.cpp: in the host's analysis

/// Whether the function is one of lib/gpu/host/compiler.zig, whose calls the compiler answers.
bool isHostHook(const Block& block, const Decl& decl);
Result callHostHook(Block& block, const Decl& hook, std::span<const Operand> arguments);

/// On a CPU a function of such a type has no code and no symbol.
bool isKernelOnCpu(const Block& block, Type type);

// ---- translate.cpp: in a GPU's analysis

/// The value here that stands for one of the host's analysis. A type or function is the same if it has the
/// same declaration and captures. An error at `where` for what has no counterpart.
Value translateFromHost(Block& block, Value value, Location where);

// ---- launched_kernel.cpp

/// Exports one of the host's kernels. An error if the two sides do not lay out its arguments alike.
void exportLaunchedKernel(Block& block, size_t index);

}  // namespace kzig::sema
