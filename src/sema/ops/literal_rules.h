#pragma once

/// What a struct or array literal must look like, whether it gives a value or fills a place.

#include <span>
#include <vector>

#include "sema/core/block.h"

namespace kzig::sema {

/// An error unless `type` can be written with `count` elements. Lays it out.
void checkArrayLiteral(Block& block, Type type, size_t count);

/// The index of each field that the literal names, or an error unless `type` is a struct that has them or a
/// union and there is one.
std::vector<uint32_t> checkStructLiteral(Block& block, Type type, std::span<const zir::FieldInit> fields);

/// An error if the field of a union cannot be made the active one.
void checkUnionField(const Block& block, Type type, uint32_t index);

/// The default of each field of a struct or tuple that is not among `given`, and no value for those that are.
/// An error if one has none.
std::vector<Value> omittedFields(Block& block, Type type, std::span<const uint32_t> given);

/// The type that a literal of these values has when it has no result type. Those that are comptime-known
/// become comptime fields. `names` is empty for a tuple.
Type anonymousType(Block& block, std::span<const Operand> values, std::span<const zir::FieldInit> names);

/// A struct, tuple or array from a value of the right type for each part. An error if only some are known and
/// the whole or a known part cannot exist at run time.
air::Ref finishAggregate(Block& block, Type type, std::span<const Operand> parts);

/// For `InitMode::in_place`; these are in literals_in_place.cpp.
void initStructInPlace(Block& block, const zir::StructInit& inst);
void initArrayInPlace(Block& block, const zir::ArrayInit& inst);

/// The value of `T{}`.
air::Ref emptyLiteral(Block& block, Type type);

/// An error if a run-time value is about to become part of a comptime-only type.
void checkRuntimeInitializer(const Block& block, Type type, const Operand& part);

}  // namespace kzig::sema
