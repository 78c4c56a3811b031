/// Values as source text. `depth` is the number of levels of aggregates that are still shown.

#include <algorithm>
#include <vector>

#include "pool/symbol.h"
#include "pool/type.h"
#include "support/format.h"
#include "support/split_join.h"
#include "support/text.h"

namespace kzig {
namespace {

constexpr uint32_t kMessageDepth = 3;
constexpr uint64_t kMaxItems = 100;
constexpr uint64_t kMaxStringBytes = 256;
constexpr std::string_view kHidden = ".{ ... }";

std::string valueText(Value value, uint32_t depth);

std::string integerText(Value value) {
  const Type type = value.type();
  if (type.isBool()) return value.toBool() ? "true" : "false";
  if (type.isPacked()) return fmt::format("@bitCast(@as({}, {}))", type.backingInt(), value.toInt());
  if (!type.is(TypeKind::enum_)) return toText(value.toInt());
  const std::optional<uint32_t> field = type.container().fieldWithTag(value);
  return field ? fmt::format(".{}", type.fields()[*field].name)
               : fmt::format("@fromBackingInt({})", value.toInt());
}

/// The string literal for an array of bytes; none for any other value.
std::optional<std::string> stringText(Value value) {
  const std::optional<std::string_view> bytes = value.bytes();
  if (!bytes || bytes->empty() || !value.type().isArray()) return std::nullopt;
  if (bytes->size() < kMaxStringBytes) return quoteString(*bytes);
  if (value.repeated()) return std::nullopt;
  return quoteString(bytes->substr(0, kMaxStringBytes)) +
         (bytes->size() > kMaxStringBytes ? " (truncated)" : "");
}

std::string itemText(Value whole, uint64_t index, uint32_t depth) {
  if (const Value element = whole.repeated()) return valueText(element, depth);
  if (const std::optional<std::string_view> bytes = whole.bytes()) {
    return std::to_string(static_cast<uint8_t>((*bytes)[index]));
  }
  return valueText(whole.parts()[index], depth);
}

std::string aggregateText(Value value, uint32_t depth) {
  if (depth == 0) return std::string(kHidden);
  if (const std::optional<std::string> literal = stringText(value)) return *literal + ".*";

  const Type type = value.type();
  const bool hasNames = type.isContainer() && !type.isTuple();
  const uint64_t count = hasNames ? type.fields().size() : type.length();
  std::vector<std::string> items;
  for (uint64_t index = 0; index < std::min(count, kMaxItems); ++index) {
    const std::string item = itemText(value, index, depth - 1);
    items.push_back(
        hasNames ? fmt::format(".{} = {}", quoteIdentifier(type.fields()[index].name.text()), item) : item);
  }
  if (count > kMaxItems) items.emplace_back("...");
  const bool isTight = count == 0 || (count == 1 && !hasNames);
  return fmt::format(".{{{0}{1}{0}}}", isTight ? "" : " ", join(items, ", "));
}

std::string unionText(Value value, uint32_t depth) {
  if (depth == 0) return std::string(kHidden);
  const std::string payload = valueText(value.payload(), depth - 1);
  if (value.activeField() == Value::kRawBytes) {
    return fmt::format("@bitCast(@as({}, {}))", value.payload().type(), payload);
  }
  return fmt::format(".{{ .{} = {} }}", value.type().fields()[value.activeField()].name, payload);
}

/// An expression that names some part of an object, and how far past that part's start a pointer points.
struct Place {
  std::string text;
  Type type;
  uint64_t offset = 0;
};

/// The part of `place` that holds all of a `pointee` at its offset. Of a union's fields, the first that fits.
std::optional<Place> stepInto(const Place& place, Type pointee) {
  const Type type = place.type;
  if (!type.hasLayout() || type.isPacked() || type.is(TypeKind::enum_)) return std::nullopt;
  const uint64_t size = pointee.hasLayout() ? pointee.size() : 0;
  const auto enter = [&](uint64_t index, const std::string& text) -> std::optional<Place> {
    const Part part = type.part(index);
    const uint64_t offset = place.offset - part.offset;
    if (offset >= part.type.size() || size > part.type.size() - offset) return std::nullopt;
    return Place{text, part.type, offset};
  };

  if (type.isArray() && type.child().size() != 0) {
    const uint64_t index = place.offset / type.child().size();
    const Place element = {fmt::format("{}[{}]", place.text, index), type.child(),
                           place.offset % type.child().size()};
    const bool spansElements = size > element.type.size();
    return place.offset < type.size() && !(spansElements && index == 0) ? std::optional(element)
                                                                        : std::nullopt;
  }
  if (type.isOptional()) return enter(Type::kPayloadPart, place.text + ".?");
  if (type.isErrorUnion())
    return enter(Type::kPayloadPart, fmt::format("({} catch unreachable)", place.text));
  if (type.isSlice()) {
    const std::optional<Place> start = enter(Type::kPointerPart, place.text + ".ptr");
    return start ? start : enter(Type::kLengthPart, place.text + ".len");
  }
  for (size_t index = 0; type.isContainer() && index < type.fields().size(); ++index) {
    const Field& field = type.fields()[index];
    if (field.isComptime) continue;
    const std::string selector =
        type.isTuple() ? fmt::format("[{}]", index) : "." + quoteIdentifier(field.name.text());
    if (std::optional<Place> inner = enter(index, place.text + selector)) return inner;
  }
  return std::nullopt;
}

Place baseOf(const Address& address, Type pointee, uint32_t depth) {
  if (address.global != nullptr)
    return {std::string(address.global->name.text()), address.global->type, address.offset};
  if (address.function != nullptr)
    return {std::string(address.function->name.text()), pointee, address.offset};
  if (!address.constant) return {"(comptime alloc)", pointee, address.offset};

  const Type type = address.constant.type();
  const std::string content = valueText(address.constant, depth);
  const bool needsType = address.base == Address::Base::constant;
  return {needsType ? fmt::format("@as({}, {})", type, content) : content, type, address.offset};
}

std::string pointerText(Value value, uint32_t depth) {
  const Address& address = value.address();
  const Type type = value.type();
  if (address.base == Address::Base::integer)
    return fmt::format("@as({}, @ptrFromInt({:#x}))", type, address.offset);
  if (address.constant && address.offset == 0 && address.constant.kind() == ValueKind::aggregate) {
    const std::optional<std::string> literal = depth != 0 ? stringText(address.constant) : std::nullopt;
    return literal ? *literal : "&" + valueText(address.constant, depth);
  }

  const bool isMany = type.isManyPointer();
  Place place = baseOf(address, type.child(), depth);
  while (place.offset != 0 || (!isMany && place.type != type.child())) {
    std::optional<Place> inner = stepInto(place, type.child());
    if (!inner) break;
    place = std::move(*inner);
  }
  if (place.offset != 0) {
    return fmt::format("@as({}, @ptrFromInt(@intFromPtr(&{}) + {}))", type, place.text, place.offset);
  }
  if (isMany || place.type != type.child()) return fmt::format("@as({}, @ptrCast(&{}))", type, place.text);
  return "&" + place.text;
}

std::string sliceText(Value value, uint32_t depth) {
  const std::string length = depth != 0 ? valueText(value.parts()[Type::kLengthPart], depth) : "(...)";
  return fmt::format("{}[0..{}]", valueText(value.parts()[Type::kPointerPart], depth), length);
}

std::string functionText(const Function& function) {
  if (function.isExtern()) return fmt::format("(extern '{}')", function.external.name);
  const std::string_view qualified = function.name.text();
  return fmt::format("(function '{}')", qualified.substr(qualified.rfind('.') + 1));
}

std::string valueText(Value value, uint32_t depth) {
  switch (value.kind()) {
    case ValueKind::type: return toText(value.asType());
    case ValueKind::undefined: return "undefined";
    case ValueKind::unit: return "{}";
    case ValueKind::null: return "null";
    case ValueKind::integer: return integerText(value);
    case ValueKind::float_: return value.toFloat().toText(value.type().floatFormat());
    case ValueKind::enum_literal: return fmt::format(".{}", value.name());
    case ValueKind::error: return fmt::format("error.{}", value.name());
    case ValueKind::wrapped: return valueText(value.payload(), depth);
    case ValueKind::pointer: return pointerText(value, depth);
    case ValueKind::aggregate:
      return value.type().isSlice() ? sliceText(value, depth) : aggregateText(value, depth);
    case ValueKind::union_: return unionText(value, depth);
    case ValueKind::function: break;
  }
  return functionText(value.function());
}

}  // namespace

std::string toText(Value value) { return value ? valueText(value, kMessageDepth) : "(no value)"; }

std::string toShallowText(Value value) { return valueText(value, 1); }

}  // namespace kzig
