#include "arrays/element_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "arrays/python_literal.h"
#include "support/failure.h"
#include "support/split_join.h"

namespace kzig::arrays {
namespace {

using Kind = ElementType::Kind;

/// `path` leads from the element to the part that does not match, such as `.position.x`.
[[noreturn]] void refuse(const std::string& path, const std::string& problem) {
  throw Failure(path.empty() ? problem : fmt::format("field '{}': {}", path.substr(1), problem));
}

/// Adds the ranges of a part that starts at these offsets.
void append(ElementMap& whole, const ElementMap& part, uint64_t arrayOffset, uint64_t deviceOffset) {
  for (ElementMap::Range range : part.ranges) {
    range.arrayOffset += arrayOffset;
    range.deviceOffset += deviceOffset;
    ElementMap::Range* last = whole.ranges.empty() ? nullptr : &whole.ranges.back();
    const bool areBytes = last != nullptr && !last->repeated && !range.repeated;
    if (areBytes && last->arrayOffset + last->size == range.arrayOffset &&
        last->deviceOffset + last->size == range.deviceOffset) {
      last->size += range.size;
    } else {
      whole.ranges.push_back(range);
    }
  }
}

/// Whether the parts lie in the same order on both sides.
bool keepsOrder(const ElementMap& map) {
  const auto isInOrder = [](const ElementMap::Range& range) {
    return !range.repeated || keepsOrder(*range.repeated);
  };
  return std::ranges::is_sorted(map.ranges, {}, &ElementMap::Range::deviceOffset) &&
         std::ranges::all_of(map.ranges, isInOrder);
}

/// Unlike the identity, such a map may skip padding.
bool movesNothing(const ElementMap& map) {
  const auto stays = [](const ElementMap::Range& range) {
    return range.arrayOffset == range.deviceOffset && (!range.repeated || movesNothing(*range.repeated));
  };
  return map.arraySize == map.deviceSize && std::ranges::all_of(map.ranges, stays);
}

/// Calls `copy` with the offsets and size of each piece of `count` elements that start at these offsets.
template <typename Copy>
void forEachPiece(const ElementMap& map, uint64_t count, uint64_t arrayOffset, uint64_t deviceOffset,
                  const Copy& copy) {
  for (uint64_t index = 0; index < count; ++index) {
    for (const ElementMap::Range& range : map.ranges) {
      const uint64_t inArray = arrayOffset + index * map.arraySize + range.arrayOffset;
      const uint64_t onDevice = deviceOffset + index * map.deviceSize + range.deviceOffset;
      if (range.repeated) {
        forEachPiece(*range.repeated, range.size, inArray, onDevice, copy);
      } else {
        copy(inArray, onDevice, range.size);
      }
    }
  }
}

ElementMap match(const Dtype& dtype, const ArrayShape& shape, const ElementType& type,
                 const std::string& path);

// ---- Records

/// The value of a name's literal. Of a pair, the first is only a title.
std::string plainName(const std::string& spelling) {
  const std::optional<PythonLiteral> literal = parsePythonLiteral(spelling);
  if (!literal) return spelling;
  const PythonLiteral& name = literal->items.empty() ? *literal : literal->items.back();
  return name.kind == PythonLiteral::Kind::string ? name.text() : spelling;
}

struct NamedField {
  std::string name;
  uint64_t offset = 0;
  const RecordField* field = nullptr;
};

std::vector<NamedField> namedFields(const Dtype& record) {
  std::vector<NamedField> fields;
  uint64_t offset = 0;
  for (const RecordField& field : record.fields) {
    if (!field.isPadding() && field.size() != 0) fields.push_back({plainName(field.name), offset, &field});
    offset += field.size();
  }
  return fields;
}

/// For each field of the struct, the name of the record's field that it takes. A tuple has no names, and
/// numpy's `f0`, `f1` and so on are none either, so these go in order.
std::vector<std::string> wantedNames(const std::vector<NamedField>& given, const ElementType& type) {
  std::vector<std::string> names;
  for (const ElementField& field : type.fields) names.push_back(plainName(quotePython(field.name)));
  for (size_t index = 0; index < given.size(); ++index) {
    const bool isNameless = type.isTuple || given[index].name == fmt::format("f{}", index);
    if (!isNameless || std::ranges::count(names, given[index].name) != 0) return names;
  }
  for (size_t index = 0; index < std::min(given.size(), names.size()); ++index)
    names[index] = given[index].name;
  return names;
}

/// Such as `record (x: float32, corners: uint8 (4,))`.
std::string dtypeText(const Dtype& dtype) {
  if (dtype.fields.empty()) return nameOf(dtype);
  std::vector<std::string> texts;
  for (const NamedField& named : namedFields(dtype)) {
    const ArrayShape& shape = named.field->shape;
    texts.push_back(fmt::format("{}: {}{}", named.name, dtypeText(named.field->dtype),
                                shape.empty() ? "" : " " + shapeText(shape)));
  }
  return fmt::format("record ({})", join(texts, ", "));
}

ElementMap matchRecord(const Dtype& record, const ElementType& type, const std::string& path) {
  const std::vector<NamedField> given = namedFields(record);
  const std::vector<std::string> names = wantedNames(given, type);
  ElementMap map = {record.size, type.size};
  for (size_t index = 0; index < names.size(); ++index) {
    const ElementField& field = type.fields[index];
    const auto found = std::ranges::find(given, names[index], &NamedField::name);
    if (found == given.end()) {
      refuse(path, fmt::format("{} lacks the field '{}' of '{}'", dtypeText(record), field.name, type.name));
    }
    const std::string fieldPath = fmt::format("{}.{}", path, field.name);
    const ElementMap part = match(found->field->dtype, found->field->shape, *field.type, fieldPath);
    if (part.arraySize != found->field->size()) {
      refuse(fieldPath, fmt::format("expected one '{}', found {} of shape {}", field.type->name,
                                    dtypeText(found->field->dtype), shapeText(found->field->shape)));
    }
    append(map, part, found->offset, field.offset);
  }
  for (const NamedField& field : given) {
    if (std::ranges::count(names, field.name) != std::ranges::count(given, field.name, &NamedField::name)) {
      refuse(path, fmt::format("'{}' has no place for the field '{}' of {}", type.name, field.name,
                               dtypeText(record)));
    }
  }
  return map;
}

// ---- A type as a block of items of one dtype

struct Block {
  /// For items that follow one another without the type's padding, in order of declaration.
  ElementMap map;
  ArrayShape axes = {};
  /// Those of the items that would fill the type, with its padding and sentinels.
  ArrayShape paddedAxes = {};
  /// The items are pieces of wider numbers, which a longer row would not show.
  bool splitsScalars = false;
};

Block blockOf(const Dtype& dtype, const ElementType& type, const std::string& path);

Block arrayBlock(const Dtype& dtype, const ElementType& type, const std::string& path) {
  Block block = blockOf(dtype, type.element(), path);
  const ElementMap element = std::move(block.map);
  block.map = {sizeOf({.size = element.arraySize}, {type.length}), type.size};
  if (element.isIdentity()) {
    append(block.map, ElementMap::identity(block.map.arraySize), 0, 0);
  } else {
    block.map.ranges.push_back({.size = type.length, .repeated = std::make_shared<ElementMap>(element)});
  }
  block.axes.insert(block.axes.begin(), type.length);
  block.paddedAxes.insert(block.paddedAxes.begin(), type.size / element.deviceSize);
  return block;
}

/// Fields of one shape add an axis, as the elements of an array do. Any others make one long row.
Block structBlock(const Dtype& dtype, const ElementType& type, const std::string& path) {
  std::vector<Block> parts;
  Block block = {.map = {0, type.size}};
  for (const ElementField& field : type.fields) {
    const Block& part =
        parts.emplace_back(blockOf(dtype, *field.type, fmt::format("{}.{}", path, field.name)));
    append(block.map, part.map, block.map.arraySize, field.offset);
    block.map.arraySize += part.map.arraySize;
    block.splitsScalars |= part.splitsScalars;
  }
  const auto combine = [&](ArrayShape Block::* member, uint64_t size) -> ArrayShape {
    ArrayShape axes = parts.front().*member;
    const bool isUniform =
        std::ranges::all_of(parts, [&](const Block& part) { return part.*member == axes; });
    axes.insert(axes.begin(), parts.size());
    return isUniform && sizeOf(dtype, axes) == size ? axes : ArrayShape{size / dtype.size};
  };
  block.axes = combine(&Block::axes, block.map.arraySize);
  block.paddedAxes = combine(&Block::paddedAxes, type.size);
  return block;
}

Block leafBlock(const Dtype& dtype, const ElementType& type, const std::string& path) {
  const ElementMap whole = ElementMap::identity(type.size);
  const std::optional<Dtype> wanted = scalarDtype(type);
  if (wanted && wanted->kind == dtype.kind && wanted->size == dtype.size) return {whole};
  const bool isWideNumber = !wanted && type.kind != Kind::bytes;
  if (isWideNumber && dtype.kind == 'u' && type.size % dtype.size == 0) {
    const ArrayShape words = {type.size / dtype.size};
    return {whole, words, words, true};
  }
  if (wanted) refuse(path, fmt::format("expected dtype {}, found {}", nameOf(*wanted), dtypeText(dtype)));
  refuse(path,
         fmt::format("numpy has no dtype for '{}'; expected its bytes as V{}{}, found {}", type.name,
                     type.size, isWideNumber ? " or as a row of unsigned words" : "", dtypeText(dtype)));
}

Block blockOf(const Dtype& dtype, const ElementType& type, const std::string& path) {
  const bool isRecord = !dtype.fields.empty();
  // numpy saves the floats that it does not know, such as bfloat16, as void.
  const bool takesRawBytes = type.kind != Kind::float_ || type.bits > 64;
  if (dtype.kind == 'V' && !isRecord && dtype.size == type.size && takesRawBytes) {
    return {ElementMap::identity(type.size)};
  }
  if (type.kind == Kind::array) return arrayBlock(dtype, type, path);
  if (type.kind != Kind::struct_) return leafBlock(dtype, type, path);
  return isRecord ? Block{matchRecord(dtype, type, path)} : structBlock(dtype, type, path);
}

// ---- Shapes

/// The number of items in the last axis, in the last two, and so on. An axis of one item adds nothing.
std::vector<uint64_t> spansOf(const ArrayShape& shape) {
  std::vector<uint64_t> spans = {1};
  for (size_t axis = shape.size(); axis-- != 0;) {
    if (shape[axis] != 1) spans.push_back(spans.back() * shape[axis]);
  }
  return spans;
}

/// How the last axes of an array relate to those of an element.
enum class Fit : uint8_t {
  none,
  /// They are the same, or the array joins some of the element's.
  exact,
  /// The array divides some of the element's, as `(4, 4)` does 16.
  divided,
  /// One axis of the array runs through several elements.
  run,
};

Fit fitOf(const ArrayShape& shape, const ArrayShape& axes) {
  const std::vector<uint64_t> wanted = spansOf(axes);
  std::vector<uint64_t> given = spansOf(shape);
  const auto covering = std::ranges::lower_bound(given, wanted.back());
  if (wanted.back() == 0 || covering == given.end() || *covering % wanted.back() != 0) return Fit::none;
  const bool isRun = *covering != wanted.back();
  given.erase(covering, given.end());
  given.push_back(wanted.back());
  if (std::ranges::includes(wanted, given)) return isRun ? Fit::run : Fit::exact;
  return !isRun && std::ranges::includes(given, wanted) ? Fit::divided : Fit::none;
}

/// Whether the element's axes come first, as in the `(3, 600)` of 600 points. Vectors are exempt, since the
/// rows of a matrix of any height are commonly read a vector at a time.
bool looksTransposed(const ArrayShape& shape, const ArrayShape& axes, const ElementType& type) {
  return !type.isVector && shape.size() > axes.size() &&
         std::is_permutation(axes.begin(), axes.end(), shape.begin());
}

ElementMap match(const Dtype& dtype, const ArrayShape& shape, const ElementType& type,
                 const std::string& path) {
  const bool isComposite = type.kind == Kind::array || type.kind == Kind::struct_;
  if (dtype.kind == 'c' && isComposite) {
    ArrayShape pairs = shape;
    pairs.push_back(2);
    try {
      return match({'f', dtype.size / 2}, pairs, type, path);
    } catch (const Failure& error) {
      throw Failure(fmt::format("{} ({} counts as a row of two floats)", error.what(), nameOf(dtype)));
    }
  }

  Block block = blockOf(dtype, type, path);
  if (block.axes.empty() || sizeOf(dtype, shape) == 0) {
    return block.map.arraySize == 0 ? ElementMap::identity(type.size) : std::move(block.map);
  }
  const bool isPadded = dtype.fields.empty() && block.map.arraySize != type.size;
  // The order of a reordered struct's bytes is the compiler's own.
  const bool mayShowPadding = isPadded && keepsOrder(block.map);
  if (mayShowPadding && fitOf(shape, block.paddedAxes) == Fit::exact) return ElementMap::identity(type.size);

  const Fit fit = fitOf(shape, block.axes);
  const bool isDense = !isPadded && !block.splitsScalars;
  const bool isPlainRun = fit == Fit::run && !looksTransposed(shape, block.axes, type);
  if (fit == Fit::exact || (isDense && (fit == Fit::divided || isPlainRun))) return std::move(block.map);
  const std::string padded =
      mayShowPadding ? fmt::format(", or {} with the padding", shapeText(block.paddedAxes)) : "";
  refuse(path, fmt::format("expected a shape that ends in {} for '{}'{}; found {} of shape {}",
                           shapeText(block.axes), type.name, padded, dtypeText(dtype), shapeText(shape)));
}

}  // namespace

bool hasDeviceLayout(const Dtype& dtype, const ArrayShape& shape, const ElementType& type) {
  return movesNothing(match(dtype, shape, type, ""));
}

MappedArray::MappedArray(Array array) : array_(std::move(array)) {}

MappedArray::MappedArray(Array array, const ElementType& type)
    : array_(std::move(array)), map_(match(array_.dtype, array_.shape, type, "")) {}

std::string MappedArray::takeElements(const ElementType& type) {
  if (map_.isIdentity()) return std::move(array_.bytes);
  std::string elements = zeroElements(type, count());
  forEachPiece(map_, count(), 0, 0, [&](uint64_t inArray, uint64_t onDevice, uint64_t size) {
    std::memcpy(&elements[onDevice], &array_.bytes[inArray], size);
  });
  return elements;
}

Array MappedArray::withElements(std::string elements) && {
  if (map_.isIdentity()) {
    array_.bytes = std::move(elements);
  } else {
    copyPieces(elements, array_.bytes.data());
  }
  return std::move(array_);
}

void MappedArray::copyElements(std::string_view elements, std::span<char> bytes) const {
  const uint64_t size = sizeOf(array_.dtype, array_.shape);
  if (bytes.size() != size) throw Failure(fmt::format("the array has {} bytes, not {}", size, bytes.size()));
  const bool isIdentity = map_.isIdentity();
  // Otherwise the array's own bytes give the padding.
  std::ranges::copy(isIdentity ? elements : std::string_view(array_.bytes), bytes.begin());
  if (!isIdentity) copyPieces(elements, bytes.data());
}

void MappedArray::copyPieces(std::string_view elements, char* bytes) const {
  forEachPiece(map_, count(), 0, 0, [&](uint64_t inArray, uint64_t onDevice, uint64_t size) {
    std::memcpy(bytes + inArray, &elements[onDevice], size);
  });
}

}  // namespace kzig::arrays
