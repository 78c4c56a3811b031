#include "codegen/llvm/gpu/platform.h"
#include "codegen/llvm/instructions.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

using air::LaneChoice;

/// An alias of a kernel would have no descriptor.
constexpr PlatformTraits kTraits = {
    .widestFloat = 64,
    .stackSpace = 5,
    .variableHome = AddressSpace::global,
    .constantHome = AddressSpace::constant,
    .aliasesFunctions = false,
    .intrinsicPrefix = "llvm.amdgcn.",
    .debugDetail = LLVMDWARFEmissionLineTablesOnly,
};

/// In `hsa_kernel_dispatch_packet_t`: three 16-bit sizes of a group, and three 32-bit sizes of the grid in
/// items.
constexpr uint64_t kGroupSizeOffset = 4;
constexpr uint64_t kGridSizeOffset = 12;

IrValue readDispatchPacket(Builder& ir, IrType type, uint64_t offset) {
  const Place packet = {ir.intrinsic("llvm.amdgcn.dispatch.ptr", {}, {}), 4};
  IrValue field = ir.load(type, ir.at(packet, offset));
  ir.setMetadata(field, "invariant.load", ir.metadataOf({}));
  ir.setMetadata(field, "noundef", ir.metadataOf({}));
  return field;
}

/// Past the wave's end if there is none.
IrValue sourceLane(Builder& ir, LaneChoice choice, IrValue lane, IrValue operand) {
  switch (choice) {
    case LaneChoice::index: return operand;
    case LaneChoice::bit_xor: return ir.binary(LLVMXor, lane, operand);
    case LaneChoice::up:
      return ir.select(ir.compare(LLVMIntULE, operand, lane), ir.binary(LLVMSub, lane, operand),
                       ir.i32(UINT32_MAX));
    case LaneChoice::down: return ir.overloaded("llvm.uadd.sat", {lane, operand});
  }
  bug("unknown choice of lane");
}

IrValue permute(Builder& ir, IrValue value, IrValue source) {
  return ir.intrinsic("llvm.amdgcn.ds.bpermute", {}, {ir.binary(LLVMShl, source, 2), value});
}

class AmdgcnPlatform final : public GpuPlatform {
 public:
  explicit AmdgcnPlatform(const Target& forTarget) : GpuPlatform(forTarget, kTraits) {}

  /// Without the attributor, every kernel asks the driver for 256 bytes of hidden arguments.
  std::string passes(OptimizeMode mode) const override {
    if (mode == OptimizeMode::debug) return "amdgpu-attributor";
    return optimizingPasses(mode, "amdgpu-lower-kernel-attributes") + ",amdgpu-attributor";
  }

  /// The loader does not let one code object override another's symbols.
  void describeExport(Unit& /*unit*/, IrValue symbol) const override {
    if (LLVMGetVisibility(symbol) == LLVMDefaultVisibility)
      LLVMSetVisibility(symbol, LLVMProtectedVisibility);
  }

  void finishModule(Unit& unit) const override {
    // More drivers load version 5, but only 6 has the generic chips.
    const bool isGeneric = target.chip.ends_with("generic");
    unit.ir.addModuleFlag(LLVMModuleFlagBehaviorError, "amdhsa_code_object_version", isGeneric ? 600 : 500);
    GpuPlatform::finishModule(unit);
  }

  std::string_view syncScope(air::Scope scope) const override {
    switch (scope) {
      case air::Scope::wave: return "wavefront";
      case air::Scope::group: return "workgroup";
      case air::Scope::device: return "agent";
      case air::Scope::system: return {};
    }
    bug("unknown scope");
  }

  /// Short of system scope the memory is the device's own, where the hardware's instructions work.
  void describeAtomic(Unit& unit, const air::Inst& inst, IrValue access) const override {
    if (LLVMIsAAtomicRMWInst(access) == nullptr || inst.detail.atomic.scope == air::Scope::system) return;
    unit.ir.setMetadata(access, "amdgpu.no.fine.grained.memory", unit.ir.metadataOf({}));
    unit.ir.setMetadata(access, "amdgpu.no.remote.memory", unit.ir.metadataOf({}));
  }

 private:
  bool isWave64() const { return target.waveSize() == 64; }

  IrValue readItemId(Builder& ir, uint32_t dimension) const override {
    return ir.intrinsic(fmt::format("llvm.amdgcn.workitem.id.{}", axisName(dimension)), {}, {});
  }

  IrValue readGroupSize(Builder& ir, uint32_t dimension) const override {
    IrType type = ir.intType(16);
    IrValue size = readDispatchPacket(ir, type, kGroupSizeOffset + uint64_t{2} * dimension);
    ir.setMetadata(size, "range",
                   ir.metadataOf({constantOf(type, 1), constantOf(type, kMostGroupItems + 1)}));
    return ir.resize(size, ir.intType(32));
  }

