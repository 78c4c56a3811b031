// Runs IR on the host before and after the passes that remove calls and types, which must change no result.

#include <llvm-c/IRReader.h>

#include <array>
#include <bit>
#include <catch2/catch.hpp>
#include <random>

#include "codegen/legalize/calls/calls.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"
#include "sim/jit.h"
#include "support/format.h"

namespace kzig::codegen::legalize {
namespace {

/// Three inputs of 128 bytes, at `%a`, `%b` and `%c`, and then the output at `%out`.
using Memory = std::array<uint64_t, 64>;

class Module {
 public:
  explicit Module(const std::string& body, const std::string& rest = "") : context_(LLVMContextCreate()) {
    const std::string text = fmt::format(R"(
        target datalayout = "e-i64:64-i128:128"
        define spir_kernel void @k(ptr %a) {{
        entry:
          %b = getelementptr i8, ptr %a, i64 128
          %c = getelementptr i8, ptr %a, i64 256
          %out = getelementptr i8, ptr %a, i64 384
          {}
          ret void
        }}
        {})",
                                         body, rest);
    char* error = nullptr;
    LLVMParseIRInContext(context_, LLVMCreateMemoryBufferWithMemoryRangeCopy(text.data(), text.size(), ""),
                         &module_, &error);
    if (error != nullptr) FAIL(error);
  }
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() { LLVMContextDispose(context_); }

  LLVMModuleRef get() const { return module_; }
  IrValue kernel() const { return LLVMGetNamedFunction(module_, "k"); }

  size_t count(LLVMOpcode opcode) const {
    return std::ranges::count(instructionsOf(kernel()), opcode, LLVMGetInstructionOpcode);
  }

 private:
  LLVMContextRef context_;
  LLVMModuleRef module_ = nullptr;
};

class Runnable {
 public:
  explicit Runnable(LLVMModuleRef module) : jit_(forHost(LLVMCloneModule(module)), /*optimizes=*/false) {}

  Memory operator()(Memory memory) const {
    reinterpret_cast<void (*)(uint64_t*)>(jit_.addressOf("k"))(memory.data());
    return memory;
  }

 private:
  static LLVMModuleRef forHost(LLVMModuleRef module) {
    LLVMSetFunctionCallConv(LLVMGetNamedFunction(module, "k"), LLVMCCallConv);
    return module;
  }

  sim::Jit jit_;
};

/// Runs of zeros and ones make the carries and ties that random bits would not.
Memory randomMemory(std::mt19937_64& random) {
  Memory memory = {};
  for (uint64_t& word : memory) {
    const std::array<uint64_t, 6> choices = {0,
                                             UINT64_MAX,
                                             uint64_t{1} << random() % 64,
                                             random() >> random() % 64,
                                             random(),
                                             UINT64_MAX << random() % 64};
    word = choices[random() % choices.size()];
  }
  return memory;
}

bool isLegalType(IrType type) {
  const LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMVectorTypeKind || kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind) return false;
  return !isInteger(type) || bitsOf(type) <= 64;
}

void checkLegal(IrValue instruction) {
  REQUIRE(isLegalType(LLVMTypeOf(instruction)));
  for (IrValue operand : operandsOf(instruction)) REQUIRE(isLegalType(LLVMTypeOf(operand)));
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMLoad || opcode == LLVMStore) {
    const unsigned bits =
        bitsOf(LLVMTypeOf(opcode == LLVMLoad ? instruction : LLVMGetOperand(instruction, 0)));
    REQUIRE((bits >= 8 && std::has_single_bit(bits)));
  }
  if (opcode != LLVMCall) return;
  const auto isOneOf = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view name) { return isCallOf(instruction, name); });
  };
  REQUIRE(isOneOf({"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax", "llvm.abs", "llvm.ctpop.i32",
                   "llvm.ctlz.i32", "llvm.cttz.i32", "llvm.bitreverse.i32", "llvm.fabs", "llvm.floor",
                   "llvm.trap"}));
}

