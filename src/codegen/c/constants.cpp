#include "codegen/c/constants.h"

#include <algorithm>

#include "codegen/c/unit.h"
#include "support/bug.h"
#include "support/split_join.h"

namespace kzig::codegen::c {
namespace {

Expression integerAddress(uint64_t address) {
  return address == 0 ? "(ptr)0" : fmt::format("(ptr){:#x}ul", address);
}

/// Empty for a function that has no code, such as a generic or inline one.
std::string functionName(Unit& unit, const Function& function) {
  const bool exists = function.isExtern() || unit.program.codeOf(function) != nullptr;
  return exists ? unit.symbols.nameOf(function) : "";
}

/// Empty if the object does not exist at run time.
std::string objectName(Unit& unit, const Address& address) {
  switch (address.base) {
    case Address::Base::global: return unit.symbols.nameOf(*address.global);
    case Address::Base::function: return functionName(unit, *address.function);
    case Address::Base::constant:
    case Address::Base::comptime_field: {
      const Value content = address.constant;
      if (content.kind() == ValueKind::function) return functionName(unit, content.function());
      if (content.type().size() == 0 || content.type().typeClass() == TypeClass::comptime_only) return "";
      return unit.symbols.nameOfConstant(content, address.alignment);
    }
    case Address::Base::integer:
    case Address::Base::variable: return "";
  }
  bug("unknown kind of address");
}

Expression pointerLiteral(Unit& unit, const Address& address) {
  if (address.base == Address::Base::integer) return integerAddress(address.offset);
  const std::string object = objectName(unit, address);
  if (object.empty()) {
    const uint32_t natural = address.constant ? address.constant.type().alignment() : 1;
    return integerAddress(std::max(address.alignment, natural) + address.offset);
  }
  if (address.offset == 0) return fmt::format("(ptr)&{}", object);
  return fmt::format("(ptr)((u8 *)&{} + {})", object, static_cast<int64_t>(address.offset));
}

Expression scalarLiteral(Unit& unit, Value value) {
  const Type type = value.type();
  switch (value.kind()) {
    case ValueKind::undefined:
    case ValueKind::null:
      if (type.isAddress()) return integerAddress(0);
      return type.isFloat() ? unit.scalars.floating(type, {}) : unit.scalars.integer(type, 0).text;
    case ValueKind::integer: return unit.scalars.integer(type, value.toInt()).text;
    case ValueKind::float_: return unit.scalars.floating(type, value.toFloat());
    case ValueKind::error: return unit.scalars.integer(type, unit.pool.errorCode(value.name())).text;
    case ValueKind::wrapped: return literal(unit, value.payload());
    case ValueKind::pointer: return pointerLiteral(unit, value.address());
    default: bug("the value is not a scalar");
  }
}

/// The designated initialisers of a slice, optional or error union. What they leave out is zero.
std::vector<std::string> pairMembers(Unit& unit, Value value) {
  const Type type = value.type();
  std::vector<std::string> members;
  const auto add = [&](uint32_t index, Value part) {
    if (!type.part(index).type.hasRuntimeBits() || part.isUndefined()) return;
    members.push_back(fmt::format("{} = {}", memberOf(type, index), bare(literal(unit, part))));
  };
  if (type.isSlice()) {
    for (const uint32_t index : {Type::kPointerPart, Type::kLengthPart})
      add(index, unit.pool.part(value, index));
  } else if (value.isError()) {
    add(Type::kErrorPart, unit.pool.error(type.errorSetType(), value.name()));
  } else if (value.kind() == ValueKind::wrapped) {
    add(Type::kPayloadPart, value.payload());
    if (type.isOptional()) add(Type::kFlagPart, unit.pool.trueValue);
  }
  return members;
}

}  // namespace

Expression danglingPointer(uint32_t alignment) { return integerAddress(alignment); }

Expression literal(Unit& unit, Value value) {
  const Type type = value.type();
  if (value.kind() == ValueKind::function)
    return fmt::format("(ptr)&{}", unit.symbols.nameOf(value.function()));
  if (!type.hasRuntimeBits()) return "0";
  if (isScalar(type)) return scalarLiteral(unit, value);
  if (isTransparent(type) && value.kind() == ValueKind::wrapped) return literal(unit, value.payload());

  // Each compound literal takes its own room on the stack of unoptimised C, so only small values get one.
  constexpr uint64_t kLargestCompoundLiteral = 32;
  const std::string& name = unit.types.name(type);
  if ((type.isSlice() || type.isOptional() || type.isErrorUnion()) &&
      type.size() <= kLargestCompoundLiteral) {
    const std::vector<std::string> members = pairMembers(unit, value);
    return fmt::format("(({}){{{}}})", name, join(members, ", "));
  }
  return fmt::format("(*(const {} *)&{})", name, unit.symbols.nameOfConstant(value));
}

}  // namespace kzig::codegen::c
