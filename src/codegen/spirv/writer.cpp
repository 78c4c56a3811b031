/// Entry points, their parameters and their blocks.

#include "codegen/spirv/writer.h"

#include <algorithm>

#include "codegen/legalize/flow/convergence.h"
#include "codegen/legalize/ir.h"
#include "codegen/spirv/kernel.h"
#include "codegen/spirv/requirements.h"
#include "support/format.h"

namespace kzig::codegen::spirv {
namespace {

using spv::Capability;
using spv::Decoration;
using spv::ExecutionMode;
using spv::Op;
using spv::StorageClass;
using Section = Assembler::Section;

bool hasMark(IrValue kernel, std::string_view kind) { return !metadataNumbers(kernel, kind).empty(); }

class KernelWriter {
 public:
  KernelWriter(Declarations& module, IrValue function, const Merges& merges)
      : module_(module), kernel_{module, function}, merges_(merges), instructions_(instructionsOf(function)) {
    for (IrValue instruction : instructions_) noteDynamicShared(instruction);
  }

  bool usesDynamicShared() const { return usesDynamicShared_; }

  bool hasStack() const {
    return std::ranges::any_of(instructions_,
                               [](IrValue value) { return isCallOf(value, calls::kStackBytes); });
  }

  void write() {
    const Id id = module_.out.newId();
    declareGroupSize(id);
    if (module_.isVulkan) declarePushConstants();
    const Words parameters = openFunction(id);
    // Both orders put a block after those that dominate it, but a structured one may hold unreachable merges.
    const std::vector<IrBlock> blocks =
        module_.isVulkan ? blocksOf(kernel_.function) : reversePostorder(kernel_.function);
    for (IrBlock block : blocks) labels_[block] = module_.out.newId();
    for (IrBlock block : blocks) {
      kernel_.effect(Op::OpLabel, {labels_[block]});
      if (block == blocks.front()) writePrologue(parameters);
      for (IrValue instruction : instructionsOf(block))
        kernel_.values[instruction] = writeInstruction(instruction);
    }
    kernel_.effect(Op::OpFunctionEnd, {});
    for (const auto& [position, value] : phiOperands_) module_.out.code()[position] = kernel_.valueOf(value);
    declareEntryPoint(id);
  }

 private:
  // ---- The interface

  void noteDynamicShared(IrValue instruction) {
    if (isCallOf(instruction, calls::kDynamicSharedBytes)) usesDynamicShared_ = true;
    if (!isCallOf(instruction, calls::kElement)) return;
    IrValue array = LLVMGetOperand(instruction, 0);
    if (addressSpaceOf(array) != kShared || LLVMGetArrayLength2(LLVMGlobalGetValueType(array)) != 0) return;
    usesDynamicShared_ = true;
    dynamicShared_ = array;
  }

  void addMode(const Words& operands) { module_.out.add(Section::modes, Op::OpExecutionMode, operands); }

  void declareGroupSize(Id id) {
    const bool isFlat = hasMark(kernel_.function, kFlatGroupMetadata);
    std::vector<uint32_t> fixed = metadataNumbers(kernel_.function, kGroupSizeMetadata);
    if (!fixed.empty()) {
      for (const uint32_t size : fixed) kernel_.groupSize.push_back(module_.word(size));
      if (isFlat) fixed = {fixed[0] * fixed[1] * fixed[2], 1, 1};
      addMode(wordsOf(id, ExecutionMode::LocalSize, fixed));
    } else if (module_.isVulkan) {
      IrType word = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(kernel_.function)));
      for (uint32_t dimension = 0; dimension < 3; ++dimension) {
        kernel_.groupSize.push_back(
            module_.specConstant(abi::kGroupSizeId + dimension, word, 1, false, kernel_.function));
      }
      module_.requirements.emplace("maintenance4", "a group size that the host chooses");
      module_.out.add(Section::modes, Op::OpExecutionModeId,
                      wordsOf(id, ExecutionMode::LocalSizeId, isFlat ? flatGroupSize() : kernel_.groupSize));
    }
  }

