#include "sema/core/lang.h"

#include <vector>

#include "sema/coerce/coerce.h"
#include "sema/core/evaluate.h"
#include "sema/core/resolve.h"
#include "sema/core/unit.h"
#include "sema/decls/decls.h"
#include "sema/decls/files.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

using ConventionKind = CallingConvention::Kind;
using DeclCache = std::unordered_map<Name, Value, Name::Hash>;

Value declValue(Block& block, Type container, std::string_view name) {
  Decl* decl = findDecl(block, container, block.pool.name(name));
  if (decl == nullptr)
    fail(block, block.here(), "the library's '{}' has no declaration '{}'", container, name);
  resolveDeclValue(block, *decl, block.here());
  return decl->value;
}

/// The declaration at a dotted path below `root()`.
template <typename Root>
Value lookUp(Block& block, DeclCache& cache, std::string_view path, const Root& root) {
  const Name key = block.pool.name(path);
  if (const auto known = cache.find(key); known != cache.end()) return known->second;

  const size_t dot = path.rfind('.');
  const Type container =
      dot == std::string_view::npos ? root() : lookUp(block, cache, path.substr(0, dot), root).asType();
  const Value value = declValue(block, container, path.substr(dot + 1));
  return cache[key] = value;
}

uint32_t fieldIndex(const Block& block, Type type, std::string_view name) {
  if (const std::optional<uint32_t> index = type.container().fieldNamed(block.pool.name(name))) return *index;
  fail(block, block.here(), "the library's '{}' has no field '{}'", type, name);
}

/// What the tags of a target's own conventions start with, and the tag of its C convention.
struct ConventionNames {
  std::string_view prefix;
  std::string_view c;
};

ConventionNames conventionNamesOf(Arch arch) {
  switch (arch) {
    case Arch::x86_64: return {"x86_64_", "x86_64_sysv"};
    case Arch::nvptx64: return {"nvptx_", "nvptx_device"};
    case Arch::amdgcn: return {"amdgcn_", "amdgcn_device"};
    case Arch::spirv64: return {"spirv_", "spirv_device"};
    case Arch::aarch64: return {"aarch64_", "aarch64_aapcs"};
    case Arch::arm: return {"arm_", "arm_aapcs_vfp"};
    case Arch::riscv64: return {"riscv64_", "riscv64_lp64"};
    case Arch::sparc64: return {"sparc64_", "sparc64_sysv"};
    case Arch::wasm32: return {"wasm_", "wasm_mvp"};
  }
  return {};
}

/// Zig's `.spirv_kernel` carries a group size, so kzig takes it on every GPU.
void readGroupSize(const Block& block, Value options, CallingConvention& convention, Location where) {
  const std::array<std::string_view, 3> kAxes = {"x", "y", "z"};
  for (size_t i = 0; i < kAxes.size(); ++i) {
    convention.groupSize[i] = definedField(block, options, kAxes[i], where).toU64();
    if (convention.groupSize[i] == 0)
      fail(block, where, "a kernel's group size must be at least 1 in each dimension");
  }
  if (convention.groupSize == std::array<uint32_t, 3>{1, 1, 1}) convention.groupSize = {};
}

}  // namespace

Value langDecl(Block& block, std::string_view path) {
  return lookUp(block, block.sema.langDecls, path, [&] {
    return declValue(block, moduleType(block, *block.sema.options.standard, block.here()), "lang").asType();
  });
}

Type langType(Block& block, std::string_view path) {
  const Type type = langDecl(block, path).asType();
  resolveLayout(block, type, block.here());
  return type;
}

Value runtimeDecl(Block& block, std::string_view path) {
  return lookUp(block, block.sema.runtimeDecls, path,
                [&] { return moduleType(block, *block.sema.options.runtime, block.here()); });
}

uint32_t evaluateLangEnum(Block& block, const zir::Body& body, std::string_view path,
                          std::string_view reason) {
  const Type type = langType(block, path);
  return type.container().fieldWithTag(evaluateDefined(block, body, type, reason)).value_or(0);
}

