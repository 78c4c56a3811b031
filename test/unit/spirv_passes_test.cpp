#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <random>
#include <spirv-tools/libspirv.hpp>
#include <string>

#include "abi/spirv_words.h"
#include "codegen/legalize/flow/convergence.h"
#include "codegen/legalize/flow/graph.h"
#include "codegen/legalize/flow/nesting.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/verify.h"
#include "codegen/spirv/spirv.h"
#include "codegen/spirv/writer.h"
#include "runtime/drivers/spirv_adaptation.h"
#include "support/format.h"

namespace kzig::codegen::spirv {
namespace {

using Catch::Contains;
using namespace legalize;

/// A module of `globals` and one kernel, with the parameters `%out` and `%n`.
class Fixture {
 public:
  explicit Fixture(std::string_view body, std::string_view globals = "") {
    const std::string text = fmt::format(
        "target datalayout = \"{}\"\n{}\ndeclare void @kzig.spirv.barrier() convergent\n"
        "define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {{\n{}\n}}\n",
        kDataLayout, globals, body);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text.data(), text.size(), "test");
    char* error = nullptr;
    if (LLVMParseIRInContext2(context_, buffer, &module, &error) != 0) FAIL(error);
    LLVMDisposeMemoryBuffer(buffer);
  }
  Fixture(const Fixture&) = delete;
  Fixture& operator=(const Fixture&) = delete;
  ~Fixture() { LLVMContextDispose(context_); }

  IrValue kernel() const { return LLVMGetNamedFunction(module, "k"); }

  size_t callsOf(std::string_view name) const {
    return std::ranges::count_if(instructionsOf(kernel()),
                                 [&](IrValue value) { return isCallOf(value, name); });
  }

  /// The text of the module, which must be valid.
  std::string compileFor(Environment environment = Environment::vulkan) {
    Format format = environment == Environment::vulkan ? kVulkan : kOpenCl;
    format.hasHalfArithmetic = true;
    Interfaces none;
    lowerParameters(module, format, none);
    binary = writeModule(module, environment, format, legalizeFlowAndMemory(module, {nullptr, format, true}));
    CHECK(LLVMVerifyModule(module, LLVMPrintMessageAction, nullptr) == 0);
    spvtools::SpirvTools tools(environment == Environment::vulkan ? SPV_ENV_VULKAN_1_3
                                                                  : SPV_ENV_UNIVERSAL_1_3);
    tools.SetMessageConsumer([](auto, auto, auto, const char* message) { UNSCOPED_INFO(message); });
    CHECK(tools.Validate(abi::spirv::wordsOfModule(binary.code)));
    return disassemble(binary.code);
  }

  LLVMModuleRef module = nullptr;
  Binary binary;

 private:
  LLVMContextRef context_ = LLVMContextCreate();
};

constexpr std::string_view kTiles = R"(
  @a = addrspace(3) global [64 x float] undef, align 4
  @b = addrspace(3) global [64 x float] undef, align 4)";

TEST_CASE("the verifier shows what breaks a promise") {
  const auto [body, globals, promise] = GENERATE(table<const char*, const char*, const char*>({
      {"call void @f()", "define void @f() { ret void }", "only kernels have bodies"},
      {"call addrspace(1) void %out()", "", "every call is direct"},
      {"store ptr @k, ptr addrspace(1) %out", "", "only a call refers to a function"},
      {"%x = zext i32 %n to i128", "", "a value is a scalar"},
      {"store <2 x i32> zeroinitializer, ptr addrspace(1) %out", "", "an operand is a scalar"},
      {"%x = frem float 1.0, 2.0", "", "every instruction is an allowed one"},
      {"%x = call i64 @llvm.ctpop.i64(i64 1)", "", "a call is of a listed name"},
      {"store i24 1, ptr addrspace(1) %out", "", "an access has 8 to 64 bits"},
      {"store i32 1, ptr addrspace(1) %out, align 2", "", "an access is naturally aligned"},
      {"store ptr null, ptr addrspace(1) %out", "", "no pointer is accessed"},
      {"store i32 1, ptr null", "", "memory is the device's"},
      {"switch i32 %n, label %end []\nend:", "", "there is no switch"},
      {"call void @llvm.trap()", "", "a trap has become a return"},
      {"%x = uitofp i32 %n to half", "", "a half is only moved"},
  }));
  const Fixture fixture(fmt::format("{}\nret void", body), globals);
  CHECK_THROWS_WITH(verifyFinal(fixture.module, kOpenCl), Contains(promise));
}