  IrValue readGroupId(Builder& ir, uint32_t dimension) const override {
    IrValue id = ir.intrinsic(fmt::format("llvm.amdgcn.workgroup.id.{}", axisName(dimension)), {}, {});
    return withRange(ir, id, 0, UINT32_MAX);
  }

  IrValue readGroupCount(Frame& frame, uint32_t dimension) const override {
    IrValue items =
        readDispatchPacket(frame.ir, frame.ir.intType(32), kGridSizeOffset + uint64_t{4} * dimension);
    return LLVMBuildExactUDiv(frame.ir.get(), items, groupSize(frame, dimension), "");
  }

  IrValue laneId(Builder& ir) const override {
    IrValue low = ir.intrinsic("llvm.amdgcn.mbcnt.lo", {}, {ir.i32(UINT32_MAX), ir.i32(0)});
    return isWave64() ? ir.intrinsic("llvm.amdgcn.mbcnt.hi", {}, {ir.i32(UINT32_MAX), low}) : low;
  }

  IrValue waveId(Frame& frame) const override {
    Builder& ir = frame.ir;
    IrValue id = target.generation() >= 12
                     ? ir.intrinsic("llvm.amdgcn.wave.id", {}, {})
                     : ir.overloaded("llvm.amdgcn.readfirstlane",
                                     {ir.binary(LLVMUDiv, localIndex(frame), target.waveSize())});
    return withRange(ir, id, 0, kMostGroupItems / target.waveSize());
  }

  void barrier(Frame& frame) const override {
    emitFence(frame, air::AtomicOrder::release, air::Scope::group);
    frame.ir.intrinsic("llvm.amdgcn.s.barrier", {}, {});
    emitFence(frame, air::AtomicOrder::acquire, air::Scope::group);
  }

  IrValue ballot(Builder& ir, IrValue condition) const override {
    return ir.intrinsic("llvm.amdgcn.ballot", {ir.intType(target.waveSize())}, {condition});
  }

  IrValue shuffle(Frame& frame, LaneChoice choice, IrValue value, IrValue operand) const override {
    Builder& ir = frame.ir;
    IrValue lane = withRange(ir, laneId(ir), 0, target.waveSize());
    IrValue wanted = sourceLane(ir, choice, lane, operand);
    IrValue exists = ir.compare(LLVMIntULT, wanted, liveLanes(frame));
    IrValue source = ir.select(exists, wanted, lane);
    const uint32_t generation = target.generation();
    if (!isWave64() || generation < 10 || generation >= 12) return permute(ir, value, source);
    return readEachLane(frame, value, source);
  }

  /// For chips on which `ds_bpermute` stays within each half of a wave of 64. Swapping the halves
  /// with `permlane64` would not do, since it writes nothing to the lanes that a partial wave lacks.
  static IrValue readEachLane(Frame& frame, IrValue value, IrValue source) {
    Builder& ir = frame.ir;
    const Place result = temporary(frame, ir.intType(32), 4);
    ir.countedLoop(ir.i32(frame.unit.target.waveSize()), [&](IrValue lane) {
      IrValue candidate = ir.overloaded("llvm.amdgcn.readlane", {value, lane});
      IrValue isSource = ir.compare(LLVMIntEQ, source, lane);
      ir.store(ir.select(isSource, candidate, ir.load(ir.intType(32), result)), result);
    });
    return ir.load(ir.intType(32), result);
  }

  IrValue approximateLog2(Frame& frame, const air::Inst& inst, IrValue value) const override {
    return inFloatMode(frame, inst, frame.ir.overloaded("llvm.log2", {value}));
  }

  unsigned kernelConvention() const override { return LLVMAMDGPUKERNELCallConv; }

  Passing passKernelBytes(Unit& unit, Type type) const override {
    return passAddress(type, Passing::Kind::argument_block,
                       unit.ir.pointerType(addressSpace(AddressSpace::constant)));
  }

  FunctionAbi deviceAbi(Unit& unit, Type result, std::span<const Type> arguments) const override {
    FunctionAbi abi = {passInternally(unit, result)};
    for (const Type type : arguments) abi.parameters.push_back(passInternally(unit, type));
    return abi;
  }

  void describeKernel(Unit& unit, IrValue kernel, const std::optional<GroupSize>& size) const override {
    const Builder& ir = unit.ir;
    // Every launch is of whole groups.
    ir.addFunctionAttribute(kernel, "uniform-work-group-size", "true");
    if (!size) return;
    const auto [x, y, z] = *size;
    ir.addFunctionAttribute(kernel, "amdgpu-flat-work-group-size", fmt::format("{0},{0}", x * y * z));
    LLVMGlobalSetMetadata(kernel, ir.metadataKind("reqd_work_group_size"),
                          ir.metadataOf({ir.i32(x), ir.i32(y), ir.i32(z)}));
  }
};

}  // namespace

std::unique_ptr<Platform> makeAmdgcnPlatform(const Target& target) {
  return std::make_unique<AmdgcnPlatform>(target);
}

}  // namespace kzig::codegen
