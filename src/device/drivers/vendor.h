#pragma once

/// CUDA and HIP, which differ in little but how they describe a device and what code they take.

#include <string>
#include <string_view>
#include <type_traits>

#include "device/drivers/driver.h"
#include "device/drivers/library.h"
#include "device/drivers/vendor_api.h"

namespace kzig::device::drivers::vendor {

enum class Vendor : uint8_t { cuda, hip };

struct Api {
  Vendor vendor;
  Library library;

#define KZIG_SHARED_ENTRY(name, inCuda, inHip, ...) \
  std::add_pointer_t<__VA_ARGS__> name = library.find<__VA_ARGS__>(vendor == Vendor::cuda ? #inCuda : #inHip);
  KZIG_VENDOR_FUNCTIONS(KZIG_SHARED_ENTRY)
#undef KZIG_SHARED_ENTRY
};

/// In a `VendorDriver`: a member for a row of `KZIG_CUDA_FUNCTIONS` or `KZIG_HIP_FUNCTIONS`.
#define KZIG_OWN_ENTRY(name, ...) std::add_pointer_t<__VA_ARGS__> name = api.library.find<__VA_ARGS__>(#name);

class VendorDriver : public Driver {
 public:
  std::vector<DeviceFacts> devices() const final;
  std::unique_ptr<LoadedModule> load(size_t device, codegen::LlvmModule& module, const Target& target,
                                     std::span<const std::string> kernels) const final;

  /// Throws a `UserError` if `status` is a failure. `action` completes "cannot".
  void check(Status status, std::string_view action) const;
  std::string causeOf(Status status) const;

  const Api api;

 protected:
  VendorDriver(Vendor vendor, std::initializer_list<const char*> files);

 private:
  /// Null if the driver has none.
  virtual const char* nameOf(Status status) const = 0;
  virtual DeviceFacts describe(int device) const = 0;
  /// Later calls on this thread go to the device.
  virtual void select(int device) const = 0;
  /// What `loadModule` takes.
  virtual std::string makeImage(codegen::LlvmModule& module, const Target& target) const = 0;
};

}  // namespace kzig::device::drivers::vendor
