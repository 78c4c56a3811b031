#include "sema/comptime/comptime_cell.h"

namespace kzig::sema {
namespace {

uint64_t partCount(Type type) {
  if (type.isArray()) return type.length() + (type.sentinel() ? 1 : 0);
  return type.isSlice() ? 2 : type.fields().size();
}

}  // namespace

Cell& Cell::edit(Pool& pool, uint64_t index) {
  if (!expansion_) expand(pool);
  value_ = {};
  return expansion_->cellOf(index);
}

void Cell::expand(Pool& pool) {
  const Type type = value_.type();
  const std::optional<uint32_t> activePart = View(value_).activePart();
  std::vector<Cell> cells;
  if (activePart) {
    cells.emplace_back(value_.payload());
  } else {
    const uint64_t count = partCount(type);
    const bool isUniform = type.isArray() && (value_.isUndefined() || value_.repeated());
    const Value element = isUniform ? pool.part(value_, 0) : Value();
    cells.reserve(count);
    for (uint64_t index = 0; index < count; ++index) {
      cells.emplace_back(isUniform && index < type.length() ? element : pool.part(value_, index));
    }
  }
  expansion_ = std::make_unique<Expansion>(Expansion{type, activePart, std::move(cells)});
}

Value Cell::intern(Pool& pool) {
  auto& [type, activePart, cells] = *expansion_;
  if (activePart) {
    value_ = withActivePart(pool, type, *activePart, cells.front().value(pool));
    return value_;
  }
  std::vector<Value> parts(type.isArray() ? type.length() : cells.size());
  for (size_t index = 0; index < parts.size(); ++index) parts[index] = cells[index].value(pool);
  value_ = pool.aggregate(type, parts);
  return value_;
}

std::optional<uint32_t> View::activePart() const {
  if (cell_ != nullptr) return cell_->expansion_->activePart;
  if (value_.kind() == ValueKind::wrapped) return Type::kPayloadPart;
  return value_.kind() == ValueKind::union_ ? std::optional(value_.activeField()) : std::nullopt;
}

View View::part(Pool& pool, uint64_t index) const {
  if (cell_ != nullptr) return View(cell_->expansion_->cellOf(index));
  return View(activePart() ? value_.payload() : pool.part(value_, index));
}

Value withActivePart(Pool& pool, Type type, uint32_t index, Value payload) {
  return type.is(TypeKind::union_) ? pool.unionValue(type, index, payload) : pool.wrapped(type, payload);
}

}  // namespace kzig::sema
