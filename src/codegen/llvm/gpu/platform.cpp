#include "codegen/llvm/gpu/platform.h"

#include <numbers>

#include "air/op_groups.h"
#include "codegen/ir/panics.h"
#include "codegen/llvm/instructions.h"
#include "codegen/llvm/sites.h"
#include "support/bug.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

using air::Inst;

std::optional<std::array<uint32_t, 3>> fixedSizeOf(const Unit& unit, const CallingConvention& convention) {
  if (convention.kind != CallingConvention::Kind::kernel) return std::nullopt;
  return convention.groupSize[0] != 0 ? convention.groupSize : unit.options.choices.groupSize;
}

/// That of the kernel being lowered; in any other function, the one that all exports have, if there is one.
std::optional<std::array<uint32_t, 3>> fixedSizeOf(const Frame& frame) {
  if (frame.convention().kind == CallingConvention::Kind::kernel)
    return fixedSizeOf(frame.unit, frame.convention());
  std::optional<std::array<uint32_t, 3>> common;
  for (const air::Export& entry : frame.unit.program.exports) {
    if (entry.function == nullptr || isUnchosenKernel(entry, frame.unit.options.choices)) continue;
    const auto size = fixedSizeOf(frame.unit, entry.function->type.signature().convention);
    if (!size || (common && size != common)) return std::nullopt;
    common = size;
  }
  return common;
}

}  // namespace

/// All GPUs number these alike.
unsigned GpuPlatform::addressSpace(AddressSpace space) const {
  switch (space) {
    case AddressSpace::generic: return 0;
    case AddressSpace::global: return 1;
    case AddressSpace::shared: return 3;
    case AddressSpace::constant: return 4;
    case AddressSpace::local: return 5;
    case AddressSpace::param: return 101;
    default: bug("the GPU has no such address space");
  }
}

Passing GpuPlatform::passToKernel(Unit& unit, Type type) const {
  if (!type.hasRuntimeBits() || (type.isContainer() && type.container().isPosition)) return {type};
  const Type payload = type.isOptional() && !type.optionalHasFlag() ? type.child() : type;
  const bool isPlainScalar = isScalar(type) && !type.isVector() && type.size() <= 8;
  if (!isPlainScalar && !payload.isSlice()) return passKernelBytes(unit, type);

  // The host has only global memory to point to.
  IrType genericPointer = unit.ir.pointerType();
  IrType globalPointer = unit.ir.pointerType(addressSpace(AddressSpace::global));
  Passing passing = {type};
  for (const Leaf& leaf : unit.shapes.of(type).leaves()) {
    passing.pieces.push_back({leaf.inMemory == genericPointer ? globalPointer : leaf.inMemory});
  }
  return passing;
}

FunctionAbi GpuPlatform::externalAbi(Unit& unit, const Signature& signature,
                                     std::span<const Type> arguments) const {
  const CallingConvention& convention = signature.convention;
  if (convention.kind == CallingConvention::Kind::other) {
    throw Failure(fmt::format("calling convention '{}' is not supported", convention.tag));
  }
  if (signature.isVariadic) throw Failure(fmt::format("{} has no variadic functions", target.archName()));
  if (convention.kind == CallingConvention::Kind::c) return deviceAbi(unit, signature.result, arguments);

  invariant(!signature.result.hasRuntimeBits(), "a kernel returns a value");
  FunctionAbi abi = {.result = {signature.result}, .convention = kernelConvention()};
  for (const Type type : arguments) abi.parameters.push_back(passToKernel(unit, type));
  return abi;
}

FunctionAbi GpuPlatform::deviceAbi(Unit& unit, Type result, std::span<const Type> arguments) const {
  FunctionAbi abi = {passInternally(unit, result)};
  for (const Type type : arguments) abi.parameters.push_back(passInternally(unit, type));
  return abi;
}

void GpuPlatform::describeFunction(Unit& unit, const Function& function, IrValue symbol) const {
  // The optimiser takes this off functions that reach no barrier or wave operation.
  unit.ir.addFunctionAttribute(symbol, "convergent");
  if (function.isExtern()) return;
  unit.ir.addFunctionAttribute(symbol, "target-cpu", target.llvmCpu());
  if (unit.options.flushesSubnormals)
    unit.ir.addFunctionAttribute(symbol, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
  const CallingConvention& convention = function.type.signature().convention;
  if (convention.kind != CallingConvention::Kind::kernel) return;

  const std::optional<GroupSize> size = fixedSizeOf(unit, convention);
  if (size && BigInt((*size)[0]) * (*size)[1] * (*size)[2] > BigInt(kMostGroupItems)) {
    failAt(function.location,
           fmt::format("a group has at most {} items on {}", kMostGroupItems, target.archName()));
  }
  describeKernel(unit, symbol, size);
}

void GpuPlatform::describeOpaqueCall(Unit& unit, IrValue call) const {
  LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, unit.ir.attribute("convergent"));
}

