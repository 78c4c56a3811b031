#pragma once

#include "codegen/dxil/module.h"
#include "codegen/dxil/shader.h"

namespace kzig::codegen::dxil {

/// Adds the named metadata that makes `function` the entry point of a compute shader. DXIL's specification
/// (DXIL.rst, in Microsoft's DirectXShaderCompiler) gives the fields.
void addMetadata(Module& module, const Shader& shader, Value function);

}  // namespace kzig::codegen::dxil
