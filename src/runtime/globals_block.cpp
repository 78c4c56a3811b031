#include "runtime/globals_block.h"

#include <algorithm>

#include "abi/bindings.h"

namespace kzig::runtime {
namespace {

constexpr std::string_view kBufferName = "the block of globals";
constexpr uint64_t kExtensionAlignment = 16;

/// The end of another buffer.
class Extension final : public Buffer {
 public:
  Extension(std::shared_ptr<Buffer> whole, uint64_t start)
      : Buffer(whole->size() - start), whole_(std::move(whole)), start_(start) {}

  uint64_t address() const override { return abi::boundPointer(abi::kGlobalsTag, start_); }

 private:
  void readAt(uint64_t offset, std::span<char> bytes) const override { whole_->read(start_ + offset, bytes); }
  void writeAt(uint64_t offset, std::span<const char> bytes) override {
    whole_->write(start_ + offset, bytes);
  }

  std::shared_ptr<Buffer> whole_;
  uint64_t start_;
};

}  // namespace

GlobalsBlock::GlobalsBlock(Device& device, const abi::ModuleInfo& info) : device_(device), info_(info) {
  if (!info.globalsBlock || info.globalsBlock->content.empty()) return;
  buffer_ = device.allocate(info.globalsBlock->content.size(), kBufferName);
  buffer_->write(0, info.globalsBlock->content);
}

const abi::Globals::Variable* GlobalsBlock::find(std::string_view name, uint64_t size) const {
  if (!info_.globalsBlock) return nullptr;
  const std::vector<abi::Globals::Variable>& variables = info_.globalsBlock->variables;
  const auto found = std::ranges::find(variables, name, &abi::Globals::Variable::symbol);
  if (found == variables.end()) return nullptr;
  LoadedModule::checkGlobalSize(name, found->size, size);
  return &*found;
}

bool GlobalsBlock::read(std::string_view name, std::span<char> bytes) const {
  const abi::Globals::Variable* variable = find(name, bytes.size());
  if (variable != nullptr && !bytes.empty()) buffer_->read(variable->offset, bytes);
  return variable != nullptr;
}

bool GlobalsBlock::write(std::string_view name, std::span<const char> bytes) {
  const abi::Globals::Variable* variable = find(name, bytes.size());
  if (variable != nullptr && !bytes.empty()) buffer_->write(variable->offset, bytes);
  return variable != nullptr;
}

std::unique_ptr<Buffer> GlobalsBlock::extend(uint64_t size) {
  std::string content(buffer_ != nullptr ? buffer_->size() : 0, '\0');
  if (buffer_ != nullptr) buffer_->read(0, content);
  const uint64_t start = roundUp(content.size(), kExtensionAlignment);
  buffer_ = device_.allocate(start + size, kBufferName);
  buffer_->write(0, content);
  return std::make_unique<Extension>(buffer_, start);
}

}  // namespace kzig::runtime
