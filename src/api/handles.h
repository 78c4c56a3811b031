#pragma once

/// What the C API's handles stand for. A handle is a number that is never used again, so a stale one is found
/// out and never followed.

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "abi/image.h"
#include "api/boundary.h"
#include "runtime/queue.h"

namespace kzig::api {

/// Distinct among all kinds of handle.
uintptr_t newHandleNumber();

[[noreturn]] void failForStale(std::string_view kind);

template <typename Handle, typename Object>
class HandleTable {
 public:
  /// `kind` is the name that messages give a handle.
  explicit HandleTable(std::string_view kind) : kind_(kind) {}

  Handle* add(std::shared_ptr<Object> object) {
    auto* handle = reinterpret_cast<Handle*>(newHandleNumber());
    const std::scoped_lock lock(mutex_);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  std::shared_ptr<Object> at(Handle* handle) {
    const std::scoped_lock lock(mutex_);
    return find(handle)->second;
  }

  /// Gives the object, so that it ends outside the lock. Null gives null.
  std::shared_ptr<Object> remove(Handle* handle) {
    if (handle == nullptr) return nullptr;
    const std::scoped_lock lock(mutex_);
    return std::move(objects_.extract(find(handle)).mapped());
  }

 private:
  auto find(Handle* handle) {
    const auto found = objects_.find(notNull(handle, kind_));
    if (found == objects_.end()) failForStale(kind_);
    return found;
  }

  std::string_view kind_;
  std::mutex mutex_;
  std::unordered_map<Handle*, std::shared_ptr<Object>> objects_;
};

class ImageRecord {
 public:
  explicit ImageRecord(std::shared_ptr<const abi::Image> image) : image_(std::move(image)) {}

  const std::shared_ptr<const abi::Image>& image() const { return image_; }
  /// Its kernel info as JSON, which is written when it is first asked for.
  const std::string& info() const;
  /// The same for `packImage`.
  const std::string& packed() const;

 private:
  std::shared_ptr<const abi::Image> image_;
  mutable std::once_flag hasInfo_;
  mutable std::string info_;
  mutable std::once_flag isPacked_;
  mutable std::string packed_;
};

/// A buffer or a module, which its queue owns.
template <typename Object>
struct Resident {
  std::weak_ptr<runtime::Queue> queue;
  std::weak_ptr<Object> object;
};

/// The tables are never destroyed: at exit, a device's thread may be waiting for a driver that has ended.
HandleTable<kzig_image, const ImageRecord>& images();
HandleTable<kzig_device, runtime::Queue>& devices();
HandleTable<kzig_buffer, Resident<runtime::Buffer>>& buffers();
HandleTable<kzig_module, Resident<runtime::Module>>& modules();

kzig_image* addImage(std::shared_ptr<const abi::Image> image);

/// Each library defines this for itself, since only libkzig has the simulator.
std::unique_ptr<runtime::Device> openDevice(std::string_view name);
/// The same for what stands in where there is no GPU.
std::unique_ptr<runtime::Device> openWithoutGpu();

}  // namespace kzig::api