TEST_CASE("a shared array keeps its element type and its index") {
  Fixture fixture(R"(
    %i = zext i32 %n to i64
    %p = getelementptr float, ptr addrspacecast (ptr addrspace(3) @a to ptr), i64 %i
    %x = load float, ptr %p
    store float %x, ptr addrspace(1) %out
    ret void)",
                  kTiles);
  const std::string text = fixture.compileFor();
  CHECK_THAT(text, Contains("OpAccessChain %_ptr_Workgroup_float"));
  CHECK_THAT(text, !Contains("OpShift") && !Contains("OpBitcast") && !Contains("OpBranchConditional"));
}

TEST_CASE("a tag is tested only where a pointer has several kinds of target") {
  const auto readFromEither = [](std::string_view other) {
    return Fixture(fmt::format(R"(
      %c = icmp eq i32 %n, 0
      %a = addrspacecast ptr addrspace(3) @a to ptr
      %b = addrspacecast {} to ptr
      %p = select i1 %c, ptr %a, ptr %b
      %x = load float, ptr %p
      store float %x, ptr addrspace(1) %out
      ret void)",
                               other),
                   kTiles)
        .compileFor();
  };
  CHECK_THAT(readFromEither("ptr addrspace(3) @b"), !Contains("OpBranchConditional"));
  CHECK_THAT(readFromEither("ptr addrspace(1) %out"), Contains("OpBranchConditional"));
}

TEST_CASE("a byte of shared memory is stored without touching its neighbours, and without Int8") {
  Fixture fixture(R"(
    %p = getelementptr i8, ptr addrspace(3) @a, i32 %n
    store i8 7, ptr addrspace(3) %p
    ret void)",
                  kTiles);
  CHECK_THAT(fixture.compileFor(), Contains("OpAtomicAnd") && Contains("OpAtomicOr") && !Contains("OpStore"));
  CHECK(capabilitiesOf(fixture.binary.code) == std::vector<std::string>{"Shader"});
}

TEST_CASE("mutable globals form one block, which may point into itself") {
  const Environment environment = GENERATE(Environment::vulkan, Environment::opencl);
  Fixture fixture(R"(
    %p = load ptr addrspace(1), ptr addrspace(1) @link
    %old = atomicrmw add ptr addrspace(1) %p, i16 1 seq_cst
    ret void)",
                  R"(
    @count = addrspace(1) global [2 x i16] [i16 1, i16 258], align 2
    @link = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @count, i64 2), align 8)");
  const std::string text = fixture.compileFor(environment);
  CHECK_THAT(text, Contains(environment == Environment::vulkan ? "SpecId 1000"
                                                               : std::string(abi::kReadGlobalsKernel)));
  const Globals& globals = fixture.binary.globals;
  CHECK(globals.variables.at(1).offset == 8);
  CHECK(globals.content.substr(0, 12) == std::string_view("\1\0\2\1\0\0\0\0\2\0\0\0", 12));
}

TEST_CASE("a table too long for one instruction is cut into rows") {
  Fixture fixture(R"(
    %p = getelementptr i32, ptr addrspace(4) @table, i32 %n
    %x = load i32, ptr addrspace(4) %p
    store i32 %x, ptr addrspace(1) %out
    ret void)",
                  "@table = addrspace(4) constant [70000 x i32] zeroinitializer, align 4");
  CHECK_THAT(fixture.compileFor(), Contains("OpUMod"));
}

TEST_CASE("a specialisation id that kzig needs is refused") {
  Fixture fixture(R"(
    %x = call i32 @kzig.spirv.spec_constant(i32 1, i32 5)
    store i32 %x, ptr addrspace(1) %out
    ret void)",
                  "declare i32 @kzig.spirv.spec_constant(i32, i32)");
  CHECK_THROWS_WITH(fixture.compileFor(), Contains("kzig needs specialisation constant 1"));
}

TEST_CASE("an item that traps meets the others at one common barrier") {
  Fixture fixture(R"(
      call void @kzig.spirv.barrier()
      %c = icmp eq i32 %n, 0
      br i1 %c, label %fail, label %pass
    fail:
      call void @llvm.trap()
      unreachable
    pass:
      call void @kzig.spirv.barrier()
      call void @kzig.spirv.barrier()
      ret void)");
  lowerTraps(fixture.kernel(), nullptr, kVulkan);
  CHECK(fixture.callsOf("llvm.trap") == 0);
  // The other follows the clearing of the flag.
  CHECK(fixture.callsOf(calls::kBarrier) == 2);
  CHECK_THAT(fixture.compileFor(), Contains("OpLoopMerge"));
}

