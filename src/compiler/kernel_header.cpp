/// `-femit-h`. Every struct spells out its padding and asserts its layout, so the host's own rules do not
/// matter.

#include <algorithm>
#include <unordered_map>

#include "abi/bindings.h"
#include "abi/status_block.h"
#include "compiler/c_spelling.h"
#include "compiler/kernel_info.h"
#include "support/format.h"
#include "support/split_join.h"

namespace kzig::compiler {
namespace {

constexpr std::string_view kIncludes = R"(
#include <assert.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
)";

std::string statusTypes() {
  std::string fields;
  for (const abi::StatusField& field : abi::kStatusFields) {
    fields += fmt::format("  uint{}_t {}{};\n", field.bits, field.name,
                          field.length == 1 ? "" : fmt::format("[{}]", field.length));
  }
  return fmt::format(R"(
#ifndef KZIG_STATUS_DEFINED
#define KZIG_STATUS_DEFINED
// The module's global "{}".
typedef struct kzig_status_block {{
{}}} kzig_status_block;

typedef struct kzig_site {{
  const char *file;
  uint32_t line;
  uint32_t column;
}} kzig_site;
#endif
)",
                     abi::kStatusSymbol, fields);
}

std::string pointerMacros() {
  return fmt::format(R"(
#ifndef KZIG_POINTER
// A pointer to a byte of a binding. The tag of a parameter's buffer is its binding's number.
#define KZIG_POINTER(tag, offset) ((uint64_t)(tag) << 32 | (uint32_t)(offset))
#define KZIG_GLOBALS_TAG {:#x}
#endif
)",
                     abi::kGlobalsTag);
}

/// A declaration is `base name suffix`.
struct CType {
  std::string base;
  std::string suffix = {};
};

CType bytesOf(Type type) { return {"uint8_t", fmt::format("[{}]", type.size())}; }

class HeaderWriter {
 public:
  HeaderWriter(std::string_view name, const abi::ModuleInfo& info, const air::Program& program)
      : name_(name), info_(info), program_(program), prefix_(CScope().claim(name)) {}

  std::string write() && {
    const std::string guard = claim("KERNELS_H");
    text_ = fmt::format("// The kernels of {0}, for {1}. Written by kzig.\n#ifndef {2}\n#define {2}\n{3}\n",
                        quoteForC(name_), info_.target.triple(), guard, kIncludes);
    text_ += fmt::format("#define {} {}\n", claim("CAPABILITIES"), quoteForC(join(info_.capabilities, " ")));
    if (info_.target.arch != Arch::spirv64) {
      text_ += fmt::format("#define {} {}\n", claim("WAVE_SIZE"), info_.target.waveSize());
    }
    for (const auto& [limit, value] : info_.limits) define("LIMIT", limit, std::to_string(value));
    if (info_.target.hasBindings()) text_ += pointerMacros();
    for (const abi::KernelInfo& kernel : info_.kernels) writeKernel(kernel);
    for (const abi::GlobalInfo& global : info_.globals) writeGlobal(global);
    if (info_.globalsBlock) writeGlobalsBlock(*info_.globalsBlock);
    if (info_.hasStatusBlock) writeStatus();
    return std::move(text_) + "\n#endif\n";
  }

 private:
  std::string claim(std::string_view name) { return names_.claim(fmt::format("{}_{}", prefix_, name)); }

  void define(std::string_view owner, std::string_view name, std::string_view value) {
    text_ += fmt::format("#define {} {}\n", claim(fmt::format("{}_{}", owner, name)), value);
  }

  /// Writes first the structs that the type needs. A device's address is an integer on the host.
  CType typeOf(Type type) {
    if (type.isBool()) return {"bool"};
    if (type.isFloat() && (type.bits() == 32 || type.bits() == 64))
      return {type.bits() == 32 ? "float" : "double"};
    if (type.is(TypeKind::enum_) || type.isPacked()) return typeOf(type.backingInt());
    if (type.isInt() || type.isFloat() || type.isAddress() || type.isErrorSet()) {
      if (type.size() > sizeof(uint64_t)) return bytesOf(type);
      return {fmt::format("{}int{}_t", type.isSigned() ? "" : "u", 8 * type.size())};
    }
    if (type.is(TypeKind::struct_)) return {structOf(type)};
    if (!type.isArrayOrVector()) return bytesOf(type);

    const Type child = type.child();
    if (type.isVector() && child.bitSize() != 8 * child.size()) return bytesOf(type);
    const CType element = typeOf(child);
    return {element.base, fmt::format("[{}]{}", type.size() / child.size(), element.suffix)};
  }

