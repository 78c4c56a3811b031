// The parameters of a kernel that the compiler fills in, such as `gpu.GroupId(u32)`.

#include <algorithm>
#include <vector>

#include "sema/calls/call.h"
#include "sema/core/error.h"
#include "sema/decls/decls.h"
#include "sema/gpu/gpu.h"
#include "sema/ops/composite.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

using ConventionKind = CallingConvention::Kind;

/// The function that makes a value of the type, and by which Sema knows it. Null for any other type.
Decl* markerOf(const Block& block, Type type) {
  if (!type.is(TypeKind::struct_) || type.isTuple()) return nullptr;
  return findDecl(block, type, block.pool.name("kzig.position"));
}

/// A marked type that this one is or has among its fields, or none.
Type positionWithin(const Block& block, Type type) {
  if (markerOf(block, type) != nullptr) return type;
  if (type.isArray() || type.isOptional()) return positionWithin(block, type.child());
  if (!type.is(TypeKind::struct_)) return {};
  for (const Field& field : type.fields()) {
    if (field.isComptime) continue;
    if (const Type found = positionWithin(block, field.type)) return found;
  }
  return {};
}

/// An error unless the type, which holds `position`, is made of marked types alone.
void checkWhollyPosition(const Block& block, Type type, Type position, Location where) {
  if (markerOf(block, type) != nullptr) return;
  if (!type.is(TypeKind::struct_)) {
    fail(block, where, "'{}' must be a kernel's parameter or a field of one, but here it is in '{}'",
         position, type);
  }
  for (const Field& field : type.fields()) {
    const Type inner = field.isComptime ? Type() : positionWithin(block, field.type);
    if (!inner) {
      Error(block, where, "a kernel's parameter cannot mix '{}' with field '{}' of type '{}'", position,
            field.name, field.type)
          .note(where, "the compiler fills in a struct only if all of its fields are positions")
          .noteDeclaration(type)
          .raise();
    }
    checkWhollyPosition(block, field.type, inner, where);
  }
}

}  // namespace

void markPositionParameters(Block& block, const Function& function) {
  const Signature& signature = function.type.signature();
  const CallingConvention& convention = signature.convention;
  const bool isShader = convention.kind == ConventionKind::other && block.pool.target.isGpu();
  if (convention.kind != ConventionKind::kernel && !isShader) return;

  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    const Type type = signature.parameters[i].type;
    const Location where = function.location.at(Piece::item_type, i);
    resolveLayout(block, type, where);
    const Type position = positionWithin(block, type);
    if (!position) continue;
    if (convention.kind != ConventionKind::kernel) {
      fail(block, where, "'{}' is for compute kernels, but this is a '{}' entry point", position,
           convention.tag);
    }
    checkWhollyPosition(block, type, position, where);
    type.container().isPosition = true;
  }
}

bool isPositionParameter(Type type, const CallingConvention& convention) {
  return convention.kind == ConventionKind::kernel && type.isContainer() && type.container().isPosition;
}

air::Ref fillPosition(Block& block, Type type) {
  if (Decl* marker = markerOf(block, type)) {
    const Operand maker = {useDecl(block, *marker, zir::Access::value, block.here()).ref(), block.here()};
    const Result made = callFunction(block, maker, {});
    if (made.isExit() || made.type() != type) {
      fail(block, locationOf(*marker), "this function must return '{}'", type);
    }
    return made.ref();
  }
  std::vector<air::Ref> parts;
  for (const Field& field : type.fields()) parts.push_back(fillPosition(block, field.type));
  return makeAggregate(block, type, parts);
}

}  // namespace kzig::sema