AddressSpace evaluateAddressSpace(Block& block, const zir::Body& body, AddressSpaceUse use) {
  if (!body) return AddressSpace::generic;
  const Name name = activeName(
      evaluateDefined(block, body, langType(block, "AddressSpace"), "address space must be comptime-known"));
  const std::optional<AddressSpace> space = addressSpaceNamed(name.text());
  const Target& target = block.pool.target;
  if (space && target.allowsAddressSpace(*space, use)) return *space;

  const std::array<std::string_view, 4> kUsers = {"functions", "mutable values", "constant values",
                                                  "pointers"};
  fail(block, block.at(body.node), "{} with address space '{}' are not supported on {}",
       kUsers[static_cast<size_t>(use)], name, target.archName());
}

const CallingConvention& cConvention(Block& block) {
  CallingConvention& convention = block.sema.cConvention;
  if (convention.tag) return convention;

  const Type type = langType(block, "CallingConvention");
  const std::string_view tag = conventionNamesOf(block.pool.target.arch).c;
  const Type options = fieldType(block, type, tag);
  const Value payload =
      options.isVoid() ? block.pool.voidValue
                       : structValue(block, options, {{"incoming_stack_alignment", block.pool.nullLiteral}});
  convention = callingConventionOf(block, unionValue(block, type, {tag, payload}), block.here());
  return convention;
}

CallingConvention callingConventionOf(Block& block, Value value, Location where) {
  const Name tag = activeName(value);
  if (tag == "auto") return {};
  if (tag == "inline") return {.kind = ConventionKind::inline_};

  CallingConvention convention{.kind = ConventionKind::other, .tag = tag, .value = value};
  const Target& target = block.pool.target;
  const ConventionNames names = conventionNamesOf(target.arch);
  const Value options = value.payload();
  if (tag == "naked") {
    convention.kind = ConventionKind::naked;
  } else if (tag == "spirv_kernel") {
    convention.kind = ConventionKind::kernel;
    readGroupSize(block, options, convention, where);
  } else if (!tag.text().starts_with(names.prefix)) {
    fail(block, where, "calling convention '{}' is not available on {}", tag, target.archName());
  } else if (tag.text().ends_with("_kernel")) {
    convention.kind = ConventionKind::kernel;
  } else if (tag == names.c) {
    convention.kind = ConventionKind::c;
  }

  const Name kAlignment = block.pool.name("incoming_stack_alignment");
  if (options.type().isContainer() && options.type().container().fieldNamed(kAlignment)) {
    const Value alignment = definedField(block, options, kAlignment.text(), where);
    if (!alignment.isNull())
      convention.stackAlignment = checkAlignment(block, alignment.payload().toU64(), where);
  }
  return convention;
}

Value callingConventionValue(Block& block, const CallingConvention& convention) {
  if (convention.value) return convention.value;
  return unionValue(block, langType(block, "CallingConvention"),
                    {convention.kind == ConventionKind::inline_ ? "inline" : "auto", block.pool.voidValue});
}

Value enumValue(const Block& block, Type type, std::string_view name) {
  return type.fields()[fieldIndex(block, type, name)].value;
}

Name activeName(Value value) {
  const Type type = value.type();
  const bool isUnion = type.is(TypeKind::union_);
  return type.fields()[isUnion ? value.activeField() : type.container().fieldWithTag(value).value_or(0)].name;
}

Value definedField(const Block& block, Value whole, std::string_view name, Location where) {
  const Value field = block.pool.part(whole, fieldIndex(block, whole.type(), name));
  if (field.isUndefined()) failUndefined(block, where);
  return field;
}

Type fieldType(const Block& block, Type type, std::string_view name) {
  return type.fields()[fieldIndex(block, type, name)].type;
}

Value structValue(Block& block, Type type, std::initializer_list<NamedValue> fields) {
  resolveLayout(block, type, block.here());
  std::vector<Value> parts(type.fields().size());
  for (const NamedValue& field : fields) {
    const uint32_t index = fieldIndex(block, type, field.name);
    parts[index] = coerce(block, {field.value, block.here()}, type.fields()[index].type).value();
  }
  if (fields.size() != parts.size())
    fail(block, block.here(), "the library's '{}' has fields that kzig does not know", type);
  return block.pool.aggregate(type, parts);
}

Value unionValue(Block& block, Type type, const NamedValue& field) {
  const uint32_t index = fieldIndex(block, type, field.name);
  return block.pool.unionValue(type, index,
                               coerce(block, {field.value, block.here()}, type.fields()[index].type).value());
}

}  // namespace kzig::sema
