#pragma once

/// What Vulkan and OpenCL share.

#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "codegen/spirv/spirv.h"
#include "device/drivers/module.h"

namespace kzig::device::drivers {

/// The optional things that a device has, named as in a `codegen::spirv::Requirement`.
using Offers = std::set<std::string, std::less<>>;

/// Memory of the device that the host reads and writes directly, and so can still read after a fault.
class MappedBuffer : public Buffer {
 public:
  void readAt(uint64_t offset, std::span<char> bytes) const final;
  void writeAt(uint64_t offset, std::span<const char> bytes) final;

 private:
  virtual char* start() const = 0;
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
              const Offers& offers);

  const codegen::spirv::Binary& binary() const { return binary_; }
  /// Null if the module has no mutable globals.
  Buffer* globals();
  uint64_t sharedBytesOf(const std::string& kernel) const { return sharedBytes_.at(kernel); }

 private:
  /// Returns when the kernel has ended.
  virtual Outcome execute(const Launch& launch, const ParameterBlock& parameters) = 0;

  Outcome dispatch(const Launch& launch, const ParameterBlock& parameters) final;
  std::optional<Fault> takeWaveError();
  const codegen::spirv::Globals::Variable* findGlobal(std::string_view name, uint64_t size) const;

  codegen::spirv::Binary binary_;
  std::unordered_map<std::string, uint64_t> sharedBytes_;
  std::unique_ptr<Buffer> globals_;
  bool isDeviceLost_ = false;
};

}  // namespace kzig::device::drivers
