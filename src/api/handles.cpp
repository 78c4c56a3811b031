#include "api/handles.h"

#include "abi/json.h"
#include "abi/packed_image.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::api {
namespace {

template <typename Handle, typename Object>
HandleTable<Handle, Object>& tableOf(std::string_view kind) {
  static auto& table = *new HandleTable<Handle, Object>(kind);
  return table;
}

}  // namespace

uintptr_t newHandleNumber() {
  // Aligned as a pointer would be, for languages that expect it.
  static std::atomic<uintptr_t> last = 0;
  return last += alignof(std::max_align_t);
}

void failForStale(std::string_view kind) {
  throw Failure(fmt::format("'{}' is no live handle of its kind; it may have been freed", kind));
}

HandleTable<kzig_image, const ImageRecord>& images() {
  return tableOf<kzig_image, const ImageRecord>("image");
}

HandleTable<kzig_device, runtime::Queue>& devices() { return tableOf<kzig_device, runtime::Queue>("device"); }

HandleTable<kzig_buffer, Resident<runtime::Buffer>>& buffers() {
  return tableOf<kzig_buffer, Resident<runtime::Buffer>>("buffer");
}

HandleTable<kzig_module, Resident<runtime::Module>>& modules() {
  return tableOf<kzig_module, Resident<runtime::Module>>("module");
}

const std::string& ImageRecord::info() const {
  std::call_once(hasInfo_, [this] { info_ = abi::toJson(image_->info); });
  return info_;
}

const std::string& ImageRecord::packed() const {
  std::call_once(isPacked_, [this] { packed_ = abi::packImage(*image_); });
  return packed_;
}

kzig_image* addImage(std::shared_ptr<const abi::Image> image) {
  return images().add(std::make_shared<ImageRecord>(std::move(image)));
}

}  // namespace kzig::api
