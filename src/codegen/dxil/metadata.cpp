#include "codegen/dxil/metadata.h"

#include "support/version.h"

namespace kzig::codegen::dxil {
namespace {

/// The rules by which the module is to be validated are those of release 1.8, as is the form of `PSV0`.
constexpr uint32_t kValidatorMinor = 8;

constexpr uint32_t kFlagsTag = 0;
constexpr uint32_t kGroupSizeTag = 4;
constexpr uint32_t kWideAtomicsTag = 3;
constexpr Metadata kNull = {};

Metadata word(Module& module, uint32_t value) { return module.addValue(module.word(value)); }

Metadata words(Module& module, std::initializer_list<uint32_t> values) {
  std::vector<Metadata> operands;
  for (const uint32_t value : values) operands.push_back(word(module, value));
  return module.addNode(operands);
}

/// Every resource begins with its id, its type, its name, and its space, register and count of registers.
Metadata resource(Module& module, uint32_t id, Type type, uint32_t binding,
                  std::initializer_list<Metadata> rest) {
  std::vector<Metadata> fields = {
      word(module, id),      module.addValue(module.undefined(module.types.pointer(type))),
      module.addString(""),  word(module, 0),
      word(module, binding), word(module, 1)};
  fields.insert(fields.end(), rest);
  return module.addNode(fields);
}

Metadata rawBuffers(Module& module, const Shader& shader) {
  if (shader.buffers.empty()) return kNull;
  const Type type = module.types.structure("struct.RWByteAddressBuffer", {module.types.i32});
  const Metadata hasCounter = module.addValue(module.truth(false));
  const Metadata isOrdered = hasCounter;
  std::vector<Metadata> all;
  for (const RawBuffer& buffer : shader.buffers) {
    const Metadata isCoherent = module.addValue(module.truth(buffer.isCoherent));
    const Metadata tags = buffer.hasWideAtomics ? words(module, {kWideAtomicsTag, 1}) : kNull;
    all.push_back(resource(module, all.size(), type, buffer.binding,
                           {word(module, kRawBufferKind), isCoherent, hasCounter, isOrdered, tags}));
  }
  return module.addNode(all);
}

Metadata constantBuffers(Module& module, const Shader& shader) {
  if (shader.uniformBytes == 0) return kNull;
  Types& types = module.types;
  const Type rows = types.array(types.vector(types.i32, 4), shader.uniformBytes / 16);
  const Type type = types.structure("Parameters", {rows});
  return module.addNode({resource(module, 0, type, 0, {word(module, shader.uniformBytes), kNull})});
}

/// The four lists are of read-only views, writable ones, constant buffers and samplers.
Metadata resources(Module& module, const Shader& shader) {
  if (shader.buffers.empty() && shader.uniformBytes == 0) return kNull;
  return module.addNode({kNull, rawBuffers(module, shader), constantBuffers(module, shader), kNull});
}

Metadata properties(Module& module, const Shader& shader) {
  std::vector<Metadata> tagged;
  if (const uint64_t flags = entryFlags(shader.features); flags != 0)
    tagged = {word(module, kFlagsTag), module.addValue(module.number(module.types.i64, flags))};
  const auto [x, y, z] = shader.groupSize;
  tagged.insert(tagged.end(), {word(module, kGroupSizeTag), words(module, {x, y, z})});
  return module.addNode(tagged);
}

}  // namespace

void addMetadata(Module& module, const Shader& shader, Value function) {
  const auto add = [&](std::string_view name, Metadata node) {
    module.namedMetadata.emplace_back(name, node);
  };
  const uint32_t minor = minorVersion(shader.model);
  add("llvm.ident", module.addNode({module.addString("kzig " + std::string(kzigVersion()))}));
  add("dx.version", words(module, {1, minor}));
  add("dx.valver", words(module, {1, kValidatorMinor}));
  add("dx.shaderModel", module.addNode({module.addString("cs"), word(module, 6), word(module, minor)}));
  const Metadata bound = resources(module, shader);
  if (bound.number != 0) add("dx.resources", bound);
  const Metadata signatures = kNull;
  add("dx.entryPoints", module.addNode({module.addValue(function), module.addString(shader.name), signatures,
                                        bound, properties(module, shader)}));
}

}  // namespace kzig::codegen::dxil
