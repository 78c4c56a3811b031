/// The SPARC Compliance Definition 2.4.1, section 3.2.2: arguments fill an array of 8-byte slots, and each
/// slot's content decides which kind of register carries it.

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "codegen/llvm/cpu/c_types.h"
#include "codegen/llvm/cpu/platform.h"

namespace kzig::codegen {
namespace {

using Kind = Passing::Kind;

constexpr uint32_t kSlot = 8;
constexpr uint32_t kHalfSlot = 4;
constexpr uint64_t kLargestArgument = 16;
constexpr uint64_t kLargestResult = 32;

/// The fields that go in float registers. Those in arrays do not. As for clang, a union counts as the first
/// of its most aligned and largest fields.
void findFloats(const Unit& unit, const Part& part, std::vector<Part>& floats) {
  const Type type = part.type;
  if (type.is(TypeKind::struct_) && !type.isPacked()) {
    for (const Field& field : type.fields())
      findFloats(unit, {field.type, part.offset + field.offset}, floats);
  } else if (type.is(TypeKind::union_) && !type.isPacked()) {
    const auto rank = [](const Field& field) { return std::pair(field.type.alignment(), field.type.size()); };
    findFloats(unit, {std::ranges::max_element(type.fields(), {}, rank)->type, part.offset}, floats);
  } else if (type.isFloat() && isCScalar(unit, type) && type.size() >= kHalfSlot &&
             part.offset % type.size() == 0) {
    floats.push_back(part);
  }
}

/// An argument for `...` goes in integer registers, whatever its fields are.
Passing passSlots(Unit& unit, Type type, bool isNamed) {
  std::vector<Part> floats;
  if (isNamed) findFloats(unit, {type}, floats);
  const auto floatAt = [&](uint64_t offset) {
    const auto found = std::ranges::find(floats, offset, &Part::offset);
    return found == floats.end() ? Type() : found->type;
  };

  const uint64_t size = (type.size() + kSlot - 1) / kSlot * kSlot;
  Passing passing = {
      .type = type, .kind = Kind::bytes, .overhang = static_cast<uint32_t>(size - type.size())};
  for (uint64_t offset = 0; offset < size;) {
    const Type field = floatAt(offset);
    const bool isHalf = offset % kSlot != 0 || floatAt(offset + kHalfSlot);
    const uint64_t integerSize = isHalf ? kHalfSlot : kSlot;
    const uint64_t pieceSize = field ? field.size() : integerSize;
    passing.pieces.push_back(
        {field ? unit.shapes.scalarType(field) : unit.ir.intType(8 * pieceSize), offset});
    // This tells LLVM that two pieces share a slot.
    if (pieceSize == kHalfSlot) passing.attribute = "inreg";
    offset += pieceSize;
  }
  return passing;
}

Passing pass(Unit& unit, Type type, uint64_t largest, Kind indirect, bool isNamed) {
  if (!type.hasRuntimeBits()) return {type};
  if (type.size() > largest) return passAddress(unit, type, indirect);
  const bool isDirect = isCScalar(unit, type) && (type.isFloat() || type.size() <= kSlot);
  return isDirect ? passScalar(unit, type, 8 * kSlot) : passSlots(unit, type, isNamed);
}

FunctionAbi systemV(Unit& unit, const CallTypes& call) {
  FunctionAbi abi = {pass(unit, call.result, kLargestResult, Kind::reference, /*isNamed=*/true)};
  uint64_t slots = abi.result.isAddress() ? 1 : 0;
  for (const Type type : call.arguments) {
    const bool isNamed = abi.parameters.size() < call.namedCount;
    Passing& passing =
        abi.parameters.emplace_back(pass(unit, type, kLargestArgument, Kind::scratch_reference, isNamed));
    if (passing.isAddress()) {
      ++slots;
      continue;
    }
    if (type.hasRuntimeBits() && type.alignment() > kSlot && slots % 2 != 0) {
      ++slots;
      // LLVM skips the odd slot itself only before a quad. Here it gets a second copy of the first word.
      if (passing.kind == Kind::bytes)
        passing.pieces.insert(passing.pieces.begin(), {unit.ir.intType(8 * kSlot)});
    }
    slots += (type.size() + kSlot - 1) / kSlot;
  }
  return abi;
}

constexpr std::array kConventions = {Convention{"sparc64_sysv", LLVMCCallConv, systemV}};

class Sparc64Platform final : public CpuPlatform {
 public:
  explicit Sparc64Platform(const Target& forTarget)
      : CpuPlatform(forTarget, {.intrinsicPrefix = "llvm.sparc."}, kConventions) {}

 private:
  void takeVariadic(Frame& frame, const Place& list, Type type, const Place& result) const override {
    takeFromSlot(frame, list, {kSlot, type.alignment(), type.size() > kLargestArgument}, type, result);
  }
};

}  // namespace

std::unique_ptr<Platform> makeSparc64Platform(const Target& target) {
  return std::make_unique<Sparc64Platform>(target);
}

}  // namespace kzig::codegen
