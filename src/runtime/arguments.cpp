#include "runtime/arguments.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "abi/parameters.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::runtime {
namespace {

using abi::TypeInfo;

/// The address, and for a slice the length.
void pointInto(const Argument& argument, const TypeInfo& type, char* slot) {
  const bool isSlice = type.kind == TypeInfo::Kind::slice;
  const bool isPointer = type.kind == TypeInfo::Kind::pointer && type.size == abi::kAddressBytes;
  if (!isSlice && !isPointer && !type.mayBeAddress()) throw Failure("expected a value, found a buffer");
  argument.buffer->checkRange(argument.offset, argument.size);
  if (argument.offset % type.elementAlignment != 0) {
    throw Failure(fmt::format("expected an offset that is a multiple of {}, found {}", type.elementAlignment,
                              argument.offset));
  }
  const uint64_t elementSize = type.elementSize.value_or(1);
  if (isSlice && argument.size % elementSize != 0)
    throw Failure(fmt::format("expected a multiple of {} bytes, found {}", elementSize, argument.size));

  const uint64_t count = argument.size / elementSize;
  const bool hasSentinel = type.isSpelled("[:");
  if (count == 0 && (hasSentinel || (type.isSpelled("*") && type.elementSize)))
    throw Failure(fmt::format("expected at least {} bytes, found {}", elementSize, argument.size));
  const std::array<uint64_t, 2> words = {argument.buffer->address() + argument.offset,
                                         hasSentinel ? count - 1 : count};
  std::memcpy(slot, words.data(), type.size);
}

/// The slot holds zeros.
void store(const Argument& argument, const abi::Member& parameter, char* slot) {
  const TypeInfo& type = parameter.type;
  if (argument.buffer != nullptr) return pointInto(argument, type, slot);
  if (argument.bytes.size() == type.size) {
    std::ranges::copy(argument.bytes, slot);
    return;
  }
  if (!type.pointsToMemory() || !argument.bytes.empty())
    throw Failure(fmt::format("expected {} bytes, found {}", type.size, argument.bytes.size()));
  const bool isDiscarded = parameter.name.empty() || parameter.name == "_";
  if (!type.isOptional() && !type.isSpelled("[*c]") && !isDiscarded)
    throw Failure("expected a buffer, found null");
}

}  // namespace

Launch prepareLaunch(const abi::KernelInfo& kernel, const Grid& grid, std::span<const Argument> arguments,
                     Launch spare) {
  if (arguments.size() != kernel.parameters.size()) {
    throw Failure(fmt::format("kernel '{}' takes {} arguments, found {}", kernel.name,
                              kernel.parameters.size(), arguments.size()));
  }
  Launch launch = {.kernel = &kernel,
                   .grid = grid,
                   .parameters = std::move(spare.parameters),
                   .buffers = std::move(spare.buffers)};
  launch.parameters.assign(kernel.parameterBytes, '\0');
  launch.buffers.clear();
  for (size_t index = 0; index < arguments.size(); ++index) {
    const abi::Member& parameter = kernel.parameters[index];
    const Argument& argument = arguments[index];
    try {
      store(argument, parameter, &launch.parameters[parameter.offset]);
    } catch (const Failure& failure) {
      throw Failure(fmt::format("parameter '{}' of type '{}': {}", parameter.name, parameter.type.name,
                                failure.what()));
    }
    if (argument.buffer != nullptr) {
      launch.buffers.push_back(
          {parameter.name, argument.buffer, parameter.offset, argument.offset, argument.size});
    }
  }
  return launch;
}

}  // namespace kzig::runtime