void checkLowering(const std::string& body, const std::string& rest = "",
                   Inlining inlining = Inlining::for_speed) {
  INFO(body);
  const Module module(body, rest);
  const Runnable before(module.get());
  lowerCalls(module.get(), nullptr, inlining);
  legalizeTypes(module.get(), nullptr);
  for (IrValue instruction : instructionsOf(module.kernel())) checkLegal(instruction);
  const Runnable after(module.get());

  std::mt19937_64 random(body.size());
  for (int round = 0; round < 400; ++round) {
    const Memory memory = randomMemory(random);
    REQUIRE(before(memory) == after(memory));
  }
}

/// `code` makes `%r` of `%x`, `%y` and `%z`. In it, `T` stands for their type and `BITS` for their width.
void checkInteger(std::string code, unsigned bits) {
  for (const auto& [name, text] :
       {std::pair<std::string, std::string>{"BITS", std::to_string(bits)}, {"T", fmt::format("i{}", bits)}}) {
    for (size_t at = code.find(name); at != std::string::npos; at = code.find(name))
      code.replace(at, name.size(), text);
  }
  checkLowering(fmt::format(R"(
      %wx = load i1024, ptr %a, align 8
      %wy = load i1024, ptr %b, align 8
      %wz = load i1024, ptr %c, align 8
      %x = trunc i1024 %wx to i{0}
      %y = trunc i1024 %wy to i{0}
      %z = trunc i1024 %wz to i{0}
      {1}
      %wr = sext i{0} %r to i1024
      store i1024 %wr, ptr %out, align 8)",
                            bits, code));
}

TEST_CASE("integers of any width keep their arithmetic") {
  const unsigned bits = GENERATE(65, 128, 200);
  for (const char* opcode : {"add", "sub", "mul", "and", "or", "xor"}) {
    checkInteger(fmt::format("%r = {} T %x, %y", opcode), bits);
  }
  for (const char* opcode : {"udiv", "urem", "sdiv", "srem"}) {
    checkInteger(fmt::format("%odd = or T %x, 1 \n %d = or T %y, 4 \n %r = {} T %odd, %d", opcode), bits);
  }
  for (const char* opcode : {"shl", "lshr", "ashr"}) {
    checkInteger(fmt::format("%n = urem T %y, BITS \n %r = {} T %x, %n", opcode), bits);
    checkInteger(fmt::format("%p = {0} T %x, 64 \n %q = {0} T %y, 7 \n %r = xor T %p, %q", opcode), bits);
  }
  for (const char* predicate : {"eq", "ne", "ult", "uge", "slt", "sle", "sgt"}) {
    checkInteger(fmt::format("%t = icmp {} T %x, %y \n %r = select i1 %t, T %z, T -5", predicate), bits);
  }
}

TEST_CASE("a very long product is a loop") { checkInteger("%r = mul T %x, %y", 600); }

TEST_CASE("intrinsics on integers are expanded") {
  const unsigned bits = GENERATE(7, 32, 64, 100);
  for (const char* name : {"smin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"}) {
    checkInteger(fmt::format("%r = call T @llvm.{}.T(T %x, T %y)", name), bits);
  }
  for (const char* name : {"sshl.sat", "ushl.sat"}) {
    checkInteger(fmt::format("%n = urem T %y, BITS \n %r = call T @llvm.{}.T(T %x, T %n)", name), bits);
  }
  for (const char* name : {"sadd", "uadd", "ssub", "usub", "smul", "umul"}) {
    checkInteger(fmt::format(R"(%p = call {{T, i1}} @llvm.{}.with.overflow.T(T %x, T %y)
                                %v = extractvalue {{T, i1}} %p, 0
                                %o = extractvalue {{T, i1}} %p, 1
                                %m = sext i1 %o to T
                                %r = xor T %v, %m)",
                             name),
                 bits);
  }
  for (const char* call : {"abs.T(T %x, i1 0)", "ctlz.T(T %x, i1 0)", "cttz.T(T %x, i1 0)", "ctpop.T(T %x)",
                           "bitreverse.T(T %x)", "fshl.T(T %x, T %y, T %z)", "fshr.T(T %x, T %y, T %z)",
                           "scmp.T.T(T %x, T %y)", "ucmp.T.T(T %x, T %y)"}) {
    checkInteger(fmt::format("%r = call T @llvm.{}", call), bits);
  }
  checkInteger("%r = call T @llvm.bswap.T(T %x)", (bits + 15) / 16 * 16);
}

