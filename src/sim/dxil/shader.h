#pragma once

/// A compute shader in DXIL: its bitcode, and what its metadata declares.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "abi/dxil_container.h"
#include "codegen/ir/context.h"
#include "sim/emitter.h"

namespace kzig::sim::dxil {

/// DXIL's numbers.
enum class ResourceClass : uint8_t { read_only, writable, constants, sampler };

/// A raw buffer, or the constant buffer.
struct Resource {
  ResourceClass resourceClass;
  /// Among those of its class.
  uint32_t id = 0;
  /// Its register, which `abi/bindings.h` calls the number of its binding.
  uint32_t binding = 0;
  /// Of the constant buffer, in whole rows.
  uint64_t bytes = 0;
  /// Whether other groups see its writes while they run.
  bool isCoherent = false;
};

/// The constant buffer is read by these.
inline constexpr uint32_t kRowBytes = 16;

class Shader {
 public:
  /// Throws a `Failure` if the code is broken, or has resources that no kernel has. It must outlive the
  /// result.
  explicit Shader(std::string_view code);

  const abi::DxilContainer container;
  const codegen::IrContext context;
  LLVMModuleRef module = nullptr;
  IrValue entryPoint = nullptr;
  std::vector<Resource> resources;
  /// Of `f32`. The other types always keep them.
  bool keepsSubnormals = false;

 private:
  void readEntryPoint();
  void readProperties(IrValue properties) const;
  void readResources(IrValue lists);
};

/// Throws a `Failure` for what the specification does not allow.
[[noreturn]] void failAsInvalid(std::string_view reason);
/// Throws one for what it allows, but the emulator does not cover.
[[noreturn]] void refuse(std::string_view what);

/// On one line, as LLVM prints it. That takes time in the size of the function.
std::string textOf(IrValue instruction);

}  // namespace kzig::sim::dxil
