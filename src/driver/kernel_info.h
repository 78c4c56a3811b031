#pragma once

/// A GPU module as its host sees it, for `-femit-kernel-info` and `-femit-h`. doc/abi.md describes both
/// files.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "air/program.h"
#include "codegen/llvm/gpu/inventory.h"
#include "codegen/llvm/module.h"
#include "codegen/spirv/binary.h"

namespace kzig::driver {

struct ParameterInfo {
  /// Empty if it has none.
  std::string_view name;
  Type type;
  /// In the block of all arguments.
  uint64_t offset = 0;
  /// That of the type, except for a parameter that the target aligns less.
  uint32_t alignment = type.alignment();
};

struct KernelInfo {
  std::string_view name;
  /// Only those that the host passes.
  std::vector<ParameterInfo> parameters = {};
  /// Up to the end of the last one.
  uint64_t parameterBytes = 0;
  std::optional<std::array<uint32_t, 3>> groupSize = {};
  codegen::SharedMemoryUse shared = {};
  /// None if it has no bound.
  std::optional<uint64_t> stackBytes = {};
};

struct GlobalInfo {
  std::string_view name;
  const Global* global;
  /// As `codegen::initialBytesOf` gives it.
  std::optional<std::string> content;
  /// Also for the second name of a variable in PTX, which is that of a copy that no kernel reads.
  bool isConst;
};

struct SiteInfo {
  std::string_view path;
  LineColumn position;
};

struct ModuleInfo {
  std::string_view name;
  const Target& target;
  /// The chip, and then each feature that the module needs beyond that chip's own. On SPIR-V, the
  /// capabilities that the module declares.
  std::vector<std::string> capabilities = {};
  /// On SPIR-V, what else the device must have, by the names of Vulkan or OpenCL.
  std::vector<std::string> extensions = {};
  std::vector<std::string> features = {};
  std::vector<KernelInfo> kernels = {};
  /// The exported ones, but for the status block.
  std::vector<GlobalInfo> globals = {};
  /// On SPIR-V, the one block that holds all mutable globals; else null.
  const codegen::spirv::Globals* globalsBlock = nullptr;

  /// If there is none, the three tables are empty.
  bool hasStatusBlock = false;
  std::vector<std::string> templates = {};
  std::vector<SiteInfo> sites = {};
  std::vector<std::string> errors = {};
};

/// `module` has been optimised, and not yet turned into machine code.
ModuleInfo describeModule(std::string_view name, const air::Program& program, const Pool& pool,
                          codegen::LlvmModule& module);

/// Completes the description, once the module has been turned into machine code.
void describeStacks(ModuleInfo& info, const StackNeeds& stacks);

/// The pointer or slice that a type is, if need be within an optional; else none.
Type pointerWithin(Type type);

std::string toJson(const ModuleInfo& info);
/// For C11 and C++11.
std::string toHeader(const ModuleInfo& info);

}  // namespace kzig::driver
