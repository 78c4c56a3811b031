// Compiling, and saving and loading images.

#include <fstream>
#include <span>
#include <sstream>

#include "fixture.h"

namespace library_test {
namespace {

struct Parts {
  std::string code;
  std::string info;

  kzig_result parse() const {
    kzig_image* image = nullptr;
    const kzig_result result = kzig_image_parse(code.data(), code.size(), info.data(), info.size(), &image);
    succeeds(kzig_image_free(image));
    return result;
  }

  Parts withInfo(const std::string& from, const std::string& to) const {
    return {code, std::string(info).replace(info.find(from), from.size(), to)};
  }
};

Parts partsOf(kzig_image* image) {
  const void* code = nullptr;
  const char* info = nullptr;
  size_t codeSize = 0;
  size_t infoSize = 0;
  succeeds(kzig_image_code(image, &code, &codeSize));
  succeeds(kzig_image_info(image, &info, &infoSize));
  return {{static_cast<const char*>(code), codeSize}, {info, infoSize}};
}

Parts partsFor(const char* target, const char* cpu = nullptr) {
  return partsOf(compile({.source = kKernels, .target = target, .cpu = cpu, .optimize = "safe"}).get());
}

Owned<kzig_image> loadImage(const std::string& codePath, const std::string& infoPath) {
  kzig_image* image = nullptr;
  succeeds(kzig_image_load(codePath.c_str(), infoPath.c_str(), &image));
  return {image, kzig_image_free};
}

/// Each as `SEVERITY path:line:column message`.
std::vector<std::string> diagnosticsOf(kzig_compile_options options) {
  kzig_image* image = nullptr;
  kzig_diagnostics* diagnostics = nullptr;
  kzig_compile(&options, &image, &diagnostics);
  const kzig_diagnostic* list = nullptr;
  size_t count = 0;
  succeeds(kzig_diagnostics_list(diagnostics, &list, &count));
  std::vector<std::string> lines;
  for (const kzig_diagnostic& item : std::span(list, count)) {
    std::ostringstream line;
    line << "EWN"[item.severity] << ' ' << (item.path != nullptr ? item.path : "") << ':' << item.line << ':'
         << item.column << ' ' << item.message;
    lines.push_back(line.str());
  }
  succeeds(kzig_diagnostics_free(diagnostics));
  succeeds(kzig_image_free(image));
  return lines;
}

using Lines = std::vector<std::string>;

TEST_CASE("errors, notes and warnings come back as data") {
  CHECK(diagnosticsOf({.path = "k.zig", .source = "const a = 1;\nconst a = 2;", .target = "nvptx64-cuda"}) ==
        Lines{"E k.zig:1:7 duplicate struct member name 'a'", "N k.zig:2:7 duplicate name here",
              "N k.zig:1:1 struct declared here"});
  CHECK(
      diagnosticsOf({.path = "absent.zig", .target = "nvptx64-cuda"}).at(0).starts_with("E :0:0 unable to"));
  const char* large = "export fn k(_: extern struct { words: [40]u32 }) callconv(.kernel) void {}";
  CHECK(diagnosticsOf({.path = "k.zig", .source = large, .target = "spirv64-vulkan"})
            .at(0)
            .starts_with("W k.zig:1:8 kernel's parameters take 160 bytes"));
}

TEST_CASE("a failure inside LLVM or LLD is a diagnostic, and the next compilation works") {
  const auto errorOf = [](const char* source, const char* target, const char* cpu) {
    return diagnosticsOf({.path = "k.zig", .source = source, .target = target, .cpu = cpu}).at(0);
  };
  const char* matrix =
      R"(extern fn @"llvm.amdgcn.mfma.f32.4x4x1f32"(f32, f32, @Vector(4, f32), i32, i32, i32) @Vector(4, f32);
      export fn k(x: *@Vector(4, f32)) callconv(.kernel) void { x.* = @"llvm.amdgcn.mfma.f32.4x4x1f32"(1, 2, x.*, 0, 0, 0); })";
  const char* undefined = "extern fn absent() void; export fn k() callconv(.kernel) void { absent(); }";
  for (int round = 0; round < 2; ++round) {
    CHECK_THAT(errorOf(matrix, "amdgcn-amdhsa", "gfx1100"), Catch::Contains("has no instruction for"));
    CHECK_THAT(errorOf(undefined, "amdgcn-amdhsa", "gfx1100"),
               Catch::Contains("undefined") && Catch::Contains("absent"));
    succeeds(partsFor("amdgcn-amdhsa", "gfx1100").parse());
  }
}

TEST_CASE("a root file imports its modules, and bad options are refused") {
  std::ofstream("answer.zig") << "pub const value = 4242;";
  kzig_import answer = {"answer", "answer.zig"};
  const char* source = R"(export fn k(x: *u32) callconv(.kernel) void { x.* = @import("answer").value; })";
  kzig_compile_options options = {
      .source = source, .target = "nvptx64-cuda", .imports = &answer, .import_count = 1};
  CHECK_THAT(partsOf(compile(options).get()).code, Catch::Contains("4242"));

  kzig_image* image = nullptr;
  fails(kzig_compile(&options, &image, nullptr), "'path' is null");
  options.path = "answer.zig";
  fails(kzig_compile(&options, &image, nullptr),
        "two modules are named 'answer'; the root is named after its file");
  options = {.path = "k.zig", .source = ""};
  fails(kzig_compile(&options, &image, nullptr), "kernels need a GPU target");
  options.optimize = "quick";
  fails(kzig_compile(&options, &image, nullptr), "unrecognized optimization mode 'quick'");
  fails(kzig_compile(nullptr, &image, nullptr), "'options' is null");
  fails(kzig_compile(&options, nullptr, nullptr), "'image' is null");
  fails(kzig_image_load(nullptr, "k.json", &image), "'code_path' is null");
  fails(kzig_image_parse("", 0, nullptr, 0, &image), "'info' is null");
}

TEST_CASE("an image that is saved and loaded is the same") {
  const auto [target, cpu] = GENERATE(table<const char*, const char*>({{"nvptx64-cuda", "sm_90"},
                                                                       {"amdgcn-amdhsa", "gfx942"},
                                                                       {"spirv64-vulkan", ""},
                                                                       {"spirv64-opencl", ""}}));
  const Owned<kzig_image> image = compile({.source = kKernels, .target = target, .cpu = cpu});
  succeeds(kzig_image_save(image.get(), "saved.bin", "saved.json"));
  const Owned<kzig_image> loaded = loadImage("saved.bin", "saved.json");
  const Parts parts = partsOf(loaded.get());
  CHECK(parts.code == partsOf(image.get()).code);
  CHECK(parts.info == partsOf(image.get()).info);
  succeeds(Parts{parts.code, "\xef\xbb\xbf" + parts.withInfo("\n", "\r\n").info}.parse());

  fails(kzig_image_save(image.get(), "saved.bin", "./saved.bin"), "'saved.bin' is named for two outputs");
  kzig_module* module = nullptr;
  fails(kzig_module_load(openDevice("sim").get(), loaded.get(), &module),
        "the simulator cannot run an image that was saved, or compiled for another device");
}

TEST_CASE("a saved image runs on the emulator") {
  const char* cpu = GENERATE("sm_90", "gfx1100");
  const Owned<kzig_device> device = openDevice("emu");
  const Owned<kzig_image> image =
      compile({.source = kKernels, .device = device.get(), .cpu = cpu, .optimize = "safe"});
  succeeds(kzig_image_save(image.get(), "saved.bin", "saved.json"));
  const Owned<kzig_module> module = load(device.get(), loadImage("saved.bin", "saved.json").get());
  const Owned<kzig_buffer> buffer = allocate(device.get(), 2);
  succeeds(launch(module.get(), "store", {kzig_whole(buffer.get()), valueOf(1)}));
  CHECK(contentOf(buffer.get(), 2) == Words{0, 101});
  succeeds(launch(module.get(), "store", {kzig_whole(buffer.get()), valueOf(2)}));
  kzig_report report;
  fails(kzig_device_wait(device.get(), &report), "error: unsaved.zig:11:8: item (0, 0, 0)",
        KZIG_KERNEL_FAILED);
  CHECK(std::string(report.output) == "index 1\nindex 2\n");
}

TEST_CASE("an image that is cut short anywhere is refused") {
  const auto [target, cpu] = GENERATE(table<const char*, const char*>({{"nvptx64-cuda", "sm_90"},
                                                                       {"amdgcn-amdhsa", "gfx1100"},
                                                                       {"spirv64-vulkan", ""},
                                                                       {"spirv64-opencl", ""}}));
  const Parts whole =
      partsOf(compile({.source = kKernels, .target = target, .cpu = cpu, .optimize = "fast"}).get());
  // What follows the last kernel in PTX is for debuggers.
  const size_t codeEnd = whole.code.starts_with("//") ? whole.code.rfind("\n}") + 2 : whole.code.size();
  size_t accepted = 0;
  for (size_t size = codeEnd - 1; size<codeEnd; size -= size + 64> codeEnd ? 1 : 28)
    accepted += Parts{whole.code.substr(0, size), whole.info}.parse() != KZIG_ERROR ? 1 : 0;
  for (size_t size = 0; size + 1 < whole.info.size(); size += 17)
    accepted += Parts{whole.code, whole.info.substr(0, size)}.parse() != KZIG_ERROR ? 1 : 0;
  CHECK(accepted == 0);
}

TEST_CASE("a malformed image is refused with its cause") {
  const Parts spirv = partsFor("spirv64-vulkan");
  const Parts amd = partsFor("amdgcn-amdhsa", "gfx1100");
  const Parts ptx = partsFor("nvptx64-cuda", "sm_90");
  fails(Parts{spirv.code.substr(0, 1000), spirv.info}.parse(), "the SPIR-V module is cut short");
  fails(Parts{amd.code.substr(0, 1000), amd.info}.parse(), "the code object is cut short");
  fails(Parts{amd.code.substr(0, 1000), spirv.info}.parse(),
        "expected a SPIR-V module, as 'kzig build-obj' writes");
  fails(Parts{spirv.code, amd.info}.parse(),
        "expected a linked AMD code object, as 'kzig build-lib -dynamic' writes");
  fails(amd.withInfo("\"step\"", "\"walk\"").parse(), "the code object has no symbol 'walk.kd'");
  fails(ptx.withInfo("\"step\"", "\"walk\"").parse(),
        "the code lacks kernel 'walk': it is cut short, or not that of the kernel info");
  fails(ptx.withInfo("\"version\": 1", "\"version\": 2").parse(),
        "the kernel info has version 2, but this kzig reads 1");
  fails(ptx.withInfo("\"kernels\"", "\"colonels\"").parse(),
        "the kernel info is malformed: key 'kernels' not found");
  fails(ptx.withInfo("\"slice\"", "\"loaf\"").parse(), "a type is of an unknown kind");
  fails(ptx.withInfo("\"content\": \"", "\"content\": \"z").parse(), "some content is not hexadecimal");
  fails(ptx.withInfo("nvptx64-cuda", "x86_64-linux").parse(), "its target is no GPU");
  fails(Parts{ptx.code, std::string(100000, '[')}.parse(), "it is nested too deeply");
  fails(ptx.withInfo("\"offset\": 16", "\"offset\": 1600").parse(),
        "the kernel info contradicts itself about kernel 'step'");
  fails(spirv.withInfo("\"size\": 512", "\"size\": 51200").parse(),
        "the kernel info puts 'kzig_status' outside the block of globals");
}

const std::string kRelease = RELEASE_DIR;

TEST_CASE("the images of the release open") {
  CHECK_THAT(partsOf(loadImage(kRelease + "cuda.ptx", kRelease + "cuda.json").get()).info,
             Catch::Contains("sm_90"));
  CHECK_THAT(partsOf(loadImage(kRelease + "hip.hsaco", kRelease + "hip.json").get()).info,
             Catch::Contains("gfx1100"));
}

TEST_CASE("an image of the release runs, prints and panics", "[.driver]") {
  const Owned<kzig_device> device = openDevice();
  const Owned<kzig_image> image =
      loadImage(kRelease + deviceName() + ".spv", kRelease + deviceName() + ".json");
  const Owned<kzig_module> module = load(device.get(), image.get());
  const Owned<kzig_buffer> buffer = allocate(device.get(), 2);
  succeeds(launch(module.get(), "store", {kzig_whole(buffer.get()), valueOf(1)}));
  CHECK(contentOf(buffer.get(), 2) == Words{0, 101});
  succeeds(launch(module.get(), "store", {kzig_whole(buffer.get()), valueOf(2)}));
  kzig_report report;
  fails(kzig_device_wait(device.get(), &report),
        "kernels.zig:10:8: item (0, 0, 0) of group (0, 0, 0) panicked: index out", KZIG_KERNEL_FAILED);
  CHECK(std::string(report.output) == "index 1\nindex 2\n");

  kzig_module* foreign = nullptr;
  fails(kzig_module_load(device.get(), loadImage(kRelease + "cuda.ptx", kRelease + "cuda.json").get(),
                         &foreign),
        "not for nvptx64-cuda");
}

}  // namespace
}  // namespace library_test