  Words flatGroupSize() {
    const auto times = [&](Id a, Id b) {
      return module_.out.intern(Op::OpSpecConstantOp, module_.intType(32), wordsOf(Op::OpIMul, a, b));
    };
    const Words& size = kernel_.groupSize;
    return {times(times(size[0], size[1]), size[2]), module_.word(1), module_.word(1)};
  }

  /// The block has a member for each parameter that the kernel reads.
  void declarePushConstants() {
    std::map<uint32_t, Id> types;
    for (IrValue instruction : instructions_) {
      if (isCallOf(instruction, calls::kPushed))
        types[constantOperand(instruction, 0)] = kernel_.typeOf(instruction);
    }
    if (types.empty()) return;
    Words members;
    for (const auto& [offset, type] : types) {
      kernel_.pushedMembers[offset] = members.size();
      members.push_back(type);
    }
    const Id block = module_.out.declare(Op::OpTypeStruct, 0, members);
    module_.out.decorate(block, wordsOf(Decoration::Block));
    for (const auto& [offset, member] : kernel_.pushedMembers) {
      module_.out.add(Section::decorations, Op::OpMemberDecorate,
                      wordsOf(block, member, Decoration::Offset, offset));
    }
    kernel_.pushConstants = module_.variable(StorageClass::PushConstant, block);
    module_.out.name(kernel_.pushConstants, "parameters");
    kernel_.interface.insert(kernel_.pushConstants);
  }

  IrType dynamicSharedCell() const { return LLVMGetElementType(LLVMGlobalGetValueType(dynamicShared_)); }

  Words parameterTypes() {
    Words types;
    if (module_.isVulkan) return types;
    for (IrValue parameter : parametersOf(kernel_.function)) {
      if (IrType pieces = piecesOf(kernel_.function, types.size())) {
        const Id array =
            module_.arrayType(module_.memoryType(LLVMGetElementType(pieces)), LLVMGetArrayLength2(pieces));
        types.push_back(
            module_.pointerType(StorageClass::Function, module_.out.intern(Op::OpTypeStruct, 0, {array})));
      } else {
        types.push_back(module_.memoryType(LLVMTypeOf(parameter)));
      }
    }
    if (usesDynamicShared_) {
      const Id cell =
          dynamicShared_ != nullptr ? module_.memoryType(dynamicSharedCell()) : module_.intType(32);
      append(types, {module_.pointerType(StorageClass::Workgroup, cell), module_.intType(64)});
    }
    return types;
  }

  /// Gives the parameters.
  Words openFunction(Id id) {
    const Words types = parameterTypes();
    const Id type = module_.out.intern(Op::OpTypeFunction, 0, wordsOf(module_.voidType(), types));
    kernel_.effect(Op::OpFunction, wordsOf(module_.voidType(), id, spv::FunctionControlMask::MaskNone, type));
    Words parameters;
    for (const Id parameterType : types)
      parameters.push_back(kernel_.compute(Op::OpFunctionParameter, parameterType, {}));
    return parameters;
  }

  void writePrologue(const Words& parameters) {
    for (IrValue variable : instructions_) {
      if (LLVMIsAAllocaInst(variable) == nullptr) continue;
      IrType cell = LLVMGetElementType(LLVMGetAllocatedType(variable));
      const uint64_t length = LLVMGetArrayLength2(LLVMGetAllocatedType(variable));
      const Id type = length != 0 ? module_.arrayType(module_.memoryType(cell), length)
                                  : module_.hostSizedArrayType(cell, module_.stackBytes(kernel_.function));
      const Id pointer = module_.pointerType(StorageClass::Function, type);
      kernel_.arrays[variable] = {kernel_.compute(Op::OpVariable, pointer, wordsOf(StorageClass::Function)),
                                  StorageClass::Function, cell};
    }
    if (module_.isVulkan) return;
    const unsigned count = LLVMCountParams(kernel_.function);
    for (unsigned position = 0; position < count; ++position) {
      IrValue parameter = LLVMGetParam(kernel_.function, position);
      kernel_.values[parameter] = toRegister(kernel_, parameters[position], LLVMTypeOf(parameter));
      if (piecesOf(kernel_.function, position) == nullptr) continue;
      module_.out.decorate(parameters[position],
                           wordsOf(Decoration::FuncParamAttr, spv::FunctionParameterAttribute::ByVal));
    }
    if (usesDynamicShared_) kernel_.dynamicSharedBytes = parameters.back();
    if (dynamicShared_ != nullptr)
      kernel_.arrays[dynamicShared_] = {parameters[count], StorageClass::Workgroup, dynamicSharedCell()};
  }

