// `mma` and `wmma.mma`. The ISA leaves the order and precision of a float sum open; here it is made in f64
// and rounded once.

#include <algorithm>
#include <bit>
#include <cmath>

#include "codegen/ir/edit.h"
#include "sim/ptx/instructions.h"
#include "sim/ptx/matrix_layout.h"

namespace kzig::sim::ptx {
namespace {

using Role = Fragment::Role;

/// The operands in the order of the instruction's types.
enum Matrix : uint8_t { result, left, right, addend, kMatrixCount };
constexpr std::array kRoles = {Role::sum, Role::left, Role::right, Role::sum};

/// What each lane keeps on its stack while the product is made.
using LaneRegisters = std::array<std::array<Word, Fragment::kMostRegisters>, kMatrixCount>;
static_assert(sizeof(LaneRegisters) <= Body::kScratchBytes);

/// It fits one word.
struct Product {
  enum class Kind : uint8_t { plain, saturating, of_differences };

  uint8_t m;
  uint8_t n;
  uint8_t quarterOfK;
  Kind kind;
  std::array<uint8_t, kMatrixCount> types;

  Fragment fragment(Matrix matrix) const {
    return {kRoles[matrix], {m, n, 4U * quarterOfK}, typeAt(types[matrix])};
  }
};

double valueOf(Word bits, const Type& type) {
  const uint32_t spare = 64 - type.bits();
  if (type.isFloat()) return decodeFloat(bits >> (type.bits() - type.format.bits()), type.format);
  return type.isSigned() ? static_cast<int64_t>(bits << spare) >> spare
                         : static_cast<int64_t>(bits << spare >> spare);
}

Word bitsOf(double value, const Type& type, bool saturates) {
  if (type.isFloat()) return encodeFloat(value, type.format, Rounding::nearest_even, saturates);
  const auto exact = static_cast<int64_t>(value);
  return static_cast<uint32_t>(saturates ? std::clamp<int64_t>(exact, INT32_MIN, INT32_MAX) : exact);
}

/// Calls `visit` with the register, the first bit there, and the index in row-major order of every element.
template <typename Visit>
void forEachElement(const Exchange& exchange, Matrix matrix, const Fragment& fragment, Visit visit) {
  const uint32_t inRegister = fragment.elementsInRegister();
  for (uint32_t lane = 0; lane < kWarpLanes; ++lane) {
    auto& registers = (*reinterpret_cast<LaneRegisters*>(exchange.values[lane]))[matrix];
    for (uint32_t element = 0; element < fragment.elementCount(); ++element) {
      const auto [row, column] = fragment.positionOf(lane, element);
      visit(registers[element / inRegister], element % inRegister * fragment.type.bits(),
            row * fragment.columns() + column);
    }
  }
}

std::vector<double> gather(const Exchange& exchange, const Product& product, Matrix matrix) {
  const Fragment fragment = product.fragment(matrix);
  std::vector<double> elements(size_t{fragment.rows()} * fragment.columns());
  forEachElement(exchange, matrix, fragment, [&](Word bits, uint32_t firstBit, uint32_t index) {
    elements[index] = valueOf(bits >> firstBit, fragment.type);
  });
  return elements;
}

template <typename Step>
void accumulate(Shape shape, std::span<const double> a, std::span<const double> b, std::span<double> sums,
                Step step) {
  for (size_t row = 0; row < shape.m; ++row) {
    for (size_t inner = 0; inner < shape.k; ++inner) {
      for (size_t column = 0; column < shape.n; ++column) {
        double& sum = sums[row * shape.n + column];
        sum = step(a[row * shape.k + inner], b[inner * shape.n + column], sum);
      }
    }
  }
}

/// The first lane to go on does the work of all, while their registers are still there.
void multiplyService(Group& group, Site site, Word registers, Word packed) {
  const Exchange& exchange = meetWholeWarp(group, site, registers);
  if (group.lane() != 0) return;
  const auto product = std::bit_cast<Product>(packed);
  const std::vector<double> a = gather(exchange, product, left);
  const std::vector<double> b = gather(exchange, product, right);
  std::vector<double> sums = gather(exchange, product, addend);
  const Fragment fragment = product.fragment(result);
  if (product.kind == Product::Kind::of_differences) {
    accumulate(fragment.shape, a, b, sums,
               [](double x, double y, double sum) { return sum + std::abs(x - y); });
  } else if (fragment.type.format == kDouble) {
    accumulate(fragment.shape, a, b, sums,
               [](double x, double y, double sum) { return std::fma(x, y, sum); });
  } else {
    accumulate(fragment.shape, a, b, sums, [](double x, double y, double sum) { return x * y + sum; });
  }
  forEachElement(exchange, result, fragment, [&](Word& bits, uint32_t firstBit, uint32_t index) {
    if (firstBit == 0) bits = 0;
    bits |= bitsOf(sums[index], fragment.type, product.kind == Product::Kind::saturating) << firstBit;
  });
}

/// `wmma` names only the two sums if the factors are f16.
std::array<uint8_t, kMatrixCount> takeTypes(Operation& op) {
  std::vector<uint8_t> types;
  while (const Type* type = op.takeAnyType()) types.push_back(indexOf(*type));
  if (types.size() == 2 && op.opcode() == "wmma")
    types.insert(types.begin() + 1, 2, indexOf(typeNamed("f16")));
  if (types.size() != kMatrixCount) op.refuse();
  if (typeAt(types[left]).isFloat() != typeAt(types[result]).isFloat()) op.refuse();
  return {types[0], types[1], types[2], types[3]};
}

Product takeProduct(Operation& op) {
  const Shape shape = takeShape(op);
  Product::Kind kind = op.take("satfinite") ? Product::Kind::saturating : Product::Kind::plain;
  if (op.take("popc") && op.takeOne({"and", "xor"}) == "xor") kind = Product::Kind::of_differences;
  op.take("rn");
  return {static_cast<uint8_t>(shape.m), static_cast<uint8_t>(shape.n), static_cast<uint8_t>(shape.k / 4),
          kind, takeTypes(op)};
}

}  // namespace

void multiplyMatrices(Operation& op) {
  codegen::Builder& ir = op.ir;
  op.takeOne({"sync"});
  op.take("aligned");
  const bool isRowByColumn = op.takeOne({"row", "col"}) == "row";
  // A fragment of `wmma` has one layout, whichever way it lay in memory.
  if ((op.takeOne({"row", "col"}) != "col" || !isRowByColumn) && op.opcode() == "mma") op.refuse();
  const Product product = takeProduct(op);

  IrValue block = op.body.scratch();
  const auto placeOf = [&](Matrix matrix, size_t index) {
    return ir.at({block}, (matrix * size_t{Fragment::kMostRegisters} + index) * sizeof(Word));
  };
  for (const Matrix matrix : {left, right, addend}) {
    const Fragment fragment = product.fragment(matrix);
    const std::vector<Operand> sources = registersOf(op, matrix, fragment);
    const Type& type =
        fragment.type.format == kSingle || fragment.type.format == kDouble ? fragment.type : typeNamed("b32");
    for (size_t index = 0; index < fragment.registerCount(); ++index)
      ir.store(op.emitter.toWord(op.read(sources[index], type)), placeOf(matrix, index));
  }
  const Fragment sums = product.fragment(result);
  const std::vector<Operand> results = registersOf(op, result, sums);
  op.emitter.callService(multiplyService, {block, ir.i64(std::bit_cast<Word>(product))});
  for (size_t index = 0; index < results.size(); ++index)
    op.write(results[index], ir.load(ir.intType(sums.registerBits()), placeOf(result, index)));
}

void warpMatrix(Operation& op) {
  const std::string_view step = op.takeOne({"load", "store", "mma"});
  if (step == "mma") return multiplyMatrices(op);
  moveFragment(op, step == "load");
}

}  // namespace kzig::sim::ptx
