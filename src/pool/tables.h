#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "pool/nodes.h"
#include "pool/pool.h"
#include "support/hash.h"
#include "support/intern_table.h"

namespace kzig {

/// What the pool has made so far.
struct Pool::Tables {
  /// Integer types up to this width are found without hashing.
  static constexpr uint32_t kMaxCommonBits = 128;

  explicit Tables(Pool& owner) : pool(owner) {}

  template <typename Node>
  Node* newNode(ValueKind kind, Type type) {
    Node* node = pool.arena.make(Node());
    node->type = static_cast<const TypeNode*>(type.node());
    node->id = nodeCount++;
    node->kind = kind;
    return node;
  }

  TypeNode* newType(TypeKind kind) {
    auto* node = newNode<TypeNode>(ValueKind::type, pool.typeType);
    node->typeKind = kind;
    return node;
  }

  /// A type whose layout depends on no other's.
  TypeNode* newType(TypeKind kind, const Layout& layout) {
    TypeNode* node = newType(kind);
    node->layout = layout;
    node->hasLayout = true;
    return node;
  }

  TypeNode* newIntType(uint32_t bits, bool isSigned);
  TypeNode* newFloatType(uint32_t bits, uint32_t size, uint32_t alignment);
  TypeNode* newErrorSetType(const ErrorSet& set);

  /// The value of this kind and type whose node `matches`. If there is none, `fill` completes a new node.
  template <typename Node, typename Matches, typename Fill>
  Value internValue(ValueKind kind, Type type, uint64_t contentHash, const Matches& matches,
                    const Fill& fill) {
    const uint64_t hash = hashMix(hashMix(static_cast<uint64_t>(kind) << 32, type.id()), contentHash);
    return Value(values.intern(
        hash,
        [&](const ValueNode& node) {
          return node.type == type.node() && node.kind == kind && matches(static_cast<const Node&>(node));
        },
        [&] {
          Node* node = newNode<Node>(kind, type);
          fill(*node);
          return node;
        }));
  }

  /// The type of this kind whose node `matches`. If there is none, `create` makes the node.
  template <typename Matches, typename Create>
  Type internType(TypeKind kind, uint64_t contentHash, const Matches& matches, const Create& create) {
    return Type(types.intern(
        hashMix(contentHash, static_cast<uint64_t>(kind)),
        [&](const TypeNode& node) { return node.typeKind == kind && matches(node); }, create));
  }

  Value internInteger(Type type, const BigInt& value);
  Value internName(ValueKind kind, Type type, Name name);
  Value internFunction(Type type, Function& function);
  Value internPayload(ValueKind kind, Type type, uint32_t activeField, Value payload);
  /// Each takes content that fits no earlier form.
  Value internBytes(Type type, std::string_view bytes);
  Value internParts(Type type, std::span<const Value> parts);

  Pool& pool;
  InternTable<const TypeNode> types;
  InternTable<const ValueNode> values;
  uint32_t nodeCount = 0;
  uint32_t containerCount = 0;
  uint32_t functionCount = 0;
  uint32_t globalCount = 0;

  /// By signedness, then width.
  std::array<std::array<Type, kMaxCommonBits + 1>, 2> commonInts;
  std::array<Type, static_cast<size_t>(FloatFormat::f128) + 1> floats;
  std::array<Type, static_cast<size_t>(CType::c_longdouble) + 1> cTypes;

  std::vector<Name> errorNames;
  /// By `Name::id`; 0 for a name that is no error's.
  std::vector<uint32_t> errorCodes;
};

/// Tells "no value" from every value.
inline uint64_t hashOf(Value value) { return value ? uint64_t{value.id()} + 1 : 0; }

}  // namespace kzig
