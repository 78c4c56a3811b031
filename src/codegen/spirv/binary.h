#pragma once

/// A finished SPIR-V module, and what its host must know of it.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "abi/spirv.h"
#include "target/stack.h"

namespace kzig::codegen::spirv {

/// `abi::KernelInfo` and `abi::ModuleInfo` explain the members.
struct Binary {
  struct KernelFacts {
    uint64_t sharedBytes = 0;
    /// On OpenCL it then ends in two more parameters: a `local` pointer, and its length in bytes as a `u64`.
    bool usesDynamicShared = false;
    bool usesBoundVariables = false;
    bool hasFlatGroups = false;
    bool hasDivergentWaves = false;
  };

  std::vector<uint32_t> words;
  abi::Globals globals;
  std::map<std::string, KernelFacts, std::less<>> kernels;
  std::vector<uint32_t> copiedTables;
  std::vector<abi::Requirement> requirements;
  bool hasLoops = false;
  bool needsFusedMultiplyAdd = false;
  /// Only recursion takes any: the driver finds room for all other variables.
  StackNeeds stacks;
};

/// In the syntax of `spirv-as`.
std::string disassemble(std::span<const uint32_t> words);

/// The names of the capabilities that a module declares, such as `Int64`.
std::vector<std::string> capabilitiesOf(std::span<const uint32_t> words);

}  // namespace kzig::codegen::spirv
