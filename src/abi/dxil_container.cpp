#include "abi/dxil_container.h"

#include <cstring>
#include <map>

#include "abi/dxil_digest.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::abi {
namespace {

// Offsets in the container's header.
constexpr size_t kDigestOffset = 4;
constexpr size_t kDigestedOffset = 20;
constexpr size_t kSizeOffset = 24;
constexpr size_t kPartCountOffset = 28;
constexpr size_t kPartTableOffset = 32;

// In the part `DXIL`. The bitcode's own offset counts from the second header.
constexpr size_t kBitcodeHeaderOffset = 8;
constexpr size_t kBitcodePlaceOffset = 16;
constexpr size_t kBitcodeSizeOffset = 20;
/// Its first word, but for the low 4 bits: the kind of shader, and the major number of its model.
constexpr uint32_t kComputeShader6 = 0x50060;

/// In the record that starts the part `PSV0`.
constexpr size_t kGroupSizeOffset = 36;

std::string_view rangeOf(std::string_view bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw Failure("the DXIL container is broken: something lies outside its part");
  return bytes.substr(offset, size);
}

template <typename Value = uint32_t>
Value valueAt(std::string_view bytes, uint64_t offset) {
  Value value;
  std::memcpy(&value, rangeOf(bytes, offset, sizeof value).data(), sizeof value);
  return value;
}

void checkHeader(std::string_view bytes) {
  if (!bytes.starts_with("DXBC")) throw Failure("it is not a DXIL container");
  if (bytes.size() < kPartTableOffset || valueAt(bytes, kSizeOffset) > bytes.size())
    throw Failure("the DXIL container is cut short");
  if (valueAt<DxilDigest>(bytes, kDigestOffset) != dxilDigestOf(bytes.substr(kDigestedOffset)))
    throw Failure("the DXIL container's digest is wrong: it has been changed, or was never signed");
}

std::map<std::string_view, std::string_view> partsOf(std::string_view bytes) {
  std::map<std::string_view, std::string_view> parts;
  for (uint64_t index = 0; index < valueAt(bytes, kPartCountOffset); ++index) {
    const uint64_t start = valueAt(bytes, kPartTableOffset + index * sizeof(uint32_t));
    parts.emplace(rangeOf(bytes, start, 4), rangeOf(bytes, start + 8, valueAt(bytes, start + 4)));
  }
  for (const std::string_view name : {"DXIL", "SFI0", "ISG1", "OSG1", "PSV0"}) {
    if (!parts.contains(name)) throw Failure(fmt::format("the DXIL container lacks its part '{}'", name));
  }
  return parts;
}

}  // namespace

DxilContainer::DxilContainer(std::string_view bytes) {
  checkHeader(bytes);
  const std::map<std::string_view, std::string_view> parts = partsOf(bytes);
  const std::string_view program = parts.at("DXIL");
  const uint32_t version = valueAt(program, 0);
  minorModel = version % 16;
  if (version - minorModel != kComputeShader6)
    throw Failure("the DXIL container holds no compute shader of shader model 6");
  bitcode = rangeOf(program, kBitcodeHeaderOffset + valueAt(program, kBitcodePlaceOffset),
                    valueAt(program, kBitcodeSizeOffset));
  features = valueAt<uint64_t>(parts.at("SFI0"), 0);
  const std::string_view state = parts.at("PSV0");
  groupSize =
      valueAt<decltype(groupSize)>(rangeOf(state, sizeof(uint32_t), valueAt(state, 0)), kGroupSizeOffset);
}

}  // namespace kzig::abi
