#include "abi/message_pack.h"

#include <algorithm>

namespace kzig::abi {
namespace {

constexpr uint32_t kMaxDepth = 16;

/// After a mistake it reads only zeros.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  bool isBroken() const { return isBroken_; }

  PackedValue value(uint32_t depth) {
    const uint64_t tag = number(1);
    if (tag < 0x80) return {.number = tag};
    if (tag < 0x90) return collection(tag - 0x80, true, depth);
    if (tag < 0xa0) return collection(tag - 0x90, false, depth);
    if (tag < 0xc0) return {.text = take(tag - 0xa0)};
    if (tag >= 0xe0) return {.number = tag - 0x100};
    // The tags of a type are in the order of the widths of its number or length.
    const auto sized = [&](uint64_t firstTag, uint32_t leastBytes) {
      return number(leastBytes << (tag - firstTag));
    };
    if (tag == 0xc0 || tag == 0xc2 || tag == 0xc3) return {.number = tag % 2};  // nil, false, true
    if (tag >= 0xde) return collection(sized(0xde, 2), true, depth);            // map
    if (tag >= 0xdc) return collection(sized(0xdc, 2), false, depth);           // array
    if (tag >= 0xd9) return {.text = take(sized(0xd9, 1))};                     // string
    if (tag >= 0xd0 && tag <= 0xd3) return {.number = sized(0xd0, 1)};          // int
    if (tag >= 0xcc && tag <= 0xcf) return {.number = sized(0xcc, 1)};          // uint
    if (tag >= 0xca && tag <= 0xcb) return {.number = sized(0xca, 4)};          // float
    if (tag >= 0xc4 && tag <= 0xc6) return {.text = take(sized(0xc4, 1))};      // binary
    isBroken_ = true;
    return {};
  }

 private:
  std::string_view take(uint64_t size) {
    if (size > rest_.size()) isBroken_ = true;
    if (isBroken_) return {};
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }

  uint64_t number(uint32_t size) {
    uint64_t result = 0;
    for (const char byte : take(size)) result = result << 8U | static_cast<uint8_t>(byte);
    return result;
  }

  PackedValue collection(uint64_t count, bool isMap, uint32_t depth) {
    if (depth == kMaxDepth) isBroken_ = true;
    PackedValue result;
    while (!isBroken_ && result.items.size() < count) {
      const std::string_view key = isMap ? value(depth + 1).text : "";
      result.items.emplace_back(value(depth + 1)).key = key;
    }
    return result;
  }

  std::string_view rest_;
  bool isBroken_ = false;
};

}  // namespace

const PackedValue& PackedValue::operator[](std::string_view name) const {
  static const PackedValue kAbsent;
  const auto found = std::ranges::find(items, name, &PackedValue::key);
  return found != items.end() ? *found : kAbsent;
}

std::optional<PackedValue> unpack(std::string_view bytes) {
  Unpacker unpacker(bytes);
  PackedValue value = unpacker.value(0);
  if (unpacker.isBroken()) return std::nullopt;
  return value;
}

}  // namespace kzig::abi