void GpuPlatform::finishModule(Unit& unit) const {
  fillSharedTables(unit, [&](Builder& ir) { barrier(ir); });
  checkSharedMemory(unit);
  if (unit.optimizes()) dropNoaliasAcrossBarriers(unit);
}

IrValue GpuPlatform::approximate(Frame& frame, const Inst& inst, IrValue value) const {
  Builder& ir = frame.ir;
  const auto apply = [&](std::string_view name, IrValue x) {
    return inFloatMode(frame, inst, ir.overloaded(name, {x}));
  };
  const auto scale = [&](IrValue x, double factor) {
    return inFloatMode(frame, inst, ir.binary(LLVMFMul, x, floatConstant(LLVMTypeOf(x), factor)));
  };
  switch (air::within<air::TranscendentalOp>(inst.op)) {
    case air::TranscendentalOp::sin: return apply("llvm.sin", value);
    case air::TranscendentalOp::cos: return apply("llvm.cos", value);
    case air::TranscendentalOp::tan: {
      IrValue sine = apply("llvm.sin", value);
      return inFloatMode(frame, inst, ir.binary(LLVMFDiv, sine, apply("llvm.cos", value)));
    }
    case air::TranscendentalOp::exp2: return approximateExp2(frame, inst, value);
    case air::TranscendentalOp::exp: return approximateExp2(frame, inst, scale(value, std::numbers::log2e));
    case air::TranscendentalOp::log2: return approximateLog2(frame, inst, value);
    case air::TranscendentalOp::log: return scale(approximateLog2(frame, inst, value), std::numbers::ln2);
    case air::TranscendentalOp::log10:
      return scale(approximateLog2(frame, inst, value), std::numbers::ln2 / std::numbers::ln10);
  }
  bug("not a transcendental function");
}

IrValue GpuPlatform::transcendental(Frame& frame, const Inst& inst) const {
  if ((!inst.isFastMath && !inst.isApproximate) || inst.type.scalar().bits() != 32) {
    throw Failure(fmt::format("{} has no accurate instruction for this function of '{}'", target.archName(),
                              inst.type));
  }
  return frame.ir.mapLanes(scalarOf(frame, inst.operands[0]),
                           [&](IrValue lane) { return approximate(frame, inst, lane); });
}

IrValue GpuPlatform::withRange(const Builder& ir, IrValue call, uint32_t least, uint32_t end) {
  constexpr std::string_view kName = "range";
  const uint64_t lower = least;
  const uint64_t upper = end;
  const unsigned kind = LLVMGetEnumAttributeKindForName(kName.data(), kName.size());
  LLVMAddCallSiteAttribute(call, LLVMAttributeReturnIndex,
                           LLVMCreateConstantRangeAttribute(ir.context(), kind, 32, &lower, &upper));
  return call;
}

IrValue GpuPlatform::itemId(Frame& frame, uint32_t dimension) const {
  const std::optional<GroupSize> fixed = fixedSizeOf(frame);
  return withRange(frame.ir, readItemId(frame.ir, dimension), 0,
                   fixed ? (*fixed)[dimension] : kMostGroupItems);
}

IrValue GpuPlatform::groupSize(Frame& frame, uint32_t dimension) const {
  const std::optional<GroupSize> fixed = fixedSizeOf(frame);
  return fixed ? frame.ir.i32((*fixed)[dimension]) : readGroupSize(frame.ir, dimension);
}

IrValue GpuPlatform::groupItems(Frame& frame) const {
  IrValue items = groupSize(frame, 0);
  for (const uint32_t dimension : {1, 2})
    items = LLVMBuildNUWMul(frame.ir.get(), items, groupSize(frame, dimension), "");
  return items;
}

IrValue GpuPlatform::localIndex(Frame& frame) const {
  IrValue index = itemId(frame, 2);
  for (const uint32_t dimension : {1, 0}) {
    IrValue before = LLVMBuildNUWMul(frame.ir.get(), index, groupSize(frame, dimension), "");
    index = LLVMBuildNUWAdd(frame.ir.get(), before, itemId(frame, dimension), "");
  }
  return index;
}

