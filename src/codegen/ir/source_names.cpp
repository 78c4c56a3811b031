#include "codegen/ir/source_names.h"

#include <algorithm>
#include <array>
#include <string>

namespace kzig::codegen {
namespace {

/// On both sides of a name, it tells that from the names that passes invent, and from what they append.
constexpr char kMark = '$';

/// A pass appends these to the name of a value when it makes the opposite.
constexpr auto kOpposites = std::to_array<std::string_view>({".not", ".neg", ".inv"});

}  // namespace

void setSourceName(IrValue value, std::string_view name) {
  if (name.empty() || LLVMIsConstant(value) != 0 || !nameOf(value).empty()) return;
  std::string marked = kMark + std::string(name) + kMark;
  std::ranges::replace(marked, '\0', ' ');
  LLVMSetValueName2(value, marked.data(), marked.size());
}

std::string_view sourceNameOf(IrValue value) {
  const std::string_view name = nameOf(value);
  const size_t end = name.rfind(kMark);
  if (!name.starts_with(kMark) || end == 0) return {};
  const auto isAppended = [&](std::string_view suffix) {
    return name.find(suffix, end) != std::string_view::npos;
  };
  return std::ranges::any_of(kOpposites, isAppended) ? std::string_view() : name.substr(1, end - 1);
}

void moveToBuilder(Builder& ir, IrValue instruction) {
  const std::string name(sourceNameOf(instruction));
  LLVMInstructionRemoveFromParent(instruction);
  LLVMInsertIntoBuilder(ir.get(), instruction);
  setSourceName(instruction, name);
}

}  // namespace kzig::codegen
