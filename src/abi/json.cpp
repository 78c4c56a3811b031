#include "abi/json.h"

#include <algorithm>
#include <charconv>

#include "abi/json_parts.h"
#include "abi/type_names.h"
#include "support/failure.h"
#include "support/format.h"
#include "target/query.h"

namespace kzig::abi {
namespace {

constexpr int kFormatVersion = 1;
/// In the order of `TypeInfo::Kind`.
constexpr auto kKindNames = std::to_array<std::string_view>({"value", "struct", "pointer", "slice"});
/// Of JSON's arrays and objects. A struct within a struct takes two more levels.
constexpr int kDeepestNesting = 512;

// ---- Writing

template <typename Value>
Json orNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <typename Item, typename Write>
Json writeList(const std::vector<Item>& items, Write write) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(write(item));
  return list;
}

Json writeMember(const Member& member);

/// Adds the keys of a type to those of its owner.
Json withType(Json owner, const TypeInfo& type) {
  owner["type"] = type.name;
  owner["size"] = type.size;
  owner["alignment"] = type.alignment;
  owner["kind"] = kKindNames.at(static_cast<size_t>(type.kind));
  if (type.kind == TypeInfo::Kind::struct_) owner["fields"] = writeList(type.fields, writeMember);
  if (!type.pointsToMemory()) return owner;
  owner["element"] = type.element;
  owner["element_size"] = orNull(type.elementSize);
  owner["element_alignment"] = type.elementAlignment;
  owner["is_writable"] = type.isWritable;
  owner["address_space"] = toText(type.addressSpace);
  owner["sentinel"] = toHex(type.sentinel);
  return owner;
}

Json writeMember(const Member& member) {
  return withType({{"name", member.name}, {"offset", member.offset}}, member.type);
}

Json writeKernel(const KernelInfo& kernel, const Target& target, LayoutWriter& layouts) {
  const auto writeParameter = [&](const Member& parameter) {
    Json object = writeMember(parameter);
    object["layout"] = layouts.add(parameter.type.layout);
    return object;
  };
  Json object = {{"name", kernel.name},
                 {"group_size", orNull(kernel.groupSize)},
                 {"shared_bytes", kernel.sharedBytes},
                 {"uses_dynamic_shared", kernel.usesDynamicShared},
                 {"stack_bytes", orNull(kernel.stackBytes)},
                 {"default_stack_bytes", kernel.defaultStackBytes},
                 {"parameter_bytes", kernel.parameterBytes},
                 {"parameters", writeList(kernel.parameters, writeParameter)}};
  if (target.arch != Arch::spirv64) return object;
  object["declared_shared_bytes"] = kernel.declaredSharedBytes;
  object["uses_bound_variables"] = kernel.usesBoundVariables;
  object["has_flat_groups"] = kernel.hasFlatGroups;
  object["has_divergent_waves"] = kernel.hasDivergentWaves;
  if (!target.hasBindings()) return object;
  object["dynamic_shared_bytes"] = kernel.dynamicSharedBytes;
  object["entry_point"] = kernel.entryPoint;
  return object;
}

Json writeGlobal(const GlobalInfo& global) {
  const Json content = global.content ? Json(toHex(*global.content)) : Json();
  return withType({{"name", global.name}, {"is_const", global.isConst}, {"content", content}}, global.type);
}

Json writeBlock(const Globals& block) {
  const auto writeVariable = [](const Globals::Variable& variable) {
    return Json{{"name", variable.symbol}, {"offset", variable.offset}, {"size", variable.size}};
  };
  return {{"alignment", block.alignment},
          {"content", toHex(block.content)},
          {"variables", writeList(block.variables, writeVariable)}};
}

Json writeSite(const SiteInfo& site) {
  return {{"file", site.file}, {"line", site.line}, {"column", site.column}};
}

Json requirementNames(const ModuleInfo& info, bool areExtensions) {
  Json names = Json::array();
  for (const Requirement& requirement : info.requirements) {
    if (requirement.isExtension() == areExtensions) names.push_back(requirement.name);
  }
  return names;
}

// ---- Reading

template <typename Value>
std::optional<Value> readOptional(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<Value>());
}

