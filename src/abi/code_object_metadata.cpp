#include "abi/code_object_metadata.h"

#include <algorithm>
#include <bit>

#include "abi/message_pack.h"
#include "abi/parameters.h"
#include "support/failure.h"
#include "support/format.h"
#include "target/query.h"

namespace kzig::abi {
namespace {

constexpr std::string_view kTriple = "amdgcn-amd-amdhsa--";
constexpr std::string_view kDescriptorSuffix = ".kd";

[[noreturn]] void failToRead(std::string_view part) {
  throw Failure(fmt::format("cannot read {} in the code object's metadata", part));
}

std::optional<std::array<uint32_t, 3>> groupSizeOf(const PackedValue& axes) {
  if (axes.items.empty()) return std::nullopt;
  const auto isSound = [](const PackedValue& axis) { return axis.number != 0 && axis.number <= UINT16_MAX; };
  std::array<uint32_t, 3> size = {};
  if (axes.items.size() != size.size() || !std::ranges::all_of(axes.items, isSound))
    failToRead("a group size");
  std::ranges::transform(axes.items, size.begin(), &PackedValue::number);
  return size;
}

KernelMetadata kernelOf(const PackedValue& packed) {
  const std::string_view symbol = packed[".symbol"].text;
  if (!symbol.ends_with(kDescriptorSuffix)) failToRead("a kernel's name");
  KernelMetadata kernel = {.name = symbol.substr(0, symbol.size() - kDescriptorSuffix.size()),
                           .argumentBytes = packed[".kernarg_segment_size"].number,
                           .groupSize = groupSizeOf(packed[".reqd_workgroup_size"]),
                           .maxGroupItems = packed[".max_flat_workgroup_size"].number,
                           .vectorRegisters = static_cast<uint32_t>(packed[".vgpr_count"].number),
                           .spilledRegisters = static_cast<uint32_t>(packed[".vgpr_spill_count"].number)};
  if (kernel.argumentBytes > CodeObjectMetadata::kMaxArgumentBytes) failToRead("the size of the arguments");
  uint64_t end = 0;
  for (const PackedValue& argument : packed[".args"].items) {
    const uint64_t offset = argument[".offset"].number;
    const uint64_t size = argument[".size"].number;
    if (offset < end || offset > kernel.argumentBytes || size > kernel.argumentBytes - offset)
      failToRead("the place of an argument");
    end = offset + size;
    const bool isReadOnly =
        argument[".is_const"].number != 0 || argument[".actual_access"].text == "read_only";
    kernel.arguments.push_back({argument[".value_kind"].text, offset, size, isReadOnly});
  }
  return kernel;
}

TypeInfo typeOf(const KernelMetadata::Argument& argument) {
  const uint64_t size = argument.size;
  if (argument.kind == "global_buffer" && size == kAddressBytes) {
    return {.name = argument.isReadOnly ? "*const anyopaque" : "*anyopaque",
            .size = size,
            .alignment = kAddressBytes,
            .kind = TypeInfo::Kind::pointer,
            .element = "anyopaque",
            .isWritable = !argument.isReadOnly};
  }
  const bool isWord = std::has_single_bit(size) && size <= sizeof(uint64_t);
  return {.name = isWord ? fmt::format("b{}", size * 8) : fmt::format("[{}]u8", size), .size = size};
}

KernelInfo infoOf(const KernelMetadata& metadata, const KernelDescriptor& descriptor, const Target& target) {
  const StackNeed stack = {descriptor.fixedStackBytes, !descriptor.hasDynamicStack()};
  KernelInfo kernel = {.name = std::string(metadata.name),
                       .groupSize = metadata.groupSize,
                       .sharedBytes = descriptor.sharedBytes,
                       .stackBytes = stack.isBounded ? std::optional(stack.bytes) : std::nullopt,
                       .defaultStackBytes = defaultStackFor(stack, target)};
  for (const KernelMetadata::Argument& argument : metadata.arguments) {
    if (argument.kind == "hidden_dynamic_lds_size") kernel.usesDynamicShared = true;
    if (argument.isHidden()) continue;
    kernel.parameters.push_back(
        {std::to_string(kernel.parameters.size()), argument.offset, typeOf(argument)});
    kernel.parameterBytes = argument.offset + argument.size;
  }
  return kernel;
}

}  // namespace

CodeObjectMetadata metadataOf(const CodeObject& object) {
  const std::vector<std::string_view> notes = object.metadata();
  if (notes.empty()) failToRead("the list of kernels");
  CodeObjectMetadata metadata;
  uint64_t bytesLeft = CodeObjectMetadata::kMaxBytes;
  for (std::string_view note : notes) {
    note = note.substr(0, bytesLeft);
    bytesLeft -= note.size();
    const std::optional<PackedValue> root = unpack(note);
    if (!root) failToRead("the list of kernels");
    // Settings may follow the chip, as in `gfx942:xnack-`.
    const std::string_view target = (*root)["amdhsa.target"].text;
    if (!target.starts_with(kTriple)) failToRead("the target");
    metadata.chip = target.substr(0, target.find(':')).substr(kTriple.size());
    for (const PackedValue& kernel : (*root)["amdhsa.kernels"].items)
      metadata.kernels.push_back(kernelOf(kernel));
  }
  return metadata;
}

ModuleInfo infoOf(const CodeObject& object) {
  const CodeObjectMetadata metadata = metadataOf(object);
  // LLVM spells `gfx11_generic` with a dash, which to `-mcpu` would take a feature away.
  std::string chip(metadata.chip);
  std::ranges::replace(chip, '-', '_');
  ModuleInfo info = {.target = resolveTarget({.triple = "amdgcn-amdhsa", .cpu = chip}),
                     .capabilities = {chip}};
  for (const KernelMetadata& kernel : metadata.kernels)
    info.kernels.push_back(infoOf(kernel, object.descriptorOf(kernel.name), info.target));
  return info;
}

}  // namespace kzig::abi
