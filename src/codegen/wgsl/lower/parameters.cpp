#include "codegen/wgsl/lower/parameters.h"

#include <algorithm>

#include "codegen/ir/source_names.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/passes.h"
#include "support/format.h"

namespace kzig::codegen::wgsl {
namespace {

constexpr uint32_t kWordBytes = 4;
constexpr uint32_t kVectorBytes = 16;
/// WGSL promises 1,023, but so long a list would help no reader.
constexpr size_t kMostMembers = 128;

bool isCastToFloat(IrValue user) { return LLVMIsABitCastInst(user) != nullptr; }

std::string memberLine(std::string_view name, Type type, uint32_t bytes) {
  return fmt::format("  {}{}: {},\n", bytes > kWordBytes ? fmt::format("@size({}) ", bytes) : "", name, type);
}

}  // namespace

Parameters::Parameters(IrValue kernel, const legalize::Interface& interface, Scope& scope,
                       std::string_view prefix) {
  for (IrValue call : instructionsOf(kernel)) {
    if (!isCallOf(call, legalize::calls::kPushed)) continue;
    Word& word = words_[constantOperand(call, 0)];
    word.name = sourceNameOf(call);
    word.isFloat = word.isFloat && std::ranges::all_of(usersOf(call), isCastToFloat);
  }
  if (words_.empty()) return;

  variable_ = scope.declare(fmt::format("{}parameters", prefix));
  std::string type = fmt::format("array<vec4u, {}>", interface.uniformBytes / kVectorBytes);
  if (isStruct()) {
    type = scope.declare(fmt::format("{}Parameters", prefix));
    declaration_ = fmt::format("struct {} {{\n{}}}\n\n", type, declareMembers());
  }
  declaration_ += fmt::format("@group(0) @binding(0) var<uniform> {}: {};\n", variable_, type);
}

bool Parameters::isStruct() const { return words_.size() <= kMostMembers; }

/// Each member reaches up to the next.
std::string Parameters::declareMembers() {
  Scope members;
  std::string lines;
  if (const uint32_t gap = words_.begin()->first; gap > 0)
    lines = memberLine(members.declare("unused"), Type::u32, gap);
  for (auto entry = words_.begin(); entry != words_.end(); ++entry) {
    auto& [offset, word] = *entry;
    const uint32_t bytes = std::next(entry) != words_.end() ? std::next(entry)->first - offset : kWordBytes;
    word.name = members.declare(word.name);
    lines += memberLine(word.name, word.isFloat ? Type::f32 : Type::u32, bytes);
  }
  return lines;
}

Expression Parameters::read(IrValue call) const {
  const uint32_t offset = constantOperand(call, 0);
  if (isStruct()) return member(name(variable_), words_.at(offset).name);
  return member(element(name(variable_), word(offset / kVectorBytes)),
                std::string(1, "xyzw"[offset % kVectorBytes / kWordBytes]));
}

Type Parameters::typeOf(IrValue call) const {
  return isStruct() && words_.at(constantOperand(call, 0)).isFloat ? Type::f32 : Type::u32;
}

}  // namespace kzig::codegen::wgsl
