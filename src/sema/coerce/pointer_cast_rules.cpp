#include "sema/coerce/pointer_cast_rules.h"

#include "sema/coerce/coerce.h"
#include "sema/comptime/representation.h"
#include "sema/core/error.h"

namespace kzig::sema {
namespace {

std::string_view describe(PointerForm form) {
  switch (form) {
    case PointerForm::one: return "single pointer";
    case PointerForm::many: return "many pointer";
    case PointerForm::slice: return "slice";
    case PointerForm::c: break;
  }
  return "C pointer";
}

/// Whether the cast sees a pointer to an array as a pointer to its elements.
bool decaysToElements(Type from, Type to) {
  return from.isSinglePointer() && from.child().isArray() && !to.isSinglePointer();
}

void checkForm(const Block& block, Type from, Type to) {
  const PointerForm fromForm = from.pointer().form;
  const PointerForm toForm = to.pointer().form;
  const bool involvesC = (from.isCPointer() && !to.isSlice()) || (to.isCPointer() && !from.isSlice());
  if (fromForm == toForm || involvesC || decaysToElements(from, to)) return;

  Error error(block, block.here(), "cannot implicitly convert {} to {}", describe(fromForm),
              describe(toForm));
  if (from.isSlice() && to.isManyPointer()) {
    error.note(block.here(), "use 'ptr' field to convert slice to many pointer").raise();
  }
  error.note(block.here(), "use @ptrCast to change pointer size").raise();
}

void checkElements(Block& block, Type from, Type to) {
  const Location where = block.here();
  const Type sequence = decaysToElements(from, to) ? from.child() : from;
  if (!isSameRepresentation(block, to.child(), sequence.child(), !to.pointer().isConst, where)) {
    Reasons reasons(true);
    matchRepresentation(block, to.child(), sequence.child(), !to.pointer().isConst, where, reasons);
    Error error(block, where, "pointer element type '{}' cannot coerce into element type '{}'",
                sequence.child(), to.child());
    for (const std::string& reason : reasons.notes()) error.note(where, "{}", reason);
    error.note(where, "use @ptrCast to cast pointer element type").raise();
  }
  const Value wanted = to.sentinel();
  const Value found = sequence.sentinel();
  if (!wanted || from.isCPointer() || (found && block.pool.retype(found, to.child()) == wanted)) return;
  Error error = found ? Error(block, where, "pointer sentinel '{}' cannot coerce into pointer sentinel '{}'",
                              found, wanted)
                      : Error(block, where, "destination pointer requires '{}' sentinel", wanted);
  error.note(where, "use @ptrCast to cast pointer sentinel").raise();
}

void checkBitRange(const Block& block, std::string_view what, uint32_t from, uint32_t to) {
  if (from == to) return;
  Error(block, block.here(), "pointer {0} '{1}' cannot coerce into pointer {0} '{2}'", what, from, to)
      .note(block.here(), "use @ptrCast to cast pointer {}", what)
      .raise();
}

/// The things that only `@ptrCast` may change.
void checkSameShape(Block& block, const CastRequest& cast) {
  const Type from = pointerIn(cast.operand.type());
  const Type to = pointerIn(cast.result);
  checkForm(block, from, to);
  checkElements(block, from, to);
  checkBitRange(block, "host size", from.pointer().hostSize, to.pointer().hostSize);
  checkBitRange(block, "bit offset", from.pointer().bitOffset, to.pointer().bitOffset);
  if (!allowsNull(cast.operand.type()) || allowsNull(cast.result)) return;
  Error(block, block.here(), "'{}' could have null values which are illegal in type '{}'",
        cast.operand.type(), cast.result)
      .note(block.here(), "use @ptrCast to assert the pointer is not null")
      .raise();
}

void checkAlignmentKept(Block& block, const CastRequest& cast) {
  const PointerInfo& from = pointerIn(cast.operand.type()).pointer();
  const PointerInfo& to = pointerIn(cast.result).pointer();
  if (from.child == to.child && from.alignment == to.alignment) return;
  const Location where = block.here();
  const uint32_t wanted = alignmentOfPointer(block, cast.result, where);
  if (wanted == 1) return;
  const uint32_t found = alignmentOfPointer(block, cast.operand.type(), where);
  if (found >= wanted) return;
  Error(block, where, "{} increases pointer alignment", cast.name)
      .note(cast.operand.location, "'{}' has alignment '{}'", cast.operand.type(), found)
      .note(where, "'{}' has alignment '{}'", cast.result, wanted)
      .note(where, "use @alignCast to assert pointer alignment")
      .raise();
}

void checkAddressSpace(const Block& block, const CastRequest& cast) {
  const AddressSpace from = pointerIn(cast.operand.type()).pointer().space;
  const AddressSpace to = pointerIn(cast.result).pointer().space;
  if (from == to) return;
  const Location where = block.here();
  if (!cast.builtins.addrSpaceCast) {
    Error(block, where, "{} changes pointer address space", cast.name)
        .note(cast.operand.location, "'{}' has address space '{}'", cast.operand.type(), from)
        .note(where, "'{}' has address space '{}'", cast.result, to)
        .note(where, "use @addrSpaceCast to cast pointer address space")
        .raise();
  }
  if (!block.pool.target.isGpu() || from == AddressSpace::generic || to == AddressSpace::generic) return;
  Error(block, where, "invalid address space cast")
      .note(cast.operand.location, "address space '{}' is not compatible with address space '{}'", from, to)
      .raise();
}

[[noreturn]] void failDiscards(const Block& block, const CastRequest& cast, std::string_view qualifier) {
  Error(block, block.here(), "{} discards {} qualifier", cast.name, qualifier)
      .note(block.here(), "use @{0}Cast to discard {0} qualifier", qualifier)
      .raise();
}

}  // namespace

void expectPointer(const Block& block, Type type, Location where) {
  if (pointerIn(type).isPointer() && !(type.isOptional() && type.optionalHasFlag())) return;
  fail(block, where, "expected pointer type, found '{}'", type);
}

uint32_t alignmentOfPointer(Block& block, Type type, Location where) {
  return resolveAlignment(block, pointerIn(type).pointer(), where);
}

void checkPointerCast(Block& block, const CastRequest& cast) {
  if (!cast.builtins.ptrCast) checkSameShape(block, cast);
  if (!cast.builtins.alignCast) checkAlignmentKept(block, cast);
  checkAddressSpace(block, cast);

  const PointerInfo& from = pointerIn(cast.operand.type()).pointer();
  const PointerInfo& to = pointerIn(cast.result).pointer();
  if (from.isConst && !to.isConst && !cast.builtins.constCast) failDiscards(block, cast, "const");
  if (from.isVolatile && !to.isVolatile && !cast.builtins.volatileCast) failDiscards(block, cast, "volatile");
}

}  // namespace kzig::sema
