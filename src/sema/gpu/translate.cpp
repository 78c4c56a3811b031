#include <algorithm>

#include "sema/core/error.h"
#include "sema/core/lang.h"
#include "sema/core/resolve.h"
#include "sema/core/unit.h"
#include "sema/decls/decls.h"
#include "sema/decls/files.h"
#include "sema/gpu/launch.h"
#include "sema/types/types.h"
#include "support/bug.h"

namespace kzig::sema {
namespace {

using ConventionKind = CallingConvention::Kind;

class Translator {
 public:
  Translator(Block& block, Location where)
      : block_(block), pool_(block.pool), host_(*block.sema.options.host), where_(where) {}

  Value valueFor(Value value) {
    if (!value) return {};
    if (const auto known = block_.sema.translations.find(value); known != block_.sema.translations.end())
      return known->second;
    checkStack(block_, where_);
    const Value result = value.kind() == ValueKind::type ? makeType(value.asType()) : makeValue(value);
    return block_.sema.translations[value] = result;
  }

 private:
  [[noreturn]] void refuse(Value value) const {
    fail(block_, where_, "the kernel depends on '{}', which has no counterpart on a GPU", value);
  }

  Type typeFor(Type type) { return type ? valueFor(type).asType() : Type(); }

  // ---- Types

  Type makeType(Type type) {
    switch (type.kind()) {
      case TypeKind::type: return pool_.typeType;
      case TypeKind::void_: return pool_.voidType;
      case TypeKind::bool_: return pool_.boolType;
      case TypeKind::noreturn: return pool_.noreturnType;
      case TypeKind::comptime_float: return pool_.comptimeFloat;
      case TypeKind::comptime_int: return pool_.comptimeInt;
      case TypeKind::undefined: return pool_.undefinedType;
      case TypeKind::null: return pool_.nullType;
      case TypeKind::enum_literal: return pool_.enumLiteralType;
      case TypeKind::unknown: return pool_.unknownType;
      case TypeKind::int_:
      case TypeKind::float_: return numberType(type);
      case TypeKind::pointer: return pointerType(type);
      case TypeKind::array:
        return pool_.arrayType(type.length(), typeFor(type.child()), valueFor(type.sentinel()));
      case TypeKind::vector: return pool_.vectorType(type.length(), typeFor(type.child()));
      case TypeKind::optional: return pool_.optionalType(typeFor(type.child()));
      case TypeKind::error_union:
        return pool_.errorUnionType(typeFor(type.errorSetType()), typeFor(type.child()));
      case TypeKind::error_set: return errorSetType(type);
      case TypeKind::function: return functionType(type);
      case TypeKind::struct_:
      case TypeKind::enum_:
      case TypeKind::union_:
      case TypeKind::opaque: return containerType(type);
    }
    bug("unknown kind of type");
  }

  Type numberType(Type type) {
    if (type == host_.pool.usize) return pool_.usize;
    if (type == host_.pool.isize) return pool_.isize;
    for (uint8_t index = 0; index <= static_cast<uint8_t>(CType::c_longdouble); ++index) {
      if (type == host_.pool.cType(static_cast<CType>(index))) return pool_.cType(static_cast<CType>(index));
    }
    return type.isInt() ? pool_.intType(type.bits(), type.isSigned()) : pool_.floatType(type.floatFormat());
  }

  Type pointerType(Type type) {
    PointerInfo info = type.pointer();
    if (!pool_.target.hasAddressSpace(info.space)) refuse(type);
    info.child = typeFor(info.child);
    info.sentinel = valueFor(info.sentinel);
    return pool_.pointerType(info);
  }

  Type errorSetType(Type type) {
    const ErrorSet& set = type.errorSet();
    if (!set.isInferred) return set.isAny ? pool_.anyerror : pool_.errorSetType(set.names);
    if (set.owner == nullptr || stateOf(host_, *set.owner).generic != nullptr) refuse(type);
    const Type result = valueFor(host_.pool.function(*set.owner)).type().signature().result;
    if (!result.isErrorUnion()) refuse(type);
    return result.errorSetType();
  }

  Type functionType(Type type) {
    Signature signature = type.signature();
    std::vector<Parameter> parameters(signature.parameters.begin(), signature.parameters.end());
    for (Parameter& parameter : parameters) parameter.type = typeFor(parameter.type);
    signature.parameters = parameters;
    signature.result = typeFor(signature.result);
    if (signature.convention.kind == ConventionKind::c) {
      signature.convention = cConvention(block_);
    } else if (!signature.convention.isInternal()) {
      refuse(type);
    }
    return pool_.functionType(signature);
  }

  std::vector<Field> fieldsFor(std::span<const Field> fields) {
    std::vector<Field> result(fields.begin(), fields.end());
    for (Field& field : result) {
      field.type = typeFor(field.type);
      field.value = valueFor(field.value);
    }
    return result;
  }

  Type containerType(Type type) {
    if (type == host_.pool.anyopaque) return pool_.anyopaque;
    if (type.isTuple()) return pool_.tupleType(fieldsFor(type.fields()));
    const Namespace& scope = *namespaceOf(host_, type);
    const Origin origin = {scope.site, fileFor(scope, type), type.container().location,
                           type.container().name};
    if (scope.plan != nullptr) {
      ContainerPlan plan = *scope.plan;
      const std::vector<Field> fields = fieldsFor(plan.fields);
      plan.fields = fields;
      plan.argument = typeFor(plan.argument);
      return plannedContainer(block_, plan, origin);
    }
    if (scope.zir == nullptr) return tagType(type);
    if (scope.site == nullptr) return typeOfFile(block_, *origin.file);
    std::vector<Captured> captures;
    for (const Captured& captured : scope.captures) {
      captures.push_back({valueFor(captured.value), typeFor(captured.runtimeType),
                          captured.decl != nullptr ? &declFor(*captured.decl) : nullptr});
    }
    return declaredContainer(block_, *scope.zir, scopeFor(*scope.parent), captures, origin);
  }

