// Usage: library_stress COMPILATIONS LAUNCHES
//
// Two threads share that many compilations, a tenth of them failing, and that many launches on one simulator.
// After each fifth of the work it prints the bytes that the heap holds.

#include <kzig.h>
#include <sanitizer/allocator_interface.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

namespace {

constexpr int kThreads = 2;
constexpr int kRounds = 5;
constexpr uint32_t kItems = 64;

struct Platform {
  const char* target;
  const char* cpu;
};

constexpr std::array<Platform, 4> kPlatforms = {{{"nvptx64-cuda", "sm_90"},
                                                 {"amdgcn-amdhsa", "gfx1100"},
                                                 {"spirv64-vulkan", ""},
                                                 {"spirv64-opencl", ""}}};
constexpr std::array kModes = {"debug", "safe", "fast"};

/// The parser, Sema and a back end each find one.
constexpr std::array kFaults = {"const", "comptime { _ = @as(u8, 300); }",
                                R"(export fn bad() callconv(.kernel) void { asm volatile ("%[absent]"); })"};

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "%s\n%s", what, kzig_error_message());
  std::abort();
}

void check(kzig_result result) { require(result == KZIG_OK, "a call failed"); }

std::string sourceFor(int number) {
  return "const gpu = @import(\"gpu\");\n"
         "export fn add(out: []u32) callconv(.kernel) void { out[gpu.globalId(0)] += " +
         std::to_string(number) + "; }\n" + (number % 10 == 0 ? kFaults[number / 10 % kFaults.size()] : "");
}

/// Returns what it has added to each element of the buffer.
uint32_t compileAndLaunch(kzig_device* device, kzig_buffer* buffer, int number, int launches) {
  const std::string source = sourceFor(number);
  const Platform& platform = kPlatforms[number / 3 % kPlatforms.size()];
  const kzig_compile_options options = {.path = "stress.zig",
                                        .source = source.c_str(),
                                        .target = platform.target,
                                        .cpu = platform.cpu,
                                        .optimize = kModes[number % kModes.size()],
                                        .skips_cache = 1};
  kzig_image* image = nullptr;
  kzig_diagnostics* diagnostics = nullptr;
  const kzig_result result = kzig_compile(&options, &image, &diagnostics);
  check(kzig_diagnostics_free(diagnostics));
  require(result == (number % 10 == 0 ? KZIG_ERROR : KZIG_OK), "a compilation has the wrong result");
  if (image == nullptr) return 0;

  kzig_module* module = nullptr;
  check(kzig_module_load(device, image, &module));
  check(kzig_image_free(image));
  const kzig_argument argument = kzig_whole(buffer);
  const kzig_grid grid = {.items = {kItems}, .group_size = {16}};
  for (int launch = 0; launch < launches; ++launch) check(kzig_launch(module, "add", &grid, &argument, 1));
  check(kzig_module_free(module));
  return launches * number;
}

void work(kzig_device* device, int first, int count, int launches) {
  kzig_buffer* buffer = nullptr;
  check(kzig_buffer_allocate(device, kItems * sizeof(uint32_t), &buffer));
  uint32_t expected = 0;
  for (int number = first; number < first + count; ++number)
    expected += compileAndLaunch(device, buffer, number, launches);
  std::array<uint32_t, kItems> words = {};
  check(kzig_buffer_read(buffer, 0, words.data(), sizeof words));
  for (const uint32_t word : words) require(word == expected, "a sum is wrong");
  check(kzig_buffer_free(buffer));
}

}  // namespace

int main(int count, char** words) {
  require(count == 3, "usage: library_stress COMPILATIONS LAUNCHES");
  const int compilations = std::stoi(words[1]);
  const int succeeding = compilations - compilations / 10;
  const int launchesOfEach = (std::stoi(words[2]) + succeeding - 1) / succeeding;
  const int share = compilations / kRounds / kThreads;

  kzig_device* device = nullptr;
  check(kzig_device_open("sim", &device));
  for (int round = 0; round < kRounds; ++round) {
    std::array<std::thread, kThreads> threads;
    for (int index = 0; index < kThreads; ++index)
      threads[index] = std::thread(work, device, (round * kThreads + index) * share, share, launchesOfEach);
    for (std::thread& thread : threads) thread.join();
    kzig_report report;
    check(kzig_device_wait(device, &report));
    std::printf("%zu bytes after %d launches\n", __sanitizer_get_current_allocated_bytes(),
                static_cast<int>(report.launches));
  }
  check(kzig_device_close(device));
}
