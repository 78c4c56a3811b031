#pragma once

/// What a host must know of a finished module, and only its IR can tell. Things go by their exported names.

#include <llvm-c/Types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace kzig::codegen {

/// LLVM's number for shared memory, on every GPU.
inline constexpr unsigned kSharedSpace = 3;

inline constexpr std::string_view kDynamicSharedSymbol = "kzig_dynamic_shared";

/// The module's variables, functions and aliases.
std::vector<LLVMValueRef> symbolsOf(LLVMModuleRef module);

bool hasVariable(LLVMModuleRef module, std::string_view name);

/// Whether the module defines the symbol for others to see.
bool isExported(LLVMValueRef symbol);

/// The functions and globals from which a chain of references leads to `symbol`.
std::unordered_set<LLVMValueRef> reachersOf(LLVMValueRef symbol);

struct SharedMemoryUse {
  /// Of the variables that the kernel can reach, each at its alignment.
  uint64_t bytes = 0;
  bool isDynamic = false;
};

SharedMemoryUse sharedMemoryOf(LLVMModuleRef module, std::string_view kernel);

/// The first content of a global, without its trailing zeros. None if it holds an address.
std::optional<std::string> initialBytesOf(LLVMModuleRef module, std::string_view global);

}  // namespace kzig::codegen
