#pragma once

/// CUDA and HIP, which differ in little but how they describe a device and what code they take.

#include <string>
#include <string_view>
#include <type_traits>

#include "runtime/drivers/driver.h"
#include "runtime/drivers/library.h"
#include "runtime/drivers/vendor_api.h"

namespace kzig::runtime::drivers::vendor {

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

/// A kernel of a loaded module.
struct Kernel {
  std::string_view name;
  Handle handle;
  /// Of the whole module.
  std::string_view code;
};

class VendorDriver : public Driver {
 public:
  std::vector<DeviceFacts> devices() const final;
  std::unique_ptr<Device> open(DeviceIdentity identity) const final;

  /// Throws a `Failure` if `status` is a failure. `action` completes "cannot".
  void check(Status status, std::string_view action) const;
  std::string causeOf(Status status) const;

  /// The code must outlive the module.
  virtual Handle loadModule(const std::string& code) const = 0;
  /// Gets the launch the stack and the shared memory that it asks for. Throws a `Failure` if it cannot.
  virtual void prepare(const Kernel& kernel, const Launch& launch) const = 0;
  uint32_t askKernel(Handle kernel, int attribute) const;
  /// Throws a `Failure` if the driver can tell that the address is not in this device's memory.
  virtual void checkAddress(Address /*address*/, int /*device*/) const {}
  /// Later calls on this thread go to the device.
  virtual void select(int device) const = 0;
  /// Undoes `select`.
  virtual void deselect(int /*device*/) const noexcept {}

  const Api api;

 protected:
  VendorDriver(Vendor vendor, std::initializer_list<const char*> files);

  /// Makes each item's stack at least this large. `setLimit` is null if the driver lacks that function.
  void raiseStackLimit(uint32_t bytes, SetLimit* setLimit) const;
  [[noreturn]] void refuseStack(uint32_t bytes, std::string_view cause) const;

 private:
  /// Null if the driver has none.
  virtual const char* nameOf(Status status) const = 0;
  virtual DeviceFacts describe(int device) const = 0;
};

}  // namespace kzig::runtime::drivers::vendor
