#pragma once

/// What the tests of the C API share. They use nothing of kzig's but its header.

#include <kzig.h>

#include <catch2/catch.hpp>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

namespace library_test {

template <typename Handle>
using Owned = std::unique_ptr<Handle, kzig_result (*)(Handle*)>;

inline void succeeds(kzig_result result) {
  INFO(kzig_error_message());
  REQUIRE(result == KZIG_OK);
}

inline void fails(kzig_result result, const std::string& words, kzig_result expected = KZIG_ERROR) {
  CHECK(result == expected);
  CHECK_THAT(kzig_error_message(), Catch::Contains(words));
}

/// The one that the runner names.
inline std::string deviceName() {
  const char* name = std::getenv("KZIG_TEST_DEVICE");
  return name != nullptr ? name : "sim";
}

inline Owned<kzig_device> openDevice(const std::string& name = deviceName()) {
  kzig_device* device = nullptr;
  succeeds(kzig_device_open(name.c_str(), &device));
  return {device, kzig_device_close};
}

inline Owned<kzig_image> compile(kzig_compile_options options) {
  if (options.path == nullptr) options.path = "unsaved.zig";
  kzig_image* image = nullptr;
  succeeds(kzig_compile(&options, &image, nullptr));
  return {image, kzig_image_free};
}

inline Owned<kzig_module> load(kzig_device* device, kzig_image* image) {
  kzig_module* module = nullptr;
  succeeds(kzig_module_load(device, image, &module));
  return {module, kzig_module_free};
}

inline Owned<kzig_buffer> allocate(kzig_device* device, size_t words) {
  kzig_buffer* buffer = nullptr;
  succeeds(kzig_buffer_allocate(device, words * sizeof(uint32_t), &buffer));
  return {buffer, kzig_buffer_free};
}

using Words = std::vector<uint32_t>;

inline Words contentOf(kzig_buffer* buffer, size_t count) {
  Words words(count);
  succeeds(kzig_buffer_read(buffer, 0, words.data(), count * sizeof(uint32_t)));
  return words;
}

inline constexpr kzig_grid kOneItem = {.groups = {1}, .group_size = {1}};

inline kzig_result launch(kzig_module* module, const char* kernel,
                          const std::vector<kzig_argument>& arguments, const kzig_grid& grid = kOneItem) {
  return kzig_launch(module, kernel, &grid, arguments.data(), arguments.size());
}

inline kzig_argument valueOf(const uint32_t& word) { return kzig_value(&word, sizeof word); }

inline constexpr const char* kKernels = R"(const gpu = @import("gpu");
export var total: u32 addrspace(.global) = 100;
export const limit: u32 addrspace(.global) = 7;
export fn step(out: []u32, digit: u32) callconv(.kernel) void {
    const i = gpu.globalId(0);
    if (i < out.len) out[i] = out[i] *% 10 +% digit;
}
export fn store(out: []u32, index: u32) callconv(.kernel) void {
    gpu.print("index {d}\n", .{index});
    total += index;
    out[index] = total;
}
export fn measure(out: *u32, maybe: ?*const u32, text: [:0]const u8) callconv(.kernel) void {
    out.* = @intCast(10 * text.len + if (maybe) |some| some.* + 4 else 9);
}
export fn follow(link: extern struct { to: *u32 }) callconv(.kernel) void {
    link.to.* = 42;
}
)";

/// `kKernels` on the device under test, with a buffer of four words.
struct Loaded {
  Owned<kzig_device> device = openDevice();
  Owned<kzig_image> image = compile({.source = kKernels, .device = device.get(), .optimize = "safe"});
  Owned<kzig_module> module = load(device.get(), image.get());
  Owned<kzig_buffer> buffer = allocate(device.get(), 4);

  kzig_result run(const char* kernel, uint32_t value, const kzig_grid& grid = kOneItem) const {
    return launch(module.get(), kernel, {kzig_whole(buffer.get()), valueOf(value)}, grid);
  }
};

}  // namespace library_test
