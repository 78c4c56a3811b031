#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

/// Each target defines this. It shows a fault by crashing or by letting an exception out.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace kzig::fuzz {

inline std::string toText(const uint8_t* data, size_t size) { return {data, data + size}; }

}  // namespace kzig::fuzz
