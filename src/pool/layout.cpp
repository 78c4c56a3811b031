#include "pool/layout.h"

#include <algorithm>
#include <vector>

#include "pool/pool.h"
#include "support/bug.h"

namespace kzig {
namespace {

constexpr uint64_t kTooLarge = UINT64_MAX;

uint64_t addSizes(uint64_t a, uint64_t b) { return a > kTooLarge - b ? kTooLarge : a + b; }

uint64_t multiplySizes(uint64_t a, uint64_t b) { return b != 0 && a > kTooLarge / b ? kTooLarge : a * b; }

uint64_t alignUp(uint64_t size, uint32_t alignment) { return addSizes(size, -size & (alignment - 1)); }

/// The class of a value that holds one of each class.
TypeClass joinClasses(TypeClass a, TypeClass b) {
  if (a == TypeClass::no_values || b == TypeClass::no_values) return TypeClass::no_values;
  if (a == TypeClass::one_value) return b;
  return b == TypeClass::one_value || a == b ? a : TypeClass::mixed;
}

/// Rounds the size up to a stride. A type with no values keeps its alignment but takes no room.
Layout finish(Layout layout) {
  layout.size = layout.typeClass == TypeClass::no_values ? 0 : alignUp(layout.size, layout.alignment);
  return layout;
}

/// Places `part` after what `whole` holds so far, and gives its offset.
uint64_t append(Layout& whole, const Layout& part) {
  const uint64_t offset = alignUp(whole.size, part.alignment);
  whole.size = addSizes(offset, part.size);
  whole.alignment = std::max(whole.alignment, part.alignment);
  whole.typeClass = joinClasses(whole.typeClass, part.typeClass);
  return offset;
}

Layout layoutOf(const Field& field) {
  Layout layout = field.type.layout();
  if (field.alignment != 0) layout.alignment = field.alignment;
  return layout;
}

Layout arrayLayout(Type array) {
  const Layout& element = array.child().layout();
  const uint64_t count = addSizes(array.length(), array.sentinel() ? 1 : 0);
  return {multiplySizes(count, element.size), element.alignment,
          count == 0 ? TypeClass::one_value : element.typeClass};
}

Layout optionalLayout(Type optional) {
  Layout layout = optional.child().layout();
  if (layout.typeClass == TypeClass::no_values) return {0, layout.alignment, TypeClass::one_value};
  if (optional.optionalHasFlag()) append(layout, {.size = 1});
  return finish(layout);
}

/// The more strictly aligned part comes first, and the payload in a tie.
Layout errorUnionLayout(Type errorUnion, ErrorUnionOffsets& offsets) {
  const Layout& error = errorUnion.errorSetType().layout();
  Layout payload = errorUnion.child().layout();
  if (payload.typeClass == TypeClass::no_values) payload.typeClass = TypeClass::one_value;

  Layout layout = kOneValueLayout;
  const bool errorIsFirst = error.alignment > payload.alignment;
  if (errorIsFirst) offsets.error = append(layout, error);
  offsets.payload = append(layout, payload);
  if (!errorIsFirst) offsets.error = append(layout, error);
  return finish(layout);
}

/// Fields stay in order, and one of no size adds no padding.
Layout tupleLayout(Container& tuple) {
  Layout layout = kOneValueLayout;
  Layout emptyFields = kOneValueLayout;
  for (Field& field : tuple.fields) {
    if (!field.isComptime)
      field.offset = append(field.type.size() == 0 ? emptyFields : layout, layoutOf(field));
  }
  append(layout, emptyFields);
  return finish(layout);
}

/// Where the layout is automatic, fields go in order of falling alignment.
Layout structLayout(Container& container) {
  std::vector<Field*> stored;
  for (Field& field : container.fields) {
    if (!field.isComptime) stored.push_back(&field);
  }
  if (container.layout == ContainerLayout::automatic) {
    std::ranges::sort(stored, [](const Field* a, const Field* b) {
      const uint32_t first = layoutOf(*a).alignment;
      const uint32_t second = layoutOf(*b).alignment;
      return first != second ? first > second : a < b;
    });
  }
  Layout layout = kOneValueLayout;
  for (Field* field : stored) field->offset = append(layout, layoutOf(*field));
  return finish(layout);
}

/// The room that all fields of a union share. The size is not rounded, since a tag may use the padding.
Layout overlayFields(Container& container) {
  Layout overlay = kOneValueLayout;
  uint32_t possibleFields = 0;
  for (uint32_t index = 0; index < container.fields.size(); ++index) {
    const Layout field = layoutOf(container.fields[index]);
    overlay.alignment = std::max(overlay.alignment, field.alignment);
    if (field.typeClass == TypeClass::no_values) continue;
    overlay.size = std::max(overlay.size, field.size);
    overlay.typeClass = joinClasses(overlay.typeClass, field.typeClass);
    container.onlyField = ++possibleFields == 1 ? std::optional(index) : std::nullopt;
  }
  if (possibleFields == 0) overlay.typeClass = TypeClass::no_values;
  if (possibleFields > 1 && overlay.typeClass == TypeClass::one_value) overlay.typeClass = TypeClass::runtime;
  return overlay;
}

/// The more strictly aligned part comes first, and the tag in a tie.
Layout unionLayout(Container& container) {
  const Layout payload = overlayFields(container);
  if (!container.storesTag()) return finish(payload);

  const Layout& tag = container.tagType.layout();
  Layout layout = kOneValueLayout;
  const bool tagIsFirst = tag.alignment >= payload.alignment;
  if (tagIsFirst) container.tagOffset = append(layout, tag);
  const uint64_t payloadOffset = append(layout, payload);
  if (!tagIsFirst) container.tagOffset = append(layout, tag);
  for (Field& field : container.fields) field.offset = payloadOffset;
  return finish(layout);
}

/// Sets the fields' bit offsets, and gives the width of the whole.
uint64_t packFields(Type packed) {
  uint64_t bits = 0;
  for (Field& field : packed.container().fields) {
    field.offset = packed.is(TypeKind::struct_) ? bits : 0;
    bits = std::max(bits, field.offset + field.type.bitSize());
  }
  return bits;
}

Layout containerLayout(Type type) {
  Container& container = type.container();
  if (container.backingInt) return container.backingInt.layout();
  if (container.isTuple) return tupleLayout(container);
  if (type.is(TypeKind::struct_)) return structLayout(container);
  return type.is(TypeKind::union_) ? unionLayout(container) : kNoValuesLayout;
}

}  // namespace

Layout vectorLayout(const Target& target, uint32_t length, Type element) {
  constexpr uint64_t kMaxAlignment = uint64_t{1} << 31;
  const auto bits = static_cast<uint32_t>(element.bitSize());
  const uint64_t size =
      element.isFloat() ? target.floatVectorSize(bits, length) : target.vectorSize(bits, length);
  const uint64_t alignment =
      element.isFloat() ? target.floatVectorAlignment(bits, length) : target.vectorAlignment(bits, length);
  return {size, static_cast<uint32_t>(std::min(alignment, kMaxAlignment)),
          size == 0 ? TypeClass::one_value : TypeClass::runtime};
}

ErrorUnionOffsets errorUnionOffsets(Type errorUnion) {
  ErrorUnionOffsets offsets;
  errorUnionLayout(errorUnion, offsets);
  return offsets;
}

bool Type::hasLayout() const {
  if (data().hasLayout) return true;
  const auto isReady = [](const Field& field) { return field.isComptime || field.type.hasLayout(); };
  const bool canDerive =
      isContainer() ? isTuple() && std::ranges::all_of(container().fields, isReady) : child().hasLayout();
  if (canDerive) deriveLayout();
  return canDerive;
}

void Type::deriveLayout() const {
  if (isArray()) {
    data().layout = arrayLayout(*this);
  } else if (isOptional()) {
    data().layout = optionalLayout(*this);
  } else if (isErrorUnion()) {
    ErrorUnionOffsets offsets;
    data().layout = errorUnionLayout(*this, offsets);
  } else if (isTuple()) {
    data().layout = containerLayout(*this);
    container().isLaidOut = true;
  } else {
    bug("the layout of '" + toText(*this) + "' is read before it is resolved");
  }
  data().hasLayout = true;
}

void Pool::layOut(Type type) {
  Container& container = type.container();
  if (type.isPacked()) {
    const uint64_t bits = packFields(type);
    if (!container.backingInt) container.backingInt = intType(std::min<uint64_t>(bits, UINT32_MAX), false);
  }
  type.data().layout = containerLayout(type);
  type.data().hasLayout = true;
  indexFields(container, type.is(TypeKind::enum_) || container.tagType, arena);
  container.isLaidOut = true;
}

}  // namespace kzig
