#include "codegen/stored_parts.h"

#include <algorithm>

namespace kzig::codegen {
namespace {

/// What stands for null in the place of a payload that has a spare value.
Value spareValue(Pool& pool, Type payload) {
  if (payload.isErrorSet()) return pool.integer(payload.backingInt(), 0);
  const Type start = payload.isSlice() ? payload.part(Type::kPointerPart).type : payload;
  const Value null = pool.pointer(start, {.offset = pool.target.nullAddress(start.pointer().space)});
  return payload.isSlice() ? pool.slice(payload, null, pool.usizeValue(0)) : null;
}

class PartList {
 public:
  PartList(Pool& pool, Value whole) : pool_(pool), whole_(whole), type_(whole.type()) {}

  std::vector<StoredPart> collect() && {
    switch (type_.kind()) {
      case TypeKind::optional: addOptional(); break;
      case TypeKind::error_union: addErrorUnion(); break;
      case TypeKind::union_: addUnion(); break;
      default: addFields();
    }
    std::ranges::sort(parts_, {}, &StoredPart::offset);
    return std::move(parts_);
  }

 private:
  void addAt(uint64_t offset, Value value) {
    const Type type = value.type();
    if (type.size() != 0 && type.typeClass() != TypeClass::comptime_only) parts_.push_back({value, offset});
  }
  void add(uint64_t index, Value value) { addAt(type_.part(index).offset, value); }

  void addOptional() {
    if (!type_.optionalHasFlag()) {
      return addAt(0, whole_.isNull() ? spareValue(pool_, type_.child()) : whole_.payload());
    }
    if (!whole_.isNull()) add(Type::kPayloadPart, whole_.payload());
    if (type_.size() != 0) add(Type::kFlagPart, pool_.boolean(!whole_.isNull()));
  }

  void addErrorUnion() {
    const Type set = type_.errorSetType();
    if (!whole_.isError()) add(Type::kPayloadPart, whole_.payload());
    if (!set.hasRuntimeBits()) return;
    add(Type::kErrorPart,
        pool_.integer(set.backingInt(), whole_.isError() ? pool_.errorCode(whole_.name()) : 0));
  }

  void addUnion() {
    const uint32_t active = whole_.activeField();
    if (active == Value::kRawBytes) return addAt(0, whole_.payload());
    add(active, whole_.payload());
    if (type_.container().storesTag()) add(Type::kTagPart, type_.fields()[active].value);
  }

  void addFields() {
    const std::span<const Value> values = whole_.parts();
    for (size_t index = 0; index < values.size(); ++index) {
      if (type_.isSlice() || !type_.fields()[index].isComptime) add(index, values[index]);
    }
  }

  Pool& pool_;
  Value whole_;
  Type type_;
  std::vector<StoredPart> parts_;
};

}  // namespace

std::vector<StoredPart> storedParts(Pool& pool, Value value) { return PartList(pool, value).collect(); }

}  // namespace kzig::codegen
