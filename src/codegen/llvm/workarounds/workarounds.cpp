/// The faults of LLVM 22.1's code generators that Zig code can reach. A number is that of LLVM's pull request
/// that fixes one. test/runner/workarounds.py shows each fault with its workaround off, and so fails when one
/// can go.

#include "codegen/llvm/workarounds/workarounds.h"

#include <llvm/Config/llvm-config.h>

#include <algorithm>
#include <array>

#include "codegen/ir/cxx_api.h"
#include "codegen/llvm/workarounds/rewrites.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/spelling.h"

static_assert(LLVM_VERSION_MAJOR == 22, "another release of LLVM has other faults");

namespace kzig::codegen {

enum class Operands : uint8_t { any, vectors, floats, long_integers };

/// It has one or two of the means.
struct Workaround {
  std::string_view name;
  bool (*isFor)(Arch);
  /// A function that has none of these is spared the `early` rewrite.
  Operands concerns = Operands::any;
  void (*early)(const Target&, IrValue function) = nullptr;
  void (*late)(const Target&, IrValue function) = nullptr;
  void (*onModule)(LLVMModuleRef) = nullptr;
  void (*onSelection)(llvm::MachineFunction&) = nullptr;
  void (*beforeFolding)(llvm::MachineFunction&) = nullptr;
  void (*beforeExpansion)(llvm::MachineFunction&) = nullptr;
  void (*onMachineCode)(llvm::MachineFunction&) = nullptr;
  /// In LLVM's spelling.
  std::string_view disabledFeature = {};
  /// A function with such an instruction keeps the feature.
  bool (*needsFeature)(IrValue instruction) = nullptr;
};

namespace {

using namespace workarounds;

template <Arch... kArchs>
bool isOneOf(Arch arch) {
  return ((arch == kArchs) || ...);
}
constexpr auto kAll = [](Arch) { return true; };
constexpr auto kX86 = isOneOf<Arch::x86_64>;
constexpr auto kAarch64 = isOneOf<Arch::aarch64>;
constexpr auto kNvptx = isOneOf<Arch::nvptx64>;
constexpr auto kAmdgcn = isOneOf<Arch::amdgcn>;
constexpr auto kBothGpus = isOneOf<Arch::nvptx64, Arch::amdgcn>;

template <void (*kRewrite)(Builder&, IrValue)>
void each(const Target& /*target*/, IrValue function) {
  Builder ir(LLVMGetGlobalParent(function));
  for (IrValue instruction : instructionsOf(function)) {
    LLVMPositionBuilderBefore(ir.get(), instruction);
    kRewrite(ir, instruction);
  }
}

/// In the order in which they run.
constexpr auto kWorkarounds = std::to_array<Workaround>({
    // The optimiser shortens a load of lanes to part of a byte, whose other bits are then taken to be zero.
    {.name = "partial-byte", .isFor = kAll, .concerns = Operands::vectors, .early = each<loadWholeBytes>},
    // A vector of one narrow lane that leaves its block is computed at the width of a register.
    {.name = "single-lane", .isFor = kAll, .concerns = Operands::vectors, .early = scalarizeSingleLanes},
    // The amounts of two rotations in a row are added in 8 bits, which wraps wrongly at a width such as 192.
    {.name = "odd-rotation",
     .isFor = kX86,
     .concerns = Operands::long_integers,
     .early = each<widenOddRotation>},
    // Lanes of 33 to 63 bits may be multiplied with `umull`, which takes only their low 32 bits.
    {.name = "long-odd-lanes",
     .isFor = kAarch64,
     .concerns = Operands::vectors,
     .early = scalarizeLongOddLanes},
    // Type legalisation aborts on such vectors as three lanes of 24 bits.
    {.name = "odd-lanes", .isFor = kAmdgcn, .early = scalarizeOddLanes},
    // No instruction is found for a conversion of 5 to 7 `f16` or of bits that is merged with its load or
    // store.
    {.name = "converting-access", .isFor = kAmdgcn, .early = each<keepConversionFromAccess>},
    // A choice between a float and zero becomes a minimum or a maximum, which may give the other zero.
    {.name = "selected-zero",
     .isFor = kAll,
     .concerns = Operands::floats,
     .early = each<invertChoiceOfZero>,
     .late = each<invertChoiceOfZero>},
    // A float that becomes a narrow integer is taken to fit it, even where the optimiser converts it ahead of
    // the test for that. On a GPU it becomes a one-bit integer by a test for equality (200718).
    {.name = "narrow-conversion",
     .isFor = kAll,
     .concerns = Operands::floats,
     .early = each<widenConversion>},
    // A constant is taken out of an index through a truncation, so the index no longer wraps (221381).
    {.name = "truncated-index", .isFor = kBothGpus, .early = each<freezeTruncatedSum>},
    // An index within an object is taken to be positive, so a signed sum in it no longer wraps (183402).
    {.name = "negative-index", .isFor = kBothGpus, .early = each<freezeSumInSignedIndex>},

    // A long `memmove` between address spaces is deleted (200469).
    {.name = "memmove", .isFor = kNvptx, .early = each<expandMemmove>},
    // A load and a store of 128 bytes become one forward copy, at the place of the store (201177).
    {.name = "large-store", .isFor = kNvptx, .early = each<freezeLargeStore>},
    // A `bitcast` to three lanes, say, may go through the stack, and read four from a slot that holds three.
    {.name = "short-slot", .isFor = kNvptx, .early = each<padCastToVector>},
    // A shift into the sign bit is widened as a product with the wrong sign (200924).
    {.name = "sign-shift", .isFor = kNvptx, .early = each<dropPromiseOfSignShift>},
    // A shift of more than 64 bits counts on shifts by 64 or more, which are then folded as undefined.
    {.name = "wide-shift", .isFor = kNvptx, .early = each<hideOperandsOfWideShift>},
    // `atom.add.f32` flushes subnormal numbers in global memory (200732).
    {.name = "atomic-float-add", .isFor = kNvptx, .early = each<keepSubnormalsInAtomicAdd>},
    // The first value of a global that is an `f16` or an odd vector is printed wrongly (183628, 222240).
    {.name = "initializer", .isFor = kNvptx, .onModule = spellInitializersAsBytes},

    // Numbers that are known to be small are divided as floats, or at 32 bits. Then a quotient can be one too
    // high (201186, 202753), the least value over -1 has the wrong sign (203436, 204469), and a large
    // unsigned number counts as a small negative one (196418).
    {.name = "small-division", .isFor = kAmdgcn, .early = each<hideDividend>},
    // The item's id under a mask counts as the same in all lanes, even if the mask differs between them.
    {.name = "masked-item-id", .isFor = kAmdgcn, .early = each<hideMaskedItemId>},
    // `s_endpgm` ends a block, but the code that joins divergent paths is put after it.
    {.name = "halt", .isFor = kAmdgcn, .early = each<haltByAssembly>},
    // `v_dot4` is chosen for what is no sum of products of bytes (198412, 220169).
    {.name = "dot-product",
     .isFor = kAmdgcn,
     .early = hideProductsBesideDotProduct,
     .disabledFeature = "dot7-insts",
     .needsFeature = isDotProduct},
    // Where halves of registers are allocated, a copy of 32 bits may become one of 16, and a half may be
    // lost.
    {.name = "half-registers",
     .isFor = kAmdgcn,
     .disabledFeature = "real-true16",
     .needsFeature = namesHalfRegister},
    // A product of 24-bit numbers that is added to 64 bits loses the masks of its factors (198729).
    {.name = "product-of-24-bits", .isFor = kAmdgcn, .late = each<hideProductOf24Bits>},
    // The copies of the sign that a shift by whole bytes makes are taken for zeros (198708), or run on past
    // 16 bits (198491).
    {.name = "sign-bytes", .isFor = kAmdgcn, .late = each<hideSignBytes>},
    // A sum is merged into the addition of a carry, whose own carry then includes that of the sum (204362).
    {.name = "carry-of-sum", .isFor = kAmdgcn, .late = each<hideSumBeforeCarry>},
    // The carry of a long sum is lost between low words that are the same in all lanes and others (204694).
    {.name = "scalar-carry", .isFor = kAmdgcn, .onSelection = carryInLanes},
    // A chain of small shifts and additions goes to the scalar unit, even if lanes differ (198508).
    {.name = "shift-add-chain", .isFor = kAmdgcn, .onSelection = shiftAndAddInLanes},
    // What is neither above nor below a constant is taken to equal it, even a NaN (213029).
    {.name = "selected-constant", .isFor = kAmdgcn, .late = each<hideSelectedConstant>},
    // A product is narrowed to `f16` by adding +0, so -0 is lost (214544).
    {.name = "half-product", .isFor = kAmdgcn, .late = each<hideProductBeforeHalf>},
    // -0 becomes +0 as the second of a pair of `f16`.
    {.name = "half-pair", .isFor = kAmdgcn, .late = hideConstantsBesideHalves},
    // `0 - x` becomes `-x` where it is an operand.
    {.name = "zero-minus", .isFor = kAmdgcn, .late = each<hideSubtractionFromZero>},
    // Working out a stack address overwrites the condition of the scalar select that takes it (193498).
    {.name = "selected-stack-address", .isFor = kAmdgcn, .late = each<hideSelectedStackAddress>},
    // `x | -1` becomes `x` if the constant shows only in machine code, as a lane of a pair does (189655).
    {.name = "or-all-ones", .isFor = kAmdgcn, .beforeFolding = foldOrWithAllOnes},
    // A copy of a constant becomes a move of 64 bits, whose encoding has room for only the low 32.
    {.name = "wide-literal", .isFor = kAmdgcn, .beforeExpansion = splitWideLiterals},
    // A scalar select reuses a branch's condition, but what sets that is deleted (215829).
    {.name = "shared-condition", .isFor = kAmdgcn, .onMachineCode = keepBranchCondition},
    // Structuring control flow hoists a free instruction, and then gives a phi the wrong value (183792).
    {.name = "hoisted-value", .isFor = kAmdgcn, .late = each<splitEdgeAfterFreeValue>},
});

bool includes(const KindsOfValues& kinds, Operands operands) {
  switch (operands) {
    case Operands::vectors: return kinds.hasVectors;
    case Operands::floats: return kinds.hasFloats;
    case Operands::long_integers: return kinds.hasLongIntegers;
    case Operands::any: break;
  }
  return true;
}

bool keepsFeature(const Workaround& workaround, IrValue function) {
  return function != nullptr && workaround.needsFeature != nullptr &&
         std::ranges::any_of(instructionsOf(function), workaround.needsFeature);
}

/// Those of a function, or with none, those of the module.
std::string featuresOf(const Target& target, std::span<const Workaround* const> chosen, IrValue function) {
  std::string features = target.llvmFeatures();
  for (const Workaround* workaround : chosen) {
    if (workaround->disabledFeature.empty() || keepsFeature(*workaround, function)) continue;
    features += fmt::format("{}-{}", features.empty() ? "" : ",", workaround->disabledFeature);
  }
  return features;
}

}  // namespace

Workarounds::Workarounds(const Target& target, std::span<const std::string> skipped) : target_(target) {
  std::vector<std::string_view> names;
  for (const Workaround& workaround : kWorkarounds) {
    names.push_back(workaround.name);
    if (workaround.isFor(target.arch) && std::ranges::count(skipped, workaround.name) == 0) {
      chosen_.push_back(&workaround);
    }
  }
  for (const std::string& name : skipped) {
    if (std::ranges::count(names, name) == 0) {
      throw Failure(fmt::format("no workaround is named '{}'{}", name, didYouMean(name, names)));
    }
  }
}

std::string Workarounds::features() const { return featuresOf(target_, chosen_, nullptr); }

void Workarounds::applyEarly(LLVMModuleRef module) const {
  for (const Workaround* workaround : chosen_) {
    if (workaround->onModule != nullptr) workaround->onModule(module);
  }
  for (IrValue function : functionsOf(module)) {
    if (std::ranges::any_of(chosen_, [&](const Workaround* each) { return keepsFeature(*each, function); }))
      Builder(module).addFunctionAttribute(function, "target-features",
                                           featuresOf(target_, chosen_, function));
    const KindsOfValues kinds = kindsOfValuesIn(function);
    for (const Workaround* workaround : chosen_) {
      if (workaround->early != nullptr && includes(kinds, workaround->concerns))
        workaround->early(target_, function);
    }
  }
}

void Workarounds::applyLate(IrValue function) const {
  for (const Workaround* workaround : chosen_) {
    if (workaround->late != nullptr) workaround->late(target_, function);
  }
}

void Workarounds::finishSelection(llvm::MachineFunction& function) const {
  for (const Workaround* workaround : chosen_) {
    if (workaround->onSelection != nullptr) workaround->onSelection(function);
  }
  unmarkScalarValues(function);
}

void Workarounds::applyBeforeFolding(llvm::MachineFunction& function) const {
  for (const Workaround* workaround : chosen_) {
    if (workaround->beforeFolding != nullptr) workaround->beforeFolding(function);
  }
}

void Workarounds::applyBeforeExpansion(llvm::MachineFunction& function) const {
  for (const Workaround* workaround : chosen_) {
    if (workaround->beforeExpansion != nullptr) workaround->beforeExpansion(function);
  }
}

void Workarounds::applyToMachineCode(llvm::MachineFunction& function) const {
  for (const Workaround* workaround : chosen_) {
    if (workaround->onMachineCode != nullptr) workaround->onMachineCode(function);
  }
}

}  // namespace kzig::codegen
