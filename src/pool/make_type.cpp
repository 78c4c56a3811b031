/// Interning of types.

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "pool/layout.h"
#include "pool/tables.h"

namespace kzig {
namespace {

/// In the order of `CType`.
constexpr std::string_view kCTypeNames[] = {"c_char", "c_short", "c_ushort",   "c_int",       "c_uint",
                                            "c_long", "c_ulong", "c_longlong", "c_ulonglong", "c_longdouble"};

bool isSignedCType(const Target& target, CType type) {
  if (type == CType::c_char) return target.isCharSigned();
  return type == CType::c_short || type == CType::c_int || type == CType::c_long || type == CType::c_longlong;
}

uint64_t hashOf(const PointerInfo& info) {
  const uint64_t attributes = static_cast<uint64_t>(info.form) | static_cast<uint64_t>(info.space) << 8 |
                              uint64_t{info.isConst} << 16 | uint64_t{info.isVolatile} << 17 |
                              uint64_t{info.allowsZero} << 18 | uint64_t{info.alignment} << 32;
  const uint64_t hash = hashMix(hashMix(info.child.id(), kzig::hashOf(info.sentinel) << 32), attributes);
  return info.hostSize == 0 ? hash : hashMix(hashMix(hash, info.hostSize), info.bitOffset ^ info.lane);
}

uint64_t hashOf(const Signature& signature) {
  uint64_t hash = hashMix(signature.result.id(), kzig::hashOf(signature.convention.value) << 32);
  for (const Parameter& parameter : signature.parameters) {
    hash = hashMix(hash, uint64_t{parameter.type.id()} << 1 | uint64_t{parameter.isComptime});
  }
  return hash;
}

bool isSame(const Signature& a, const Signature& b) {
  return a.result == b.result && a.convention == b.convention && a.isVariadic == b.isVariadic &&
         std::ranges::equal(a.parameters, b.parameters);
}

bool isSameTupleField(const Field& a, const Field& b) { return a.type == b.type && a.value == b.value; }

}  // namespace

TypeNode* Pool::Tables::newIntType(uint32_t bits, bool isSigned) {
  const Layout layout =
      bits == 0 ? kOneValueLayout : Layout{pool.target.intSize(bits), pool.target.intAlignment(bits)};
  TypeNode* node = newType(TypeKind::int_, layout);
  node->bits = bits;
  node->isSigned = isSigned;
  return node;
}

TypeNode* Pool::Tables::newFloatType(uint32_t bits, uint32_t size, uint32_t alignment) {
  TypeNode* node = newType(TypeKind::float_, {size, alignment});
  node->bits = bits;
  return node;
}

TypeNode* Pool::Tables::newErrorSetType(const ErrorSet& set) {
  TypeNode* node = newType(TypeKind::error_set, pool.u16.layout());
  node->related = pool.u16;
  node->errorSet = pool.arena.make(set);
  return node;
}

Type Pool::intType(uint32_t bits, bool isSigned) {
  if (bits <= Tables::kMaxCommonBits) {
    Type& known = tables_->commonInts[isSigned ? 1 : 0][bits];
    if (!known) known = Type(tables_->newIntType(bits, isSigned));
    return known;
  }
  return tables_->internType(
      TypeKind::int_, bits,
      [&](const TypeNode& node) { return node.bits == bits && node.isSigned == isSigned; },
      [&] { return tables_->newIntType(bits, isSigned); });
}

Type Pool::uintHolding(uint64_t largest) { return intType(std::bit_width(largest), false); }

Type Pool::floatType(FloatFormat format) {
  Type& known = tables_->floats[static_cast<size_t>(format)];
  if (known) return known;
  const uint32_t bits = bitsOf(format);
  known = Type(tables_->newFloatType(bits, target.floatSize(bits), target.floatAlignment(bits)));
  return known;
}

Type Pool::cType(CType type) {
  Type& known = tables_->cTypes[static_cast<size_t>(type)];
  if (known) return known;
  const uint32_t bits = target.cTypeBits(type);
  TypeNode* node = type == CType::c_longdouble
                       ? tables_->newFloatType(bits, target.cTypeSize(type), target.cTypeAlignment(type))
                       : tables_->newIntType(bits, isSignedCType(target, type));
  node->layout.alignment = target.cTypeAlignment(type);
  node->name = name(kCTypeNames[static_cast<size_t>(type)]);
  known = Type(node);
  return known;
}

Type Pool::pointerType(const PointerInfo& info) {
  if (info.form == PointerForm::c && !info.allowsZero) {
    PointerInfo nullable = info;
    nullable.allowsZero = true;
    return pointerType(nullable);
  }
  const auto create = [&] {
    const uint32_t size = target.pointerSize(info.space);
    TypeNode* node = tables_->newType(TypeKind::pointer, {size, size});
    node->pointer = info;
    if (info.form == PointerForm::slice) {
      PointerInfo start = info;
      start.form = PointerForm::many;
      node->related = pointerType(start);
      node->extraPart = usize;
      // No pointer is wider than a `usize`.
      node->layout = {2 * usize.size(), usize.alignment()};
    }
    return node;
  };
  return tables_->internType(
      TypeKind::pointer, hashOf(info), [&](const TypeNode& node) { return node.pointer == info; }, create);
}

Type Pool::arrayType(uint64_t length, Type child, Value sentinel) {
  const auto matches = [&](const TypeNode& node) {
    return node.length == length && node.pointer.child == child && node.pointer.sentinel == sentinel;
  };
  const uint64_t hash = hashMix(hashMix(child.id(), kzig::hashOf(sentinel) << 32), length);
  return tables_->internType(TypeKind::array, hash, matches, [&] {
    TypeNode* node = tables_->newType(TypeKind::array);
    node->length = length;
    node->pointer = {.child = child, .sentinel = sentinel};
    return node;
  });
}

Type Pool::vectorType(uint32_t length, Type child) {
  const auto matches = [&](const TypeNode& node) {
    return node.length == length && node.pointer.child == child;
  };
  return tables_->internType(TypeKind::vector, hashMix(child.id(), uint64_t{length} << 32), matches, [&] {
    TypeNode* node = tables_->newType(TypeKind::vector, vectorLayout(target, length, child));
    node->length = length;
    node->pointer.child = child;
    return node;
  });
}

Type Pool::withScalar(Type shape, Type scalar) {
  return shape.isVector() ? vectorType(shape.length(), scalar) : scalar;
}

Type Pool::optionalType(Type child) {
  const auto matches = [&](const TypeNode& node) { return node.pointer.child == child; };
  return tables_->internType(TypeKind::optional, uint64_t{child.id()} << 8, matches, [&] {
    TypeNode* node = tables_->newType(TypeKind::optional);
    node->pointer.child = child;
    node->extraPart = boolType;
    return node;
  });
}

Type Pool::errorUnionType(Type errorSet, Type payload) {
  const auto matches = [&](const TypeNode& node) {
    return node.related == errorSet && node.pointer.child == payload;
  };
  const uint64_t hash = hashMix(payload.id(), uint64_t{errorSet.id()} << 32);
  return tables_->internType(TypeKind::error_union, hash, matches, [&] {
    TypeNode* node = tables_->newType(TypeKind::error_union);
    node->related = errorSet;
    node->pointer.child = payload;
    return node;
  });
}

Type Pool::errorSetType(std::span<const Name> members) {
  std::vector<Name> sorted(members.begin(), members.end());
  std::ranges::sort(sorted, {}, &Name::id);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());

