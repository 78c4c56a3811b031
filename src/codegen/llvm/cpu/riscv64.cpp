/// The LP64D calling convention of the RISC-V ELF psABI.

#include <algorithm>
#include <array>

#include "codegen/llvm/cpu/c_types.h"
#include "codegen/llvm/cpu/platform.h"

namespace kzig::codegen {
namespace {

using Kind = Passing::Kind;

constexpr uint32_t kWord = 8;
constexpr uint32_t kPairSize = 2 * kWord;

bool fitsFloatRegister(Type type) { return type.isFloat() && type.size() <= kWord; }

/// Hands out the registers for arguments, or for a result.
class Registers {
 public:
  Registers(Unit& unit, uint32_t count) : unit_(unit), integers_(count), floats_(count) {}

  Passing pass(Type type, Kind indirect, bool isNamed) {
    if (!type.hasRuntimeBits()) return {type};
    if (isNamed && floats_ > 0 && fitsFloatRegister(type)) {
      --floats_;
      return passScalar(unit_, type);
    }
    if (std::optional<Passing> fields = isNamed ? passFields(type) : std::nullopt) return std::move(*fields);
    if (type.size() > kPairSize) {
      takeIntegers(1);
      return passAddress(unit_, type, indirect);
    }
    takeIntegers(type.size() > kWord ? 2 : 1);
    if (!isCScalar(unit_, type))
      return passWords(unit_, type, type.alignment() == kPairSize ? kPairSize : kWord);
    Passing passing = passScalar(unit_, type, 8 * kWord);
    // Registers hold every 32-bit integer with its top bit repeated, unsigned ones too.
    if (type.size() == 4 && !type.isFloat()) passing.attribute = "signext";
    return passing;
  }

  void takeIntegers(uint32_t count) { integers_ -= std::min(count, integers_); }

 private:
  /// A struct of a float, alone or with one more float or integer, has a register for each if they are free.
  std::optional<Passing> passFields(Type type) {
    constexpr uint64_t kLargestInspected = 256;
    if (isScalar(type) || type.size() > kLargestInspected) return std::nullopt;
    const Members members = membersOf(type);
    const auto floats =
        static_cast<uint32_t>(std::ranges::count_if(members.parts, fitsFloatRegister, &Part::type));
    const auto integers = static_cast<uint32_t>(std::ranges::count_if(members.parts, [&](const Part& part) {
      return isCScalar(unit_, part.type) && !part.type.isFloat() && !part.type.isAddress() &&
             part.type.size() <= kWord;
    }));
    const bool qualifies = !members.hasUnion && floats > 0 && members.parts.size() <= 2 &&
                           floats + integers == members.parts.size();
    if (!qualifies || floats > floats_ || integers > integers_) return std::nullopt;

    floats_ -= floats;
    integers_ -= integers;
    Passing passing = {type, Kind::bytes};
    for (const Part& part : members.parts)
      passing.pieces.push_back({unit_.shapes.leafOf(part.type).inMemory, part.offset});
    return passing;
  }

  Unit& unit_;
  uint32_t integers_;
  uint32_t floats_;
};

FunctionAbi lp64d(Unit& unit, const CallTypes& call) {
  FunctionAbi abi = {Registers(unit, 2).pass(call.result, Kind::reference, true)};
  Registers registers(unit, 8);
  if (abi.result.isAddress()) registers.takeIntegers(1);
  for (size_t index = 0; index < call.arguments.size(); ++index) {
    abi.parameters.push_back(
        registers.pass(call.arguments[index], Kind::scratch_reference, index < call.namedCount));
  }
  return abi;
}

constexpr std::array kConventions = {Convention{"riscv64_lp64", LLVMCCallConv, lp64d}};

class Riscv64Platform final : public CpuPlatform {
 public:
  explicit Riscv64Platform(const Target& forTarget)
      : CpuPlatform(forTarget, {.intrinsicPrefix = "llvm.riscv."}, kConventions) {}

 private:
  void takeVariadic(Frame& frame, const Place& list, Type type, const Place& result) const override {
    takeFromSlot(frame, list, {kWord, type.alignment(), type.size() > kPairSize}, type, result);
  }
};

}  // namespace

std::unique_ptr<Platform> makeRiscv64Platform(const Target& target) {
  return std::make_unique<Riscv64Platform>(target);
}

}  // namespace kzig::codegen
