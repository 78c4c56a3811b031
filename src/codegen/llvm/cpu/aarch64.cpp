/// The Procedure Call Standard for the Arm 64-bit Architecture, section 6.8.

#include <array>

#include "codegen/llvm/cpu/c_types.h"
#include "codegen/llvm/cpu/platform.h"
#include "support/failure.h"

namespace kzig::codegen {
namespace {

using Kind = Passing::Kind;

constexpr uint32_t kPairSize = 16;

/// `indirect` is for all that does not fit two registers.
Passing pass(Unit& unit, Type type, Kind indirect) {
  if (!type.hasRuntimeBits()) return {type};
  const bool isShortVector = type.isVector() && (type.size() == 8 || type.size() == kPairSize);
  if (isCScalar(unit, type) || (isShortVector && isPlainVector(unit, type))) return passScalar(unit, type);
  if (isShortVector) return {type, Kind::bytes, {{LLVMVectorType(unit.ir.intType(32), type.size() / 4)}}};
  if (IrType array = homogeneousArray(unit, type)) return {type, Kind::bytes, {{array}}};
  if (type.size() > kPairSize) return passAddress(unit, type, indirect);
  return passWords(unit, type, type.alignment() == kPairSize ? kPairSize : 8);
}

FunctionAbi aapcs(Unit& unit, const CallTypes& call) {
  FunctionAbi abi = {pass(unit, call.result, Kind::reference)};
  for (const Type type : call.arguments) abi.parameters.push_back(pass(unit, type, Kind::scratch_reference));
  return abi;
}

/// The C API has no names for these.
constexpr unsigned kPreserveNone = 21;
constexpr unsigned kVectorCall = 97;

constexpr std::array kConventions = {
    Convention{"aarch64_aapcs", LLVMCCallConv, aapcs},
    Convention{"aarch64_vfabi", kVectorCall, aapcs},
    Convention{"aarch64_preserve_none", kPreserveNone, aapcs},
};

class Aarch64Platform final : public CpuPlatform {
 public:
  explicit Aarch64Platform(const Target& forTarget)
      : CpuPlatform(forTarget, {.intrinsicPrefix = "llvm.aarch64."}, kConventions) {}

 private:
  /// `std.lang.VaList` is itself an error here, so no program gets this far.
  void takeVariadic(Frame& /*frame*/, const Place& /*list*/, Type /*type*/,
                    const Place& /*result*/) const override {
    throw Failure("'@cVaArg' is not supported on aarch64");
  }
};

}  // namespace

std::unique_ptr<Platform> makeAarch64Platform(const Target& target) {
  return std::make_unique<Aarch64Platform>(target);
}

}  // namespace kzig::codegen
