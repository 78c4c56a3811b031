#include "driver/launch_outputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "device/npy.h"
#include "driver/report.h"
#include "support/bug.h"
#include "support/files.h"

namespace kzig::driver {
namespace {

struct Output {
  std::string path;
  /// The input that it may replace, if any.
  std::string ownFile = {};
};

std::string bufferPath(const std::string& folder, const device::Argument& argument) {
  return fmt::format("{}/{}.npy", folder, argument.name);
}

std::vector<Output> bufferOutputs(const std::string& folder, const device::BoundArguments& bound) {
  if (folder.empty()) return {};
  if (isFile(folder) || isDevice(folder)) throw UserError(fmt::format("'--out {}' is not a folder", folder));
  std::vector<Output> outputs;
  for (size_t index = 0; index < bound.arguments.size(); ++index) {
    const device::Argument& argument = bound.arguments[index];
    if (!argument.isWritable) continue;
    if (argument.name.find('/') != std::string::npos) {
      throw UserError(fmt::format("parameter '{}' cannot give its name to a file", argument.name));
    }
    outputs.push_back({bufferPath(folder, argument), bound.sources[index].path});
  }
  return outputs;
}

void protectInputs(const Output& output, const device::BoundArguments& bound,
                   std::span<const std::string> sourceFiles) {
  // The path may lead through a folder that is still to be made.
  const std::string destination = canonicalPath(output.path);
  if (!isFile(destination) || isSameFile(destination, output.ownFile)) return;
  for (size_t index = 0; index < bound.sources.size(); ++index) {
    if (!isSameFile(destination, bound.sources[index].path)) continue;
    throw UserError(fmt::format("the output '{}' would overwrite '{}', which parameter '{}' is read from",
                                output.path, bound.sources[index].path, bound.arguments[index].name));
  }
  if (std::ranges::any_of(sourceFiles,
                          [&](const std::string& file) { return isSameFile(destination, file); })) {
    throw UserError(fmt::format("the output '{}' would overwrite an input", output.path));
  }
}

}  // namespace

void checkOutputs(const std::string& folder, const PerArtifact<std::string>& artifacts,
                  const device::BoundArguments& bound, std::span<const std::string> sourceFiles) {
  std::vector<Output> outputs = bufferOutputs(folder, bound);
  for (const Artifact artifact : kArtifacts) {
    if (!artifacts[artifact].empty()) outputs.push_back({artifacts[artifact]});
  }
  std::vector<std::string> taken;
  for (const Output& output : outputs) {
    if (isDevice(output.path)) continue;
    protectInputs(output, bound, sourceFiles);
    taken.push_back(canonicalPath(output.path));
    if (std::ranges::count(taken, taken.back()) > 1) {
      throw UserError(fmt::format("'{}' is named for two outputs", output.path));
    }
  }
}

void deliverBuffers(const std::string& folder, device::BoundArguments bound) {
  if (!folder.empty()) makeDirectories(folder);
  FileBatch files;
  for (size_t index = 0; index < bound.arguments.size(); ++index) {
    device::Argument& argument = bound.arguments[index];
    if (!argument.isWritable) continue;
    const device::Array array =
        std::move(bound.sources[index].array).withElements(std::move(argument.content.bytes));
    if (folder.empty()) {
      printResult(fmt::format("{}: {}\n", argument.name, summarize(array)));
    } else {
      files.add(bufferPath(folder, argument), encodeNpy(array));
    }
  }
  files.commit();
}

}  // namespace kzig::driver
