#pragma once

#include <string>
#include <vector>

#include "pool/pool.h"

namespace kzig {

/// A pool for x86_64, with short ways to make types.
struct PoolFixture {
  Target target;
  NameTable names;
  Pool pool{target, names};

  Type uint(uint32_t bits) { return pool.intType(bits, false); }
  Type pointerTo(Type child) { return pool.pointerType({.child = child}); }
  Value byte(uint8_t value) { return pool.integer(pool.u8, value); }

  /// A container that is not laid out yet, with fields named `f0`, `f1` and so on.
  Type declare(TypeKind kind, std::vector<Field> fields,
               ContainerLayout layout = ContainerLayout::automatic) {
    const Type type = pool.containerType(kind, pool.name("T"), {}, layout);
    for (size_t index = 0; index < fields.size(); ++index)
      fields[index].name = pool.name("f" + std::to_string(index));
    type.container().fields = pool.arena.copy(fields);
    return type;
  }

  static std::vector<Field> fieldsOf(const std::vector<Type>& types) {
    std::vector<Field> fields;
    fields.reserve(types.size());
    for (const Type type : types) fields.push_back({.type = type});
    return fields;
  }

  Type structOf(const std::vector<Type>& types, ContainerLayout layout = ContainerLayout::automatic) {
    const Type type = declare(TypeKind::struct_, fieldsOf(types), layout);
    pool.layOut(type);
    return type;
  }

  Type enumOf(Type backing, size_t count) {
    const Type type = declare(TypeKind::enum_, std::vector<Field>(count));
    type.container().backingInt = backing;
    for (size_t index = 0; index < count; ++index)
      type.container().fields[index].value = pool.integer(type, index);
    pool.layOut(type);
    return type;
  }

  /// `tagBacking` is no type for a union with no tag.
  Type unionOf(Type tagBacking, const std::vector<Type>& types) {
    const Type type = declare(TypeKind::union_, fieldsOf(types));
    if (tagBacking) {
      const Type tag = type.container().tagType = enumOf(tagBacking, types.size());
      for (size_t index = 0; index < types.size(); ++index)
        type.container().fields[index].value = tag.fields()[index].value;
    }
    pool.layOut(type);
    return type;
  }
};

}  // namespace kzig
