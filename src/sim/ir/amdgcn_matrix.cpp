// The intrinsics of AMD's matrix units, and the copies that feed them.

#include <cstdio>

#include "sim/gcn/matrix.h"
#include "sim/ir/amdgcn_snippet.h"
#include "sim/ir/passes.h"
#include "sim/services.h"
#include "support/split_join.h"

namespace kzig::sim {
namespace {

using gcn::MatrixProduct;
using Unit = MatrixProduct::Unit;

constexpr std::string_view kPrefix = "llvm.amdgcn.";

uint64_t constantAt(std::span<const IrValue> arguments, size_t index) {
  return LLVMConstIntGetZExtValue(arguments[index]);
}

// ---- Products

std::optional<Unit> unitOf(bool isWmma, const Target& target) {
  if (!isWmma) return target.generation() == 9 ? std::optional(Unit::mfma) : std::nullopt;
  if (target.generation() == 11) return Unit::gfx11_wmma;
  if (target.generation() == 12 && target.waveSize() == 32) return Unit::gfx12_wmma;
  return std::nullopt;
}

/// As far as a name such as `mfma.f32.16x16x32.fp8.bf8` tells it. None if that is not of a product that is
/// covered.
std::optional<MatrixProduct> productNamed(std::string_view name, const Target& target) {
  std::vector<std::string_view> parts = split(name, '.');
  parts.resize(5);
  const std::string shape(parts[2]);
  uint32_t size = 0;
  uint32_t depth = 0;
  int length = 0;
  if (std::sscanf(shape.c_str(), "%ux%*ux%u%n", &size, &depth, &length) != 2) return std::nullopt;
  // The older names have no dot before the type of the factors.
  const std::string_view factor = length < std::ssize(shape) ? parts[2].substr(length) : parts[3];
  const auto element = [&](std::string_view type) {
    return gcn::elementNamed(type, target.chip == "gfx942");
  };
  const std::optional<Unit> unit = unitOf(parts[0] == "wmma", target);
  const std::optional sum = element(parts[1]);
  const std::optional left = element(factor);
  const std::optional right = element(factor == "fp8" || factor == "bf8" ? parts[4] : factor);
  if (!unit || !sum || !left || !right) return std::nullopt;
  // These have other layouts, or other arguments.
  if (*unit == Unit::mfma ? size == 4 && sum->bits == 64 : depth != 16 && left->bits != 4)
    return std::nullopt;
  return MatrixProduct{*unit, target.waveSize(), size, depth, 1, *left, *right, *sum};
}

/// Gives the product the settings that are among the arguments, and returns the others: the factors and the
/// sum.
std::array<IrValue, 3> takeSettings(MatrixProduct& product, std::span<const IrValue> arguments) {
  if (product.unit == Unit::mfma) {
    product.blocks =
        LLVMGetVectorSize(LLVMTypeOf(arguments[2])) * product.waveSize / (product.size * product.size);
    const uint32_t pattern = constantAt(arguments, 5);
    if (product.sum.bits == 64) {
      product.negate(pattern, pattern);
    } else {
      product.sharedBlockBits = constantAt(arguments, 3) % 8;
      product.sharedBlock = constantAt(arguments, 4);
      product.rightPattern = pattern % 8;
    }
  } else if (!product.left.format) {
    product.left.isSigned = constantAt(arguments, 0) != 0;
    product.right.isSigned = constantAt(arguments, 2) != 0;
    product.clamps = constantAt(arguments, 5) != 0;
    return {arguments[1], arguments[3], arguments[4]};
  } else if (arguments.size() > 3) {
    product.isSumHigh = constantAt(arguments, 3) != 0;
  }
  return {arguments[0], arguments[1], arguments[2]};
}

/// Leaves the call if its types are not those of this unit's operands.
void expandProduct(Rewriter& rewriter, MatrixProduct product) {
  std::vector<SnippetInput> inputs;
  uint16_t next = 0;
  for (IrValue value : takeSettings(product, argumentsOf(rewriter.position()))) {
    const uint8_t count = registerCountOf(rewriter, LLVMTypeOf(value));
    inputs.push_back({{gcn::Operand::Kind::vector, count, next}, value});
    next += count;
  }
  const gcn::Operand right = inputs[1].registers;
  const gcn::Operand sum = inputs[2].registers;
  if (right.count != product.factorRegisters() || sum.count != product.sumRegisters()) return;
  const auto run = [=](gcn::Wave& wave) {
    gcn::VectorRegister* registers = wave.vectors.data();
    gcn::multiply(product, registers, registers + right.index, registers + sum.index, registers + sum.index);
  };
  const SnippetOutput output = {sum, LLVMTypeOf(rewriter.position())};
  rewriter.replaceWith(callSnippet(rewriter, {Snippet::Lanes::all, run}, inputs, {&output, 1}).front());
}

// ---- Copies

/// The lanes of a chip copy at one time, so any may then read what another has copied.
void syncCopiers(Group& group, Site site) { group.waveBarrier({Meeting::Kind::eager, site}); }

void checkCopy(Group& group, Site site, Word from, Word readBytes, Word to, Word writtenBytes) {
  group.check(site, from, readBytes, reads);
  group.check(site, to, writtenBytes, writes | in_shared_space);
}

/// Each lane has its own source, and a slot of 4 or 16 bytes from the wave's destination on. The copy arrives
/// at once, since LLVM makes the wave wait for it before any access that could tell.
void expandCopy(Rewriter& rewriter) {
  codegen::Builder& ir = rewriter.ir;
  const std::vector<IrValue> arguments = argumentsOf(rewriter.position());
  const uint64_t size = constantAt(arguments, 2);
  const uint64_t written = std::max<uint64_t>(size, sizeof(uint32_t));
  const auto advance = [&](IrValue pointer, IrValue bytes) {
    return LLVMBuildGEP2(ir.get(), ir.intType(8), pointer, &bytes, 1, "");
  };
  IrValue lane = rewriter.readRegister(offsetof(Registers, item.lane));
  IrValue from = advance(arguments[0], arguments[3]);
  IrValue to = advance(advance(arguments[1], arguments[3]), ir.binary(LLVMMul, lane, std::bit_ceil(written)));
  rewriter.callService(syncCopiers, {});
  if (rewriter.isChecked) rewriter.callService(checkCopy, {from, ir.i64(size), to, ir.i64(written)});
  ir.store(ir.resize(ir.load(ir.intType(size * 8), {from}), ir.intType(written * 8)), {to});
  rewriter.callService(syncCopiers, {});
  rewriter.replaceWith(nullptr);
}

}  // namespace

void expandAmdMatrices(Rewriter& rewriter) {
  if (rewriter.target.arch != Arch::amdgcn) return;
  for (IrValue call : rewriter.instructions()) {
    if (!intrinsicNameOf(call).starts_with(kPrefix)) continue;
    const std::string_view name = intrinsicNameOf(call).substr(kPrefix.size());
    rewriter.moveTo(call);
    if (name.starts_with("load.to.lds") || name == "global.load.lds") {
      expandCopy(rewriter);
    } else if (name.starts_with("wmma.") || name.starts_with("mfma.")) {
      if (const std::optional<MatrixProduct> product = productNamed(name, rewriter.target))
        expandProduct(rewriter, *product);
    }
  }
}

}  // namespace kzig::sim