TEST_CASE("intrinsics on floats are expanded") {
  for (const auto& [type, suffix] : {std::pair{"float", "f32"}, {"double", "f64"}}) {
    std::string classes;
    for (unsigned bit = 0; bit < 10; ++bit) {
      classes += fmt::format(R"(%is{2} = call i1 @llvm.is.fpclass.{1}({0} %x, i32 {3})
                                %byte{2} = zext i1 %is{2} to i8
                                %at{2} = getelementptr i8, ptr %out, i64 {2}
                                store i8 %byte{2}, ptr %at{2}
                             )",
                             type, suffix, bit, 1 << bit);
    }
    checkLowering(fmt::format(R"(%x = load {0}, ptr %a
                                 %n = load i16, ptr %b
                                 %whole = sitofp i16 %n to {0}
                                 %y = fmul {0} %whole, 0.25
                                 %rounded = call {0} @llvm.round.{1}({0} %y)
                                 %signed = call {0} @llvm.copysign.{1}({0} %y, {0} %x)
                                 store {0} %rounded, ptr %b
                                 store {0} %signed, ptr %c
                                 {2})",
                              type, suffix, classes));
  }
}

TEST_CASE("vectors become their lanes") {
  checkLowering(R"(
      %x = load <8 x i32>, ptr %a, align 8
      %y = load <8 x i32>, ptr %b, align 8
      %n = load i32, ptr %c
      %lane = and i32 %n, 7
      %pair = call {<8 x i32>, <8 x i1>} @llvm.sadd.with.overflow.v8i32(<8 x i32> %x, <8 x i32> %y)
      %sum = extractvalue {<8 x i32>, <8 x i1>} %pair, 0
      %over = extractvalue {<8 x i32>, <8 x i1>} %pair, 1
      %chosen = select <8 x i1> %over, <8 x i32> splat (i32 3), <8 x i32> %sum
      %one = extractelement <8 x i32> %y, i32 %lane
      %set = insertelement <8 x i32> %chosen, i32 %one, i32 %lane
      %mixed = shufflevector <8 x i32> %set, <8 x i32> %x, <3 x i32> <i32 9, i32 0, i32 7>
      %recut = bitcast <3 x i32> %mixed to <4 x i24>
      %wide = zext <4 x i24> %recut to <4 x i64>
      store <4 x i64> %wide, ptr %out, align 8
      %least = call i32 @llvm.vector.reduce.smin.v8i32(<8 x i32> %set)
      store i32 %least, ptr %a
      store <8 x i1> %over, ptr %b)");
}

TEST_CASE("structs and wide integers cross the edges of loops and switches") {
  checkLowering(R"(
      %first = load {i128, [2 x i16]}, ptr %a, align 8
      br label %again
    again:
      %s = phi {i128, [2 x i16]} [%first, %entry], [%t, %again]
      %v = extractvalue {i128, [2 x i16]} %s, 0
      %h = extractvalue {i128, [2 x i16]} %s, 1, 1
      %less = lshr i128 %v, 9
      %more = add i16 %h, 3
      %u = insertvalue {i128, [2 x i16]} %s, i128 %less, 0
      %t = insertvalue {i128, [2 x i16]} %u, i16 %more, 1, 1
      switch i128 %less, label %again [i128 0, label %done
                                       i128 36028797018963968, label %done]
    done:
      store {i128, [2 x i16]} %t, ptr %out, align 8)");
}

