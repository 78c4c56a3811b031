#include "codegen/legalize/buffers.h"

#include <string_view>

namespace kzig::codegen::legalize {
namespace {

constexpr std::string_view kName = "kzig.buffer";
constexpr std::string_view kConst = "kzig.const";
constexpr std::string_view kMayBeNull = "kzig.may_be_null";

}  // namespace

void markAsBuffer(const Builder& ir, IrValue kernel, unsigned position, const BufferParameter& parameter) {
  const auto mark = [&](std::string_view key, std::string_view value) {
    LLVMAddAttributeAtIndex(kernel, position + 1, ir.stringAttribute(key, value));
  };
  mark(kName, parameter.name);
  if (parameter.isConst) mark(kConst, "");
  if (parameter.mayBeNull) mark(kMayBeNull, "");
}

std::optional<BufferParameter> bufferParameterOf(IrValue kernel, unsigned position) {
  const auto find = [&](std::string_view key) {
    return LLVMGetStringAttributeAtIndex(kernel, position + 1, key.data(), key.size());
  };
  if (find(kName) == nullptr) return std::nullopt;
  unsigned length = 0;
  const char* name = LLVMGetStringAttributeValue(find(kName), &length);
  return BufferParameter{{name, length}, find(kConst) != nullptr, find(kMayBeNull) != nullptr};
}

}  // namespace kzig::codegen::legalize
