#include "target/target.h"

#include <catch2/catch.hpp>

#include "target/builtin_module.h"
#include "target/query.h"

namespace kzig {
namespace {

using Catch::Contains;

Target nvidia(const char* cpu) { return resolveTarget({.triple = "nvptx64-cuda", .cpu = cpu}); }
Target amd(const char* cpu) { return resolveTarget({.triple = "amdgcn-amdhsa", .cpu = cpu}); }
Target x86(const char* cpu) { return resolveTarget({.triple = "x86_64-linux", .cpu = cpu}); }

}  // namespace

// The expected layouts are what Zig 0.17.0 reports for @sizeOf and @alignOf.
TEST_CASE("integers are laid out as in Zig") {
  const auto [bits, size, alignment] = GENERATE(table<uint32_t, uint32_t, uint32_t>({{0, 0, 1},
                                                                                     {1, 1, 1},
                                                                                     {9, 2, 2},
                                                                                     {24, 4, 4},
                                                                                     {33, 8, 8},
                                                                                     {65, 16, 16},
                                                                                     {257, 48, 16},
                                                                                     {65535, 8192, 16}}));
  for (const Target& target : {x86(""), nvidia("sm_90"), amd("gfx1100")}) {
    CHECK(target.intSize(bits) == size);
    CHECK(target.intAlignment(bits) == alignment);
  }
}

TEST_CASE("wide floats differ between targets") {
  CHECK(x86("").floatAlignment(80) == 16);
  CHECK(amd("gfx1100").floatAlignment(128) == 8);
  CHECK(amd("gfx1100").floatSize(80) == 16);
  CHECK(x86("").cTypeBits(CType::c_longdouble) == 80);
  CHECK(nvidia("sm_90").cTypeSize(CType::c_longdouble) == 8);
  CHECK(amd("gfx1100").cTypeSize(CType::c_longdouble) == 16);
  CHECK(amd("gfx1100").cTypeAlignment(CType::c_longdouble) == 8);
}

TEST_CASE("a vector's packed bits are rounded up to a power of two") {
  const Target target = x86("");
  CHECK(target.vectorSize(32, 0) == 0);
  CHECK(target.vectorAlignment(32, 0) == 1);
  CHECK(target.vectorSize(1, 17) == 4);
  CHECK(target.vectorSize(24, 5) == 16);
  CHECK(target.vectorAlignment(64, 1025) == 16384);
  CHECK(target.floatVectorSize(80, 3) == 32);
  CHECK(amd("gfx1100").floatVectorSize(80, 3) == 48);
  CHECK(amd("gfx1100").floatVectorAlignment(128, 3) == 64);
  CHECK(nvidia("sm_90").floatVectorAlignment(128, 3) == 8);
}

TEST_CASE("the first byte of shared memory is not null") {
  CHECK(amd("gfx1100").pointerSize(AddressSpace::shared) == 4);
  CHECK(amd("gfx1100").nullAddress(AddressSpace::shared) == 0xffff'ffff);
  CHECK(nvidia("sm_90").nullAddress(AddressSpace::shared) == 0xffff'ffff'ffff'ffff);
  CHECK(amd("gfx1100").nullAddress(AddressSpace::global) == 0);
}

TEST_CASE("a chip decides the generation, wave size and shared memory") {
  CHECK(nvidia("").chip == "sm_52");
  CHECK(nvidia("sm_120a").generation() == 120);
  CHECK(amd("gfx90a").generation() == 9);
  CHECK(amd("gfx1201").generation() == 12);
  CHECK(amd("gfx90a").waveSize() == 64);
  CHECK(amd("gfx1030").waveSize() == 32);
  CHECK(amd("gfx1030+wavefrontsize64").waveSize() == 64);
  CHECK(amd("gfx1100").sharedMemoryLimit() == 65536);
  CHECK(amd("gfx950").sharedMemoryLimit() == 163840);
  CHECK(amd("gfx950").totalSharedMemoryLimit() == 163840);
  CHECK(nvidia("sm_61").totalSharedMemoryLimit() == 49152);
  CHECK(nvidia("sm_89").totalSharedMemoryLimit() == 101376);
  CHECK(nvidia("sm_90a").totalSharedMemoryLimit() == 232448);
}

TEST_CASE("features bring what they imply and take away what needs them") {
  CHECK(x86("baseline+avx2").has("sse4_2"));
  CHECK(!x86("haswell-avx").has("avx2"));
  CHECK(x86("haswell-avx").has("sse4_2"));
  CHECK(x86("+cx16").maxAtomicBits() == 128);
  CHECK(x86("x86_64_v2-sse4_2").llvmFeatures() == "-sse4.2");
  CHECK(x86("x86_64_v2").llvmCpu() == "x86-64-v2");
  CHECK(nvidia("sm_60").llvmFeatures() == "+ptx63");
  CHECK(nvidia("sm_60+ptx80").llvmFeatures() == "+ptx80");
}

TEST_CASE("the host lacks the features that its virtual machine hides") {
  const Target target = resolveTarget({}, [] { return HostCpu{"haswell", "+sha,-avx2,+not-in-zig"}; });
  CHECK(target.triple() == "x86_64-linux-gnu");
  CHECK(target.chip == "haswell");
  CHECK(target.has("sha"));
  CHECK(!target.has("avx2"));
}

TEST_CASE("a wrong target is refused with the choices") {
  CHECK_THROWS_WITH(resolveTarget({.triple = "mips-linux"}), Contains("nvptx64-cuda, amdgcn-amdhsa"));
  CHECK_THROWS_WITH(resolveTarget({.triple = "nvptx64"}), Contains("ARCH-OS"));
  CHECK_THROWS_WITH(amd(""), Contains("needs -mcpu") && Contains("gfx1100"));
  CHECK_THROWS_WITH(amd("gfx803"), Contains("too old"));
  CHECK_THROWS_WITH(nvidia("sm_91"), Contains("sm_89, sm_90, sm_90a, sm_100"));
  CHECK_THROWS_WITH(nvidia("sm_90+avx"), Contains("unknown CPU feature 'avx'"));
  CHECK_THROWS_WITH(amd("gfx90a+wavefrontsize32"), Contains("only has waves of 64"));
}

TEST_CASE("the builtin module shows the options") {
  const std::string source =
      builtinSource({.target = nvidia("sm_90"), .optimize = OptimizeMode::fast, .isTest = true});
  CHECK_THAT(source, Contains("CompilerBackend.stage2_spirv;"));
  CHECK_THAT(source, Contains(".model = &std.Target.nvptx.cpu.sm_90,"));
  CHECK_THAT(source, Contains("pub const optimize: std.lang.Optimize = .fast;"));
  CHECK_THAT(source, Contains("pub var test_functions"));
  CHECK_THAT(builtinSource({.target = x86("")}), !Contains("test_functions"));
}

}  // namespace kzig
