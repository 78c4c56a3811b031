#pragma once

/// All that compiling hands to running. doc/abi.md describes the same facts as JSON.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <map>
#include "abi/spirv.h"
#include "support/source_file.h"
#include "target/stack.h"
#include "target/target.h"

namespace kzig::abi {

struct ElementType;
struct Member;

struct TypeInfo {
  enum class Kind : uint8_t { value, struct_, pointer, slice };

  /// As Zig spells it.
  std::string name = {};
  uint64_t size = 0;
  /// That of the type, except for a parameter that the target aligns less.
  uint32_t alignment = 1;
  Kind kind = Kind::value;
  /// Of a struct, those that take room.
  std::vector<Member> fields;
  /// Of a parameter: the layout of its value, or of its element if it points to memory. Null if no more is
  /// known of that than its size.
  std::shared_ptr<const ElementType> layout = {};
  /// Whether it is known only from the module's own code, which need not tell an address from a number.
  bool isForeign = false;

  // The rest are of a pointer or slice.
  std::string element = {};
  std::optional<uint64_t> elementSize = {};
  uint32_t elementAlignment = 1;
  bool isWritable = false;
  AddressSpace addressSpace = AddressSpace::generic;
  /// As memory holds it. Empty unless there is one, and it is a scalar.
  std::string sentinel = {};

  bool pointsToMemory() const { return kind == Kind::pointer || kind == Kind::slice; }
  /// Of a foreign type, whether it may be an address after all.
  bool mayBeAddress() const { return isForeign && size == sizeof(uint64_t) && name != "f64"; }
  bool isOptional() const { return name.starts_with('?'); }
  /// Whether the type, within an optional if need be, is spelled with this start, such as `[:`.
  bool isSpelled(std::string_view start) const {
    return name.substr(isOptional() ? 1 : 0).starts_with(start);
  }
};

/// A parameter, or a field of a struct.
struct Member {
  /// Empty if it has none.
  std::string name;
  uint64_t offset = 0;
  TypeInfo type;
};

struct KernelInfo {
  std::string name;
  /// None if the launch chooses.
  std::optional<std::array<uint32_t, 3>> groupSize = {};
  /// Of its shared variables.
  uint64_t sharedBytes = 0;
  bool usesDynamicShared = false;
  /// None if it has no bound.
  std::optional<uint64_t> stackBytes = {};
  /// What a launch gives if it is told nothing.
  uint32_t defaultStackBytes = 0;
  /// Up to the end of the last parameter.
  uint64_t parameterBytes = 0;
  /// Only those that the host passes.
  std::vector<Member> parameters = {};

  // The rest are for the formats that kzig writes itself.
  /// With the padding and the flags that the module adds to the shared variables.
  uint64_t declaredSharedBytes = 0;
  /// Whether it needs a bound buffer or a push constant variable from its host.
  bool usesBoundVariables = false;
  /// On Vulkan, whether the device sees its groups as one row.
  bool hasFlatGroups = false;
  /// On OpenCL, whether the waves of a group may reach different wave operations.
  bool hasDivergentWaves = false;

  // These two are for DXIL and WGSL, where `groupSize` and `defaultStackBytes` are fixed too.
  uint32_t dynamicSharedBytes = 0;
  /// Its name in the module, which differs if the format does not allow its own.
  std::string entryPoint = {};
};

struct GlobalInfo {
  std::string name;
  /// Also for the second name of a variable in PTX, which is that of a copy that no kernel reads.
  bool isConst = false;
  /// Its first bytes, without trailing zeros. None if they hold an address.
  std::optional<std::string> content = {};
  TypeInfo type;
};

struct SiteInfo {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
};

/// The kernel info: a module as its host sees it.
struct ModuleInfo {
  Target target = {};
  /// The chip, and then each feature that the module needs beyond that chip's own. On SPIR-V, the
  /// capabilities that the module declares.
  std::vector<std::string> capabilities = {};
  std::vector<KernelInfo> kernels = {};
  /// The exported ones, but for the status block.
  std::vector<GlobalInfo> globals = {};

  /// If there is none, the three tables are empty.
  bool hasStatusBlock = false;
  std::vector<std::string> templates = {};
  std::vector<SiteInfo> sites = {};
  /// Error code 1 is the first.
  std::vector<std::string> errors = {};

  // The rest are for the formats that kzig writes itself.
  std::vector<Requirement> requirements = {};
  /// Those of WebGPU of which the module needs more than the default, by their names.
  std::map<std::string, uint32_t> limits = {};
  std::optional<Globals> globalsBlock = {};
  /// On Vulkan, the ids of the constant arrays that no kernel reads if the host gives the block of globals.
  std::vector<uint32_t> copiedTables = {};
  /// On Vulkan, what some drivers get wrong.
  bool hasLoops = false;
  bool needsFusedMultiplyAdd = false;

  /// Throws a `Failure` that lists the kernels.
  const KernelInfo& kernelNamed(std::string_view name) const;
};

/// A module as the simulator takes it.
struct SimulatorCode {
  /// Of optimised LLVM IR, which in a mode with safety announces its accesses.
  std::string bitcode;
  OptimizeMode mode;
  /// Estimated from that IR.
  StackNeeds stacks;
};

/// What a module was compiled from, so that a fault can show its line.
struct Sources {
  /// As messages name them.
  std::vector<std::string> paths = {};
  /// The root file, if it was given as text.
  std::optional<SourceFile> unsaved = {};
  /// Where the code lies that is not the user's own.
  std::vector<std::string> libraryFolders = {};
};

/// On disk it is the code, with the info beside it as JSON. The other parts are not saved.
struct Image {
  ModuleInfo info;
  /// PTX, a linked code object, SPIR-V, DXIL or WGSL. Empty if the image is for the simulator alone.
  std::string code = {};
  std::optional<SimulatorCode> simulatorCode = {};
  Sources sources = {};
};

/// Fails for the lack of a kernel. `kernels` are those that there are.
[[noreturn]] void failToFindKernel(std::string_view name, const std::vector<std::string_view>& kernels);

}  // namespace kzig::abi