  /// Of the enum that a `union(enum)` makes for itself.
  Type tagType(Type type) {
    const auto owner = std::ranges::find_if(host_.namespaces, [&](const Namespace* scope) {
      return scope != nullptr && scope->type.container().tagType == type;
    });
    const Type whole = typeFor((*owner)->type);
    resolveLayout(block_, whole, where_);
    return whole.container().tagType;
  }

  Namespace& scopeFor(const Namespace& scope) { return *namespaceOf(block_.sema, typeFor(scope.type)); }

  File* fileFor(const Namespace& scope, Type type) {
    if (scope.file == nullptr) return nullptr;
    const Options& options = block_.sema.options;
    const auto module = std::ranges::find(options.modules, scope.file->module->rootPath, &Module::rootPath);
    if (module == options.modules.end() || *module == options.builtin) refuse(type);
    return &loadFile(block_.sema, **module, scope.file->relativePath);
  }

  Decl& declFor(const Decl& decl) {
    return declAt(block_.sema, scopeFor(*decl.scope), decl.zir - decl.scope->zir->decls.data());
  }

  // ---- Values

  Value makeValue(Value value) {
    if (value.kind() == ValueKind::function) return functionFor(value);
    if (value.kind() == ValueKind::pointer && value.address().base == Address::Base::function)
      return addressOfFunction(block_, valueFor(host_.pool.function(*value.address().function)), where_);
    const Type type = typeFor(value.type());
    resolveLayout(block_, type, where_);
    switch (value.kind()) {
      case ValueKind::undefined: return pool_.undefined(type);
      case ValueKind::unit: return pool_.voidValue;
      case ValueKind::null: return type.isOptional() ? pool_.null(type) : pool_.nullLiteral;
      case ValueKind::integer:
        if (type.isInt() && type.bits() != value.type().bits()) refuse(value.type());
        return pool_.integer(type, value.toInt());
      case ValueKind::float_: return pool_.floating(type, value.toFloat());
      case ValueKind::enum_literal: return pool_.enumLiteral(value.name());
      case ValueKind::error: return pool_.error(type, value.name());
      case ValueKind::wrapped: return pool_.wrapped(type, payloadFor(value.payload(), type.child()));
      case ValueKind::pointer: return pool_.pointer(type, addressFor(value));
      case ValueKind::aggregate: return aggregateFor(value, type);
      case ValueKind::union_: return unionFor(value, type);
      case ValueKind::type:
      case ValueKind::function: break;
    }
    bug("unknown kind of value");
  }

  /// A field's type may depend on the target, and the host's value does not fit it then.
  Value payloadFor(Value value, Type wanted) {
    const Value result = valueFor(value);
    if (result.type() != wanted) refuse(value);
    return result;
  }

  Value functionFor(Value value) {
    const FunctionState& state = stateOf(host_, value.function());
    if (state.decl == nullptr || state.generic != nullptr) refuse(value);
    Decl& decl = declFor(*state.decl);
    resolveDeclValue(block_, decl, where_);
    return decl.value;
  }

  Value aggregateFor(Value value, Type type) {
    if (type.isSlice()) return pool_.slice(type, valueFor(value.parts()[0]), valueFor(value.parts()[1]));
    if (const Value element = value.repeated()) return pool_.repeated(type, valueFor(element));
    if (const std::optional<std::string_view> bytes = value.bytes()) return pool_.bytes(type, *bytes);
    std::vector<Value> parts;
    for (const Value part : value.parts())
      parts.push_back(
          payloadFor(part, type.isArrayOrVector() ? type.child() : type.fields()[parts.size()].type));
    return pool_.aggregate(type, parts);
  }

  Value unionFor(Value value, Type type) {
    const uint32_t field = value.activeField();
    if (field == Value::kRawBytes) return pool_.unionValue(type, field, valueFor(value.payload()));
    return pool_.unionValue(type, field, payloadFor(value.payload(), type.fields()[field].type));
  }

  /// A variable stands for the GPU's own copy of it, as it does where a kernel names it.
  Address addressFor(Value pointer) {
    Address address = pointer.address();
    Type before;
    Type after;
    if (address.constant) {
      before = address.constant.type();
      address.constant = valueFor(address.constant);
      after = address.constant.type();
    } else if (address.global != nullptr && !address.global->isExtern()) {
      Decl& decl = declFor(*host_.globalDecls[address.global->index]);
      resolveDeclValue(block_, decl, where_);
      before = address.global->type;
      address.global = addressOfDecl(block_, decl, where_).address().global;
      after = decl.type;
    } else if (address.base != Address::Base::integer) {
      refuse(pointer);
    }
    if (before && address.offset != 0 && before.size() != after.size()) refuse(pointer);
    return address;
  }

  Block& block_;
  Pool& pool_;
  Sema& host_;
  Location where_;
};

}  // namespace

Value translateFromHost(Block& block, Value value, Location where) {
  return Translator(block, where).valueFor(value);
}

}  // namespace kzig::sema
