// `@typeInfo`.

#include <algorithm>
#include <vector>

#include "sema/coerce/coerce.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/lang.h"
#include "sema/core/state.h"
#include "sema/decls/decls.h"
#include "sema/gpu/spirv.h"
#include "sema/ops/addressing.h"
#include "sema/types/types.h"
#include "support/bug.h"

namespace kzig::sema {

namespace {

// These helpers give values that coerce to the types of the fields of `std.lang.Type`.

Value record(Block& block, std::string_view path, std::initializer_list<NamedValue> fields) {
  return structValue(block, langType(block, path), fields);
}

Value choice(Block& block, std::string_view path, std::string_view name) {
  return enumValue(block, langType(block, path), name);
}

Value orNull(const Block& block, Value value) { return value ? value : block.pool.nullLiteral; }

Value writtenAlignment(const Block& block, uint32_t alignment) {
  return alignment != 0 ? block.pool.usizeValue(alignment) : block.pool.nullLiteral;
}

/// For a `?*const anyopaque`.
Value erasedPointer(const Block& block, Value value) {
  if (!value) return block.pool.nullLiteral;
  const Type type = block.pool.pointerType({.child = block.pool.anyopaque, .isConst = true});
  return repoint(block, constantPointer(block.pool, value), type).value();
}

/// For a `[]const element`, with what `describe` gives for each item.
template <typename Items, typename Describe>
Value listOf(Block& block, Type element, const Items& items, Describe describe) {
  std::vector<Value> values;
  values.reserve(items.size());
  for (const auto& item : items) {
    values.push_back(coerce(block, {Value(describe(item)), block.here()}, element).value());
  }
  return constantPointer(block.pool,
                         block.pool.aggregate(block.pool.arrayType(values.size(), element), values));
}

Value nameValue(const Block& block, Name name) {
  return block.pool.stringSlice(block.pool.terminatedStringType, name.text());
}

Value nameList(Block& block, std::span<const Name> names) {
  return listOf(block, block.pool.terminatedStringType, names,
                [&](Name name) { return nameValue(block, name); });
}

Value declNames(Block& block, Type type) { return nameList(block, publicDeclNames(block, type)); }

Value fieldNames(Block& block, Type type) {
  return listOf(block, block.pool.terminatedStringType, type.fields(),
                [&](const Field& field) { return nameValue(block, field.name); });
}

Value fieldTypes(Block& block, Type type) {
  return listOf(block, block.pool.typeType, type.fields(), [](const Field& field) { return field.type; });
}

Value layoutOf(Block& block, Type type) {
  const bool isExtern = type.container().layout == ContainerLayout::extern_;
  return choice(block, "Type.ContainerLayout", type.isPacked() ? "packed" : isExtern ? "extern" : "auto");
}

Value backingOf(const Block& block, Type type) {
  return type.isPacked() ? Value(type.backingInt()) : block.pool.nullLiteral;
}

Value describeInt(Block& block, Type type) {
  return record(block, "Type.Int",
                {{"signedness", choice(block, "Signedness", type.isSigned() ? "signed" : "unsigned")},
                 {"bits", block.pool.integer(block.pool.u16, type.bits())}});
}

Value describePointer(Block& block, const PointerInfo& info) {
  Pool& pool = block.pool;
  // `PointerForm` follows the order of `Size`.
  const Value size = langType(block, "Type.Pointer.Size").fields()[static_cast<size_t>(info.form)].value;
  const Value attributes = record(block, "Type.Pointer.Attributes",
                                  {{"const", pool.boolean(info.isConst)},
                                   {"volatile", pool.boolean(info.isVolatile)},
                                   {"allowzero", pool.boolean(info.allowsZero)},
                                   {"addrspace", choice(block, "AddressSpace", toText(info.space))},
                                   {"align", writtenAlignment(block, info.alignment)}});
  return record(block, "Type.Pointer",
                {{"size", size},
                 {"attrs", attributes},
                 {"child", info.child},
                 {"sentinel_ptr", erasedPointer(block, info.sentinel)}});
}

Value describeArray(Block& block, Type type) {
  const Value length = block.pool.integer(block.pool.comptimeInt, type.length());
  if (type.isVector()) return record(block, "Type.Vector", {{"len", length}, {"child", type.child()}});
  return record(
      block, "Type.Array",
      {{"len", length}, {"child", type.child()}, {"sentinel_ptr", erasedPointer(block, type.sentinel())}});
}

Value describeStruct(Block& block, Type type) {
  resolveLayout(block, type, block.here());
  resolveDefaults(block, type, block.here());
  const Type attributes = langType(block, "Type.Struct.FieldAttributes");
  const auto attributesOf = [&](const Field& field) {
    return structValue(block, attributes,
                       {{"comptime", block.pool.boolean(field.isComptime)},
                        {"align", writtenAlignment(block, field.alignment)},
                        {"default_value_ptr", erasedPointer(block, field.value)}});
  };
  return record(block, "Type.Struct",
                {{"is_tuple", block.pool.boolean(type.isTuple())},
                 {"layout", layoutOf(block, type)},
                 {"backing_integer", backingOf(block, type)},
                 {"field_names", fieldNames(block, type)},
                 {"field_types", fieldTypes(block, type)},
                 {"field_attrs", listOf(block, attributes, type.fields(), attributesOf)},
                 {"decl_names", declNames(block, type)}});
}

Value describeUnion(Block& block, Type type) {
  resolveLayout(block, type, block.here());
  const Container& container = type.container();
  const Type attributes = langType(block, "Type.Union.FieldAttributes");
  const auto attributesOf = [&](const Field& field) {
    return structValue(block, attributes, {{"align", writtenAlignment(block, field.alignment)}});
  };
  return record(block, "Type.Union",
                {{"layout", layoutOf(block, type)},
                 {"tag_type", orNull(block, container.isTaggedUnion() ? container.tagType : Type())},
                 {"backing_integer", backingOf(block, type)},
                 {"field_names", fieldNames(block, type)},
                 {"field_types", fieldTypes(block, type)},
                 {"field_attrs", listOf(block, attributes, type.fields(), attributesOf)},
                 {"decl_names", declNames(block, type)}});
}

Value describeEnum(Block& block, Type type) {
  Pool& pool = block.pool;
  resolveLayout(block, type, block.here());
  const auto numberOf = [&](const Field& field) {
    return pool.integer(pool.comptimeInt, field.value.toInt());
  };
  const std::string_view mode = type.container().isNonExhaustive ? "nonexhaustive" : "exhaustive";
  return record(block, "Type.Enum",
                {{"tag_type", type.container().backingInt},
                 {"mode", choice(block, "Type.Enum.Mode", mode)},
                 {"field_names", fieldNames(block, type)},
                 {"field_values", listOf(block, pool.comptimeInt, type.fields(), numberOf)},
                 {"decl_names", declNames(block, type)}});
}

Value describeErrorSet(Block& block, Type type) {
  const ErrorSet& set = resolveErrorSet(block, type, block.here());
  return record(block, "Type.ErrorSet",
                {{"error_names", set.isAny ? block.pool.nullLiteral : nameList(block, set.names)}});
}

bool dependsOnArguments(Type type) { return (type.isErrorUnion() ? type.child() : type).isUnknown(); }

/// Whether a function with a parameter or result of this type has no single form at run time.
bool makesGeneric(Block& block, Type type) {
  if (dependsOnArguments(type)) return true;
  resolveLayout(block, type, block.here());
  return type.isComptimeOnly();
}

Value describeFunction(Block& block, const Signature& signature) {
  Pool& pool = block.pool;
  const auto knownType = [&](Type type) { return dependsOnArguments(type) ? pool.nullLiteral : Value(type); };
  const auto typeOf = [&](const Parameter& parameter) { return knownType(parameter.type); };
  const auto isGeneric = [&](const Parameter& parameter) {
    return parameter.isComptime || makesGeneric(block, parameter.type);
  };
  const Type attributes = langType(block, "Type.Fn.ParamAttributes");
  const auto attributesOf = [&](const Parameter& parameter) {
    return structValue(block, attributes, {{"noalias", pool.boolean(parameter.isNoalias)}});
  };
  return record(
      block, "Type.Fn",
      {{"attrs", record(block, "Type.Fn.Attributes",
                        {{"callconv", callingConventionValue(block, signature.convention)},
                         {"varargs", pool.boolean(signature.isVariadic)}})},
       {"is_generic", pool.boolean(std::ranges::any_of(signature.parameters, isGeneric) ||
                                   makesGeneric(block, signature.result))},
       {"return_type", knownType(signature.result)},
       {"param_types", listOf(block, pool.optionalType(pool.typeType), signature.parameters, typeOf)},
       {"param_attrs", listOf(block, attributes, signature.parameters, attributesOf)}});
}

/// The active field of the `std.lang.Type`.
NamedValue describe(Block& block, Type type) {
  const Value nothing = block.pool.voidValue;
  if (isRuntimeArray(type)) {
    return {"spirv",
            unionValue(block, langType(block, "Type.Spirv"), {"runtime_array", runtimeArrayElement(type)})};
  }
  switch (type.kind()) {
    case TypeKind::type: return {"type", nothing};
    case TypeKind::void_: return {"void", nothing};
    case TypeKind::bool_: return {"bool", nothing};
    case TypeKind::noreturn: return {"noreturn", nothing};
    case TypeKind::comptime_float: return {"comptime_float", nothing};
    case TypeKind::comptime_int: return {"comptime_int", nothing};
    case TypeKind::undefined: return {"undefined", nothing};
    case TypeKind::null: return {"null", nothing};
    case TypeKind::enum_literal: return {"enum_literal", nothing};
    case TypeKind::int_: return {"int", describeInt(block, type)};
    case TypeKind::float_:
      return {"float",
              record(block, "Type.Float", {{"bits", block.pool.integer(block.pool.u16, type.bits())}})};
    case TypeKind::pointer: return {"pointer", describePointer(block, type.pointer())};
    case TypeKind::array: return {"array", describeArray(block, type)};
    case TypeKind::vector: return {"vector", describeArray(block, type)};
    case TypeKind::optional: return {"optional", record(block, "Type.Optional", {{"child", type.child()}})};
    case TypeKind::error_union:
      return {"error_union", record(block, "Type.ErrorUnion",
                                    {{"error_set", type.errorSetType()}, {"payload", type.child()}})};
    case TypeKind::error_set: return {"error_set", describeErrorSet(block, type)};
    case TypeKind::struct_: return {"struct", describeStruct(block, type)};
    case TypeKind::union_: return {"union", describeUnion(block, type)};
    case TypeKind::enum_: return {"enum", describeEnum(block, type)};
    case TypeKind::opaque:
      return {"opaque", record(block, "Type.Opaque", {{"decl_names", declNames(block, type)}})};
    case TypeKind::function: return {"fn", describeFunction(block, type.signature())};
    case TypeKind::unknown: break;
  }
  bug("a program has got hold of the unknown type");
}

}  // namespace

Result analyzeTypeInfo(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateType(block, inst.arguments[0]);
  if (const auto known = block.sema.typeInfos.find(type); known != block.sema.typeInfos.end())
    return known->second;
  const Value info = unionValue(block, langType(block, "Type"), describe(block, type));
  block.sema.typeInfos.emplace(type, info);
  return info;
}

}  // namespace kzig::sema
