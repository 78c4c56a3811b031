#include "codegen/dxil/dxil.h"

#include "codegen/dxil/bitcode.h"
#include "codegen/dxil/container.h"
#include "codegen/dxil/kernel.h"
#include "codegen/dxil/metadata.h"
#include "codegen/dxil/passes.h"
#include "codegen/legalize/ir.h"
#include "support/bug.h"

namespace kzig::codegen::dxil {
namespace {

/// What every device allows.
constexpr size_t kFewBuffers = 8;

ShaderModel lowestModel(const Survey& survey, Subnormals subnormals) {
  if (!survey.withWideAtomics.empty()) return ShaderModel::wide_atomics;
  return subnormals == Subnormals::kept ? ShaderModel::subnormals : ShaderModel::base;
}

std::vector<uint64_t> attributesFor(Subnormals subnormals) {
  using namespace std::string_view_literals;
  constexpr uint64_t kKeyAndValue = 4;
  if (subnormals != Subnormals::kept) return {};
  std::vector<uint64_t> attributes = {kKeyAndValue};
  for (const char letter : "fp32-denorm-mode\0preserve\0"sv) attributes.push_back(letter);
  return attributes;
}

/// The entry point has the kernel's name even where its function cannot.
std::string functionName(const std::string& kernel) {
  const bool isReserved = kernel.starts_with("dx.") || kernel.starts_with("dxil.");
  return isReserved ? "kernel." + kernel : kernel;
}

}  // namespace

legalize::Binary write(LLVMModuleRef module, const legalize::Legalized& legalized, Subnormals subnormals) {
  const std::vector<IrValue> kernels = legalize::kernelsOf(module);
  invariant(kernels.size() == 1, "DXIL holds one kernel");
  IrValue function = kernels.front();
  const legalize::WorkOn work(function);
  const std::vector<uint32_t> size = legalize::metadataNumbers(function, legalize::kGroupSizeMetadata);
  Shader shader = {.name = std::string(nameOf(function)), .groupSize = {size.at(0), size.at(1), size.at(2)}};

  recognizeIds(function, shader.groupSize);
  addLoopExits(function);
  const Survey survey = surveyMemory(function, legalized.interfaces.at(function));
  shader.model = lowestModel(survey, subnormals);
  shader.uniformBytes = survey.uniformBytes;
  shader.buffers = survey.buffers;

  Kernel kernel = {function, shader.model};
  Types& types = kernel.module.types;
  const Value entry = kernel.module.addFunction(
      {functionName(shader.name), types.function(types.none, {}), attributesFor(subnormals)});
  declareArrays(kernel, survey);
  writeBody(kernel);

  shader.features = kernel.code.features();
  if (!shader.buffers.empty()) shader.features.add(Feature::raw_buffers);
  if (shader.buffers.size() > kFewBuffers) shader.features.add(Feature::many_buffers);
  addMetadata(kernel.module, shader, entry);
  return {.code = makeContainer(shader, bitcodeOf(kernel.module)),
          .capabilities = capabilitiesOf(shader.model, shader.features),
          .requirements = requirementsOf(shader.model, shader.features)};
}

}  // namespace kzig::codegen::dxil