  uint64_t hash = 0;
  for (const Name member : sorted) hash = hashMix(hash, member.id());
  const auto matches = [&](const TypeNode& node) { return std::ranges::equal(node.errorSet->names, sorted); };
  return tables_->internType(TypeKind::error_set, hash, matches, [&] {
    for (const Name member : members) errorCode(member);
    return tables_->newErrorSetType({.names = arena.copy(sorted)});
  });
}

Type Pool::inferredErrorSetType(Function* owner) {
  return Type(tables_->newErrorSetType({.isInferred = true, .isComplete = false, .owner = owner}));
}

Type Pool::functionType(const Signature& signature) {
  const auto matches = [&](const TypeNode& node) { return isSame(*node.signature, signature); };
  return tables_->internType(TypeKind::function, hashOf(signature), matches, [&] {
    TypeNode* node = tables_->newType(TypeKind::function, kComptimeOnlyLayout);
    node->layout.alignment = target.functionAlignment();
    Signature* lasting = arena.make(signature);
    lasting->parameters = arena.copy(signature.parameters);
    node->signature = lasting;
    return node;
  });
}

Type Pool::tupleType(std::span<const Field> fields) {
  uint64_t hash = 0;
  for (const Field& field : fields) hash = hashMix(hash, field.type.id() | kzig::hashOf(field.value) << 32);
  const auto matches = [&](const TypeNode& node) {
    return std::ranges::equal(node.container->fields, fields, isSameTupleField);
  };
  return tables_->internType(TypeKind::struct_, hash, matches, [&] {
    Container* tuple = arena.make(Container{.index = tables_->containerCount++, .isTuple = true});
    tuple->fields = arena.array<Field>(fields.size());
    for (size_t index = 0; index < fields.size(); ++index) {
      tuple->fields[index] = {.name = name(std::to_string(index)),
                              .type = fields[index].type,
                              .value = fields[index].value,
                              .isComptime = static_cast<bool>(fields[index].value)};
    }
    indexFields(*tuple, false, arena);
    TypeNode* node = tables_->newType(TypeKind::struct_);
    node->length = fields.size();
    node->container = tuple;
    return node;
  });
}

Type Pool::containerType(TypeKind kind, Name typeName, syntax::Location location, ContainerLayout layout) {
  TypeNode* node = tables_->newType(kind);
  node->container = arena.make(Container{
      .index = tables_->containerCount++, .name = typeName, .location = location, .layout = layout});
  const Type type(node);
  if (kind == TypeKind::opaque) layOut(type);
  return type;
}

}  // namespace kzig