TEST_CASE("on OpenCL, wave operations join the common barrier only if the whole group reaches them") {
  const auto hasLoop = [](std::string_view tested) {
    Fixture fixture(fmt::format(R"(
        %id = call i32 @llvm.spv.subgroup.id()
        %c = icmp eq i32 %id, 9
        br i1 %c, label %fail, label %pass
      fail:
        call void @llvm.trap()
        unreachable
      pass:
        call void @kzig.spirv.barrier()
        %d = icmp eq i32 {}, 0
        br i1 %d, label %trade, label %end
      trade:
        %x = call i32 @kzig.spirv.shuffle(i32 %n, i32 0)
        store i32 %x, ptr addrspace(1) %out
        br label %end
      end:
        ret void)",
                                tested),
                    "declare i32 @kzig.spirv.shuffle(i32, i32)");
    CHECK_THAT(fixture.compileFor(Environment::opencl), Contains("OpAtomicLoad"));
    const FlowGraph graph(fixture.kernel());
    for (FlowGraph::Id node = 0; node < graph.size(); ++node) {
      if (graph.isHeader(node)) return true;
    }
    return false;
  };
  CHECK(hasLoop("%n"));
  CHECK(!hasLoop("%id"));
}

TEST_CASE("a module that is adapted to a device keeps its subnormal numbers, and stays valid") {
  Fixture fixture("store i32 %n, ptr addrspace(1) %out\nret void");
  fixture.compileFor();
  const std::vector<uint32_t> words = runtime::drivers::adaptToDevice(
      abi::spirv::wordsOfModule(fixture.binary.code), {}, {.subnormalWidths = {16, 64}});
  CHECK(spvtools::SpirvTools(SPV_ENV_VULKAN_1_3).Validate(words));
  CHECK_THAT(
      disassemble({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)}),
      Contains("DenormPreserve 16") && Contains("DenormPreserve 64") && !Contains("DenormPreserve 32"));
}

TEST_CASE("a loop that shares its header with a barrier's loop becomes an inner one") {
  Fixture fixture(R"(
      br label %head
    head:
      %x = load volatile i32, ptr addrspace(1) %out
      %again = icmp ne i32 %x, 0
      br i1 %again, label %head, label %meet
    meet:
      call void @kzig.spirv.barrier()
      %more = icmp ne i32 %n, 0
      br i1 %more, label %head, label %end
    end:
      ret void)");
  separateInnerLoops(fixture.kernel(), nullptr);
  const FlowGraph graph(fixture.kernel());
  std::unordered_map<std::string_view, FlowGraph::Id> nodes;
  for (FlowGraph::Id node = 0; node < graph.size(); ++node)
    nodes[LLVMGetBasicBlockName(graph[node].block)] = node;
  CHECK(graph.isHeader(nodes["head"]));
  CHECK(!graph.holds(nodes["head"], nodes["meet"]));
  CHECK(graph[nodes["meet"]].loop == graph[nodes["head"]].outerLoop);
}

TEST_CASE("a long chain of checks nests only so deep") {
  constexpr int kChecks = 300;
  std::string body = "br label %check0\n";
  for (int index = 0; index < kChecks; ++index) {
    body += fmt::format("check{0}:\n%c{0} = icmp eq i32 %n, {0}\nbr i1 %c{0}, label %end, label %check{1}\n",
                        index, index + 1);
  }
  Fixture fixture(
      body +
      fmt::format("check{}:\nstore i32 1, ptr addrspace(1) %out\nbr label %end\nend:\nret void", kChecks));
  for (const Sequence& sequence : nest(FlowGraph(fixture.kernel()))) CHECK(sequence.depth <= 20);
  CHECK_THAT(fixture.compileFor(), Contains("OpStore"));
}

TEST_CASE("any graph, reducible or not, becomes valid structured code") {
  constexpr uint32_t kBlocks = 12;
  std::mt19937 random(GENERATE(range(0U, 60U)));
  std::string body = "%slot = alloca i32, addrspace(5)\nstore i32 %n, ptr addrspace(5) %slot\nbr label %b0\n";
  for (uint32_t block = 0; block < kBlocks; ++block) {
    const uint32_t anywhere = random() % kBlocks;
    const uint32_t onwards = block + 1 + random() % (kBlocks - block);
    body += fmt::format(R"(
      b{0}:
        %x{0} = load i32, ptr addrspace(5) %slot
        %y{0} = mul i32 %x{0}, 1664525
        store i32 %y{0}, ptr addrspace(5) %slot
        %c{0} = icmp slt i32 %y{0}, {0}
        br i1 %c{0}, label %b{1}, label %b{2})",
                        block, anywhere, onwards);
  }
  Fixture fixture(
      body +
      fmt::format(
          "\nb{}:\n%z = load i32, ptr addrspace(5) %slot\nstore i32 %z, ptr addrspace(1) %out\nret void",
          kBlocks));
  runPasses(fixture.module, nullptr, "function(mem2reg)");
  CHECK_THAT(fixture.compileFor(), Contains("OpStore"));
}

}  // namespace
}  // namespace kzig::codegen::spirv