  std::string structOf(Type type) {
    if (const auto known = structs_.find(type); known != structs_.end()) return known->second;
    std::vector<TypedMember> fields = fieldsOf(type);
    std::ranges::sort(fields, {}, &TypedMember::offset);
    const std::string qualified = toText(type);
    const std::string name = claim(qualified.substr(qualified.rfind('.', qualified.find('(')) + 1));
    writeStruct(name, fields, type.size(), type.alignment());
    return structs_[type] = name;
  }

  /// With `groupCounts`, the three counts of groups follow the parts at that offset.
  void writeStruct(const std::string& name, std::span<const TypedMember> parts, uint64_t size,
                   uint32_t alignment, std::optional<uint64_t> groupCounts = {}) {
    // C has no standard way to align a member less than its type.
    const bool isPacked = std::ranges::any_of(
        parts, [](const TypedMember& part) { return part.alignment < part.type.alignment(); });
    CScope members(info_.target.os == Os::direct3d);
    // It is claimed first, so that a parameter of that name is the one to change.
    const std::string countsName = groupCounts ? members.claim("group_counts") : "";
    std::string body;
    std::string checks;
    uint64_t end = 0;
    const auto add = [&](const CType& type, const std::string& member, uint64_t bytes,
                         const std::string& remark) {
      body +=
          fmt::format("  {}{} {}{};{}\n", end == 0 && !isPacked ? fmt::format("alignas({}) ", alignment) : "",
                      type.base, member, type.suffix, remark.empty() ? "" : "  // " + quoteForC(remark));
      if (!remark.empty())
        checks += fmt::format("static_assert(offsetof({}, {}) == {}, \"\");\n", name, member, end);
      end += bytes;
    };
    const auto padTo = [&](uint64_t offset) {
      if (offset > end)
        add({"uint8_t", fmt::format("[{}]", offset - end)}, members.claim("padding"), offset - end, {});
    };
    for (const TypedMember& part : parts) {
      padTo(part.offset);
      if (const Type pointer = pointerWithin(part.type); pointer && pointer.isSlice()) {
        const Part length = pointer.part(Type::kLengthPart);
        const Type start = pointer.part(Type::kPointerPart).type;
        add(typeOf(start), members.claim(part.name), start.size(), toText(part.type));
        padTo(part.offset + length.offset);
        add(typeOf(length.type), members.claim(fmt::format("{}_len", part.name)), length.type.size(),
            toText(length.type));
      } else {
        add(typeOf(part.type), members.claim(part.name), part.type.size(), toText(part.type));
      }
    }
    if (groupCounts) {
      padTo(*groupCounts);
      add({"uint32_t", "[3]"}, countsName, 3 * sizeof(uint32_t), "[3]u32");
    }
    padTo(size);
    std::string definition = fmt::format("typedef struct {0} {{\n{1}}} {0};\n", name, body);
    if (isPacked)
      definition = fmt::format("#pragma pack(push, {})\n{}#pragma pack(pop)\n", alignment, definition);
    text_ += fmt::format("\n{}{}", definition, checks);
  }

  /// The host fills buffers too, so it gets the structs that parameters point to.
  void writeElementType(Type parameter) {
    const Type pointer = pointerWithin(parameter);
    if (pointer && pointer.child().hasLayout() && pointer.child().hasRuntimeBits()) typeOf(pointer.child());
  }

  void writeKernel(const abi::KernelInfo& kernel) {
    text_ += '\n';
    define(kernel.name, "NAME", quoteForC(kernel.name));
    if (const auto& size = kernel.groupSize) {
      for (size_t axis = 0; axis < size->size(); ++axis) {
        define(kernel.name, fmt::format("GROUP_SIZE_{}", "XYZ"[axis]), std::to_string((*size)[axis]));
      }
    }
    define(kernel.name, "SHARED_BYTES", std::to_string(kernel.sharedBytes));
    define(kernel.name, "USES_DYNAMIC_SHARED", kernel.usesDynamicShared ? "1" : "0");
    if (kernel.stackBytes) define(kernel.name, "STACK_BYTES", std::to_string(*kernel.stackBytes));
    define(kernel.name, "PARAMETER_BYTES", std::to_string(kernel.parameterBytes));
    const bool hasBindings = info_.target.hasBindings();
    if (hasBindings) writeBindings(kernel);
    if (kernel.parameters.empty() && !hasBindings) return;

    const std::vector<TypedMember> parameters = parametersOf(findKernel(program_, kernel.name), info_.target);
    uint32_t alignment = hasBindings ? alignof(uint32_t) : 1;
    for (const TypedMember& parameter : parameters) {
      alignment = std::max(alignment, parameter.alignment);
      writeElementType(parameter.type);
    }
    const std::string name = claim(fmt::format("{}_parameters", kernel.name));
    if (hasBindings) {
      writeStruct(name, parameters, abi::uniformBytes(kernel.parameterBytes), alignment,
                  abi::groupCountsOffset(kernel.parameterBytes));
    } else {
      writeStruct(name, parameters, kernel.parameterBytes, alignment);
    }
  }

