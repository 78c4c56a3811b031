#pragma once

/// The declarations that the compiler takes from `std.lang` and from lib/, and help with their values.

#include <initializer_list>
#include <string_view>

#include "sema/core/block.h"

namespace kzig::sema {

/// The value of a declaration in `std.lang`, such as "AtomicOrder" or "Type.Pointer.Attributes".
Value langDecl(Block& block, std::string_view path);

/// The same for a type, which is laid out.
Type langType(Block& block, std::string_view path);

/// The value of a declaration in lib/runtime.zig, by a path of the same kind.
Value runtimeDecl(Block& block, std::string_view path);

/// The target's C convention.
const CallingConvention& cConvention(Block& block);

/// Evaluates an operand whose type is an enum of `std.lang`, and gives the index of its field.
uint32_t evaluateLangEnum(Block& block, const zir::Body& body, std::string_view path,
                          std::string_view reason);

/// An address space that the target allows for this use; `generic` if the body is absent.
AddressSpace evaluateAddressSpace(Block& block, const zir::Body& body, AddressSpaceUse use);

/// Between the two forms of a calling convention. The first checks that the target has it.
CallingConvention callingConventionOf(Block& block, Value value, Location where);
Value callingConventionValue(Block& block, const CallingConvention& convention);

// The rest take types that are laid out and are known to have the fields that they name.

Value enumValue(const Block& block, Type type, std::string_view name);
/// Of a defined value of an enum that has a field for it, or of a union.
Name activeName(Value value);
/// A field of a struct value; an error at `where` if it is undefined.
Value definedField(const Block& block, Value whole, std::string_view name, Location where);
Type fieldType(const Block& block, Type type, std::string_view name);

struct NamedValue {
  std::string_view name;
  Value value;
};
/// From a value for every field. Each is coerced to its field's type.
Value structValue(Block& block, Type type, std::initializer_list<NamedValue> fields);
Value unionValue(Block& block, Type type, const NamedValue& field);

}  // namespace kzig::sema
