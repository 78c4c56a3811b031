#pragma once

/// The declarations of variables in the PTX that LLVM writes, which take a line each.

#include <llvm-c/Types.h>

#include <span>
#include <string>
#include <string_view>

namespace kzig::codegen {

/// Of a line such as `.visible .global .align 8 .u64 name[2] = {...};`, what lies between the linkage and the
/// value.
std::string_view declaratorOf(std::string_view line);
std::string_view declaredName(std::string_view line);

/// One text for the parts of `whole`, with the first one's header. A variable that several declare or define
/// is left to the first that defines it, and is weak only if it is so in `whole`.
std::string joinPtx(std::span<const std::string> parts, LLVMModuleRef whole);

}  // namespace kzig::codegen
