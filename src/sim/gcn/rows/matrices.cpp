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
      : Instruction(Reach::wave),
        product_(shape),
        result_(use(statement.operand(0))),
        left_(use(statement.operand(1))),
        right_(use(statement.operand(2))),
        sum_(use(statement.operand(3)).as(sumType())) {
    product_.waveSize = statement.isa.waveSize;
    if (shape.unit == Unit::mfma) takeMfmaModifiers(statement);
    if (shape.unit == Unit::gfx11_wmma) takeWmmaModifiers(statement);
    const uint32_t registers = product_.sumRegisters();
    const bool areFactorsWhole = left_.count == product_.factorRegisters() && right_.count == left_.count;
    if (!areFactorsWhole || result_.count != registers || (sum_.isRegister() && sum_.count != registers))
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
    product_.negate(negated, negated);
  }

  void takeWmmaModifiers(Statement& statement) {
    const uint32_t low = statement.takeList("neg_lo").value_or(0);
    const uint32_t high = statement.takeList("neg_hi").value_or(0);
    product_.isSumHigh = bitsAt(statement.takeList("op_sel").value_or(0), 2, 1) != 0;
    // For the sum it would mean `abs`.
    if (bitsAt(high, 2, 1) != 0) throw NotCovered();
    if (product_.left.format) return product_.negate(low, high | (low & 0b100));
    product_.left.isSigned = bitsAt(low, 0, 1) != 0;
    product_.right.isSigned = bitsAt(low, 1, 1) != 0;
    product_.clamps = statement.takeFlag("clamp");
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

struct Shape {
  uint32_t size;
  uint32_t depth;
  uint32_t blocks = 1;
};

void addProducts(Table& table, Unit unit, std::string_view sum, std::string_view left, std::string_view right,
                 std::initializer_list<Shape> shapes) {
  const auto element = [](std::string_view name) { return elementNamed(name, true).value(); };
  const bool namesBoth = left == "fp8" || left == "bf8";
  for (const auto [size, depth, blocks] : shapes) {
    const std::string name = fmt::format(
        "v_{0}_{1}_{2}x{2}x{3}{4}_{5}{6}", unit == Unit::mfma ? "mfma" : "wmma", sum, size, depth,
        blocks > 1 ? fmt::format("_{}b", blocks) : "", left, namesBoth ? fmt::format("_{}", right) : "");
    table.addClass<MatrixInstruction>(name, MatrixProduct{unit, kMaxLanes, size, depth, blocks, element(left),
                                                          element(right), element(sum)});
  }
}

}  // namespace

void addMatrixRows(Table& table) {
  const auto wmma = [&](std::string_view sum, std::string_view factor) {
    addProducts(table, Unit::gfx11_wmma, sum, factor, factor, {{16, 16}});
  };
  wmma("f32", "f16");
  wmma("f32", "bf16");
  wmma("f16", "f16");
  wmma("bf16", "bf16");
  wmma("i32", "iu8");
  wmma("i32", "iu4");

  const auto mfma = [&](std::string_view sum, std::string_view factor, std::initializer_list<Shape> shapes) {
    addProducts(table, Unit::mfma, sum, factor, factor, shapes);
  };
  mfma("f64", "f64", {{16, 4}});
  mfma("f32", "f32", {{32, 1, 2}, {16, 1, 4}, {4, 1, 16}, {32, 2}, {16, 4}});
  mfma("f32", "xf32", {{32, 4}, {16, 8}});
  for (std::string_view factor : {"f16", "bf16"})
    mfma("f32", factor, {{32, 4, 2}, {16, 4, 4}, {4, 4, 16}, {32, 8}, {16, 16}});
  mfma("i32", "i8", {{32, 4, 2}, {16, 4, 4}, {4, 4, 16}, {32, 16}, {16, 32}});
  for (std::string_view left : {"fp8", "bf8"}) {
    for (std::string_view right : {"fp8", "bf8"})
      addProducts(table, Unit::mfma, "f32", left, right, {{32, 16}, {16, 32}});
  }
}

}  // namespace kzig::sim::gcn
