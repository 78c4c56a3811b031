/// The handles of buffers, and the arrays in shared, constant and private memory.

#include "codegen/dxil/kernel.h"
#include "codegen/ir/constants.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen::dxil {
namespace {

enum class ResourceClass : uint8_t { writable_view = 1, constant_buffer = 2 };

struct Resource {
  ResourceClass resourceClass;
  /// Its position in the metadata's list for its class.
  uint32_t id;
  uint32_t binding;
  /// Microsoft's `DxilResourceProperties`.
  std::array<uint32_t, 2> properties;
};

Value createHandle(Kernel& kernel, const Resource& resource) {
  Module& module = kernel.module;
  Types& types = module.types;
  const Value resourceClass = module.number(types.i8, static_cast<uint8_t>(resource.resourceClass));
  const Value binding = module.word(resource.binding);
  const Value differsInWave = module.truth(false);
  if (kernel.model < ShaderModel::wide_atomics)
    return kernel.code.call(Op::create_handle,
                            {resourceClass, module.word(resource.id), binding, differsInWave});

  const Value space = module.word(0);
  const Value range =
      module.aggregate(types.structure("dx.types.ResBind", {types.i32, types.i32, types.i32, types.i8}),
                       {binding, binding, space, resourceClass});
  const Value properties =
      module.aggregate(types.structure("dx.types.ResourceProperties", {types.i32, types.i32}),
                       {module.word(resource.properties[0]), module.word(resource.properties[1])});
  const Value bare = kernel.code.call(Op::handle_from_binding, {range, binding, differsInWave});
  return kernel.code.call(Op::annotate_handle, {bare, properties});
}

void createHandles(Kernel& kernel, const Survey& survey) {
  constexpr uint32_t kIsWritable = 1U << 12U;
  constexpr uint32_t kIsCoherent = 1U << 14U;
  for (uint32_t id = 0; id < survey.buffers.size(); ++id) {
    const RawBuffer& buffer = survey.buffers[id];
    const uint32_t kind = kRawBufferKind | kIsWritable | (buffer.isCoherent ? kIsCoherent : 0);
    const Value handle = createHandle(kernel, {ResourceClass::writable_view, id, buffer.binding, {kind, 0}});
    kernel.arrays[survey.bufferArrays[id]] = {handle};
  }
  if (survey.uniformBytes == 0) return;
  kernel.uniforms = createHandle(
      kernel, {ResourceClass::constant_buffer, 0, 0, {kConstantBufferKind, survey.uniformBytes}});
}

Value contentOf(Kernel& kernel, IrValue table, uint64_t length) {
  std::vector<uint32_t> words(length);
  writeConstant(LLVMGetModuleDataLayout(LLVMGetGlobalParent(table)), LLVMGetInitializer(table), {},
                {reinterpret_cast<char*>(words.data()), length * sizeof(uint32_t)});
  return kernel.module.wordArray(words);
}

Array declareArray(Kernel& kernel, IrValue variable, bool hasWideAtomics) {
  Module& module = kernel.module;
  const bool isPrivate = LLVMIsAAllocaInst(variable) != nullptr;
  const bool isShared = addressSpaceOf(variable) == legalize::kShared;
  IrType declared = isPrivate ? LLVMGetAllocatedType(variable) : LLVMGlobalGetValueType(variable);
  const uint32_t cellBytes = hasWideAtomics ? 8 : 4;
  Array array = {.cell = hasWideAtomics ? module.types.i64 : module.types.i32,
                 .length = LLVMGetArrayLength2(declared) * bytesOf(LLVMGetElementType(declared)) / cellBytes,
                 .space = isShared ? AddressSpace::group : AddressSpace::item};
  invariant(array.length != 0, "an array is empty");
  const Type type = module.types.array(array.cell, array.length);
  if (isPrivate) {
    array.base = kernel.code.allocate(type);
    return array;
  }
  // The prefix keeps the name apart from those that DXIL reserves.
  Variable global = {
      fmt::format("{}{}.{}", isShared ? "shared" : "table", module.variables.size(), nameOf(variable)), type,
      array.space, cellBytes};
  if (!isShared) global.content = contentOf(kernel, variable, array.length);
  array.base = module.addVariable(std::move(global));
  return array;
}

}  // namespace

void declareArrays(Kernel& kernel, const Survey& survey) {
  createHandles(kernel, survey);
  for (IrValue variable : survey.otherArrays)
    kernel.arrays[variable] = declareArray(kernel, variable, survey.withWideAtomics.contains(variable));
  for (IrValue variable : survey.written) kernel.arrays.at(variable).isWritten = true;
}

}  // namespace kzig::codegen::dxil
