#include "cli/launch_arguments.h"

#include <algorithm>
#include <charconv>

#include "abi/type_names.h"
#include "arrays/npy.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/format.h"
#include "support/spelling.h"
#include "support/split_join.h"

namespace kzig::cli {
namespace {

using abi::TypeInfo;
using arrays::Binding;

constexpr std::string_view kZeros = "zeros:";

bool namesFile(std::string_view value) { return value.ends_with(".npy") || value.ends_with(".npz"); }

uint64_t countOfZeros(std::string_view digits) {
  uint64_t count = 0;
  const std::from_chars_result result = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (result.ec != std::errc() || result.ptr != digits.data() + digits.size()) {
    throw Failure(fmt::format("expected a number of elements after '{}'", kZeros));
  }
  return count;
}

/// `request` is `N` or `N:TYPE`. The second is like a file of that type.
Binding bindZeros(const TypeInfo& type, std::string_view request) {
  const size_t colon = request.find(':');
  const uint64_t count = countOfZeros(request.substr(0, colon));
  if (colon == std::string_view::npos) {
    if (!type.isForeign) return arrays::bindZeros(type, count);
    throw Failure(
        fmt::format("the module does not name the elements' type; add it, as in 'zeros:{}:f32'", count));
  }
  const std::string_view name = request.substr(colon + 1);
  const abi::SharedType element = abi::layoutNamed(name);
  if (element == nullptr) {
    throw Failure(
        fmt::format("expected a type such as u8, i32 or f32 after 'zeros:{}:', found '{}'", count, name));
  }
  return arrays::bindArray(type, arrays::zeroArray(*element, count));
}

Binding bindArgument(const TypeInfo& type, const std::string& value) {
  if (value.starts_with(kZeros) && (type.pointsToMemory() || type.mayBeAddress()))
    return bindZeros(type, std::string_view(value).substr(kZeros.size()));
  if (namesFile(value)) return arrays::bindArray(type, arrays::decodeNpy(readFile(value, UINT64_MAX)));
  if (value == "null" && type.mayBeAddress()) return {.bytes = std::string(type.size, '\0')};
  if (!type.pointsToMemory()) return arrays::bindText(type, value);
  if (value == "null" && type.isOptional()) return {};
  throw Failure(fmt::format("expected a .npy file or '{}N', found '{}'", kZeros, value));
}

/// Such a parameter can be neither read by the kernel nor named on the command line.
bool isDiscarded(const abi::Member& parameter) { return parameter.name.empty() || parameter.name == "_"; }

std::string expectation(std::span<const abi::Member> parameters) {
  std::vector<std::string> texts;
  for (const abi::Member& parameter : parameters) {
    if (!isDiscarded(parameter)) texts.push_back(fmt::format("{}: {}", parameter.name, parameter.type.name));
  }
  return fmt::format("the kernel takes ({})", join(texts, ", "));
}

void checkNames(std::span<const abi::Member> parameters, std::span<const NamedValue> values) {
  std::vector<std::string_view> names;
  for (const abi::Member& parameter : parameters) {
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

std::vector<BoundArgument> bindArguments(const abi::KernelInfo& kernel, std::span<const NamedValue> values) {
  checkNames(kernel.parameters, values);
  std::vector<BoundArgument> arguments;
  for (const abi::Member& parameter : kernel.parameters) {
    if (isDiscarded(parameter)) {
      arguments.push_back({{.bytes = std::string(parameter.type.size, '\0')}});
      continue;
    }
    const std::string& value = std::ranges::find(values, parameter.name, &NamedValue::name)->value;
    const std::string path = namesFile(value) ? value : "";
    try {
      arguments.push_back({bindArgument(parameter.type, value), parameter.name, path});
    } catch (const Failure& error) {
      const std::string file = path.empty() ? "" : fmt::format(", given '{}'", path);
      throw Failure(fmt::format("parameter '{}' of type '{}'{}: {}", parameter.name, parameter.type.name,
                                file, error.what()));
    }
  }
  return arguments;
}

}  // namespace kzig::cli
