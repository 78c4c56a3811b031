#include "sema/gpu/spirv.h"

#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/lang.h"
#include "sema/ops/addressing.h"
#include "sema/ops/composite.h"
#include "sema/types/types.h"

namespace kzig::sema {

bool isRuntimeArray(Type type) { return type.isContainer() && type.container().isRuntimeArray; }

Type runtimeArrayElement(Type array) { return array.fields().front().type.child(); }

air::Ref runtimeArrayLength(Block& block, air::Ref pointer) {
  if (pointer.type().pointer().space != AddressSpace::storage_buffer) {
    fail(block, block.here(), "a runtime array has a length only in address space 'storage_buffer'");
  }
  Pool& pool = block.pool;
  const Value stride = pool.integer(pool.u32, runtimeArrayElement(pointer.type().child()).size());
  return emit(block, air::Op::div, pool.u32,
              {emit(block, air::Op::bound_bytes, pool.u32, {pointer}), stride});
}

air::Ref runtimeArrayElements(Block& block, air::Ref pointer) {
  Pool& pool = block.pool;
  PointerInfo elements = pointerTo(runtimeArrayElement(pointer.type().child()), pointer.type().pointer());
  elements.form = PointerForm::many;
  const air::Ref start = repoint(block, pointer, pool.pointerType(elements));
  if (!block.isSafe() || elements.space != AddressSpace::storage_buffer) return start;
  elements.form = PointerForm::slice;
  const air::Ref length = emit(block, air::Op::int_cast, pool.usize, {runtimeArrayLength(block, pointer)});
  return makeSlice(block, pool.pointerType(elements), start, length);
}

std::optional<Binding> bindingOf(Block& block, Value decoration, Location where) {
  if (decoration.isNull()) return std::nullopt;
  if (block.pool.target.arch != Arch::spirv64)
    fail(block, where, "an extern's decoration is for SPIR-V targets");
  if (const Name kind = activeName(decoration.payload()); kind != "descriptor") {
    fail(block, where, "decoration '{}' is for graphics stages, which are not supported", kind);
  }
  const Value descriptor = decoration.payload().payload();
  return Binding{static_cast<uint32_t>(definedField(block, descriptor, "set", where).toU64()),
                 static_cast<uint32_t>(definedField(block, descriptor, "binding", where).toU64())};
}

Result analyzeMakeSpirvType(Block& block, const zir::Builtin& inst) {
  if (block.pool.target.arch != Arch::spirv64) return analyzeUnavailable(block, inst);
  const Location where = block.here(Piece::item, 0);
  const Value request = evaluateDefined(block, inst.arguments[0], langType(block, "Type.Spirv"),
                                        "a SPIR-V type must be comptime-known");
  if (activeName(request) != "runtime_array") {
    fail(block, where, "SPIR-V images and samplers are not supported, so there is no '{}' type",
         activeName(request));
  }
  const Type element = definedValue(block, {request.payload(), where}).asType();
  const bool fits = isExternCompatible(block, element, ExternUse::field, where);
  if (fits) resolveLayout(block, element, where);
  if (!fits || !element.hasRuntimeBits()) {
    fail(block, where, "a runtime array cannot hold '{}', which is not an extern type with a size", element);
  }
  const Field items = {.name = block.pool.name("items"), .type = block.pool.arrayType(0, element)};
  const Type array = plannedContainer(
      block, {.layout = ContainerLayout::extern_, .fields = {&items, 1}, .isRuntimeArray = true});
  resolveLayout(block, array, where);
  return array;
}

}  // namespace kzig::sema
