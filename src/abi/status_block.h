#pragma once

/// The global through which kernels panic and print, as doc/abi.md describes it. The C header is written from
/// this, and the block of lib/runtime/status.zig is checked against it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace kzig::abi {

inline constexpr std::string_view kStatusSymbol = "kzig_status";

/// Each row has a field's name here, its name in Zig and C, the bits of its words, and how many it has.
#define KZIG_STATUS_FIELDS(SCALAR, ARRAY) \
  SCALAR(isListening, is_listening, 32)   \
  SCALAR(logCapacity, log_capacity, 32)   \
  SCALAR(log, log, 64)                    \
  SCALAR(logClaimed, log_claimed, 32)     \
  SCALAR(dropped, dropped, 32)            \
  SCALAR(panicked, panicked, 32)          \
  SCALAR(site, site, 32)                  \
  ARRAY(group, group, 32, 3)              \
  ARRAY(item, item, 32, 3)                \
  ARRAY(message, message, 32, 114)

struct StatusBlock {
#define KZIG_SCALAR(member, name, bits) uint##bits##_t member = 0;
#define KZIG_ARRAY(member, name, bits, length) std::array<uint##bits##_t, length> member = {};
  KZIG_STATUS_FIELDS(KZIG_SCALAR, KZIG_ARRAY)
#undef KZIG_SCALAR
#undef KZIG_ARRAY
};
static_assert(sizeof(StatusBlock) == 512);

struct StatusField {
  std::string_view name;
  size_t offset;
  uint32_t bits;
  /// 1 for a field that is no array.
  uint32_t length;
};

#define KZIG_ARRAY(member, name, bits, length) \
  StatusField{#name, offsetof(StatusBlock, member), bits, length},
#define KZIG_SCALAR(member, name, bits) KZIG_ARRAY(member, name, bits, 1)
inline constexpr std::array kStatusFields = {KZIG_STATUS_FIELDS(KZIG_SCALAR, KZIG_ARRAY)};
#undef KZIG_SCALAR
#undef KZIG_ARRAY
#undef KZIG_STATUS_FIELDS

/// The values of `isListening`.
inline constexpr uint32_t kListensWithoutMirror = 1;
inline constexpr uint32_t kListensWithMirror = 2;

}  // namespace kzig::abi