IrValue GpuPlatform::liveLanes(Frame& frame) const {
  Builder& ir = frame.ir;
  const uint32_t waveSize = target.waveSize();
  IrValue items = groupItems(frame);
  // Put this way, the answer folds as soon as the size is known to be whole waves.
  IrValue remainder = ir.binary(LLVMAnd, items, waveSize - 1);
  IrValue isPartial = ir.compare(LLVMIntNE, remainder, 0);
  IrValue wholeWaves = ir.binary(LLVMSub, items, remainder);
  IrValue isLast = ir.compare(LLVMIntUGE, localIndex(frame), wholeWaves);
  return ir.select(ir.binary(LLVMAnd, isPartial, isLast), remainder, ir.i32(waveSize));
}

IrValue GpuPlatform::dynamicShared(const Builder& ir, std::string_view name) const {
  constexpr unsigned kAlignment = 16;
  IrValue array = LLVMGetNamedGlobalWithLength(ir.module(), name.data(), name.size());
  if (array != nullptr) return array;
  array = LLVMAddGlobalInAddressSpace(ir.module(), ir.bytesType(0), std::string(name).c_str(),
                                      addressSpace(AddressSpace::shared));
  LLVMSetAlignment(array, kAlignment);
  return array;
}

void GpuPlatform::tune(Frame& frame, const Inst& inst) const {
  if (frame.convention().kind != CallingConvention::Kind::kernel)
    throw Failure("'gpu.tune' is about a whole kernel, so only a kernel can call it");
  const uint32_t registers = inst.operands[0].value().toU64();
  const uint32_t groups = inst.operands[1].value().toU64();
  if (registers != 0) limitRegisters(frame.ir, frame.symbol, registers);
  if (groups == 0) return;
  const std::optional<GroupSize> size = fixedSizeOf(frame);
  if (!size)
    throw Failure("'min_groups' needs a kernel that fixes its group size, with 'callconv(gpu.kernel(size))'");
  requireGroups(frame.ir, frame.symbol, groups, (*size)[0] * (*size)[1] * (*size)[2]);
}

Lowered GpuPlatform::machineInstruction(Frame& frame, const Inst& inst) const {
  Builder& ir = frame.ir;
  const auto scalar = [&](size_t position) { return scalarOf(frame, inst.operands[position]); };
  switch (air::within<air::GpuOp>(inst.op)) {
    case air::GpuOp::work_item_id: return itemId(frame, inst.detail.number);
    case air::GpuOp::work_group_size: return groupSize(frame, inst.detail.number);
    case air::GpuOp::work_group_id: return readGroupId(ir, inst.detail.number);
    case air::GpuOp::work_group_count: return readGroupCount(frame, inst.detail.number);
    case air::GpuOp::wave_size: return ir.i32(target.waveSize());
    case air::GpuOp::wave_id: return waveId(frame);
    case air::GpuOp::lane_id: return withRange(ir, laneId(ir), 0, target.waveSize());
    case air::GpuOp::barrier: barrier(ir); return {};
    case air::GpuOp::wave_barrier: waveBarrier(ir); return {};
    case air::GpuOp::tune: tune(frame, inst); return {};
    case air::GpuOp::ballot: return ir.resize(ballot(ir, scalar(0)), ir.intType(64));
    case air::GpuOp::wave_shuffle: return shuffle(frame, inst.detail.laneChoice, scalar(0), scalar(1));
    case air::GpuOp::wave_reduce: return waveReduce(frame, inst, scalar(0));
    case air::GpuOp::wave_scan: return waveScan(frame, inst, scalar(0));
    case air::GpuOp::dynamic_shared: return dynamicShared(ir);
    case air::GpuOp::dynamic_shared_size: return dynamicSharedSize(frame);
    case air::GpuOp::has_status: return ir.i1(true);
    case air::GpuOp::user_site: return userSite(frame);
    case air::GpuOp::halt:
      markAsPanicRecorder(ir, frame.symbol);
      halt(ir);
      return {};
  }
  switch (air::within<air::MachineOp>(inst.op)) {
    case air::MachineOp::prefetch:
      if (inst.detail.number >> 3U == 1) prefetch(ir, scalar(0), inst.detail.number >> 1U & 3U);
      return {};
    // There is no stack to walk.
    case air::MachineOp::return_address:
    case air::MachineOp::frame_address: return LLVMConstNull(frame.unit.shapes.scalarType(inst.type));
    case air::MachineOp::va_start:
    case air::MachineOp::va_arg:
    case air::MachineOp::va_copy:
    case air::MachineOp::va_end:
      throw Failure(fmt::format("{} has no variadic functions", target.archName()));
  }
  bug("the instruction is for another kind of machine");
}

}  // namespace kzig::codegen
