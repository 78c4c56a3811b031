#include "sim/gcn/matrix.h"

#include <cmath>
#include <vector>

#include "sim/gcn/formula.h"
#include "sim/gcn/lane_patterns.h"

namespace kzig::sim::gcn {
namespace {

using Unit = MatrixProduct::Unit;

/// Element `item` of a lane, which are counted from the low bits of an operand's first register.
struct Slot {
  uint32_t lane;
  uint32_t item;
};

double decode(const MatrixElement& element, uint64_t bits) {
  if (!element.format) return element.isSigned ? signExtend(bits, element.bits) : static_cast<i64>(bits);
  if (element.format == kHalf) return fromBits<f16>(bits);
  if (element.format == kBrainFloat) return static_cast<f32>(fromBits<BFloat16>(bits));
  return decodeFloat(bits >> (element.bits - element.format->bits()), *element.format);
}

uint64_t encode(const MatrixElement& element, double value, bool clamps) {
  if (!element.format) return clamps ? saturate<i32>(static_cast<i64>(value)) : static_cast<i64>(value);
  if (element.format == kDouble) return toBits(value);
  return element.format == kSingle ? toBits(static_cast<f32>(value)) : encodeFloat(value, *element.format);
}

double read(const VectorRegister* registers, const MatrixElement& element, Slot slot) {
  const uint32_t position = slot.item * element.bits;
  const VectorRegister* first = &registers[position / 32];
  const uint64_t bits = element.bits == 64 ? bitsOfLane(first, {64}, slot.lane)
                                           : bitsAt((*first)[slot.lane], position % 32, element.bits);
  const double value = decode(element, bits);
  return bitsAt(element.negation, slot.item % 2, 1) != 0 ? -value : value;
}

void write(VectorRegister* registers, uint32_t bits, Slot slot, uint64_t value) {
  const uint32_t position = slot.item * bits;
  uint32_t& word = registers[position / 32][slot.lane];
  word ^= bitsAt(word >> position % 32 ^ value, 0, std::min(bits, 32U)) << position % 32;
  if (bits == 64) registers[position / 32 + 1][slot.lane] = value >> 32U;
}

/// A factor has lines of `depth` elements: the rows of the left one and the columns of the right one, block
/// after block, or copy after copy. Line `n` starts in lane `n`.
uint32_t lineCount(const MatrixProduct& product) {
  return product.unit == Unit::gfx11_wmma ? product.waveSize : product.size * product.blocks;
}

/// The lane that `blgp` puts in the place of this one.
uint32_t patternedLane(uint32_t lane, uint32_t pattern) {
  if (pattern == 0) return lane;
  if (pattern <= 2) return lane % kHalfSize + (pattern - 1) * kHalfSize;
  if (pattern == 3) return (lane + kRowSize) % kMaxLanes;
  return lane % kRowSize + (pattern - 4) * kRowSize;
}

/// Line after line.
std::vector<double> readFactor(const MatrixProduct& product, const VectorRegister* registers,
                               const MatrixElement& element, uint32_t pattern) {
  const uint32_t lines = lineCount(product);
  const uint32_t perLane = product.depth * lines / product.waveSize;
  std::vector<double> values;
  values.reserve(size_t{lines} * product.depth);
  for (uint32_t line = 0; line < lines; ++line) {
    for (uint32_t lane = line; lane < product.waveSize; lane += lines) {
      for (uint32_t item = 0; item < perLane; ++item)
        values.push_back(read(registers, element, {patternedLane(lane, pattern), item}));
    }
  }
  return values;
}

/// How many consecutive rows of the sum a lane has, before the next lanes of its column have theirs.
uint32_t rowsInRun(const MatrixProduct& product) {
  if (product.unit == Unit::gfx11_wmma || product.sum.bits == 64) return 1;
  return product.unit == Unit::mfma ? 4 : 8;
}

uint32_t sumsPerLane(const MatrixProduct& product) {
  return product.size * product.size * product.blocks / product.waveSize;
}

/// The lines of the two factors that make an element of the sum.
std::pair<uint32_t, uint32_t> linesOf(const MatrixProduct& product, Slot slot) {
  const uint32_t run = rowsInRun(product);
  const uint32_t column = slot.lane % product.size;
  const uint32_t runIndex = slot.item / run * (product.waveSize / product.size) + slot.lane / product.size;
  // The rows of all blocks are counted on from one block to the next.
  const uint32_t row = runIndex * run + slot.item % run;
  if (product.unit == Unit::gfx11_wmma) return {slot.lane - column + row, slot.lane};
  const uint32_t block = row / product.size;
  const uint32_t sharing = (1U << product.sharedBlockBits) - 1;
  const uint32_t leftBlock = ((block & ~sharing) | (product.sharedBlock & sharing)) % product.blocks;
  return {leftBlock * product.size + row % product.size, block * product.size + column};
}

}  // namespace

std::optional<MatrixElement> elementNamed(std::string_view name, bool isGfx942) {
  const auto elements = std::to_array<std::pair<std::string_view, MatrixElement>>({
      {"f64", {64, kDouble}},
      {"f32", {32, kSingle}},
      {"xf32", {32, kTensorFloat}},
      {"f16", {16, kHalf}},
      {"bf16", {16, kBrainFloat}},
      {"fp8", {8, isGfx942 ? kE4M3Fnuz : kE4M3}},
      {"bf8", {8, isGfx942 ? kE5M2Fnuz : kE5M2}},
      {"i32", {32}},
      {"i8", {8}},
      {"iu8", {8}},
      {"iu4", {4}},
  });
  for (const auto& [known, element] : elements) {
    if (known == name) return element;
  }
  return std::nullopt;
}

void MatrixProduct::negate(uint32_t even, uint32_t odd) {
  uint32_t source = 0;
  for (MatrixElement* element : {&left, &right, &sum}) {
    element->negation = bitsAt(even, source, 1) | bitsAt(odd, source, 1) << 1U;
    ++source;
  }
}

uint32_t MatrixProduct::factorRegisters() const {
  return depth * lineCount(*this) / waveSize * left.bits / 32;
}

uint32_t MatrixProduct::sumRegisters() const {
  return sumsPerLane(*this) * (unit == Unit::gfx11_wmma ? 32 : sum.bits) / 32;
}

void multiply(const MatrixProduct& product, const VectorRegister* left, const VectorRegister* right,
              const VectorRegister* sum, VectorRegister* result) {
  const std::vector<double> rows = readFactor(product, left, product.left, 0);
  const std::vector<double> columns = readFactor(product, right, product.right, product.rightPattern);
  const std::vector<VectorRegister> addend(sum, sum + product.sumRegisters());
  const bool isSpread = product.unit == Unit::gfx11_wmma && product.sum.bits == 16;
  const size_t depth = product.depth;
  for (uint32_t item = 0; item < sumsPerLane(product); ++item) {
    for (uint32_t lane = 0; lane < product.waveSize; ++lane) {
      const auto [row, column] = linesOf(product, {lane, item});
      const Slot slot = {lane, isSpread ? 2 * item + (product.isSumHigh ? 1 : 0) : item};
      const double* a = &rows[row * depth];
      const double* b = &columns[column * depth];
      double total = read(addend.data(), product.sum, slot);
      // Only products of f64 are inexact.
      for (size_t k = 0; k < depth; ++k)
        total = product.sum.bits == 64 ? std::fma(a[k], b[k], total) : total + a[k] * b[k];
      write(result, product.sum.bits, slot, encode(product.sum, total, product.clamps));
    }
  }
}

}  // namespace kzig::sim::gcn
