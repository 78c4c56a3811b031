#pragma once

/// An open Vulkan device, and the commands that are run on it.

#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>

#include "runtime/drivers/vulkan_api.h"

namespace kzig::runtime::drivers::vulkan {

/// Destroys something that a device has made.
template <typename Handle>
struct Destroyer {
  VkDevice device = nullptr;
  void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*) = nullptr;

  void operator()(Handle handle) const { destroy(device, handle, nullptr); }
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle>>;

/// Destroys a device or an instance.
template <typename Handle>
struct RootDestroyer {
  void (*destroy)(Handle, const VkAllocationCallbacks*) = nullptr;

  void operator()(Handle handle) const { destroy(handle, nullptr); }
};

template <typename Handle>
using Root = std::unique_ptr<std::remove_pointer_t<Handle>, RootDestroyer<Handle>>;

/// A logical device with one queue, which runs one batch of commands at a time.
class Context {
 public:
  Context(const Api& entries, const Adapter& physical);

  VkDevice device() const { return device_.get(); }

  template <typename Handle, typename Info>
  Owned<Handle> make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                     decltype(Destroyer<Handle>::destroy) destroy, std::string_view action,
                     const std::type_identity_t<Info>& info) const {
    Handle made = nullptr;
    check(create(device(), &info, nullptr, &made), action);
    return {made, {device(), destroy}};
  }

  /// Runs the commands that `record` adds, and waits until the host and later commands see their writes.
  void submit(std::string_view action, const std::function<void(VkCommandBuffer)>& record) const;

  /// Adds a timed dispatch to the batch. `constants` are all the push constants.
  void dispatch(VkPipeline pipeline, VkPipelineLayout layout, std::string_view constants,
                const Triple& groups);
  /// Runs the batch of dispatches, and waits for it.
  Outcome settle();

  const Api& api;
  const Adapter& adapter;

 private:
  void begin(std::string_view action) const;
  void addBarrier() const;
  /// Gives the result of running the commands.
  VkResult endAndRun(std::string_view action) const;
  double secondsOf(uint32_t dispatches) const;

  Root<VkDevice> device_;
  Owned<VkCommandPool> pool_;
  /// Two for each dispatch.
  Owned<VkQueryPool> timestamps_;
  VkQueue queue_ = nullptr;
  VkCommandBuffer commands_ = nullptr;
  /// How many the batch has.
  uint32_t dispatches_ = 0;
};

}  // namespace kzig::runtime::drivers::vulkan
