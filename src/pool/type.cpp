#include "pool/type.h"

#include <algorithm>
#include <numeric>

#include "pool/layout.h"
#include "support/arena.h"
#include "support/bug.h"

namespace kzig {
namespace {

/// Up to this many fields, a scan beats a binary search.
constexpr size_t kMaxScannedFields = 12;

template <typename Key>
std::span<const uint32_t> sortFields(std::span<const Field> fields, Key Field::* key, Arena& arena) {
  const std::span<uint32_t> order = arena.array<uint32_t>(fields.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t index) { return (fields[index].*key).id(); });
  return order;
}

/// `order` is empty or comes from `sortFields`.
template <typename Key>
std::optional<uint32_t> findField(std::span<const Field> fields, std::span<const uint32_t> order,
                                  Key Field::* key, Key wanted) {
  if (order.empty()) {
    const auto found = std::ranges::find(fields, wanted, key);
    return found != fields.end() ? std::optional<uint32_t>(found - fields.begin()) : std::nullopt;
  }
  const auto found = std::ranges::lower_bound(order, wanted.id(), {},
                                              [&](uint32_t index) { return (fields[index].*key).id(); });
  return found != order.end() && fields[*found].*key == wanted ? std::optional(*found) : std::nullopt;
}

}  // namespace

bool Type::isAddress() const {
  if (isOptional()) return child().isPointer() && !child().isSlice() && !optionalHasFlag();
  return isPointer() && !isSlice();
}

FloatFormat Type::floatFormat() const {
  switch (bits()) {
    case 16: return FloatFormat::f16;
    case 32: return FloatFormat::f32;
    case 64: return FloatFormat::f64;
    case 80: return FloatFormat::f80;
    default: return FloatFormat::f128;
  }
}

std::span<const Field> Type::fields() const {
  // A tuple's offsets are filled in as soon as they can be.
  if (isTuple()) hasLayout();
  return container().fields;
}

Type Type::backingInt() const {
  if (isInt()) return *this;
  return isContainer() ? container().backingInt : data().related;
}

uint64_t Type::bitSize() const {
  switch (kind()) {
    case TypeKind::array:
    case TypeKind::vector: return (length() + (sentinel() ? 1 : 0)) * child().bitSize();
    case TypeKind::pointer:
    case TypeKind::optional: return size() * 8;
    case TypeKind::struct_:
    case TypeKind::union_:
    case TypeKind::enum_:
    case TypeKind::error_set:
      invariant(static_cast<bool>(backingInt()), "only a container with a backing integer has a bit size");
      return backingInt().bits();
    default: return bits();
  }
}

uint32_t Type::pointeeAlignment() const {
  return pointer().alignment != 0 ? pointer().alignment : child().alignment();
}

bool Type::optionalHasFlag() const {
  const Type payload = child();
  return payload.isPointer() ? payload.pointer().allowsZero : !payload.isErrorSet();
}

Part Type::part(uint64_t index) const {
  switch (kind()) {
    case TypeKind::array:
    case TypeKind::vector: return {child(), index * child().size()};
    case TypeKind::pointer:
      if (index == kPointerPart) return {data().related, 0};
      return {data().extraPart, size() - data().extraPart.size()};
    case TypeKind::optional:
      return index == kPayloadPart ? Part{child(), 0} : Part{data().extraPart, child().size()};
    case TypeKind::error_union: {
      const ErrorUnionOffsets offsets = errorUnionOffsets(*this);
      return index == kPayloadPart ? Part{child(), offsets.payload} : Part{errorSetType(), offsets.error};
    }
    case TypeKind::union_:
      if (index == kTagPart) {
        invariant(container().storesTag() || container().tagType.size() == 0,
                  "the union does not store its tag");
        return {container().tagType, container().tagOffset};
      }
      [[fallthrough]];
    case TypeKind::struct_: {
      const Field& field = fields()[index];
      return {field.type, field.offset};
    }
    default: bug("'" + toText(*this) + "' has no parts");
  }
}

bool ErrorSet::contains(Name name) const {
  return isAny || std::ranges::binary_search(names, name.id(), {}, &Name::id);
}

void indexFields(Container& container, bool hasTags, Arena& arena) {
  if (container.fields.size() <= kMaxScannedFields) return;
  container.byName = sortFields(container.fields, &Field::name, arena);
  if (hasTags) container.byTag = sortFields(container.fields, &Field::value, arena);
}

std::optional<uint32_t> Container::fieldNamed(Name wanted) const {
  return findField(fields, byName, &Field::name, wanted);
}

std::optional<uint32_t> Container::fieldWithTag(Value tag) const {
  return findField(fields, byTag, &Field::value, tag);
}

}  // namespace kzig
