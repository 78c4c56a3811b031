#include "codegen/dxil/container.h"

#include "abi/dxil_digest.h"
#include "support/rounding.h"

namespace kzig::codegen::dxil {
namespace {

constexpr std::string_view kContainerMagic = "DXBC";
constexpr uint32_t kContainerVersion = 1;
constexpr uint32_t kHeaderBytes = 32;
constexpr uint32_t kProgramHeaderBytes = 24;
constexpr uint32_t kComputeStage = 5;

std::string wordBytes(std::initializer_list<uint64_t> words) {
  std::string bytes;
  for (const uint64_t word : words) {
    for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

std::string featurePart(const Shader& shader) {
  const uint64_t flags = containerFlags(shader.features);
  return wordBytes({flags, flags >> 32U});
}

/// A count of no elements, and the offset where they would begin.
std::string emptySignaturePart() { return wordBytes({0, 8}); }

/// The structs `PSVRuntimeInfo0` to `PSVRuntimeInfo3` of Microsoft's DxilPipelineStateValidation.h.
std::string runtimeInfo(const Shader& shader, uint32_t nameOffset) {
  const auto [x, y, z] = shader.groupSize;
  const std::string ofOtherStages = wordBytes({0, 0, 0, 0});
  const std::string waveSizeRange = wordBytes({0, UINT32_MAX});
  const std::string signatureCounts = wordBytes({0, 0});
  return ofOtherStages + waveSizeRange + wordBytes({kComputeStage}) + signatureCounts +
         wordBytes({x, y, z, nameOffset});
}

/// Their count, then the size of one, then each as a `PSVResourceBindInfo1`.
std::string bindings(const Shader& shader) {
  constexpr uint32_t kEntryBytes = 24;
  constexpr uint32_t kConstantView = 2;
  constexpr uint32_t kRawWritableView = 7;
  constexpr uint32_t kSpace = 0;
  std::string entries;
  const auto add = [&](uint32_t view, uint32_t binding, uint32_t kind, bool hasWideAtomics) {
    entries += wordBytes({view, kSpace, binding, binding, kind, hasWideAtomics});
  };
  if (shader.uniformBytes != 0) add(kConstantView, 0, kConstantBufferKind, false);
  for (const RawBuffer& buffer : shader.buffers)
    add(kRawWritableView, buffer.binding, kRawBufferKind, buffer.hasWideAtomics);
  return entries.empty() ? wordBytes({0}) : wordBytes({entries.size() / kEntryBytes, kEntryBytes}) + entries;
}

/// What the runtime checks a pipeline against, without reading the bitcode.
std::string pipelinePart(const Shader& shader) {
  // The table of strings begins with the empty one.
  std::string strings = '\0' + shader.name + '\0';
  strings.resize(roundUp(strings.size(), 4));
  const std::string info = runtimeInfo(shader, 1);
  const std::string noSemanticIndices = wordBytes({0});
  return wordBytes({info.size()}) + info + bindings(shader) + wordBytes({strings.size()}) + strings +
         noSemanticIndices;
}

std::string programPart(const Shader& shader, std::string_view bitcode) {
  // From the word `DXIL`.
  constexpr uint32_t kBitcodeOffset = 16;
  const uint32_t minor = minorVersion(shader.model);
  const uint32_t programVersion = kComputeStage << 16U | 6U << 4U | minor;
  const uint32_t dxilVersion = 1U << 8U | minor;
  return wordBytes({programVersion, (kProgramHeaderBytes + bitcode.size()) / 4}) + "DXIL" +
         wordBytes({dxilVersion, kBitcodeOffset, bitcode.size()}).append(bitcode);
}

}  // namespace

std::string makeContainer(const Shader& shader, std::string_view bitcode) {
  const auto parts = std::to_array<std::pair<std::string, std::string>>({
      {"SFI0", featurePart(shader)},
      {"ISG1", emptySignaturePart()},
      {"OSG1", emptySignaturePart()},
      {"PSV0", pipelinePart(shader)},
      {"DXIL", programPart(shader, bitcode)},
  });
  const size_t start = kHeaderBytes + 4 * parts.size();
  std::string offsets;
  std::string body;
  for (const auto& [name, content] : parts) {
    offsets += wordBytes({start + body.size()});
    body += name + wordBytes({content.size()}) + content;
  }
  const std::string hashed =
      wordBytes({kContainerVersion, start + body.size(), parts.size()}) + offsets + body;
  const auto [a, b, c, d] = abi::dxilDigestOf(hashed);
  return std::string(kContainerMagic) + wordBytes({a, b, c, d}) + hashed;
}

}  // namespace kzig::codegen::dxil
