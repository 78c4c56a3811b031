/// Gives each pointer the plainest form that holds all its targets, and sends each access to its region.

#include <unordered_map>

#include "codegen/ir/constants.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/memory/cells.h"
#include "codegen/legalize/memory/offsets.h"
#include "codegen/legalize/memory/refusals.h"
#include "codegen/legalize/memory/spin_loops.h"
#include "codegen/legalize/passes.h"
#include "support/bug.h"

namespace kzig::codegen::legalize {
namespace {

constexpr uint32_t kWidestLavapipeWave = 16;

enum class Form : uint8_t {
  /// A `ptr addrspace(1)`, which also holds null and mere numbers.
  device,
  /// An `i32` offset into the only region.
  offset,
  /// An `i64`: see `Region::base`.
  tagged,
};

LLVMIntPredicate signedPredicate(LLVMIntPredicate predicate) {
  const bool isUnsigned = predicate >= LLVMIntUGT && predicate <= LLVMIntULE;
  return isUnsigned ? static_cast<LLVMIntPredicate>(predicate - LLVMIntUGT + LLVMIntSGT) : predicate;
}

class PointerLowering {
 public:
  PointerLowering(LLVMModuleRef module, const MemoryPlan& plan, const Format& format)
      : ir_(module), plan_(plan), format_(format) {}

  void lower(IrValue kernel) {
    std::vector<IrValue> pointers;
    std::vector<IrValue> affected;
    for (IrBlock block : reversePostorder(kernel)) {
      for (IrValue instruction : instructionsOf(block)) {
        if (plan_.targets.contains(instruction)) pointers.push_back(instruction);
        if (plan_.targets.contains(instruction) || readsPointer(instruction)) affected.push_back(instruction);
      }
    }
    LLVMPositionBuilderBefore(ir_.get(), LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel)));
    hasBlock_ = hasGlobalsBlock(ir_, kernel, format_);
    if (format_.mayReadWhileInactive) laneZero_ = laneZero();
    for (IrValue parameter : parametersOf(kernel)) {
      if (isPointer(LLVMTypeOf(parameter)) && format_.hasAddresses)
        lowered_[parameter] = ir_.inSpace(parameter, kGlobal);
    }
    for (IrValue instruction : affected) {
      LLVMPositionBuilderBefore(ir_.get(), instruction);
      if (isPointer(LLVMTypeOf(instruction))) {
        lowered_[instruction] = lowerPointer(instruction);
      } else {
        lowerUser(instruction);
      }
    }
    for (IrValue pointer : pointers) {
      if (LLVMIsAPHINode(pointer) != nullptr) fillPhi(pointer);
    }
    for (IrValue pointer : pointers) {
      if (LLVMIsACallInst(pointer) == nullptr) replaceAndErase(pointer, LLVMGetPoison(LLVMTypeOf(pointer)));
    }
  }

  bool mayHaveBlock() const { return LLVMIsNull(hasBlock_) == 0; }

