#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace kzig {

/// Bump allocation for objects that live as long as the arena. Addresses never change, so callers may hold
/// references while they allocate. No destructor is run.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Uninitialised bytes. `alignment` is a power of two, at most that of `std::max_align_t`.
  void* allocate(size_t size, size_t alignment) {
    const size_t start = (used_ + alignment - 1) & ~(alignment - 1);
    if (start + size > capacity_) return allocateInNewChunk(size);
    used_ = start + size;
    return chunk_ + start;
  }

  template <typename T>
  T* make(T value) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocate(sizeof(T), alignof(T))) T(std::move(value));
  }

  /// `count` value-initialised objects.
  template <typename T>
  std::span<T> array(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* items = static_cast<T*>(allocate(sizeof(T) * count, alignof(T)));
    for (size_t i = 0; i < count; ++i) new (items + i) T();
    return {items, count};
  }

  /// A lasting copy of a vector, span or array.
  template <typename Range, typename T = typename Range::value_type>
  std::span<T> copy(const Range& items) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (items.empty()) return {};
    void* storage = allocate(sizeof(T) * items.size(), alignof(T));
    return {static_cast<T*>(std::memcpy(storage, items.data(), sizeof(T) * items.size())), items.size()};
  }

  std::string_view copyText(std::string_view text) { return {copy(text).data(), text.size()}; }

 private:
  void* allocateInNewChunk(size_t size);

  std::vector<std::byte*> chunks_;
  std::byte* chunk_ = nullptr;
  size_t used_ = 0;
  size_t capacity_ = 0;
};

}  // namespace kzig
