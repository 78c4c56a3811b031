#include "cli/buffers/arguments.h"

#include <algorithm>
#include <charconv>

#include "cli/buffers/describe_type.h"
#include "cli/buffers/npy.h"
#include "cli/buffers/scalar_text.h"
#include "compiler/kernel_info.h"
#include "pool/pool.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/format.h"
#include "support/spelling.h"
#include "support/split_join.h"

namespace kzig::cli {
namespace {

constexpr std::string_view kZeros = "zeros:";

bool namesFile(std::string_view value) { return value.ends_with(".npy") || value.ends_with(".npz"); }

Array readArray(const std::string& path) { return decodeNpy(readFile(path, UINT64_MAX)); }

uint64_t countOfZeros(std::string_view value) {
  const std::string_view digits = value.substr(kZeros.size());
  uint64_t count = 0;
  const std::from_chars_result result = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (result.ec != std::errc() || result.ptr != digits.data() + digits.size()) {
    throw Failure(fmt::format("expected a number of elements after '{}'", kZeros));
  }
  return count;
}

std::string readValue(const ElementType& type, const std::string& value) {
  if (!namesFile(value)) return parseScalar(type, value);
  MappedArray array(readArray(value), type);
  if (array.count() != 1) throw Failure(fmt::format("expected one value, found {}", array.count()));
  return array.takeElements(type);
}

BoundArgument bindValue(Type type, const std::string& value) {
  const ElementType described = describeType(type);
  std::string bytes = readValue(described, value);
  checkValues(described, bytes);
  return {.bytes = std::move(bytes)};
}

/// What has no size of its own, such as `anyopaque`, takes any array and is counted in bytes.
bool hasSize(Type element) { return element.hasLayout() && element.hasRuntimeBits(); }

/// A slice ends with its sentinel. A pointer has no length, so anything may follow the sentinel.
void checkSentinel(Type pointer, std::string_view elements) {
  const std::string sentinel = sentinelBytes(pointer);
  if (elements.ends_with(sentinel)) return;
  if (pointer.isSlice()) throw Failure("expected the sentinel as the last element");
  for (size_t offset = 0; offset < elements.size(); offset += sentinel.size()) {
    if (elements.substr(offset).starts_with(sentinel)) return;
  }
  throw Failure("expected the sentinel among the elements");
}

BoundArgument bindBuffer(Pool& pool, Type type, const std::string& value) {
  const PointerInfo& pointer = type.pointer();
  if (pointer.space == AddressSpace::shared || pointer.space == AddressSpace::local) {
    throw Failure(fmt::format("the host cannot point into {} memory", pointer.space));
  }
  const ElementType element = describeType(hasSize(pointer.child) ? pointer.child : pool.u8);
  MappedArray array;
  const bool isZeros = value.starts_with(kZeros);
  if (isZeros) {
    array = MappedArray(zeroArray(element, countOfZeros(value)));
  } else if (namesFile(value)) {
    array = hasSize(pointer.child) ? MappedArray(readArray(value), element) : MappedArray(readArray(value));
  } else {
    throw Failure(fmt::format("expected a .npy file or '{}N', found '{}'", kZeros, value));
  }

  std::string elements = array.takeElements(element);
  const uint64_t count = elements.size() / element.size;
  if (count == 0 && (type.isSinglePointer() || pointer.sentinel)) {
    throw Failure("expected at least one element, found none");
  }
  if (isZeros) {
    const std::string sentinel = sentinelBytes(type);
    elements.replace(elements.size() - sentinel.size(), sentinel.size(), sentinel);
  } else {
    checkValues(element, elements);
    checkSentinel(type, elements);
  }
  return {.bytes = std::move(elements),
          .isBuffer = true,
          .isWritable = !pointer.isConst,
          .array = std::move(array)};
}

BoundArgument bindArgument(Pool& pool, Type type, const std::string& value) {
  if (type.isOptional() && type.child().isPointer()) {
    return value == "null" ? BoundArgument() : bindBuffer(pool, type.child(), value);
  }
  return type.isPointer() ? bindBuffer(pool, type, value) : bindValue(type, value);
}

/// Such a parameter can be neither read by the kernel nor named on the command line.
bool isDiscarded(const compiler::TypedMember& parameter) {
  return parameter.name.empty() || parameter.name == "_";
}

std::string expectation(std::span<const compiler::TypedMember> parameters) {
  std::vector<std::string> texts;
  for (const compiler::TypedMember& parameter : parameters) {
    if (!isDiscarded(parameter)) texts.push_back(fmt::format("{}: {}", parameter.name, parameter.type));
  }
  return fmt::format("the kernel takes ({})", join(texts, ", "));
}

void checkNames(std::span<const compiler::TypedMember> parameters, std::span<const NamedValue> values) {
  std::vector<std::string_view> names;
  for (const compiler::TypedMember& parameter : parameters) {
    if (!isDiscarded(parameter)) names.push_back(parameter.name);
  }
  for (const NamedValue& given : values) {
    if (std::ranges::count(names, given.name) == 0) {
      throw Failure(fmt::format("no parameter named '{}'{}; {}", given.name, didYouMean(given.name, names),
                                expectation(parameters)));
    }
    if (std::ranges::count(values, given.name, &NamedValue::name) > 1) {
      throw Failure(fmt::format("parameter '{}' is given more than once", given.name));
    }
  }
  for (const std::string_view name : names) {
    if (std::ranges::count(values, name, &NamedValue::name) == 0) {
      throw Failure(fmt::format("missing a value for parameter '{}'; {}", name, expectation(parameters)));
    }
  }
}

}  // namespace

std::vector<BoundArgument> bindArguments(Pool& pool, const Function& kernel,
                                         std::span<const NamedValue> values) {
  const std::vector<compiler::TypedMember> parameters = compiler::parametersOf(kernel, pool.target);
  checkNames(parameters, values);
  std::vector<BoundArgument> arguments;
  for (const compiler::TypedMember& parameter : parameters) {
    if (isDiscarded(parameter)) {
      arguments.push_back({.bytes = std::string(parameter.type.size(), '\0')});
      continue;
    }
    const std::string& value = std::ranges::find(values, parameter.name, &NamedValue::name)->value;
    try {
      arguments.push_back(bindArgument(pool, parameter.type, value));
    } catch (const Failure& error) {
      const std::string file = namesFile(value) ? fmt::format(", given '{}'", value) : "";
      throw Failure(fmt::format("parameter '{}' of type '{}'{}: {}", parameter.name, parameter.type, file,
                                error.what()));
    }
    arguments.back().name = parameter.name;
    if (namesFile(value)) arguments.back().path = value;
  }
  return arguments;
}

}  // namespace kzig::cli