 private:
  static bool readsPointer(IrValue instruction) {
    if (accessOf(instruction) || isCallOf(instruction, calls::kBufferBytes) ||
        isCallOf(instruction, calls::kIsContended))
      return true;
    const bool mayRead = LLVMIsAICmpInst(instruction) != nullptr || LLVMIsACastInst(instruction) != nullptr;
    return mayRead && isPointer(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
  }

  const Targets& targetsOf(IrValue pointer) const { return plan_.targets.at(pointer); }

  Form formOf(const Targets& targets) const {
    if (targets.regions.empty()) return format_.hasAddresses ? Form::device : Form::tagged;
    if (targets.regions.size() > 1) return Form::tagged;
    if (targets.regions[0]->kind == Region::Kind::device) return Form::device;
    return targets.mayDangle ? Form::tagged : Form::offset;
  }

  IrType typeOf(Form form) const {
    return form == Form::device ? ir_.pointerType(kGlobal) : ir_.intType(form == Form::offset ? 32 : 64);
  }

  IrValue asInteger(IrValue pointer) {
    const Targets& targets = targetsOf(pointer);
    IrValue value = lowered_.at(pointer);
    switch (formOf(targets)) {
      case Form::device: return ir_.cast(LLVMPtrToInt, value, ir_.intType(64));
      case Form::offset:
        return ir_.binary(LLVMAdd, ir_.resize(value, ir_.intType(64), true), targets.regions[0]->base);
      case Form::tagged: break;
    }
    return value;
  }

  IrValue fromInteger(IrValue integer, Form form) {
    return form == Form::device ? ir_.cast(LLVMIntToPtr, integer, typeOf(form))
                                : ir_.resize(integer, typeOf(form));
  }

  IrValue inForm(IrValue pointer, Form form) {
    const Targets& targets = targetsOf(pointer);
    if (targets.regions.empty() && !targets.mayDangle) return LLVMGetUndef(typeOf(form));
    return formOf(targets) == form ? lowered_.at(pointer) : fromInteger(asInteger(pointer), form);
  }

  IrValue lowerPointer(IrValue pointer) {
    const Form form = formOf(targetsOf(pointer));
    if (const auto found = plan_.offsets.find(pointer); found != plan_.offsets.end())
      return ir_.i32(found->second);
    const auto operand = [&](unsigned index) { return LLVMGetOperand(pointer, index); };
    switch (LLVMGetInstructionOpcode(pointer)) {
      case LLVMCall:
        LLVMPositionBuilderBefore(ir_.get(), LLVMGetNextInstruction(pointer));
        return isCallOf(pointer, calls::kPushed) ? perLane(ir_.inSpace(pointer, kGlobal))
                                                 : ir_.inSpace(pointer, kGlobal);
      case LLVMIntToPtr: return fromInteger(ir_.resize(operand(0), ir_.intType(64)), form);
      case LLVMPHI: return ir_.phi(typeOf(form));
      case LLVMGetElementPtr: return displace(pointer, form);
      case LLVMSelect: {
        IrValue ifTrue = inForm(operand(1), form);
        return ir_.select(operand(0), ifTrue, inForm(operand(2), form));
      }
      case LLVMFreeze:
        if (LLVMIsAConstant(operand(0)) != nullptr) return LLVMConstNull(typeOf(form));
        [[fallthrough]];
      case LLVMBitCast:
      case LLVMAddrSpaceCast: return inForm(operand(0), form);
      default: bug("an illegal instruction gives a pointer");
    }
  }

  IrValue displace(IrValue gep, Form form) {
    const Displacement displacement = displacementOf(LLVMGetModuleDataLayout(ir_.module()), gep);
    IrType type = ir_.intType(form == Form::offset ? 32 : 64);
    IrValue bytes = constantOf(type, displacement.fixed);
    for (const auto& [index, stride] : displacement.terms) {
      IrValue sized = form == Form::offset ? narrowIndex(ir_, index) : ir_.resize(index, type, true);
      bytes = addOffset(ir_, stride == 1 ? sized : ir_.binary(LLVMMul, sized, stride), bytes);
    }
    IrValue base = inForm(LLVMGetOperand(gep, 0), form);
    return form == Form::device ? addBytes(ir_, base, bytes) : addOffset(ir_, base, bytes);
  }

  void fillPhi(IrValue phi) {
    // A block that comes twice must bring the same value.
    std::unordered_map<IrBlock, IrValue> incoming;
    for (unsigned index = 0; index < LLVMCountIncoming(phi); ++index) {
      IrBlock block = LLVMGetIncomingBlock(phi, index);
      LLVMPositionBuilderBefore(ir_.get(), LLVMGetBasicBlockTerminator(block));
      IrValue& value = incoming[block];
      if (value == nullptr) value = inForm(LLVMGetIncomingValue(phi, index), formOf(targetsOf(phi)));
      Builder::addIncoming(lowered_.at(phi), value, block);
    }
  }

  void lowerUser(IrValue user) {
    if (const std::optional<Access> access = accessOf(user))
      return replaceAccess(ir_, user, dispatch(*access, user));
    IrValue pointer = LLVMGetOperand(user, 0);
    if (LLVMIsAICmpInst(user) != nullptr) return replaceAndErase(user, compare(user));
    if (isCallOf(user, calls::kIsContended))
      return replaceAndErase(user, pointsToContended(pointer, constantOperand(user, 1) != 0));
    if (LLVMIsACallInst(user) != nullptr) return replaceAndErase(user, bytesLeft(pointer));
    replaceAndErase(user, ir_.resize(asInteger(pointer), LLVMTypeOf(user)));
  }

  IrValue compare(IrValue comparison) {
    IrValue left = LLVMGetOperand(comparison, 0);
    IrValue right = LLVMGetOperand(comparison, 1);
    const LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    const bool areOffsets =
        formOf(targetsOf(left)) == Form::offset && formOf(targetsOf(right)) == Form::offset;
    if (areOffsets && targetsOf(left).regions == targetsOf(right).regions) {
      return ir_.compare(signedPredicate(predicate), lowered_.at(left), lowered_.at(right));
    }
    IrValue address = asInteger(left);
    return ir_.compare(predicate, address, asInteger(right));
  }

  IrValue bytesLeft(IrValue pointer) {
    IrValue end = ir_.i32(0);
    for (const Region* region : targetsOf(pointer).regions) {
      if (region->space != kStorageBuffer) continue;
      IrValue cells = callPure(ir_, calls::kArrayLength, ir_.intType(32), {region->variable});
      IrValue bytes = ir_.binary(LLVMMul, cells, bytesOf(region->cell));
      end = targetsOf(pointer).regions.size() == 1 ? bytes
                                                   : ir_.select(pointsInto(pointer, *region), bytes, end);
    }
    return ir_.binary(LLVMSub, end, inForm(pointer, Form::offset));
  }

  IrValue pointsInto(IrValue pointer, const Region& region) {
    IrValue tag = ir_.resize(ir_.binary(LLVMLShr, asInteger(pointer), 32), ir_.intType(32));
    return ir_.compare(LLVMIntEQ, tag, region.base >> 32U);
  }

  IrValue pointsToContended(IrValue pointer, bool countsGroup) {
    IrValue answer = ir_.i1(false);
    for (const Region* region : targetsOf(pointer).regions) {
      if (isContended(*region, countsGroup))
        answer = ir_.binary(LLVMOr, pointsInto(pointer, *region), answer);
    }
    return answer;
  }

  IrValue accessRegion(const Access& access, IrValue pointer, const Region& region, IrValue before) {
    const bool isDevice = region.kind == Region::Kind::device;
    // Only a kernel that surely works on narrow data in a buffer should need the feature for it.
    const bool allowsNarrow =
        format_.hasNarrowAccesses || (isDevice && targetsOf(pointer).regions.size() == 1);
    IrValue address = inForm(pointer, isDevice ? Form::device : Form::offset);
    if (region.copy != nullptr && mayHaveBlock()) return readTable(access, address, region, before);
    // The pointers that the host gives differ between lanes already.
    const bool isFromHost =
        isDevice && !targetsOf(pointer).mayDangle && targetsOf(pointer).regions.size() == 1;
    if (region.kind != Region::Kind::array && access.kind != Access::Kind::store && !isFromHost)
      address = perLane(address);
    return emitInCells(ir_, access, {&region, address, allowsNarrow}, before);
  }

  /// Reads the copy in the block of globals if the host gives one. The driver then drops the module's own.
  IrValue readTable(const Access& access, IrValue offset, const Region& table, IrValue before) {
    IrBlock end = LLVMGetInstructionParent(before);
    splitBefore(ir_, before);
    IrBlock inBlock = LLVMInsertBasicBlockInContext(ir_.context(), end, "in_block");
    IrBlock inModule = LLVMInsertBasicBlockInContext(ir_.context(), end, "in_module");
    IrValue copied = perLane(ir_.binary(LLVMAdd, offset, table.copyOffset));
    ir_.branch(hasBlock_, inBlock, inModule);

    LLVMPositionBuilderBefore(ir_.get(), before);
    IrValue value = ir_.phi(access.type);
    const auto read = [&](IrBlock arm, const Location& location) {
      LLVMPositionBuilderAtEnd(ir_.get(), arm);
      IrValue jump = LLVMBuildBr(ir_.get(), end);
      LLVMPositionBuilderBefore(ir_.get(), jump);
      Builder::addIncoming(value, emitInCells(ir_, access, location, jump), arm);
    };
    read(inBlock, {table.copy, copied});
    read(inModule, {&table, offset});
    LLVMPositionBuilderBefore(ir_.get(), before);
    return value;
  }

  /// Lavapipe runs short branches, and the rest of a loop's body, even if no lane is active, and there reads
  /// any address that it knows to be the same in all lanes. This is a zero that it cannot know to be so. To a
  /// driver with wider waves it is a constant, so GPUs keep their scalar loads.
  IrValue laneZero() {
    IrValue isNarrow = ir_.compare(LLVMIntULE, ir_.intrinsic(calls::kWaveSize, {}, {}), kWidestLavapipeWave);
    IrValue zero = ir_.binary(LLVMUDiv, ir_.intrinsic(calls::kLaneId, {}, {}), 1U << 16U);
    return ir_.select(isNarrow, zero, ir_.i32(0));
  }

  /// Adds that to a pointer or an offset.
  IrValue perLane(IrValue address) {
    if (laneZero_ == nullptr) return address;
    if (!isPointer(LLVMTypeOf(address))) return ir_.binary(LLVMAdd, address, laneZero_);
    return addBytes(ir_, address, ir_.resize(laneZero_, ir_.intType(64)));
  }

  /// Tests the tag for each region but the first, which is the device's if the pointer can point there.
  IrValue dispatch(const Access& access, IrValue instruction) {
    IrValue pointer = pointerOperandOf(instruction);
    const std::vector<const Region*> regions =
        accessibleRegions(instruction, access, targetsOf(pointer), format_);
    if (regions.empty()) return access.kind == Access::Kind::store ? nullptr : LLVMGetUndef(access.type);
    if (regions.size() == 1) return accessRegion(access, pointer, *regions[0], instruction);

    IrBlock test = splitBefore(ir_, instruction);
    IrBlock end = LLVMGetInstructionParent(instruction);
    LLVMPositionBuilderBefore(ir_.get(), instruction);
    IrValue old = access.kind == Access::Kind::store ? nullptr : ir_.phi(access.type);
    for (size_t index = regions.size(); index-- > 0;) {
      IrBlock arm = test;
      if (index > 0) {
        arm = LLVMInsertBasicBlockInContext(ir_.context(), end, "region");
        LLVMPositionBuilderAtEnd(ir_.get(), test);
        test = LLVMInsertBasicBlockInContext(ir_.context(), end, "elsewhere");
        ir_.branch(pointsInto(pointer, *regions[index]), arm, test);
      }
      LLVMPositionBuilderAtEnd(ir_.get(), arm);
      IrValue jump = LLVMBuildBr(ir_.get(), end);
      LLVMPositionBuilderBefore(ir_.get(), jump);
      IrValue value = accessRegion(access, pointer, *regions[index], jump);
      if (old != nullptr) Builder::addIncoming(old, value, LLVMGetInstructionParent(jump));
    }
    LLVMPositionBuilderBefore(ir_.get(), instruction);
    return old;
  }

  Builder ir_;
  const MemoryPlan& plan_;
  const Format& format_;
  IrValue hasBlock_ = nullptr;
  /// Null unless a driver may read while no lane is active.
  IrValue laneZero_ = nullptr;
  std::unordered_map<IrValue, IrValue> lowered_;
};

}  // namespace

Globals lowerMemory(LLVMModuleRef module, const Format& format, Interfaces& interfaces) {
  MemoryPlan plan = planMemory(module, format, interfaces);
  bool allMayHaveBlock = true;
  forEachKernel(module, [&](IrValue kernel) {
    if (format.hasFences) keepSpinLoops(kernel, plan);
    PointerLowering lowering(module, plan, format);
    lowering.lower(kernel);
    allMayHaveBlock = allMayHaveBlock && lowering.mayHaveBlock();
  });
  const Builder ir(module);
  for (const Region& region : plan.regions) {
    if (region.copy == nullptr || !allMayHaveBlock) continue;
    LLVMGlobalSetMetadata(region.variable, ir.metadataKind(kCopiedTableMetadata), ir.metadataOf({ir.i32(1)}));
  }
  return std::move(plan.globals);
}

}  // namespace kzig::codegen::legalize
