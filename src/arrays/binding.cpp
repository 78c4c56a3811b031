#include "arrays/binding.h"

#include "abi/type_names.h"
#include "arrays/scalar_text.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::arrays {
namespace {

using abi::TypeInfo;
using Kind = ElementType::Kind;

// ---- Values

/// `f32` or `u32` for a foreign number of that kind. Null if it is mere bits.
abi::SharedType declaredNumber(const TypeInfo& type) {
  const abi::SharedType named = type.isForeign ? abi::layoutNamed(type.name) : nullptr;
  return named != nullptr && named->isScalar() && named->size == type.size ? named : nullptr;
}

/// Compilers declare signed integers, bools and enums as unsigned ones, so only floats are told apart.
void checkDtype(const ElementType& declared, const Dtype& dtype) {
  const bool isFloat = declared.kind == Kind::float_;
  if (dtype.kind == 'V' || (dtype.kind == 'f') == isFloat) return;
  throw Failure(fmt::format("expected {}, found {}", isFloat ? "a float" : "an integer", nameOf(dtype)));
}

std::string rawValue(const TypeInfo& type, Array array) {
  if (array.bytes.size() != type.size) {
    throw Failure(fmt::format("expected a value of {} bytes, found {} of {} bytes", type.size,
                              nameOf(array.dtype), array.bytes.size()));
  }
  if (const abi::SharedType declared = declaredNumber(type)) checkDtype(*declared, array.dtype);
  return std::move(array.bytes);
}

Binding checkedValue(const ElementType& layout, std::string bytes) {
  checkValues(layout, bytes);
  return {.bytes = std::move(bytes)};
}

Binding bindValue(const TypeInfo& type, Array array) {
  if (type.layout == nullptr) return {.bytes = rawValue(type, std::move(array))};
  MappedArray mapped(std::move(array), *type.layout);
  if (mapped.count() != 1) throw Failure(fmt::format("expected one value, found {}", mapped.count()));
  return checkedValue(*type.layout, mapped.takeElements(*type.layout));
}

// ---- Buffers

/// What has no size of its own, such as `anyopaque`, is counted in bytes.
abi::SharedType elementOf(const TypeInfo& pointer) {
  if (pointer.layout != nullptr) return pointer.layout;
  if (!pointer.elementSize) return abi::layoutNamed("u8");
  return abi::share({.name = pointer.element, .size = *pointer.elementSize});
}

void checkAddressSpace(const TypeInfo& pointer) {
  if (pointer.addressSpace != AddressSpace::shared && pointer.addressSpace != AddressSpace::local) return;
  throw Failure(fmt::format("the host cannot point into {} memory", pointer.addressSpace));
}

/// A slice ends with its sentinel. A pointer has no length, so anything may follow the sentinel.
void checkSentinel(const TypeInfo& pointer, std::string_view elements) {
  const std::string& sentinel = pointer.sentinel;
  if (elements.ends_with(sentinel)) return;
  if (pointer.kind == TypeInfo::Kind::slice) throw Failure("expected the sentinel as the last element");
  for (size_t offset = 0; offset < elements.size(); offset += sentinel.size()) {
    if (elements.substr(offset).starts_with(sentinel)) return;
  }
  throw Failure("expected the sentinel among the elements");
}

Binding bufferOf(const TypeInfo& pointer, const ElementType& element, MappedArray array) {
  std::string elements = array.takeElements(element);
  const bool hasSentinel = !pointer.sentinel.empty() || pointer.isSpelled("[:") || pointer.isSpelled("[*:");
  if (elements.empty() && (pointer.isSpelled("*") || hasSentinel))
    throw Failure("expected at least one element, found none");
  return {.bytes = std::move(elements),
          .isBuffer = true,
          .isWritable = pointer.isWritable || pointer.isForeign,
          .array = std::move(array)};
}

/// Without a layout, any array will do that holds whole elements.
void checkWholeElements(const ElementType& element, uint64_t bytes) {
  if (bytes % element.size == 0) return;
  throw Failure(fmt::format("expected a multiple of the {} bytes of '{}', found {}", element.size,
                            element.name, bytes));
}

MappedArray mapOnto(const TypeInfo& pointer, const ElementType& element, Array array) {
  if (pointer.layout != nullptr) return {std::move(array), element};
  checkWholeElements(element, array.bytes.size());
  return MappedArray(std::move(array));
}

Binding bindBuffer(const TypeInfo& pointer, Array array) {
  checkAddressSpace(pointer);
  const abi::SharedType element = elementOf(pointer);
  Binding binding = bufferOf(pointer, *element, mapOnto(pointer, *element, std::move(array)));
  checkValues(*element, binding.bytes);
  checkSentinel(pointer, binding.bytes);
  return binding;
}

}  // namespace

Binding bindArray(const TypeInfo& type, Array array) {
  const bool isBuffer = type.pointsToMemory() || (type.isForeign && !array.shape.empty());
  if (!isBuffer) return bindValue(type, std::move(array));
  if (!type.pointsToMemory() && !type.mayBeAddress()) {
    throw Failure(
        fmt::format("expected a value of {} bytes, found an array of shape {}, which is a buffer; a value "
                    "has no dimensions",
                    type.size, shapeText(array.shape)));
  }
  return bindBuffer(type, std::move(array));
}

void checkInPlace(const TypeInfo& type, const Dtype& dtype, const ArrayShape& shape) {
  if (!type.pointsToMemory()) throw Failure("expected a value, found a buffer");
  checkAddressSpace(type);
  const abi::SharedType element = elementOf(type);
  if (type.layout == nullptr) return checkWholeElements(*element, sizeOf(dtype, shape));
  if (hasDeviceLayout(dtype, shape, *element)) return;
  throw Failure(fmt::format(
      "an array on the device must have the very offsets and padding of '{}', which takes {} bytes",
      element->name, element->size));
}

Binding bindZeros(const TypeInfo& type, uint64_t count) {
  checkAddressSpace(type);
  const abi::SharedType element = elementOf(type);
  Binding binding = bufferOf(type, *element, MappedArray(zeroArray(*element, count)));
  const std::string& sentinel = type.sentinel;
  binding.bytes.replace(binding.bytes.size() - sentinel.size(), sentinel.size(), sentinel);
  return binding;
}

Binding bindText(const TypeInfo& type, std::string_view text) {
  if (type.layout != nullptr) return checkedValue(*type.layout, parseScalar(*type.layout, text));
  const abi::SharedType declared = declaredNumber(type);
  if (declared == nullptr) return {.bytes = parseBits(type.size, text)};
  return {.bytes = declared->kind == Kind::float_ ? parseScalar(*declared, text)
                                                  : parseIntegerOfEitherSign(type.size, text)};
}

}  // namespace kzig::arrays
