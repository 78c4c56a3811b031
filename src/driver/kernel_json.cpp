/// `-femit-kernel-info`.

#include <algorithm>
#include <bit>

#include "driver/kernel_info.h"
#include "support/format.h"
#include "support/split_join.h"
#include "support/text.h"

namespace kzig::driver {
namespace {

constexpr int kFormatVersion = 1;

/// The length of the well-formed UTF-8 character that starts the text; 0 if none does.
size_t characterLength(std::string_view text) {
  const auto byte = [&](size_t index) { return static_cast<uint8_t>(text[index]); };
  const size_t length = std::countl_one(byte(0));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  uint32_t code = byte(0) & (0x7fU >> length);
  for (size_t index = 1; index < length; ++index) {
    if (std::countl_one(byte(index)) != 1) return 0;
    code = code << 6 | (byte(index) & 0x3fU);
  }
  constexpr std::array<uint32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  const bool isSurrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= kLeast[length] && code <= 0x10ffff && !isSurrogate ? length : 0;
}

/// JSON holds only Unicode, so a stray byte becomes U+FFFD.
std::string quote(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const size_t length = characterLength(text);
    if (length == 0) {
      quoted += "\\ufffd";
    } else if (isControl(text[0])) {
      quoted += fmt::format("\\u{:04x}", static_cast<uint8_t>(text[0]));
    } else {
      if (text[0] == '"' || text[0] == '\\') quoted += '\\';
      quoted += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return quoted + '"';
}

/// An array with a line for each item, which stands at the given depth of nesting.
template <typename Items, typename Show>
std::string list(const Items& items, size_t depth, Show show) {
  if (items.empty()) return "[]";
  std::vector<std::string> lines;
  for (const auto& item : items) lines.push_back(std::string(2 * (depth + 1), ' ') + show(item));
  return fmt::format("[\n{}\n{}]", join(lines, ",\n"), std::string(2 * depth, ' '));
}

std::string typeMembers(Type type, uint32_t alignment, size_t depth);

std::string placed(const ParameterInfo& part, size_t depth) {
  return fmt::format(R"({{"name": {}, "offset": {}, {}}})", quote(part.name), part.offset,
                     typeMembers(part.type, part.alignment, depth));
}

std::string pointerMembers(Type pointer) {
  const Type element = pointer.child();
  const bool isSized = element.hasLayout() && element.hasRuntimeBits();
  return fmt::format(R"("kind": "{}", "element": {}, "element_size": {}, "is_writable": {})",
                     pointer.isSlice() ? "slice" : "pointer", quote(toText(element)),
                     isSized ? std::to_string(element.size()) : "null", !pointer.pointer().isConst);
}

std::string typeMembers(Type type, uint32_t alignment, size_t depth) {
  const std::string common =
      fmt::format(R"("type": {}, "size": {}, "alignment": {})", quote(toText(type)), type.size(), alignment);
  if (const Type pointer = pointerWithin(type)) return fmt::format("{}, {}", common, pointerMembers(pointer));
  if (!type.is(TypeKind::struct_) || type.isPacked()) return fmt::format(R"({}, "kind": "value")", common);

  std::vector<ParameterInfo> fields;
  for (const Field& field : type.fields()) {
    if (!field.isComptime && field.type.hasRuntimeBits())
      fields.push_back({field.name.text(), field.type, field.offset});
  }
  return fmt::format(
      R"({}, "kind": "struct", "fields": {})", common,
      list(fields, depth, [&](const ParameterInfo& field) { return placed(field, depth + 1); }));
}

std::string kernelObject(const KernelInfo& kernel) {
  const auto& size = kernel.groupSize;
  return fmt::format(
      R"({{
      "name": {},
      "group_size": {},
      "shared_bytes": {},
      "uses_dynamic_shared": {},
      "stack_bytes": {},
      "parameter_bytes": {},
      "parameters": {}
    }})",
      quote(kernel.name), size ? fmt::format("[{}, {}, {}]", (*size)[0], (*size)[1], (*size)[2]) : "null",
      kernel.shared.bytes, kernel.shared.isDynamic,
      kernel.stackBytes ? std::to_string(*kernel.stackBytes) : "null", kernel.parameterBytes,
      list(kernel.parameters, 3, [](const ParameterInfo& parameter) { return placed(parameter, 4); }));
}

std::string quoteHex(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) hex += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  return quote(hex);
}

std::string blockObject(const codegen::spirv::Globals* block) {
  if (block == nullptr) return "null";
  const auto variableObject = [](const codegen::spirv::Globals::Variable& variable) {
    return fmt::format(R"({{"name": {}, "offset": {}, "size": {}}})", quote(variable.symbol), variable.offset,
                       variable.size);
  };
  return fmt::format(R"({{"alignment": {}, "content": {}, "variables": {}}})", block->alignment,
                     quoteHex(block->content), list(block->variables, 1, variableObject));
}

std::string globalObject(const GlobalInfo& info) {
  return fmt::format(R"({{"name": {}, "is_const": {}, "content": {}, {}}})", quote(info.name), info.isConst,
                     info.content ? quoteHex(*info.content) : "null",
                     typeMembers(info.global->type, info.global->type.alignment(), 2));
}

std::string siteObject(const SiteInfo& site) {
  return fmt::format(R"({{"file": {}, "line": {}, "column": {}}})", quote(site.path), site.position.line,
                     site.position.column);
}

}  // namespace

std::string toJson(const ModuleInfo& info) {
  return fmt::format(R"({{
  "version": {},
  "target": {},
  "capabilities": {},
  "extensions": {},
  "features": {},
  "wave_size": {},
  "kernels": {},
  "globals": {},
  "globals_block": {},
  "has_status_block": {},
  "templates": {},
  "sites": {},
  "errors": {}
}}
)",
                     kFormatVersion, quote(info.target.triple()), list(info.capabilities, 1, quote),
                     list(info.extensions, 1, quote), list(info.features, 1, quote),
                     info.target.arch == Arch::spirv64 ? "null" : std::to_string(info.target.waveSize()),
                     list(info.kernels, 1, kernelObject), list(info.globals, 1, globalObject),
                     blockObject(info.globalsBlock), info.hasStatusBlock, list(info.templates, 1, quote),
                     list(info.sites, 1, siteObject), list(info.errors, 1, quote));
}

}  // namespace kzig::driver
