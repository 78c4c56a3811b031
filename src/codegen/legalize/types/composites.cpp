/// Vectors, structs and arrays become their scalars, in order. GPUs compute on scalars, and their drivers
/// join neighbouring accesses again.

#include <llvm-c/Target.h>

#include <algorithm>
#include <array>

#include "codegen/ir/cxx_api.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/types/splitter.h"
#include "codegen/legalize/types/types.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen::legalize {
namespace {

struct Reduction {
  std::string_view name;
  LLVMOpcode opcode = LLVMCall;
  /// If the opcode is a call.
  std::string_view intrinsic = {};
};

constexpr auto kReductions = std::to_array<Reduction>({
    {"llvm.vector.reduce.add", LLVMAdd},
    {"llvm.vector.reduce.mul", LLVMMul},
    {"llvm.vector.reduce.and", LLVMAnd},
    {"llvm.vector.reduce.or", LLVMOr},
    {"llvm.vector.reduce.xor", LLVMXor},
    {"llvm.vector.reduce.fadd", LLVMFAdd},
    {"llvm.vector.reduce.fmul", LLVMFMul},
    {"llvm.vector.reduce.smin", LLVMCall, "llvm.smin"},
    {"llvm.vector.reduce.smax", LLVMCall, "llvm.smax"},
    {"llvm.vector.reduce.umin", LLVMCall, "llvm.umin"},
    {"llvm.vector.reduce.umax", LLVMCall, "llvm.umax"},
    {"llvm.vector.reduce.fmin", LLVMCall, "llvm.minnum"},
    {"llvm.vector.reduce.fmax", LLVMCall, "llvm.maxnum"},
});

bool isStruct(IrType type) { return LLVMGetTypeKind(type) == LLVMStructTypeKind; }

bool isComposite(IrType type) {
  return isVector(type) || isStruct(type) || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

std::vector<IrType> membersOf(IrType composite) {
  if (isStruct(composite)) {
    std::vector<IrType> members(LLVMCountStructElementTypes(composite));
    LLVMGetStructElementTypes(composite, members.data());
    return members;
  }
  const size_t length = isVector(composite) ? LLVMGetVectorSize(composite) : LLVMGetArrayLength2(composite);
  return {length, LLVMGetElementType(composite)};
}

template <typename Item>
void append(std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

IrValue withFloatModeOf(IrValue original, IrValue value) {
  const auto hasMode = [](IrValue candidate) {
    return LLVMIsAInstruction(candidate) != nullptr && LLVMCanValueUseFastMathFlags(candidate) != 0;
  };
  if (hasMode(original) && hasMode(value)) LLVMSetFastMathFlags(value, LLVMGetFastMathFlags(original));
  return value;
}

class CompositeSplitter final : public Splitter {
 public:
  using Splitter::Splitter;

 private:
  bool splits(IrType type) const override { return isComposite(type); }

  std::vector<IrType> partTypes(IrType type) const override {
    if (!isComposite(type)) return {type};
    std::vector<IrType> types;
    for (IrType member : membersOf(type)) append(types, partTypes(member));
    return types;
  }

  Parts splitConstant(IrValue constant) override {
    Parts parts;
    const size_t count = membersOf(LLVMTypeOf(constant)).size();
    for (unsigned index = 0; index < count; ++index) {
      append(parts, partsOf(LLVMGetAggregateElement(constant, index)));
    }
    return parts;
  }

  Parts rebuild(IrValue user) override {
    switch (opcodeOf(user).value_or(LLVMUserOp1)) {
      case LLVMLoad: return load(LLVMTypeOf(user), placeOf(user));
      case LLVMStore:
        store(LLVMTypeOf(LLVMGetOperand(user, 0)), operandParts(user, 0), placeOf(user));
        return {};
      case LLVMBitCast: return reinterpret(operandParts(user, 0), LLVMTypeOf(user));
      case LLVMExtractValue: return extractMember(user);
      case LLVMInsertValue: return insertMember(user);
      case LLVMExtractElement: return {extractLane(user)};
      case LLVMInsertElement: return insertLane(user);
      case LLVMShuffleVector: return shuffle(user);
      case LLVMAtomicCmpXchg: {
        IrValue copy = LLVMInstructionClone(user);
        LLVMInsertIntoBuilder(ir.get(), copy);
        return ir.members(copy, 2);
      }
      default: break;
    }
    for (const Reduction& reduction : kReductions) {
      if (isCallOf(user, reduction.name)) return {reduce(user, reduction)};
    }
    return mapLanes(user);
  }

  // ---- Memory

  uint64_t offsetOf(IrType composite, unsigned index) const {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir.module());
    if (isStruct(composite)) return LLVMOffsetOfElement(layout, composite, index);
    IrType element = LLVMGetElementType(composite);
    return index * (isVector(composite) ? bitsOf(element) / 8 : LLVMABISizeOfType(layout, element));
  }

  /// The integer that holds a vector whose lanes are not whole bytes; null for any other type.
  IrType packedType(IrType type) const {
    if (!isVector(type) || bitsOf(laneType(type)) % 8 == 0) return nullptr;
    return ir.intType(LLVMGetVectorSize(type) * laneBits(type));
  }

  Parts load(IrType type, const Place& place) {
    if (!isComposite(type)) return {ir.load(type, place)};
    if (IrType packed = packedType(type)) return reinterpret({ir.load(packed, place)}, type);
    Parts parts;
    unsigned index = 0;
    for (IrType member : membersOf(type)) append(parts, load(member, ir.at(place, offsetOf(type, index++))));
    return parts;
  }

  void store(IrType type, std::span<const IrValue> parts, const Place& place) {
    if (!isComposite(type) || packedType(type) != nullptr) {
      ir.store(joinBits(ir, parts), place);
      return;
    }
    unsigned index = 0;
    for (IrType member : membersOf(type)) {
      const size_t count = partTypes(member).size();
      store(member, parts.first(count), ir.at(place, offsetOf(type, index++)));
      parts = parts.subspan(count);
    }
  }

  /// The same bits, as the lanes of `type`.
  Parts reinterpret(Parts lanes, IrType type) {
    const unsigned from = bitsOf(LLVMTypeOf(lanes.front()));
    const unsigned to = bitsOf(laneType(type));
    for (IrValue& lane : lanes) {
      if (from != to) lane = ir.cast(LLVMBitCast, lane, ir.intType(from));
    }
    Parts result;
    for (size_t start = 0; start < from * lanes.size(); start += to) {
      const size_t first = start / from;
      IrValue bits = joinBits(ir, std::span(lanes).subspan(first, (start + to - 1) / from - first + 1));
      if (from != to) bits = bitField(ir, bits, start % from, ir.intType(to));
      result.push_back(ir.cast(LLVMBitCast, bits, laneType(type)));
    }
    return result;
  }

  // ---- Members and lanes

  /// The position, among the parts of the aggregate, of the member that the instruction names.
  ptrdiff_t firstPartOf(IrValue instruction) const {
    IrType type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    ptrdiff_t position = 0;
    for (const unsigned index : std::span(LLVMGetIndices(instruction), LLVMGetNumIndices(instruction))) {
      const std::vector<IrType> members = membersOf(type);
      for (IrType before : std::span(members).first(index)) position += std::ssize(partTypes(before));
      type = members[index];
    }
    return position;
  }

  Parts extractMember(IrValue instruction) {
    const Parts parts = operandParts(instruction, 0);
    const auto first = parts.begin() + firstPartOf(instruction);
    return {first, first + std::ssize(partTypes(LLVMTypeOf(instruction)))};
  }

  Parts insertMember(IrValue instruction) {
    Parts parts = operandParts(instruction, 0);
    std::ranges::copy(operandParts(instruction, 1), parts.begin() + firstPartOf(instruction));
    return parts;
  }

  /// Chooses at once if `index` is a constant.
  IrValue chooseAt(IrValue index, size_t position, IrValue there, IrValue elsewhere) {
    IrValue isThere = ir.compare(LLVMIntEQ, ir.resize(index, ir.intType(32)), position);
    if (LLVMIsAConstantInt(isThere) == nullptr) return ir.select(isThere, there, elsewhere);
    return isThere == ir.i1(true) ? there : elsewhere;
  }

  IrValue extractLane(IrValue user) {
    const Parts lanes = operandParts(user, 0);
    IrValue chosen = lanes.front();
    for (size_t position = 1; position < lanes.size(); ++position) {
      chosen = chooseAt(LLVMGetOperand(user, 1), position, lanes[position], chosen);
    }
    return chosen;
  }

  Parts insertLane(IrValue user) {
    Parts lanes = operandParts(user, 0);
    for (size_t position = 0; position < lanes.size(); ++position) {
      lanes[position] = chooseAt(LLVMGetOperand(user, 2), position, LLVMGetOperand(user, 1), lanes[position]);
    }
    return lanes;
  }

  Parts shuffle(IrValue user) {
    Parts sources = operandParts(user, 0);
    append(sources, operandParts(user, 1));
    Parts lanes;
    for (unsigned position = 0; position < LLVMGetNumMaskElements(user); ++position) {
      const int source = LLVMGetMaskValue(user, position);
      const bool isOpen = source == LLVMGetUndefMaskElem();
      lanes.push_back(isOpen ? LLVMGetPoison(laneType(LLVMTypeOf(user))) : sources[source]);
    }
    return lanes;
  }

  // ---- Arithmetic

  /// A reduction of floats may have a first value before its vector.
  IrValue reduce(IrValue call, const Reduction& reduction) {
    Parts terms;
    for (unsigned index = 0; index < LLVMGetNumArgOperands(call); ++index) {
      append(terms, operandParts(call, index));
    }
    IrValue total = terms.front();
    for (IrValue term : std::span(terms).subspan(1)) {
      total = withFloatModeOf(call, reduction.opcode == LLVMCall
                                        ? ir.overloaded(reduction.intrinsic, {total, term})
                                        : ir.binary(reduction.opcode, total, term));
    }
    return total;
  }

  /// Does the operation once for each lane. A call may give a struct of vectors, or of scalars.
  Parts mapLanes(IrValue user) {
    std::vector<Parts> operands;
    size_t laneCount = 1;
    for (IrValue operand : operandsOf(user)) {
      operands.push_back(partsOf(operand));
      laneCount = std::max(laneCount, operands.back().size());
    }
    IrType type = LLVMTypeOf(user);
    std::vector<IrType> members = isStruct(type) ? membersOf(type) : std::vector{type};
    std::ranges::transform(members, members.begin(), laneType);

    Parts parts(laneCount * members.size());
    for (size_t lane = 0; lane < laneCount; ++lane) {
      Parts scalars;
      for (const Parts& operand : operands) scalars.push_back(operand[operand.size() == 1 ? 0 : lane]);
      IrValue result = withFloatModeOf(user, onScalars(user, scalars, ir.tupleType(members)));
      size_t member = 0;
      for (IrValue part : ir.members(result, members.size())) parts[member++ * laneCount + lane] = part;
    }
    return parts;
  }

  IrValue onScalars(IrValue user, Parts& operands, IrType type) {
    const LLVMOpcode opcode = opcodeOf(user).value_or(LLVMUserOp1);
    switch (opcode) {
      case LLVMFNeg: return LLVMBuildFNeg(ir.get(), operands[0], "");
      case LLVMICmp: return ir.compare(LLVMGetICmpPredicate(user), operands[0], operands[1]);
      case LLVMFCmp: return LLVMBuildFCmp(ir.get(), LLVMGetFCmpPredicate(user), operands[0], operands[1], "");
      case LLVMSelect: return ir.select(operands[0], operands[1], operands[2]);
      case LLVMGetElementPtr:
        return LLVMBuildGEP2(ir.get(), LLVMGetGEPSourceElementType(user), operands[0], operands.data() + 1,
                             operands.size() - 1, "");
      case LLVMCall:
        return callOnScalars(operands.back(), std::span(operands).first(operands.size() - 1), type);
      case LLVMAtomicRMW: bug("Zig has no atomic operations on vectors");
      default:
        return operands.size() == 1 ? ir.cast(opcode, operands[0], type)
                                    : ir.binary(opcode, operands[0], operands[1]);
    }
  }

  IrValue callOnScalars(IrValue callee, std::span<const IrValue> arguments, IrType result) {
    std::vector<IrType> parameters(arguments.size());
    std::ranges::transform(arguments, parameters.begin(), LLVMTypeOf);
    IrType type = LLVMFunctionType(result, parameters.data(), parameters.size(), 0);
    const unsigned id = LLVMGetIntrinsicID(callee);
    IrValue scalar = id == 0 ? nullptr : declareIntrinsicOfType(ir.module(), id, type);
    if (scalar == nullptr) refuse(ir, fmt::format("'{}'", nameOf(callee)));
    return ir.call(scalar, arguments);
  }
};

}  // namespace

void splitComposites(IrValue function) { CompositeSplitter(function).run(); }

}  // namespace kzig::codegen::legalize
