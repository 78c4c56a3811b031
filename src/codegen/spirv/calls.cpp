/// The functions that stand for SPIR-V's own features.

#include <array>

#include "codegen/legalize/ir.h"
#include "codegen/legalize/passes.h"
#include "codegen/spirv/kernel.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen::spirv {
namespace {

using spv::BuiltIn;
using spv::Capability;
using spv::Op;
using spv::StorageClass;

Id readBuiltIn(Kernel& kernel, BuiltIn which, Id type) {
  const Id variable = kernel.module.builtIn(which, type);
  kernel.interface.insert(variable);
  return kernel.compute(Op::OpLoad, type, {variable});
}

uint32_t dimensionOf(const Kernel& kernel, IrValue call) {
  if (LLVMIsAConstantInt(LLVMGetOperand(call, 0)) == nullptr || constantOperand(call, 0) >= 3) {
    throw Failure::about(nameOf(kernel.function),
                         "SPIR-V cannot read an id whose dimension is not a constant below 3");
  }
  return constantOperand(call, 0);
}

/// OpenCL's positions have the width of a pointer.
Id readLaneOf(Kernel& kernel, BuiltIn position, uint32_t dimension) {
  Declarations& module = kernel.module;
  const Id lane = module.intType(module.isVulkan ? 32 : 64);
  const Id all = readBuiltIn(kernel, position, module.vectorType(lane, 3));
  const Id value = kernel.compute(Op::OpCompositeExtract, lane, wordsOf(all, dimension));
  return module.isVulkan ? value : kernel.compute(Op::OpUConvert, module.intType(32), {value});
}

template <BuiltIn Which>
Id readPosition(Kernel& kernel, IrValue call) {
  return readLaneOf(kernel, Which, dimensionOf(kernel, call));
}

Id readGroupSize(Kernel& kernel, IrValue call) {
  if (kernel.groupSize.empty()) return readPosition<BuiltIn::WorkgroupSize>(kernel, call);
  return kernel.groupSize[dimensionOf(kernel, call)];
}

/// OpenCL's `SubgroupSize` is less in a partial wave.
template <BuiltIn OnVulkan, BuiltIn OnOpenCl = OnVulkan>
Id readWave(Kernel& kernel, IrValue call) {
  if (kernel.module.isVulkan) kernel.module.out.require(Capability::GroupNonUniform);
  return readBuiltIn(kernel, kernel.module.isVulkan ? OnVulkan : OnOpenCl, kernel.typeOf(call));
}

Id ballot(Kernel& kernel, IrValue call) {
  Declarations& module = kernel.module;
  module.out.require(Capability::GroupNonUniformBallot);
  const Id word = module.intType(32);
  const Id lanes = kernel.compute(Op::OpGroupNonUniformBallot, module.vectorType(word, 4),
                                  {module.word(spv::Scope::Subgroup), kernel.operand(call, 0)});
  const auto wordsFrom = [&](uint32_t first) {
    const Id pair =
        kernel.compute(Op::OpVectorShuffle, module.vectorType(word, 2), {lanes, lanes, first, first + 1});
    return kernel.compute(Op::OpBitcast, module.intType(64), {pair});
  };
  if (isCallOf(call, calls::kBallot)) return wordsFrom(0);
  return kernel.compute(Op::OpSelect, module.intType(64),
                        {kernel.operand(call, 1), wordsFrom(2), wordsFrom(0)});
}

Id any(Kernel& kernel, IrValue call) {
  kernel.module.out.require(Capability::Groups);
  return kernel.compute(Op::OpGroupAny, kernel.typeOf(call),
                        {kernel.module.word(spv::Scope::Subgroup), kernel.operand(call, 0)});
}

Id shuffle(Kernel& kernel, IrValue call) {
  kernel.module.out.require(Capability::GroupNonUniformShuffle);
  return kernel.compute(
      Op::OpGroupNonUniformShuffle, kernel.typeOf(call),
      {kernel.module.word(spv::Scope::Subgroup), kernel.operand(call, 0), kernel.operand(call, 1)});
}

Id barrier(Kernel& kernel, IrValue /*call*/) {
  writeBarrier(kernel);
  return 0;
}

/// The last two operands are the scope and semantics of memory.
template <Op Barrier>
Id explicitBarrier(Kernel& kernel, IrValue call) {
  Words operands;
  for (unsigned index = 0; index < LLVMGetNumArgOperands(call); ++index)
    operands.push_back(kernel.operand(call, index));
  if (kernel.module.usesVulkanModel &&
      constantOperand(call, operands.size() - 2) == maskOf(spv::Scope::Device)) {
    kernel.module.out.require(Capability::VulkanMemoryModelDeviceScope);
  }
  kernel.effect(Barrier, operands);
  return 0;
}

Id specConstant(Kernel& kernel, IrValue call) {
  IrType type = LLVMTypeOf(call);
  const uint64_t initial = kernel.module.bitsOfConstant(LLVMGetOperand(call, 1));
  const Id id = kernel.module.specConstant(constantOperand(call, 0), type, initial, true, kernel.function);
  return bitsOf(type) == 1 ? id : toRegister(kernel, id, type);
}

Id dynamicSharedBytes(Kernel& kernel, IrValue call) {
  if (kernel.module.isVulkan) return kernel.module.dynamicSharedBytes(kernel.function);
  return kernel.compute(Op::OpUConvert, kernel.typeOf(call), {kernel.dynamicSharedBytes});
}

Id globalsAddress(Kernel& kernel, IrValue call) {
  Declarations& module = kernel.module;
  if (module.isVulkan)
    return module.specConstant(abi::kGlobalsAddressId, LLVMTypeOf(call), 0, false, kernel.function);
  return kernel.compute(Op::OpBitcast, kernel.typeOf(call), {module.globalsVariable()});
}

Id pushed(Kernel& kernel, IrValue call) {
  const Id type = kernel.typeOf(call);
  const Id member = kernel.module.word(kernel.pushedMembers.at(constantOperand(call, 0)));
  const Id pointer =
      kernel.compute(Op::OpAccessChain, kernel.module.pointerType(StorageClass::PushConstant, type),
                     {kernel.pushConstants, member});
  return kernel.compute(Op::OpLoad, type, {pointer});
}

Id piece(Kernel& kernel, IrValue call) {
  Declarations& module = kernel.module;
  const Id type = module.memoryType(LLVMTypeOf(call));
  const Id pointer = kernel.compute(Op::OpAccessChain, module.pointerType(StorageClass::Function, type),
                                    {kernel.operand(call, 0), module.word(0), kernel.operand(call, 1)});
  return toRegister(kernel, kernel.compute(Op::OpLoad, type, {pointer}), LLVMTypeOf(call));
}

Id arrayLength(Kernel& kernel, IrValue call) {
  return kernel.compute(Op::OpArrayLength, kernel.typeOf(call),
                        {arrayOf(kernel, LLVMGetOperand(call, 0)).id, 0});
}

struct Feature {
  std::string_view name;
  Id (*write)(Kernel&, IrValue call);
};

constexpr std::array kFeatures = std::to_array<Feature>({
    // The access that uses an element finds it.
    {calls::kElement, [](Kernel&, IrValue) { return Id{0}; }},
    {calls::kItemId, readPosition<BuiltIn::LocalInvocationId>},
    {calls::kGroupId, readPosition<BuiltIn::WorkgroupId>},
    {calls::kGroupCount, readPosition<BuiltIn::NumWorkgroups>},
    {calls::kGroupSize, readGroupSize},
    {calls::kWaveSize, readWave<BuiltIn::SubgroupSize, BuiltIn::SubgroupMaxSize>},
    {calls::kWaveId, readWave<BuiltIn::SubgroupId>},
    {calls::kLaneId, readWave<BuiltIn::SubgroupLocalInvocationId>},
    {calls::kBallot, ballot},
    {calls::kHalfBallot, ballot},
    {calls::kAny, any},
    {calls::kShuffle, shuffle},
    {calls::kBarrier, barrier},
    {calls::kControlBarrier, explicitBarrier<Op::OpControlBarrier>},
    {calls::kMemoryBarrier, explicitBarrier<Op::OpMemoryBarrier>},
    {calls::kSpecConstant, specConstant},
    {calls::kDynamicSharedBytes, dynamicSharedBytes},
    {calls::kStackBytes, [](Kernel& kernel, IrValue) { return kernel.module.stackBytes(kernel.function); }},
    {calls::kGlobalsAddress, globalsAddress},
    {calls::kPushed, pushed},
    {calls::kPiece, piece},
    {calls::kArrayLength, arrayLength},
});

}  // namespace

Id opaqueZero(Kernel& kernel, unsigned bits) {
  Declarations& module = kernel.module;
  const Id word = module.intType(32);
  const Id count = readLaneOf(kernel, BuiltIn::NumWorkgroups, 2);
  // PoCL knows that there is a group, but not that its id is below their count. On Vulkan it need not be.
  const Id lesser = module.isVulkan ? module.word(0) : readLaneOf(kernel, BuiltIn::WorkgroupId, 2);
  const Id never = kernel.compute(Op::OpIEqual, module.boolType(), {count, lesser});
  const Id zero = kernel.compute(Op::OpSelect, word, {never, module.word(1), module.word(0)});
  return bits == 32 ? zero : kernel.compute(Op::OpUConvert, module.intType(bits), {zero});
}

Id writeCall(Kernel& kernel, IrValue call) {
  for (const Feature& feature : kFeatures) {
    if (isCallOf(call, feature.name)) return feature.write(kernel, call);
  }
  if (const Id result = writeMathIntrinsic(kernel, call); result != 0) return result;
  throw Failure::about(nameOf(kernel.function),
                       fmt::format("SPIR-V has no instruction for '{}'", nameOf(LLVMGetCalledValue(call))));
}

}  // namespace kzig::codegen::spirv
