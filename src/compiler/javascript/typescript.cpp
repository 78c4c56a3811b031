/// The types of a module: parts/types.d.ts, after those of its own kernels and globals.

#include <algorithm>
#include <functional>
#include <set>
#include <unordered_map>

#include "compiler/javascript.h"
#include "compiler/javascript/embedded.h"
#include "compiler/javascript/interface.h"
#include "support/format.h"
#include "support/split_join.h"
#include "support/text.h"

namespace kzig::compiler {
namespace javascript {
namespace {

using Kind = abi::ElementType::Kind;

/// Any name may be a key, if it is quoted. So `new` is, which would otherwise start a constructor's
/// signature.
std::string keyOf(std::string_view name) {
  const bool isPlain = !name.empty() && !isDigit(name[0]) && std::ranges::all_of(name, isWordByte);
  return isPlain && name != "new" ? std::string(name) : quoteText(name);
}

std::string unionOf(const std::vector<std::string>& choices) {
  return choices.empty() ? "never" : join(choices, " | ");
}

std::set<std::string> wordsOf(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace_if(spaced, std::not_fn(isWordByte), ' ');
  const std::vector<std::string_view> words = split(spaced, ' ');
  return {words.begin(), words.end()};
}

/// The types that the declarations mention: the words of the fixed ones, outside their comments.
std::set<std::string> reservedNames() {
  std::set<std::string> names;
  for (const std::string_view line : split(embedded::kTypes.text, '\n')) {
    const size_t start = line.find_first_not_of(' ');
    if (start != std::string_view::npos && line[start] != '/' && line[start] != '*')
      names.merge(wordsOf(line));
  }
  return names;
}

class TypeWriter {
 public:
  explicit TypeWriter(const abi::ModuleInfo& info) : info_(info) {}

  std::string write() && {
    std::string kernels;
    for (const abi::KernelInfo& kernel : info_.kernels)
      kernels += fmt::format("  readonly {}: {};\n", keyOf(kernel.name), typeOfKernel(kernel));
    std::string globals;
    for (const auto& [global, variable] : visibleGlobals(info_)) {
      globals += fmt::format("  readonly {}: {}<{}>;\n", keyOf(global->name),
                             variable != nullptr ? "Variable" : "Constant", typeOf(*global->type.layout));
    }
    std::vector<std::string> features;
    features.reserve(info_.requirements.size());
    for (const abi::Requirement& feature : info_.requirements) features.push_back(quoteText(feature.name));
    return fmt::format(
        "// The types of kernels for WebGPU. Written by kzig.\n\n{}export interface Kernels {{\n{}}}\n\n"
        "export interface Globals {{\n{}}}\n\ntype Feature = {};\n\n{}",
        declarations_, kernels, globals, unionOf(features), embedded::kTypes.text);
  }

 private:
  /// Close to the Zig type's own name. A capital keeps it from being a keyword.
  std::string claimName(std::string_view qualified) {
    std::string base(qualified.substr(qualified.rfind('.', qualified.find('(')) + 1));
    std::erase_if(base, std::not_fn(isWordByte));
    if (base.empty() || base[0] < 'A' || base[0] > 'Z') base.insert(0, "Zig");
    // Such are the classes of JavaScript that the kernels' types mention.
    if (base.ends_with("Array") || base.ends_with("Buffer")) base += '_';
    std::string name = base;
    for (int number = 2; !taken_.insert(name).second; ++number) name = fmt::format("{}{}", base, number);
    return name;
  }

  std::string definitionOf(const abi::ElementType& layout) {
    std::vector<std::string> parts;
    for (const abi::EnumMember& member : layout.members) parts.push_back(quoteText(member.name));
    if (!parts.empty()) {
      if (!layout.isExhaustive) parts.emplace_back(numberTypeOf(layout));
      return unionOf(parts);
    }
    for (const abi::ElementField& field : layout.fields) {
      const std::string type = typeOf(*field.type);
      parts.push_back(layout.isTuple ? type : fmt::format("  {}: {};\n", keyOf(field.name), type));
    }
    return layout.isTuple ? fmt::format("[{}]", join(parts, ", ")) : fmt::format("{{\n{}}}", join(parts, ""));
  }

  static std::string_view numberTypeOf(const abi::ElementType& layout) {
    return layout.kind == Kind::integer && layout.bits > 32 ? "bigint" : "number";
  }

  /// That of a value that is read back. Enums and structs are declared when they are first used.
  std::string typeOf(const abi::ElementType& layout) {
    if (layout.kind == Kind::bool_) return "boolean";
    if (layout.kind == Kind::bytes) return "Uint8Array";
    if (layout.kind == Kind::array) return typeOf(layout.element()) + "[]";
    if (layout.isScalar() && layout.members.empty() && !hasBitFields(layout))
      return std::string(numberTypeOf(layout));

    if (const auto known = names_.find(&layout); known != names_.end()) return known->second;
    const std::string definition = definitionOf(layout);
    const std::string name = claimName(layout.isTuple ? "Tuple" : layout.name);
    declarations_ += fmt::format("export type {} = {};\n\n", name, definition);
    return names_[&layout] = name;
  }

  std::string inputTypeOf(const abi::ElementType& layout) {
    const std::string type = typeOf(layout);
    return type == "number" || type == "boolean" ? type : fmt::format("Input<{}>", type);
  }

  std::string typeOfArgument(const abi::TypeInfo& type) {
    if (!type.pointsToMemory()) return inputTypeOf(*type.layout);
    std::vector<std::string> choices = typedArraysFor(type);
    std::ranges::replace(choices, std::string("Float16Array"), std::string("HalfArray"));
    if (choices.empty()) choices = {"ArrayBufferView", "ArrayBuffer"};
    if (type.layout != nullptr)
      choices.push_back(fmt::format("{}{}[]", type.isWritable ? "" : "readonly ", inputTypeOf(*type.layout)));
    if (takesText(type)) choices.emplace_back("string");
    choices.emplace_back("DeviceMemory");
    if (takesNull(type)) choices.emplace_back("null");
    return unionOf(choices);
  }

  std::string typeOfKernel(const abi::KernelInfo& kernel) {
    std::string arguments;
    std::vector<std::string> writable;
    for (const abi::Member& parameter : kernel.parameters) {
      if (isDiscarded(parameter)) continue;
      arguments += fmt::format("    {}: {};\n", keyOf(parameter.name), typeOfArgument(parameter.type));
      if (parameter.type.isWritable) writable.push_back(quoteText(parameter.name));
    }
    if (arguments.empty()) return "Kernel<{}>";
    return fmt::format("Kernel<{{\n{}  }}, {}>", arguments, unionOf(writable));
  }

  const abi::ModuleInfo& info_;
  std::set<std::string> taken_ = reservedNames();
  std::unordered_map<const abi::ElementType*, std::string> names_;
  std::string declarations_;
};

}  // namespace
}  // namespace javascript

std::string toTypeScript(const abi::ModuleInfo& info) { return javascript::TypeWriter(info).write(); }

}  // namespace kzig::compiler
