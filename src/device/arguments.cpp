#include "device/arguments.h"

#include <algorithm>
#include <charconv>

#include "device/describe_type.h"
#include "device/npy.h"
#include "device/scalar_text.h"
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

Array readArray(const std::string& path) { return decodeNpy(readFile(path, UINT64_MAX)); }

uint64_t countOfZeros(std::string_view value) {
  const std::string_view digits = value.substr(kZeros.size());
  uint64_t count = 0;
  const std::from_chars_result result = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (result.ec != std::errc() || result.ptr != digits.data() + digits.size()) {
    throw UserError(fmt::format("expected a number of elements after '{}'", kZeros));
  }
  return count;
}

std::string readValue(const ElementType& type, const std::string& value) {
  if (!namesFile(value)) return parseScalar(type, value);
  MappedArray array(readArray(value), type);
  if (array.count() != 1) throw UserError(fmt::format("expected one value, found {}", array.count()));
  return array.takeElements(type);
}

Argument bindValue(Type type, const std::string& value) {
  const ElementType described = describeType(type);
  std::string bytes = readValue(described, value);
  checkValues(described, bytes);
  return {.content = {.bytes = std::move(bytes)}, .alignment = type.alignment()};
}

/// What has no size of its own, such as `anyopaque`, takes any array and is counted in bytes.
bool hasSize(Type element) { return element.hasLayout() && element.hasRuntimeBits(); }

/// A slice ends with its sentinel. A pointer has no length, so anything may follow the sentinel.
void checkSentinel(Type pointer, std::string_view elements) {
  const std::string sentinel = sentinelBytes(pointer);
  if (elements.ends_with(sentinel)) return;
  if (pointer.isSlice()) throw UserError("expected the sentinel as the last element");
  for (size_t offset = 0; offset < elements.size(); offset += sentinel.size()) {
    if (elements.substr(offset).starts_with(sentinel)) return;
  }
  throw UserError("expected the sentinel among the elements");
}

Argument bindBuffer(Pool& pool, Type type, const std::string& value, MappedArray& array) {
  const PointerInfo& pointer = type.pointer();
  if (pointer.space == AddressSpace::shared || pointer.space == AddressSpace::local) {
    throw UserError(fmt::format("the host cannot point into {} memory", pointer.space));
  }
  const ElementType element = describeType(hasSize(pointer.child) ? pointer.child : pool.u8);
  const bool isZeros = value.starts_with(kZeros);
  if (isZeros) {
    array = MappedArray(zeroArray(element, countOfZeros(value)));
  } else if (namesFile(value)) {
    array = hasSize(pointer.child) ? MappedArray(readArray(value), element) : MappedArray(readArray(value));
  } else {
    throw UserError(fmt::format("expected a .npy file or '{}N', found '{}'", kZeros, value));
  }

  std::string elements = array.takeElements(element);
  const uint64_t count = elements.size() / element.size;
  if (count == 0 && (type.isSinglePointer() || pointer.sentinel)) {
    throw UserError("expected at least one element, found none");
  }
  if (isZeros) {
    const std::string sentinel = sentinelBytes(type);
    elements.replace(elements.size() - sentinel.size(), sentinel.size(), sentinel);
  } else {
    checkValues(element, elements);
    checkSentinel(type, elements);
  }
  return {.kind = type.isSlice() ? Argument::Kind::slice : Argument::Kind::pointer,
          .content = {.bytes = std::move(elements)},
          .length = pointer.sentinel ? count - 1 : count,
          .isWritable = !pointer.isConst};
}

Argument bindArgument(Pool& pool, Type type, const std::string& value, MappedArray& array) {
  if (type.isOptional() && type.child().isPointer()) {
    if (value != "null") return bindBuffer(pool, type.child(), value, array);
    return {.kind = type.child().isSlice() ? Argument::Kind::slice : Argument::Kind::pointer, .isNull = true};
  }
  return type.isPointer() ? bindBuffer(pool, type, value, array) : bindValue(type, value);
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

BoundArguments bindArguments(Pool& pool, const Function& kernel, std::span<const NamedValue> values) {
  const std::vector<HostParameter> parameters = hostParameters(kernel);
  checkNames(parameters, values);
  std::vector<Argument> arguments;
  std::vector<ArgumentSource> sources;
  for (const HostParameter& parameter : parameters) {
    ArgumentSource& source = sources.emplace_back();
    if (isDiscarded(parameter)) {
      arguments.push_back(zeroArgument(parameter.type));
      continue;
    }
    const std::string& value = std::ranges::find(values, parameter.name, &NamedValue::name)->value;
    try {
      arguments.push_back(bindArgument(pool, parameter.type, value, source.array));
    } catch (const UserError& error) {
      const std::string file = namesFile(value) ? fmt::format(", given '{}'", value) : "";
      throw UserError(fmt::format("parameter '{}' of type '{}'{}: {}", parameter.name, parameter.type, file,
                                  error.what()));
    }
    arguments.back().name = parameter.name;
    if (namesFile(value)) source.path = value;
  }
  for (Argument& argument : arguments)
    argument.alignment = pool.target.parameterAlignment(argument.alignment);
  return {std::move(arguments), std::move(sources)};
}

}  // namespace kzig::device
