#pragma once

/// What a module and its host agree on where there are no addresses: in DXIL and WGSL. doc/abi.md has the
/// host's side.
///
/// A pointer is two words: the offset of its first byte in a binding, and a tag that says which. The tag of a
/// parameter's buffer is its binding's number, and that of null is 0.

#include <cstdint>
#include <string_view>
#include <vector>

#include "abi/image.h"
#include "support/rounding.h"

namespace kzig::abi {

/// The tag of the block of globals, whose binding's number differs between kernels. The host may bind more
/// than the block there, and keeps the log in the rest.
inline constexpr uint32_t kGlobalsTag = 0x4b00'0001;

/// A `u32` in the block of globals of a WGSL module. A kernel sets it to 1, and stops the item, if an atomic
/// operation that WGSL lacks meets memory that is not the item's own.
inline constexpr std::string_view kAtomicErrorSymbol = "kzig_atomic_error";

/// Offsets are signed.
inline constexpr uint64_t kLargestBinding = INT32_MAX;

constexpr uint64_t boundPointer(uint32_t tag, uint32_t offset) { return uint64_t{tag} << 32U | offset; }

/// Binding 0 is uniform. It holds the parameters, and here the three counts of groups.
constexpr uint64_t groupCountsOffset(uint64_t parameterBytes) { return roundUp(parameterBytes, 16); }
constexpr uint64_t uniformBytes(uint64_t parameterBytes) { return groupCountsOffset(parameterBytes) + 16; }

/// One of the storage buffers, which are bindings 1 and on.
struct Binding {
  /// Null for the block of globals, which comes last.
  const Member* parameter = nullptr;
  bool isReadOnly = false;
};

std::vector<Binding> bindingsOf(const ModuleInfo& module, const KernelInfo& kernel);

}  // namespace kzig::abi