TEST_CASE("the default of a wide switch may turn out impossible after inlining") {
  const std::string masked = R"(
      define i128 @masked(i128 %x, i128 %mask) {
        %bits = and i128 %x, %mask
        ret i128 %bits
      }
      @keep = global ptr @masked)";
  checkLowering(R"(
      %x = load i128, ptr %a, align 8
      %bit = call i128 @masked(i128 %x, i128 1)
      switch i128 %bit, label %never [i128 0, label %done
                                      i128 1, label %odd]
    never:
      %isSmall = icmp ult i128 %x, 100
      br i1 %isSmall, label %beyond, label %odd
    beyond:
      %lost = load volatile i128, ptr %b, align 8
      br label %done
    odd:
      %found = load i128, ptr %c, align 8
      br label %done
    done:
      %y = phi i128 [7, %entry], [%lost, %beyond], [%found, %odd]
      store i128 %y, ptr %out, align 8)",
                masked);
}

TEST_CASE("an access of an odd width touches only its own bytes") {
  const unsigned bits = GENERATE(24, 40, 56, 72, 120);
  checkLowering(fmt::format("%x = load i{0}, ptr %a, align 8 \n store i{0} %x, ptr %out, align 8", bits));
}

TEST_CASE("bulk operations on memory become accesses") {
  const std::string length = GENERATE("0", "7", "24", "100", "%bytes", "%words");
  const int shift = GENERATE(4, 12);
  checkLowering(fmt::format(R"(
      %n = load i64, ptr %c
      %bytes = and i64 %n, 31
      %words = shl i64 %bytes, 2
      %from = getelementptr i8, ptr %a, i64 8
      %to = getelementptr i8, ptr %a, i64 {1}
      %fill = trunc i64 %n to i8
      call void @llvm.memmove.p0.p0.i64(ptr align 4 %to, ptr align 8 %from, i64 {0}, i1 0)
      call void @llvm.memcpy.p0.p0.i64(ptr align 2 %out, ptr align 8 %b, i64 {0}, i1 0)
      call void @llvm.memset.p0.i64(ptr align 8 %c, i8 %fill, i64 {0}, i1 0))",
                            length, shift));
}

TEST_CASE("a copy of whole words moves no single bytes") {
  const Module module(R"(
      %n = load i64, ptr %c
      %bytes = mul i64 %n, 12
      call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %a, i64 %bytes, i1 0))");
  legalizeTypes(module.get(), nullptr);
  for (IrValue instruction : instructionsOf(module.kernel())) {
    if (opcodeOf(instruction) == LLVMLoad) CHECK(bitsOf(LLVMTypeOf(instruction)) >= 32);
  }
  CHECK(module.count(LLVMStore) == 1);
}

TEST_CASE("an intrinsic that has no expansion is refused by name") {
  const Module module("%t = call i64 @llvm.readcyclecounter() \n store i64 %t, ptr %out");
  CHECK_THROWS_WITH(legalizeTypes(module.get(), nullptr), Catch::Contains("'llvm.readcyclecounter'"));
}

constexpr const char* kCallThroughTable = R"(
    %n = load i64, ptr %a
    %index = and i64 %n, 1
    %at = getelementptr ptr, ptr @table, i64 %index
    %f = load ptr, ptr %at
    %r = call i64 %f(i64 %n)
    store i64 %r, ptr %out)";

TEST_CASE("an indirect call becomes a switch") {
  checkLowering(kCallThroughTable, R"(
      @table = internal constant [2 x ptr] [ptr @twice, ptr @next]
      define i64 @twice(i64 %x) {
        %r = shl i64 %x, 1
        ret i64 %r
      }
      define i64 @next(i64 %x) noinline {
        %y = call i64 @twice(i64 %x)
        %r = add i64 %y, 1
        ret i64 %r
      })");
}

