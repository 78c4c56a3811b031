// Devices, buffers, modules and launches. Those tagged [device] run on each device.

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <set>

#include "fixture.h"

namespace library_test {
namespace {

constexpr kzig_grid kFourItems = {.items = {4}, .group_size = {2}};

TEST_CASE_METHOD(Loaded, "launches run in order, and a buffer outlives their module", "[device]") {
  for (const uint32_t digit : {1, 2, 3}) succeeds(run("step", digit, kFourItems));
  module.reset();
  module = load(device.get(), image.get());
  image.reset();
  succeeds(launch(module.get(), "step", {kzig_range(buffer.get(), 4, 8), valueOf(4)}, kFourItems));
  CHECK(contentOf(buffer.get(), 4) == Words{123, 1234, 1234, 123});

  kzig_report report;
  succeeds(kzig_device_wait(device.get(), &report));
  CHECK(report.launches == 4);
  CHECK(report.seconds > 0);
}

TEST_CASE_METHOD(Loaded, "globals last from launch to launch, and prints until the wait", "[device]") {
  uint32_t total = 5;
  succeeds(kzig_module_write_global(module.get(), "total", &total, sizeof total));
  succeeds(run("store", 1));
  succeeds(run("store", 2));
  succeeds(kzig_module_read_global(module.get(), "total", &total, sizeof total));
  CHECK(total == 8);
  kzig_report report;
  succeeds(kzig_device_wait(device.get(), &report));
  CHECK(std::string(report.output) == "index 1\nindex 2\n");

  uint64_t wide = 0;
  fails(kzig_module_read_global(module.get(), "total", &wide, sizeof wide),
        "global 'total' has 4 bytes, not 8");
  fails(kzig_module_read_global(module.get(), "sum", &total, 4), "the module exports no global named 'sum'");
  fails(kzig_module_write_global(module.get(), "limit", &total, 4), "global 'limit' is constant");
  if (const kzig_result result = kzig_module_read_global(module.get(), "limit", &total, 4);
      result == KZIG_OK) {
    CHECK(total == 7);
  } else {
    fails(result, "the device keeps no copy of global 'limit'; its content is in the kernel info");
  }
}

TEST_CASE_METHOD(Loaded, "a panic is told once, at its line, and skips the launches after it", "[device]") {
  succeeds(run("store", 4));
  succeeds(run("store", 0));
  uint32_t word = 0;
  fails(kzig_buffer_read(buffer.get(), 0, &word, sizeof word),
        "unsaved.zig:11:8: error: item (0, 0, 0) of group (0, 0, 0) panicked: index out of bounds: index 4, "
        "len 4\n"
        "    out[index] = total;",
        KZIG_KERNEL_FAILED);
  succeeds(run("store", 1));
  CHECK(contentOf(buffer.get(), 2) == Words{0, 105});
  kzig_report report;
  succeeds(kzig_device_wait(device.get(), &report));
  CHECK(std::string(report.output) == "index 4\nindex 1\n");
}

TEST_CASE_METHOD(Loaded, "slices get their lengths, and a struct can hold an address", "[device]") {
  const Owned<kzig_buffer> zeros = allocate(device.get(), 2);
  const kzig_argument text = kzig_range(zeros.get(), 0, 3);
  succeeds(launch(module.get(), "measure", {kzig_whole(buffer.get()), kzig_whole(zeros.get()), text}));
  succeeds(launch(module.get(), "measure", {kzig_range(buffer.get(), 4, 4), {}, text}));
  uint64_t address = 0;
  succeeds(kzig_buffer_address(buffer.get(), &address));
  address += 8;
  succeeds(launch(module.get(), "follow", {kzig_value(&address, sizeof address)}));
  CHECK(contentOf(buffer.get(), 4) == Words{24, 29, 42, 0});
}

TEST_CASE_METHOD(Loaded, "a queued launch keeps what is freed after it", "[device]") {
  Owned<kzig_buffer> text = allocate(device.get(), 1);
  succeeds(launch(module.get(), "measure", {kzig_whole(buffer.get()), {}, kzig_whole(text.get())}));
  text.reset();
  module.reset();
  CHECK(contentOf(buffer.get(), 1) == Words{39});
}

TEST_CASE_METHOD(Loaded, "what the device refuses is told by the wait", "[device]") {
  succeeds(run("step", 1, {.groups = {1}, .group_size = {1}, .dynamic_shared_bytes = 1U << 30U}));
  fails(kzig_device_wait(device.get(), nullptr), "shared");
  succeeds(kzig_device_wait(device.get(), nullptr));
  kzig_buffer* huge = nullptr;
  fails(kzig_buffer_allocate(device.get(), SIZE_MAX, &huge), "bytes", KZIG_OUT_OF_DEVICE_MEMORY);
  CHECK(huge == nullptr);
}

TEST_CASE_METHOD(Loaded, "a wrong argument is refused before it is queued") {
  kzig_module* kernels = module.get();
  const kzig_argument whole = kzig_whole(buffer.get());
  const uint64_t wide = 0;
  fails(launch(kernels, "step", {whole}), "kernel 'step' takes 2 arguments, found 1");
  fails(launch(kernels, "step", {whole, kzig_value(&wide, sizeof wide)}),
        "parameter 'digit' of type 'u32': expected 4 bytes, found 8");
  fails(launch(kernels, "step", {whole, kzig_value(&wide, SIZE_MAX / 2)}), "expected 4 bytes");
  fails(launch(kernels, "step", {whole, kzig_value(nullptr, 4)}), "'value' is null");
  fails(launch(kernels, "step", {whole, whole}), "expected a value, found a buffer");
  fails(launch(kernels, "step", {{}, valueOf(1)}), "expected a buffer, found null");
  fails(launch(kernels, "step", {kzig_whole(nullptr), valueOf(1)}), "'buffer' is null");
  fails(launch(kernels, "step", {kzig_range(buffer.get(), 0, 6), valueOf(1)}),
        "expected a multiple of 4 bytes, found 6");
  fails(launch(kernels, "step", {kzig_range(buffer.get(), 2, 4), valueOf(1)}),
        "expected an offset that is a multiple of 4, found 2");
  fails(launch(kernels, "step", {kzig_range(buffer.get(), 12, 8), valueOf(1)}),
        "8 bytes at offset 12 are outside a buffer of 16 bytes");
  fails(launch(kernels, "measure", {kzig_range(buffer.get(), 0, 2), {}, whole}),
        "expected at least 4 bytes, found 2");
  fails(launch(kernels, "stpe", {}), "no kernel named 'stpe' (did you mean 'step'?)");
  fails(run("step", 1, {.group_size = {1}}), "expected exactly one of 'groups' and 'items'");
  fails(run("step", 1, {.groups = {1}}), "expected 'group_size', since the kernel does not fix one");
  fails(run("step", 1, {.groups = {0, 2}}), "'groups' is 0 along x");

  const Owned<kzig_device> other = openDevice();
  const Owned<kzig_buffer> foreign = allocate(other.get(), 4);
  fails(launch(kernels, "step", {kzig_whole(foreign.get()), valueOf(1)}),
        "a buffer is on another device than the module");
  uint32_t word = 0;
  fails(kzig_buffer_write(buffer.get(), SIZE_MAX, &word, 4), "outside a buffer of 16 bytes");
  CHECK(contentOf(buffer.get(), 4) == Words(4));
}

TEST_CASE_METHOD(Loaded, "a null pointer is an error") {
  kzig_device* noDevice = nullptr;
  kzig_buffer* noBuffer = nullptr;
  kzig_module* noModule = nullptr;
  fails(kzig_device_open("sim", nullptr), "'device' is null");
  fails(kzig_device_wait(nullptr, nullptr), "'device' is null");
  fails(kzig_buffer_allocate(nullptr, 4, &noBuffer), "'device' is null");
  fails(kzig_buffer_allocate(device.get(), 4, nullptr), "'buffer' is null");
  fails(kzig_buffer_read(buffer.get(), 0, nullptr, 4), "'bytes' is null");
  fails(kzig_buffer_write(buffer.get(), 0, nullptr, 4), "'bytes' is null");
  fails(kzig_buffer_address(buffer.get(), nullptr), "'address' is null");
  fails(kzig_module_load(device.get(), nullptr, &noModule), "'image' is null");
  fails(kzig_module_read_global(module.get(), nullptr, &noDevice, 4), "'name' is null");
  fails(kzig_launch(nullptr, "step", &kOneItem, nullptr, 0), "'module' is null");
  fails(kzig_launch(module.get(), nullptr, &kOneItem, nullptr, 0), "'kernel' is null");
  fails(kzig_launch(module.get(), "step", nullptr, nullptr, 0), "'grid' is null");
  fails(kzig_launch(module.get(), "step", &kOneItem, nullptr, 2), "'arguments' is null");
  succeeds(kzig_device_close(nullptr));
  succeeds(kzig_buffer_free(nullptr));
  succeeds(kzig_module_free(nullptr));
}

TEST_CASE_METHOD(Loaded, "a freed handle, or one of a closed device, is an error", "[device]") {
  const std::string stale = "'buffer' is no live handle of its kind; it may have been freed";
  kzig_buffer* freed = allocate(device.get(), 1).release();
  succeeds(kzig_buffer_free(freed));
  fails(launch(module.get(), "step", {kzig_whole(freed), valueOf(1)}), stale);
  fails(kzig_buffer_free(freed), stale);
  fails(kzig_module_free(reinterpret_cast<kzig_module*>(buffer.get())), "'module' is no live handle");

  succeeds(run("step", 1));
  kzig_device* closed = device.release();
  succeeds(kzig_device_close(closed));
  uint32_t word = 0;
  fails(kzig_buffer_read(buffer.get(), 0, &word, sizeof word), "the device of this buffer has been closed");
  fails(run("step", 1), "the device of this module has been closed");
  fails(kzig_device_wait(closed, nullptr), "'device' is no live handle");
  fails(kzig_device_close(closed), "'device' is no live handle");
  succeeds(kzig_buffer_free(buffer.release()));
}

TEST_CASE_METHOD(Loaded, "only CUDA and HIP share memory and streams", "[device]") {
  const std::string refusal =
      "'" + deviceName() + "' shares no memory or streams with other libraries; 'cuda' and 'hip' do";
  kzig_buffer* borrowed = nullptr;
  fails(kzig_buffer_borrow(device.get(), 4096, 4, &borrowed), refusal);
  fails(kzig_device_await_stream(device.get(), nullptr), refusal);
}

/// For an array of two 32-bit words.
std::string npyHeader(const std::string& dtype) {
  const std::string text = "{'descr': '" + dtype + "', 'fortran_order': False, 'shape': (2,)}";
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(text.size()) + '\0' + text;
}

TEST_CASE_METHOD(Loaded, "a binding converts an array, and refuses what is not for its parameter") {
  const std::string header = npyHeader(">u4");
  const std::string file = header + std::string("\0\0\0\1\0\0\0\2", 8);
  kzig_binding* binding = nullptr;
  succeeds(kzig_bind_array(image.get(), "step", 0, file.data(), file.size(), &binding));
  Words words(2);
  succeeds(kzig_binding_copy_back(binding, words.data(), 8));
  CHECK(words == Words{1, 2});
  fails(kzig_binding_copy_back(binding, words.data(), 4), "the array has 8 bytes, not 4");
  succeeds(kzig_binding_free(binding));

  succeeds(kzig_bind_text(image.get(), "step", 1, "7", &binding));
  fails(kzig_binding_copy_back(binding, words.data(), 4), "the binding is a value, not an array");
  succeeds(kzig_binding_free(binding));
  fails(kzig_bind_text(image.get(), "step", 0, "7", &binding), "expected an array, found '7'");
  fails(kzig_bind_text(image.get(), "step", 2, "7", &binding), "kernel 'step' has no parameter 2");
  fails(kzig_check_layout(image.get(), "step", 0, header.data(), header.size()),
        "expected an array that is little-endian and in C order");
}

std::set<std::string> threadsOfProcess() {
  std::set<std::string> threads;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task"))
    threads.insert(entry.path().filename());
  return threads;
}

TEST_CASE("the simulator keeps its threads, survives a stray access, and leaves the signal handlers alone") {
  const Owned<kzig_device> device = openDevice("sim");
  const char* source = "export fn poke(out: [*]u32, at: u32) callconv(.kernel) void { out[at] = 1; }";
  const Owned<kzig_image> image =
      compile({.source = source, .target = "amdgcn-amdhsa", .cpu = "gfx1100", .optimize = "fast"});
  const Owned<kzig_module> module = load(device.get(), image.get());
  const Owned<kzig_buffer> buffer = allocate(device.get(), 1);
  const auto poke = [&](uint32_t index) {
    succeeds(launch(module.get(), "poke", {kzig_whole(buffer.get()), valueOf(index)}));
    return kzig_device_wait(device.get(), nullptr);
  };
  const auto own = [](int /*number*/) { std::abort(); };
  const auto previous = std::signal(SIGSEGV, own);

  succeeds(poke(0));
  const std::set<std::string> threads = threadsOfProcess();
  fails(poke(1 << 20), "accessed byte 4194304 of 'out'", KZIG_KERNEL_FAILED);
  fails(poke(1), "wrote byte 4 of 'out'", KZIG_KERNEL_FAILED);
  succeeds(poke(0));
  CHECK(std::ranges::includes(threads, threadsOfProcess()));
  CHECK(std::signal(SIGSEGV, previous) == +own);
}

}  // namespace
}  // namespace library_test