  void writeBindings(const abi::KernelInfo& kernel) {
    define(kernel.name, "ENTRY_POINT", quoteForC(kernel.entryPoint));
    define(kernel.name, "DYNAMIC_SHARED_BYTES", std::to_string(kernel.dynamicSharedBytes));
    define(kernel.name, "UNIFORM_BYTES", std::to_string(abi::uniformBytes(kernel.parameterBytes)));
    const std::vector<abi::Binding> bindings = abi::bindingsOf(info_, kernel);
    define(kernel.name, "BUFFER_COUNT", std::to_string(bindings.size()));
    if (!bindings.empty() && bindings.back().parameter == nullptr)
      define(kernel.name, "GLOBALS_BINDING", std::to_string(bindings.size()));
    for (uint32_t number = 1; const auto& [parameter, isReadOnly] : bindings) {
      if (parameter == nullptr) continue;
      define(kernel.name, fmt::format("{}_BINDING", parameter->name), std::to_string(number++));
      if (info_.target.os == Os::webgpu)
        define(kernel.name, fmt::format("{}_IS_READ_ONLY", parameter->name), isReadOnly ? "1" : "0");
    }
  }

  void writeGlobal(const abi::GlobalInfo& info) {
    text_ += fmt::format("\n// A global of type {}.\n", quoteForC(info.type.name));
    define(info.name, "NAME", quoteForC(info.name));
    define(info.name, "BYTES", std::to_string(info.type.size));
    if (info.content) writeContent(info.name, *info.content, info.type.size);
  }

  void writeGlobalsBlock(const abi::Globals& block) {
    text_ += "\n// The block that holds the mutable globals.\n";
    define("globals", "BYTES", std::to_string(block.content.size()));
    for (const abi::Globals::Variable& variable : block.variables) {
      define(variable.symbol, "OFFSET", std::to_string(variable.offset));
    }
    writeContent("globals", block.content, block.content.size());
  }

  void writeContent(std::string_view owner, std::string_view content, uint64_t size) {
    if (size == 0) return;
    constexpr size_t kBytesPerLine = 16;
    std::string bytes = content.empty() ? "0," : "";
    for (size_t index = 0; index < content.size(); ++index) {
      bytes += fmt::format("{}{},", index % kBytesPerLine == 0 ? "\n  " : " ",
                           static_cast<uint8_t>(content[index]));
    }
    text_ += fmt::format("static const uint8_t {}[{}] = {{{}\n}};\n", claim(fmt::format("{}_content", owner)),
                         size, bytes);
  }

  void writeTable(std::string_view name, std::span<const std::string> texts) {
    text_ += fmt::format("\nstatic const char *const {}[] = {{\n", claim(name));
    for (const std::string& text : texts) text_ += fmt::format("  {},\n", quoteForC(text));
    text_ += "  NULL,\n};\n";
  }

  void writeStatus() {
    text_ += statusTypes();
    writeTable("templates", info_.templates);
    writeTable("errors", info_.errors);
    text_ += fmt::format("\nstatic const kzig_site {}[] = {{\n", claim("sites"));
    for (const abi::SiteInfo& site : info_.sites) {
      text_ += fmt::format("  {{{}, {}, {}}},\n", quoteForC(site.file), site.line, site.column);
    }
    text_ += "  {NULL, 0, 0},\n};\n";
  }

  std::string_view name_;
  const abi::ModuleInfo& info_;
  const air::Program& program_;
  const std::string prefix_;
  CScope names_;
  std::unordered_map<Value, std::string, Value::Hash> structs_;
  std::string text_;
};

}  // namespace

std::string toHeader(std::string_view name, const abi::ModuleInfo& info, const air::Program& program) {
  return HeaderWriter(name, info, program).write();
}

}  // namespace kzig::compiler
