#pragma once

/// A WebGPU library, its adapter, and an open device with the commands that are run on it.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "runtime/drivers/driver.h"
#include "runtime/drivers/library.h"
#include "runtime/drivers/webgpu_api.h"

namespace kzig::runtime::drivers::webgpu {

/// The library that `KZIG_WEBGPU_LIBRARY` names, or else the system's wgpu-native.
Library openLibrary();

struct Api {
  Library library = openLibrary();
#define KZIG_FUNCTION(symbol, ...) \
  std::add_pointer_t<__VA_ARGS__> symbol = library.find<__VA_ARGS__>(#symbol);
  KZIG_WEBGPU_FUNCTIONS(KZIG_FUNCTION)
#undef KZIG_FUNCTION
  /// Null unless the library is wgpu.
  DevicePoll* wgpuDevicePoll =
      library.has("wgpuDevicePoll") ? library.find<DevicePoll>("wgpuDevicePoll") : nullptr;
};

struct Releaser {
  Release* release = nullptr;

  void operator()(Handle handle) const { release(handle); }
};

using Owned = std::unique_ptr<void, Releaser>;

inline StringView viewOf(std::string_view text) { return {text.data(), text.size()}; }

/// The one that the library prefers.
struct Adapter {
  /// Throws a `Failure` if there is none.
  explicit Adapter(const Api& api);

  DeviceFacts facts() const;
  /// Throws a `Failure` if the module needs more than the adapter has.
  void checkModule(const abi::ModuleInfo& module) const;

  Owned instance;
  Owned handle;
  std::string name;
  /// Such as `Mesa 26.2.3`.
  std::string driver;
  Limits limits = {};
  /// The standard feature or wgpu's own, if it has either.
  std::optional<Enum> subgroups = {};
};

/// A device with all of its adapter's limits, and subgroups if it has them. It runs one batch of commands at
/// a time.
class Context {
 public:
  Context(const Api& entries, const Adapter& physical);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Throws a `Failure` that says that WebGPU cannot do `action`, if the library reports an error.
  template <typename Info>
  Owned make(Handle (*create)(Handle, const Info*), Release* release, std::string_view action,
             const std::type_identity_t<Info>& info) {
    Owned made(create(device_.get(), &info), {release});
    check(action);
    return made;
  }

  /// It holds zeros.
  Owned makeBuffer(uint64_t size, Flags usage);
  /// These two take whole words.
  void write(Handle buffer, uint64_t offset, std::string_view bytes);
  std::string read(Handle buffer, uint64_t offset, uint64_t size);

  /// Runs the commands that `record` adds to an encoder, and waits for them.
  void submit(std::string_view action, const std::function<void(Handle)>& record);

  /// Adds a dispatch to the batch.
  void dispatch(Handle pipeline, Handle bindGroup, const Triple& groups);
  /// Runs the batch of dispatches, and waits for it.
  Outcome settle();

  const Api& api;
  const Adapter& adapter;

 private:
  struct Error {
    Enum type;
    std::string message;
  };

  void check(std::string_view action);
  Owned makeEncoder(std::string_view action);
  Owned finish(const Owned& encoder, std::string_view action);
  /// Waits for these commands, if any, and for the writes before them.
  void run(Handle commands);

  // The library's callbacks set these two, for as long as the device lives.
  std::optional<Error> error_;
  std::optional<std::string> loss_;

  Owned device_;
  Owned queue_;
  /// Null if the batch is empty.
  Owned batch_;
};

}  // namespace kzig::runtime::drivers::webgpu
