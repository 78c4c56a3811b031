#pragma once

/// What Vulkan and OpenCL share.

#include <string>
#include <string_view>
#include <unordered_map>

#include "codegen/spirv/spirv.h"
#include "device/drivers/module.h"

namespace kzig::device::drivers {

/// A SPIR-V capability that a device may lack.
struct OptionalCapability {
  std::string_view capability;
  /// What the driver's own documents call it.
  std::string_view feature;
  bool isOffered;
};

/// Keeps the module's globals in one buffer.
class SpirvModule : public DriverModule {
 public:
  bool readGlobal(std::string_view name, std::span<char> bytes) final;
  bool writeGlobal(std::string_view name, std::span<const char> bytes) final;

 protected:
  /// Compiles the module. Throws a `UserError` if it needs what is not offered, or a kernel needs more of its
  /// host than arguments.
  SpirvModule(DeviceFacts device, codegen::LlvmModule& module, std::span<const std::string> kernels,
              std::span<const OptionalCapability> optional);

  const codegen::spirv::Binary& binary() const { return binary_; }
  /// Null if the module has no mutable globals.
  Buffer* globals();
  uint64_t sharedBytesOf(const std::string& kernel) const { return sharedBytes_.at(kernel); }

 private:
  const codegen::spirv::Globals::Variable* findGlobal(std::string_view name, uint64_t size) const;

  codegen::spirv::Binary binary_;
  std::unordered_map<std::string, uint64_t> sharedBytes_;
  std::unique_ptr<Buffer> globals_;
};

}  // namespace kzig::device::drivers
