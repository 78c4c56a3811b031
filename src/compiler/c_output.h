#pragma once

/// Output through the C back end and the system's C compiler.

#include <string>
#include <string_view>

#include "compiler/compilation.h"

namespace kzig::compiler {

std::string generateC(Compilation& compilation);

/// The object, library or executable that `job` asks for. The compiler is the command in `CC`, or else `cc`.
std::string compileC(const Job& job, std::string_view source);

}  // namespace kzig::compiler
