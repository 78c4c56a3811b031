#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace kzig {

/// Bytes that never change or move, and that last while any copy or part of this does.
class SharedBytes {
 public:
  SharedBytes() = default;
  SharedBytes(std::shared_ptr<const void> owner, std::string_view bytes)
      : owner_(std::move(owner)), bytes_(bytes) {}
  explicit SharedBytes(std::string bytes) {
    auto owner = std::make_shared<const std::string>(std::move(bytes));
    bytes_ = *owner;
    owner_ = std::move(owner);
  }

  std::string_view view() const { return bytes_; }

  /// `bytes` must lie within `view()`.
  SharedBytes part(std::string_view bytes) const { return {owner_, bytes}; }

 private:
  std::shared_ptr<const void> owner_;
  std::string_view bytes_;
};

}  // namespace kzig
