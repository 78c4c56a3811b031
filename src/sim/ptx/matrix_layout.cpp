#include "sim/ptx/matrix_layout.h"

#include <algorithm>

namespace kzig::sim::ptx {
namespace {

/// A tile has a row for each 4 lanes.
constexpr uint32_t kTileRows = 8;
constexpr uint32_t kLanesInRow = 4;

struct NamedShape {
  std::string_view name;
  Shape shape;
};

constexpr auto kShapes = std::to_array<NamedShape>({
    {"m8n8k4", {8, 8, 4}},
    {"m8n8k16", {8, 8, 16}},
    {"m8n8k32", {8, 8, 32}},
    {"m8n8k128", {8, 8, 128}},
    {"m8n32k16", {8, 32, 16}},
    {"m16n8k4", {16, 8, 4}},
    {"m16n8k8", {16, 8, 8}},
    {"m16n8k16", {16, 8, 16}},
    {"m16n8k32", {16, 8, 32}},
    {"m16n8k64", {16, 8, 64}},
    {"m16n8k128", {16, 8, 128}},
    {"m16n8k256", {16, 8, 256}},
    {"m16n16k8", {16, 16, 8}},
    {"m16n16k16", {16, 16, 16}},
    {"m32n8k16", {32, 8, 16}},
});

}  // namespace

Shape takeShape(Operation& op) {
  for (const auto& [name, shape] : kShapes) {
    if (op.take(name)) return shape;
  }
  op.refuse();
}

bool Fragment::isValid() const {
  if (type.lanes != 1 || type.bits() > 64 || type.kind == Type::Kind::predicate) return false;
  if (registerCount() > kMostRegisters) return false;
  return role == Role::sum ? type.bits() >= 16 : shape.k % (kLanesInRow * elementsInRegister()) == 0;
}

Fragment::Position Fragment::positionOf(uint32_t lane, uint32_t element) const {
  // Each lane has a run of neighbours in each tile: along k, or in a sum along the row.
  const uint32_t run = role == Role::sum ? 2 : elementsInRegister();
  const uint32_t tile = element / run;
  const uint32_t across = lane / kLanesInRow;
  const uint32_t along = lane % kLanesInRow * run + element % run;
  const uint32_t tileWidth = kLanesInRow * run;
  if (role == Role::right) {
    const uint32_t tilesDown = shape.k / tileWidth;
    return {tile % tilesDown * tileWidth + along, tile / tilesDown * kTileRows + across};
  }
  const uint32_t tilesDown = shape.m / kTileRows;
  return {tile % tilesDown * kTileRows + across, tile / tilesDown * tileWidth + along};
}

std::vector<Operand> registersOf(Operation& op, size_t index, const Fragment& fragment) {
  if (!fragment.isValid()) op.refuse();
  const bool repeats =
      op.opcode() == "wmma" && fragment.role != Fragment::Role::sum && fragment.type.format == kHalf;
  return op.elementsOf(op.operand(index), repeats ? Fragment::kMostRegisters : fragment.registerCount());
}

const Exchange& meetWholeWarp(Group& group, Site site, Word value) {
  const Exchange& exchange = group.meet({Meeting::Kind::converged, site}, value);
  if (exchange.lanes != UINT32_MAX)
    group.failFor(site, "is at a matrix operation without all 32 items of its wave");
  return exchange;
}

}  // namespace kzig::sim::ptx