template <typename Read>
auto readList(const Json& list, Read read) {
  std::vector<decltype(read(list))> items;
  for (const Json& item : list.get_ref<const Json::array_t&>()) items.push_back(read(item));
  return items;
}

Member readMember(const Json& object);

TypeInfo readType(const Json& object) {
  const auto* kind = std::ranges::find(kKindNames, object.at("kind").get<std::string>());
  if (kind == kKindNames.end()) failAsMalformed("a type is of an unknown kind");
  TypeInfo type = {.name = object.at("type"),
                   .size = object.at("size"),
                   .alignment = object.at("alignment"),
                   .kind = static_cast<TypeInfo::Kind>(kind - kKindNames.begin())};
  if (type.kind == TypeInfo::Kind::struct_) type.fields = readList(object.at("fields"), readMember);
  if (!type.pointsToMemory()) return type;
  type.element = object.at("element");
  type.elementSize = readOptional<uint64_t>(object.at("element_size"));
  type.elementAlignment = object.value("element_alignment", 1U);
  type.isWritable = object.at("is_writable");
  const std::optional<AddressSpace> space = addressSpaceNamed(object.value("address_space", "generic"));
  if (!space) failAsMalformed("a pointer has an unknown address space");
  type.addressSpace = *space;
  type.sentinel = fromHex(object.value("sentinel", ""));
  return type;
}

Member readMember(const Json& object) { return {object.at("name"), object.at("offset"), readType(object)}; }

Member readParameter(const Json& object, const LayoutReader& layouts) {
  Member parameter = readMember(object);
  if (!object.contains("layout")) {
    deriveFromNames(parameter.type);
  } else if (const Json& index = object.at("layout"); !index.is_null()) {
    parameter.type.layout = layouts.at(index);
  }
  return parameter;
}

KernelInfo readKernel(const Json& object, const LayoutReader& layouts) {
  const uint64_t sharedBytes = object.at("shared_bytes");
  return {.name = object.at("name"),
          .groupSize = readOptional<std::array<uint32_t, 3>>(object.at("group_size")),
          .sharedBytes = sharedBytes,
          .usesDynamicShared = object.at("uses_dynamic_shared"),
          .stackBytes = readOptional<uint64_t>(object.value("stack_bytes", Json(0))),
          .defaultStackBytes = object.value("default_stack_bytes", 0U),
          .parameterBytes = object.at("parameter_bytes"),
          .parameters = readList(object.at("parameters"),
                                 [&](const Json& item) { return readParameter(item, layouts); }),
          .declaredSharedBytes = object.value("declared_shared_bytes", sharedBytes),
          .usesBoundVariables = object.value("uses_bound_variables", false),
          .hasFlatGroups = object.value("has_flat_groups", false),
          .hasDivergentWaves = object.value("has_divergent_waves", false),
          .dynamicSharedBytes = object.value("dynamic_shared_bytes", 0U),
          .entryPoint = object.value("entry_point", "")};
}

GlobalInfo readGlobal(const Json& object) {
  GlobalInfo global = {.name = object.at("name"), .isConst = object.at("is_const"), .type = readType(object)};
  if (const Json& content = object.at("content"); !content.is_null()) global.content = fromHex(content);
  return global;
}

Globals readBlock(const Json& object) {
  const auto readVariable = [](const Json& variable) {
    return Globals::Variable{variable.at("name"), variable.at("offset"), variable.at("size")};
  };
  return {readList(object.at("variables"), readVariable), fromHex(object.at("content")),
          object.at("alignment")};
}

SiteInfo readSite(const Json& object) { return {object.at("file"), object.at("line"), object.at("column")}; }

std::vector<Requirement> readRequirements(const Json& object) {
  const Json purposes = object.value("purposes", Json::object());
  std::vector<Requirement> requirements;
  for (const char* key : {"extensions", "features"}) {
    for (const std::string& name : object.value(key, std::vector<std::string>()))
      requirements.push_back({name, purposes.value(name, name)});
  }
  return requirements;
}