  void declareEntryPoint(Id id) {
    const spv::ExecutionModel model =
        module_.isVulkan ? spv::ExecutionModel::GLCompute : spv::ExecutionModel::Kernel;
    const Words interface(kernel_.interface.begin(), kernel_.interface.end());
    module_.out.add(Section::entry_points, Op::OpEntryPoint,
                    wordsOf(model, id, nameOf(kernel_.function), interface));
    module_.out.name(id, nameOf(kernel_.function));
    if (!module_.isVulkan) return addMode(wordsOf(id, ExecutionMode::ContractionOff));
    for (const unsigned bits : kernel_.strictFloats) declareStrictFloats(id, bits);
    if (std::ranges::any_of(instructions_, isWaveOperation)) declareReconvergence(id);
  }

  void declareStrictFloats(Id id, unsigned bits) {
    module_.out.require(Capability::SignedZeroInfNanPreserve);
    addMode(wordsOf(id, ExecutionMode::SignedZeroInfNanPreserve, bits));
    module_.requirements.emplace(fmt::format("shaderSignedZeroInfNanPreserveFloat{}", bits),
                                 fmt::format("the infinities, NaNs and signed zeros of f{}", bits));
    module_.out.require(Capability::RoundingModeRTE);
    addMode(wordsOf(id, ExecutionMode::RoundingModeRTE, bits));
    module_.requirements.emplace(fmt::format("shaderRoundingModeRTEFloat{}", bits),
                                 fmt::format("f{} to be rounded to the nearest", bits));
  }

  /// Without this, lanes that part need meet again only where the whole group does.
  void declareReconvergence(Id id) {
    addMode(wordsOf(id, ExecutionMode::SubgroupUniformControlFlowKHR));
    const std::string purpose = "the lanes of a wave to meet again after a branch";
    module_.requirements.emplace("VK_KHR_shader_subgroup_uniform_control_flow", purpose);
    if (module_.requirements.emplace("shaderSubgroupUniformControlFlow", purpose).second)
      module_.out.add(Section::extensions, Op::OpExtension, wordsOf(kReconvergenceExtension));
  }

  // ---- Instructions

  Id writeInstruction(IrValue instruction) {
    if (LLVMIsACastInst(instruction) != nullptr) return writeCast(kernel_, instruction);
    const auto operand = [&](unsigned index) { return kernel_.operand(instruction, index); };
    switch (LLVMGetInstructionOpcode(instruction)) {
      case LLVMAlloca: return 0;
      case LLVMRet:
      case LLVMUnreachable: kernel_.effect(Op::OpReturn, {}); return 0;
      case LLVMBr: writeBranch(instruction); return 0;
      case LLVMFence: writeFence(kernel_, instruction); return 0;
      case LLVMPHI: return writePhi(instruction);
      case LLVMSelect: return writeSelect(kernel_, instruction);
      // The only aggregate is that of a `cmpxchg`, of which only the old value is read.
      case LLVMExtractValue:
      case LLVMFreeze: return operand(0);
      case LLVMICmp:
      case LLVMFCmp: return writeComparison(kernel_, instruction);
      case LLVMLoad:
      case LLVMStore:
      case LLVMAtomicRMW:
      case LLVMAtomicCmpXchg: return writeAccess(kernel_, instruction);
      case LLVMGetElementPtr: return writeDisplacement(kernel_, instruction);
      case LLVMCall: return writeCall(kernel_, instruction);
      default: return writeArithmetic(kernel_, instruction);
    }
  }

  void writeBranch(IrValue branch) {
    IrBlock block = LLVMGetInstructionParent(branch);
    if (const auto found = merges_.find(block); found != merges_.end()) {
      const auto& [merge, latch] = found->second;
      if (latch != nullptr) {
        kernel_.effect(Op::OpLoopMerge,
                       wordsOf(labels_.at(merge), labels_.at(latch), spv::LoopControlMask::MaskNone));
      } else {
        kernel_.effect(Op::OpSelectionMerge, wordsOf(labels_.at(merge), spv::SelectionControlMask::MaskNone));
      }
    }
    const std::vector<IrBlock> successors = successorsOf(block);
    if (successors.front() == successors.back())
      return kernel_.effect(Op::OpBranch, {labels_.at(successors.front())});
    kernel_.effect(Op::OpBranchConditional, {kernel_.valueOf(LLVMGetCondition(branch)),
                                             labels_.at(successors[0]), labels_.at(successors[1])});
  }

