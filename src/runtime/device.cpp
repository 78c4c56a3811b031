#include "runtime/device.h"

#include "support/failure.h"
#include "support/format.h"

namespace kzig::runtime {

void Buffer::checkRange(uint64_t offset, uint64_t length) const {
  if (offset <= size_ && length <= size_ - offset) return;
  throw Failure(fmt::format("{} bytes at offset {} are outside a buffer of {} bytes", length, offset, size_));
}

void Buffer::read(uint64_t offset, std::span<char> bytes) const {
  checkRange(offset, bytes.size());
  if (!bytes.empty()) readAt(offset, bytes);
}

void Buffer::write(uint64_t offset, std::span<const char> bytes) {
  checkRange(offset, bytes.size());
  if (!bytes.empty()) writeAt(offset, bytes);
}

void LoadedModule::checkGlobalSize(std::string_view name, uint64_t size, uint64_t wanted) {
  if (wanted > size) throw Failure(fmt::format("global '{}' has {} bytes, not {}", name, size, wanted));
}

std::unique_ptr<Buffer> Device::borrow(uint64_t /*address*/, uint64_t /*size*/) { failToShare(); }

void Device::awaitStream(void* /*stream*/) { failToShare(); }

void Device::failToShare() const {
  throw Failure(fmt::format("'{}' shares no memory or streams with other libraries; 'cuda' and 'hip' do",
                            identity_.kind));
}

}  // namespace kzig::runtime