TEST_CASE("a call through a constant table can reach only what the table holds") {
  checkLowering(
      std::string(kCallThroughTable) + "\n %last = call i64 @outer(i64 %r)\n store i64 %last, ptr %c", R"(
      @table = internal constant [2 x ptr] [ptr @outer, ptr @outer]
      @inner = internal constant [2 x ptr] [ptr @next, ptr @next]
      define i64 @outer(i64 %x) {
        %index = and i64 %x, 1
        %at = getelementptr ptr, ptr @inner, i64 %index
        %f = load ptr, ptr %at
        %r = call i64 %f(i64 %x)
        ret i64 %r
      }
      define i64 @next(i64 %x) {
        %r = add i64 %x, 1
        ret i64 %r
      })");
}

/// A function of `%x0` with a chain of `steps`, in which {0} is the last value's number and {1} the next's.
std::string chainOf(std::string_view name, int steps, std::string_view step) {
  std::string text = fmt::format("define i64 @{}(i64 %x0) {{\n", name);
  for (int index = 0; index < steps; ++index)
    text += fmt::format(fmt::runtime(step), index, index + 1) + "\n";
  return text + fmt::format("%r = xor i64 %x{}, %x0\n ret i64 %r\n }}\n", steps);
}

TEST_CASE("in a large kernel, the calls of a large function share one copy") {
  const std::string body = "%x = load i64, ptr %a\n %r = call i64 @top(i64 %x)\n store i64 %r, ptr %out";
  const std::string functions =
      chainOf("leaf", 100,
              "%s{0} = lshr i64 %x{0}, 7\n %m{0} = mul i64 %x{0}, %x0\n %x{1} = xor i64 %s{0}, %m{0}") +
      chainOf("middle", 12, "%c{0} = call i64 @leaf(i64 %x{0})\n %x{1} = sub i64 %c{0}, %x{0}") +
      chainOf("top", 12, "%c{0} = call i64 @middle(i64 %x{0})\n %x{1} = add i64 %c{0}, %x{0}");
  checkLowering(body, functions);
  const Module module(body, functions);
  lowerCalls(module.get(), nullptr, Inlining::for_speed);
  CHECK(module.count(LLVMLShr) == 100);
}

TEST_CASE("where size matters more, a function that takes a pointer is shared as soon as any other") {
  const std::string body = R"(
      %x = load i64, ptr %a
      %y = call i64 @long(i64 %x)
      %r = call i64 @top(i64 %y)
      store i64 %r, ptr %out)";
  std::string leaf = chainOf(
      "leaf", 100, "%s{0} = lshr i64 %x{0}, 7\n %m{0} = mul i64 %x{0}, %x0\n %x{1} = xor i64 %s{0}, %m{0}");
  leaf.replace(0, leaf.find('\n'), "define i64 @leaf(ptr %p) {\n %x0 = load i64, ptr %p");
  const std::string functions =
      leaf + chainOf("long", 10'000, "%m{0} = mul i64 %x{0}, %x0\n %x{1} = xor i64 %m{0}, {0}") +
      chainOf("top", 8,
              "%p{0} = alloca i64\n store i64 %x{0}, ptr %p{0}\n %x{1} = call i64 @leaf(ptr %p{0})");
  checkLowering(body, functions, Inlining::for_size);
  for (const auto [inlining, copies] :
       {std::pair(Inlining::for_speed, 8), std::pair(Inlining::for_size, 1)}) {
    const Module module(body, functions);
    lowerCalls(module.get(), nullptr, inlining);
    CHECK(std::cmp_equal(module.count(LLVMLShr), 100 * copies));
  }
}

TEST_CASE("calls that never return share one copy of their callee") {
  const Module module(R"(
        %n = load i32, ptr %a
        switch i32 %n, label %fine [i32 1, label %one
                                    i32 7, label %two]
      one:
        call void @stop(i32 10)
        unreachable
      two:
        call void @stop(i32 20)
        unreachable
      fine:)",
                      R"(
      @status = global i32 0
      define void @stop(i32 %why) noreturn {
        store i32 %why, ptr @status
        call void @llvm.trap()
        unreachable
      })");
  inlineIntoKernels(module.get());
  CHECK(module.count(LLVMStore) == 1);
}

}  // namespace
}  // namespace kzig::codegen::legalize