  /// The values are filled in later, when all have ids.
  Id writePhi(IrValue phi) {
    constexpr size_t kWordsBeforeOperands = 3;
    const size_t start = module_.out.code().size() + kWordsBeforeOperands;
    Words operands;
    for (unsigned index = 0; index < LLVMCountIncoming(phi); ++index) {
      const Id label = labels_.at(LLVMGetIncomingBlock(phi, index));
      if (std::ranges::count(operands, label) != 0) continue;
      phiOperands_.emplace_back(start + operands.size(), LLVMGetIncomingValue(phi, index));
      append(operands, Words{0, label});
    }
    return kernel_.compute(Op::OpPhi, kernel_.typeOf(phi), operands);
  }

  Declarations& module_;
  Kernel kernel_;
  const Merges& merges_;
  const std::vector<IrValue> instructions_;
  bool usesDynamicShared_ = false;
  /// Its array; null if the kernel only asks for the size.
  IrValue dynamicShared_ = nullptr;
  std::unordered_map<IrBlock, Id> labels_;
  /// Positions in the code, and the values that belong there.
  std::vector<std::pair<size_t, IrValue>> phiOperands_;
};

/// Gives the minor version of SPIR-V that the module needs.
uint32_t declareEnvironment(Declarations& module, bool hasKernels) {
  Assembler& out = module.out;
  // Only a library may lack entry points.
  if (!hasKernels) out.require(Capability::Linkage);
  if (!module.isVulkan) {
    out.require(Capability::Addresses);
    out.require(Capability::Kernel);
    out.add(Section::model, Op::OpMemoryModel,
            wordsOf(spv::AddressingModel::Physical64, spv::MemoryModel::OpenCL));
    return out.has(Capability::GroupNonUniformBallot) || out.has(Capability::GroupNonUniformShuffle) ? 3 : 0;
  }
  out.require(Capability::Shader);
  if (module.usesVulkanModel) out.require(Capability::VulkanMemoryModel);
  const bool hasAddresses = out.has(Capability::PhysicalStorageBufferAddresses);
  out.add(
      Section::model, Op::OpMemoryModel,
      wordsOf(hasAddresses ? spv::AddressingModel::PhysicalStorageBuffer64 : spv::AddressingModel::Logical,
              module.usesVulkanModel ? spv::MemoryModel::Vulkan : spv::MemoryModel::GLSL450));
  return 6;
}

}  // namespace

legalize::Binary writeModule(LLVMModuleRef module, Environment environment, const Format& format,
                             Legalized legalized) {
  const Merges& merges = legalized.merges;
  legalize::Binary binary = {.globals = std::move(legalized.globals)};
  Declarations declarations(module, environment, format, binary.globals);
  forEachKernel(module, [&](IrValue kernel) {
    KernelWriter writer(declarations, kernel, merges);
    writer.write();
    binary.stacks[std::string(nameOf(kernel))].isBounded = !writer.hasStack();
    binary.kernels[std::string(nameOf(kernel))] = {
        .usesDynamicShared = writer.usesDynamicShared(),
        .hasFlatGroups = hasMark(kernel, kFlatGroupMetadata),
        .hasDivergentWaves = hasMark(kernel, kDivergentWavesMetadata)};
  });
  const Words words = declarations.out.finish(declareEnvironment(declarations, !kernelsOf(module).empty()));
  binary.code.assign(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
  binary.copiedTables = declarations.copiedTables;
  binary.requirements = requirementsOf(declarations);
  binary.hasLoops =
      std::ranges::any_of(merges, [](const auto& entry) { return entry.second.latch != nullptr; });
  binary.needsFusedMultiplyAdd = declarations.needsFusedMultiplyAdd;
  return binary;
}

}  // namespace kzig::codegen::spirv
