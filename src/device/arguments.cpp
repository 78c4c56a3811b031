#include "device/arguments.h"

#include <algorithm>
#include <charconv>

#include "device/element_types.h"
#include "device/npy.h"
#include "pool/pool.h"
#include "support/bug.h"
#include "support/files.h"
#include "support/format.h"
#include "support/spelling.h"
#include "support/split_join.h"

namespace kzig::device {
namespace {

constexpr std::string_view kZeros = "zeros:";

bool namesFile(std::string_view value) { return value.ends_with(".npy") || value.ends_with(".npz"); }

/// Reads a file of `element`s. A scalar type must be the file's dtype.
Array readArray(const std::string& path, Type element) {
  Array array = decodeNpy(readFile(path, UINT64_MAX));
  const std::optional<Dtype> wanted = scalarDtype(element);
  if (!wanted) return array;
  if (array.dtype.kind != wanted->kind || array.dtype.size != wanted->size) {
    throw UserError(fmt::format("expected dtype {}, found {}", nameOf(*wanted), nameOf(array.dtype)));
  }
  checkRange(element, array);
  return array;
}

Array makeZeros(std::string_view digits, Type element) {
  uint64_t count = 0;
  const std::from_chars_result result = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (result.ec != std::errc() || result.ptr != digits.data() + digits.size()) {
    throw UserError(fmt::format("expected a number of elements after '{}'", kZeros));
  }
  return zeroArray(element, count);
}

Argument bindValue(Type type, const std::string& value) {
  if (!namesFile(value))
    return {.content = {.bytes = parseScalar(type, value)}, .alignment = type.alignment()};
  Array array = readArray(value, type);
  if (scalarDtype(type) && !array.shape.empty()) {
    throw UserError(fmt::format("expected a 0-dimensional array, found shape {}", shapeText(array.shape)));
  }
  const bool lacksOnlyPadding = type.isVector() && array.bytes.size() * 8 == type.bitSize();
  if (array.bytes.size() != type.size() && !lacksOnlyPadding) {
    throw UserError(
        fmt::format("expected one value of {} bytes, found {} bytes", type.size(), array.bytes.size()));
  }
  array.bytes.resize(type.size());
  return {.content = std::move(array), .alignment = type.alignment()};
}

/// What has no size of its own, such as `anyopaque`, is counted in bytes.
bool hasSize(Type element) { return element.hasLayout() && element.hasRuntimeBits(); }

Array readElements(Pool& pool, Type element, const std::string& value) {
  if (value.starts_with(kZeros)) {
    return makeZeros(std::string_view(value).substr(kZeros.size()), hasSize(element) ? element : pool.u8);
  }
  if (!namesFile(value))
    throw UserError(fmt::format("expected a .npy file or '{}N', found '{}'", kZeros, value));
  return hasSize(element) ? readArray(value, element) : decodeNpy(readFile(value, UINT64_MAX));
}

Argument bindBuffer(Pool& pool, Type type, const std::string& value) {
  const PointerInfo& pointer = type.pointer();
  if (pointer.space == AddressSpace::shared || pointer.space == AddressSpace::local) {
    throw UserError(fmt::format("the host cannot point into {} memory", pointer.space));
  }
  Array array = readElements(pool, pointer.child, value);
  const uint64_t elementSize = hasSize(pointer.child) ? pointer.child.size() : 1;
  if (array.bytes.size() % elementSize != 0) {
    throw UserError(
        fmt::format("expected whole elements of {} bytes, found {} bytes", elementSize, array.bytes.size()));
  }
  const uint64_t count = array.bytes.size() / elementSize;
  if (count == 0 && (type.isSinglePointer() || pointer.sentinel)) {
    throw UserError("expected at least one element, found none");
  }
  return {.kind = type.isSlice() ? Argument::Kind::slice : Argument::Kind::pointer,
          .content = std::move(array),
          .length = pointer.sentinel ? count - 1 : count,
          .isWritable = !pointer.isConst};
}

Argument bindArgument(Pool& pool, Type type, const std::string& value) {
  if (type.isOptional() && type.child().isPointer()) {
    if (value != "null") return bindBuffer(pool, type.child(), value);
    return {.kind = type.child().isSlice() ? Argument::Kind::slice : Argument::Kind::pointer, .isNull = true};
  }
  return type.isPointer() ? bindBuffer(pool, type, value) : bindValue(type, value);
}

struct HostParameter {
  std::string_view name;
  Type type;
};

std::vector<HostParameter> hostParameters(const Function& kernel) {
  std::vector<HostParameter> result;
  const std::span<const Parameter> parameters = kernel.type.signature().parameters;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const Type type = parameters[index].type;
    if (!type.hasRuntimeBits() || (type.isContainer() && type.container().isPosition)) continue;
    result.push_back({kernel.parameterNames[index].text(), type});
  }
  return result;
}

/// Such a parameter can be neither read by the kernel nor named on the command line.
bool isDiscarded(const HostParameter& parameter) { return parameter.name.empty() || parameter.name == "_"; }

Argument zeroArgument(Type type) {
  const Type payload = type.isOptional() ? type.child() : type;
  if (payload.isSlice()) return {.kind = Argument::Kind::slice, .isNull = true};
  if (payload.isPointer()) return {.kind = Argument::Kind::pointer, .isNull = true};
  return {.content = {.bytes = std::string(type.size(), '\0')}, .alignment = type.alignment()};
}

std::string expectation(std::span<const HostParameter> parameters) {
  std::vector<std::string> texts;
  for (const HostParameter& parameter : parameters) {
    if (!isDiscarded(parameter)) texts.push_back(fmt::format("{}: {}", parameter.name, parameter.type));
  }
  return fmt::format("the kernel takes ({})", join(texts, ", "));
}

void checkNames(std::span<const HostParameter> parameters, std::span<const NamedValue> values) {
  std::vector<std::string_view> names;
  for (const HostParameter& parameter : parameters) {
    if (!isDiscarded(parameter)) names.push_back(parameter.name);
  }
  for (const NamedValue& given : values) {
    if (std::ranges::count(names, given.name) == 0) {
      throw UserError(fmt::format("no parameter named '{}'{}; {}", given.name, didYouMean(given.name, names),
                                  expectation(parameters)));
    }
    if (std::ranges::count(values, given.name, &NamedValue::name) > 1) {
      throw UserError(fmt::format("parameter '{}' is given more than once", given.name));
    }
  }
  for (const std::string_view name : names) {
    if (std::ranges::count(values, name, &NamedValue::name) == 0) {
      throw UserError(fmt::format("missing a value for parameter '{}'; {}", name, expectation(parameters)));
    }
  }
}

}  // namespace

std::vector<Argument> bindArguments(Pool& pool, const Function& kernel, std::span<const NamedValue> values) {
  const std::vector<HostParameter> parameters = hostParameters(kernel);
  checkNames(parameters, values);
  std::vector<Argument> arguments;
  for (const HostParameter& parameter : parameters) {
    if (isDiscarded(parameter)) {
      arguments.push_back(zeroArgument(parameter.type));
      continue;
    }
    const std::string& value = std::ranges::find(values, parameter.name, &NamedValue::name)->value;
    try {
      arguments.push_back(bindArgument(pool, parameter.type, value));
    } catch (const UserError& error) {
      const std::string file = namesFile(value) ? fmt::format(", given '{}'", value) : "";
      throw UserError(fmt::format("parameter '{}' of type '{}'{}: {}", parameter.name, parameter.type, file,
                                  error.what()));
    }
    arguments.back().name = parameter.name;
  }
  return arguments;
}

}  // namespace kzig::device
