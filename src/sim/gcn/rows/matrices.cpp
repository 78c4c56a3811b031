// WMMA and MFMA.

#include <fmt/core.h>

#include "sim/gcn/formula.h"
#include "sim/gcn/matrix.h"
#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

using Unit = MatrixProduct::Unit;

class MatrixInstruction final : public Instruction {
 public:
  MatrixInstruction(Statement& statement, const MatrixProduct& shape)
      : Instruction(Reach::machine),
        product_(shape),
        result_(use(statement.operand(0))),
        left_(use(statement.operand(1))),
        right_(use(statement.operand(2))),
        sum_(use(statement.operand(3)).as(sumType())) {
    product_.waveSize = statement.isa.waveSize;
    if (shape.unit == Unit::mfma) takeMfmaModifiers(statement);
    if (shape.unit == Unit::gfx11_wmma) takeWmmaModifiers(statement);
    const uint32_t registers = product_.sumRegisters();
    if (!left_.isVector() || !right_.isVector() || result_.count != registers ||
        (sum_.isRegister() && sum_.count != registers))
      throw NotCovered();
  }

 private:
  ValueType sumType() const {
    const bool isBrain = product_.sum.format == kBrainFloat;
    return {product_.sum.bits, isBrain ? ValueType::Kind::brain_float : ValueType::Kind::ieee_float};
  }

  void takeMfmaModifiers(Statement& statement) {
    product_.sharedBlockBits = statement.takeNumber("cbsz").value_or(0);
    product_.sharedBlock = statement.takeNumber("abid").value_or(0);
    product_.rightPattern = statement.takeNumber("blgp").value_or(0);
    const uint32_t negated = statement.takeList("neg").value_or(0);
    negate(negated, negated);
  }

  void takeWmmaModifiers(Statement& statement) {
    const uint32_t low = statement.takeList("neg_lo").value_or(0);
    const uint32_t high = statement.takeList("neg_hi").value_or(0);
    product_.isSumHigh = bitsAt(statement.takeList("op_sel").value_or(0), 2, 1) != 0;
    // For the sum it would mean `abs`.
    if (bitsAt(high, 2, 1) != 0) throw NotCovered();
    if (product_.left.format) return negate(low, high | (low & 0b100));
    product_.left.isSigned = bitsAt(low, 0, 1) != 0;
    product_.right.isSigned = bitsAt(low, 1, 1) != 0;
    product_.clamps = statement.takeFlag("clamp");
  }

  /// Each has a bit for each source.
  void negate(uint32_t even, uint32_t odd) {
    uint32_t source = 0;
    for (MatrixElement* element : {&product_.left, &product_.right, &product_.sum}) {
      element->negation = bitsAt(even, source, 1) | bitsAt(odd, source, 1) << 1U;
      ++source;
    }
  }

  /// MFMA pays no heed to EXEC.
  void execute(Wave& wave) const override {
    if (product_.unit != Unit::mfma && wave.activeLanes() != wave.allLanes)
      throw WaveFault{"is at a matrix operation that only some items of its wave reach"};
    std::array<VectorRegister, MatrixProduct::kMaxSumRegisters> constant;
    if (!sum_.isVector()) {
      const uint32_t bits = product_.sum.bits;
      const uint64_t value = bits == 16 ? bitsAt(sum_.bits, 0, 16) * 0x1'0001 : sum_.bits;
      for (uint32_t index = 0; index < result_.count; ++index)
        constant[index].fill(value >> (index * 32 % std::max(bits, 32U)));
    }
    multiply(product_, &wave.vectors[left_.index], &wave.vectors[right_.index],
             sum_.isVector() ? &wave.vectors[sum_.index] : constant.data(), &wave.vectors[result_.index]);
  }

  MatrixProduct product_;
  Operand result_;
  Operand left_;
  Operand right_;
  Operand sum_;
};

/// An element type, as mnemonics spell it.
struct Named {
  std::string_view name;
  MatrixElement element;
};

constexpr Named kF64 = {"f64", {64, kDouble}};
constexpr Named kF32 = {"f32", {32, kSingle}};
constexpr Named kXf32 = {"xf32", {32, kTensorFloat}};
constexpr Named kF16 = {"f16", {16, kHalf}};
constexpr Named kBf16 = {"bf16", {16, kBrainFloat}};
constexpr Named kFp8 = {"fp8", {8, kE4M3Fnuz}};
constexpr Named kBf8 = {"bf8", {8, kE5M2Fnuz}};
constexpr Named kI32 = {"i32", {32}};
constexpr Named kI8 = {"i8", {8}};
constexpr Named kIu8 = {"iu8", {8}};
constexpr Named kIu4 = {"iu4", {4}};

struct Shape {
  uint32_t size;
  uint32_t depth;
  uint32_t blocks = 1;
};

void addProducts(Table& table, Unit unit, const Named& sum, const Named& left, const Named& right,
                 std::initializer_list<Shape> shapes) {
  const bool namesBoth = left.element.bits == 8 && left.element.format;
  for (const auto [size, depth, blocks] : shapes) {
    const std::string name =
        fmt::format("v_{0}_{1}_{2}x{2}x{3}{4}_{5}{6}", unit == Unit::mfma ? "mfma" : "wmma", sum.name, size,
                    depth, blocks > 1 ? fmt::format("_{}b", blocks) : "", left.name,
                    namesBoth ? fmt::format("_{}", right.name) : "");
    table.addClass<MatrixInstruction>(
        name, MatrixProduct{unit, kMaxLanes, size, depth, blocks, left.element, right.element, sum.element});
  }
}

}  // namespace

void addMatrixRows(Table& table) {
  const auto wmma = [&](const Named& sum, const Named& factor) {
    addProducts(table, Unit::gfx11_wmma, sum, factor, factor, {{16, 16}});
  };
  wmma(kF32, kF16);
  wmma(kF32, kBf16);
  wmma(kF16, kF16);
  wmma(kBf16, kBf16);
  wmma(kI32, kIu8);
  wmma(kI32, kIu4);

  const auto mfma = [&](const Named& sum, const Named& factor, std::initializer_list<Shape> shapes) {
    addProducts(table, Unit::mfma, sum, factor, factor, shapes);
  };
  mfma(kF64, kF64, {{16, 4}});
  mfma(kF32, kF32, {{32, 1, 2}, {16, 1, 4}, {4, 1, 16}, {32, 2}, {16, 4}});
  mfma(kF32, kXf32, {{32, 4}, {16, 8}});
  for (const Named& factor : {kF16, kBf16})
    mfma(kF32, factor, {{32, 4, 2}, {16, 4, 4}, {4, 4, 16}, {32, 8}, {16, 16}});
  mfma(kI32, kI8, {{32, 4, 2}, {16, 4, 4}, {4, 4, 16}, {32, 16}, {16, 32}});
  for (const Named& left : {kFp8, kBf8}) {
    for (const Named& right : {kFp8, kBf8})
      addProducts(table, Unit::mfma, kF32, left, right, {{32, 16}, {16, 32}});
  }
}

}  // namespace kzig::sim::gcn
