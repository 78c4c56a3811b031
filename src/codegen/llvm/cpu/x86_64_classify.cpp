/// Section 3.2.3 of the System V ABI for AMD64, "Parameter Passing".

#include "codegen/llvm/cpu/x86_64_classify.h"

#include <algorithm>
#include <array>

#include "codegen/llvm/cpu/c_types.h"

namespace kzig::codegen::x86_64 {
namespace {

enum class Class : uint8_t { none, integer, sse, sse_up, x87, x87_up, memory };

constexpr uint64_t kWord = 8;

Class merge(Class a, Class b) {
  if (a == b || b == Class::none) return a;
  if (a == Class::none) return b;
  if (a == Class::memory || b == Class::memory) return Class::memory;
  if (a == Class::integer || b == Class::integer) return Class::integer;
  return a >= Class::x87 || b >= Class::x87 ? Class::memory : Class::sse;
}

uint64_t widestVector(const Target& target) {
  if (target.has("avx512f")) return 64;
  return target.has("avx") ? 32 : 16;
}

/// The class of each eightbyte of a value.
class Words {
 public:
  explicit Words(Type type) : count_((type.size() + kWord - 1) / kWord) {
    for (const Part& member : membersOf(type).parts) add(member.type, member.offset);
  }

  std::span<const Class> classes() const { return {classes_.data(), count_}; }

  bool needsMemory() const {
    const std::span<const Class> all = classes();
    if (std::ranges::count(all, Class::memory) != 0) return true;
    if (all.size() == 2 && all[1] == Class::x87_up) return all[0] != Class::x87;
    const auto continuations = static_cast<size_t>(std::ranges::count(all, Class::sse_up));
    return all.size() > 2 && (all[0] != Class::sse || continuations != all.size() - 1);
  }

 private:
  void mark(Type type, uint64_t offset, Class first, Class rest) {
    const uint64_t start = offset / kWord;
    for (uint64_t word = start; word * kWord < offset + type.size(); ++word) {
      classes_[word] = merge(classes_[word], word == start ? first : rest);
    }
  }

  void add(Type type, uint64_t offset) {
    if (offset % type.alignment() != 0) return mark(type, offset, Class::memory, Class::memory);
    if (type.isFloat() && type.bits() == 80) return mark(type, offset, Class::x87, Class::x87_up);
    if (type.isFloat() || (type.isVector() && type.size() >= kWord)) {
      return mark(type, offset, Class::sse, Class::sse_up);
    }
    mark(type, offset, Class::integer, Class::integer);
  }

  std::array<Class, 8> classes_ = {};
  size_t count_;
};

/// Any type that takes one vector register and is `size` bytes long.
IrType vectorPiece(const Builder& ir, uint64_t size) {
  LLVMContextRef context = ir.context();
  if (size == 4) return LLVMFloatTypeInContext(context);
  if (size == kWord) return LLVMDoubleTypeInContext(context);
  if (size > kWord) return LLVMVectorType(LLVMDoubleTypeInContext(context), size / kWord);
  return size == 2 ? LLVMHalfTypeInContext(context)
                   : LLVMVectorType(LLVMHalfTypeInContext(context), size / 2);
}

}  // namespace

Classification classify(const Unit& unit, Type type) {
  if (type.size() > widestVector(unit.target)) return {};
  const Words words(type);
  if (words.needsMemory()) return {};
  const std::span<const Class> classes = words.classes();
  if (classes[0] == Class::x87)
    return {.pieces = {{LLVMX86FP80TypeInContext(unit.ir.context())}}, .isX87 = true};

  Classification result;
  for (size_t word = 0, end = 1; word < classes.size(); word = end++) {
    if (classes[word] == Class::none) continue;
    const bool isInteger = classes[word] == Class::integer;
    while (!isInteger && end < classes.size() && classes[end] == Class::sse_up) ++end;
    const uint64_t size = std::min(end * kWord, type.size()) - word * kWord;
    result.pieces.push_back(
        {isInteger ? unit.ir.intType(8 * size) : vectorPiece(unit.ir, size), word * kWord});
    ++(isInteger ? result.integerRegisters : result.vectorRegisters);
  }
  return result;
}

}  // namespace kzig::codegen::x86_64