Target readTarget(const std::string& triple, const std::vector<std::string>& capabilities) {
  const std::string arch = triple.substr(0, triple.find('-'));
  const bool hasChips = arch == "nvptx64" || arch == "amdgcn";
  if (!hasChips && arch != "spirv64" && arch != "dxil" && arch != "wgsl")
    failAsMalformed("its target is no GPU");
  const bool namesChip = hasChips && !capabilities.empty();
  return resolveTarget({.triple = triple, .cpu = namesChip ? capabilities.front() : ""});
}

ModuleInfo readModule(const Json& object) {
  if (const Json& version = object.at("version"); version != kFormatVersion) {
    throw Failure(fmt::format("the kernel info has version {}, but this kzig reads {}", version.dump(),
                              kFormatVersion));
  }
  const LayoutReader layouts(object.value("layouts", Json::array()));
  ModuleInfo info = {
      .capabilities = object.at("capabilities"),
      .kernels = readList(object.at("kernels"), [&](const Json& item) { return readKernel(item, layouts); }),
      .globals = readList(object.at("globals"), readGlobal),
      .hasStatusBlock = object.at("has_status_block"),
      .templates = object.at("templates"),
      .sites = readList(object.at("sites"), readSite),
      .errors = object.at("errors"),
      .requirements = readRequirements(object),
      .limits = object.value("limits", std::map<std::string, uint32_t>()),
      .copiedTables = object.value("copied_tables", std::vector<uint32_t>()),
      .hasLoops = object.value("has_loops", false),
      .needsFusedMultiplyAdd = object.value("needs_fused_multiply_add", false)};
  info.target = readTarget(object.at("target"), info.capabilities);
  if (const Json& block = object.at("globals_block"); !block.is_null()) info.globalsBlock = readBlock(block);
  return info;
}

}  // namespace

void failAsMalformed(std::string_view cause) {
  throw Failure(fmt::format("the kernel info is malformed: {}", cause));
}

std::string toHex(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) hex += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  return hex;
}

std::string fromHex(const std::string& hex) {
  std::string bytes;
  for (size_t index = 0; index < hex.size(); index += 2) {
    uint8_t byte = 0;
    const char* end = &hex[index] + std::min<size_t>(2, hex.size() - index);
    if (std::from_chars(&hex[index], end, byte, 16).ptr != &hex[index] + 2)
      failAsMalformed("some content is not hexadecimal");
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string toJson(const ModuleInfo& info) {
  const bool isSpirv = info.target.arch == Arch::spirv64;
  LayoutWriter layouts;
  Json kernels = writeList(
      info.kernels, [&](const KernelInfo& kernel) { return writeKernel(kernel, info.target, layouts); });
  Json object = {{"version", kFormatVersion},
                 {"target", info.target.triple()},
                 {"capabilities", info.capabilities},
                 {"extensions", requirementNames(info, true)},
                 {"features", requirementNames(info, false)},
                 {"wave_size", isSpirv ? Json() : Json(info.target.waveSize())},
                 {"kernels", std::move(kernels)},
                 {"layouts", layouts.list()},
                 {"globals", writeList(info.globals, writeGlobal)},
                 {"globals_block", info.globalsBlock ? writeBlock(*info.globalsBlock) : Json()},
                 {"has_status_block", info.hasStatusBlock},
                 {"templates", info.templates},
                 {"sites", writeList(info.sites, writeSite)},
                 {"errors", info.errors}};
  if (isSpirv) {
    object["purposes"] = Json::object();
    for (const auto& [name, purpose] : info.requirements) object["purposes"][name] = purpose;
    object["copied_tables"] = info.copiedTables;
    object["has_loops"] = info.hasLoops;
    object["needs_fused_multiply_add"] = info.needsFusedMultiplyAdd;
  }
  if (info.target.os == Os::webgpu) object["limits"] = info.limits;
  // JSON holds only Unicode, so a stray byte becomes U+FFFD.
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

ModuleInfo fromJson(std::string_view text) {
  const auto limitDepth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kDeepestNesting) failAsMalformed("it is nested too deeply");
    return true;
  };
  try {
    return readModule(Json::parse(text, limitDepth));
  } catch (const Json::exception& error) {
    // The library starts its message with a code in brackets.
    const std::string_view message = error.what();
    failAsMalformed(message.substr(message.find("] ") + 2));
  }
}

}  // namespace kzig::abi
