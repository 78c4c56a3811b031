#include "codegen/legalize/memory/regions.h"

#include <algorithm>
#include <map>
#include <string>
#include <unordered_set>

#include "abi/bindings.h"
#include "abi/status_block.h"
#include "codegen/ir/constants.h"
#include "codegen/ir/source_names.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"
#include "codegen/legalize/memory/access.h"
#include "codegen/legalize/memory/provenance.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen::legalize {
namespace {

/// No processor's addresses have these top bits, with or without sign extension. The globals are region 1.
constexpr uint64_t kFirstTag = abi::kGlobalsTag - 1;
/// Offsets are signed, so that one just before the start still converts to the right integer.
constexpr uint64_t kLargestRegion = INT32_MAX;

/// A driver may make each item fill a variable with a module's table, and takes long to compile that.
constexpr uint64_t kLargestUncopiedTable = 256;

/// Whether a pointer of the address space `space` may point into `region`.
bool reaches(unsigned space, const Region& region) {
  const auto isReadable = [](unsigned some) { return some == kGlobal || some == kConstant; };
  return space == kGeneric || space == region.space || (isReadable(space) && isReadable(region.space));
}

/// LLVM keeps its own lists as globals too.
bool isVariable(IrValue global) {
  return !nameOf(global).starts_with("llvm.") && nameOf(global) != kDynamicShared;
}

bool isSizedByHost(IrValue object) {
  if (LLVMIsAAllocaInst(object) != nullptr) return LLVMIsConstant(LLVMGetOperand(object, 0)) == 0;
  return addressSpaceOf(object) == kStorageBuffer || nameOf(object) == kDynamicShared;
}

/// Whether the host of a kernel has to supply the block of globals, which the status block alone leaves open.
bool needsBlock(const Provenance& provenance) {
  return std::ranges::any_of(provenance.origins, [](const Origin& origin) {
    return LLVMIsAGlobalVariable(origin.value) != nullptr && addressSpaceOf(origin.value) == kGlobal &&
           LLVMIsGlobalConstant(origin.value) == 0 && nameOf(origin.value) != abi::kStatusSymbol &&
           nameOf(origin.value) != abi::kWaveErrorSymbol;
  });
}

/// Chooses the type of an array's elements from the accesses to it.
class CellChoice {
 public:
  void note(const Access& access, const Region& region) {
    const bool isAtomic = access.isAtomic() && region.isContended();
    const bool fits = bytesOf(access.type) >= 4 && access.alignment >= bytesOf(access.type);
    isMixed_ = isMixed_ || isAtomic || !fits || (common_ != nullptr && common_ != access.type);
    hasWideAtomic_ = hasWideAtomic_ || (isAtomic && bytesOf(access.type) == 8);
    common_ = access.type;
  }

  IrType choose(const Builder& ir, const Region& region, const Format& format) const {
    // An array of anything else would outgrow the block, or need a layout that Vulkan does not promise.
    if (region.space == kUniform || region.space == kPushConstant) return ir.intType(32);
    IrType best = common_ != nullptr && !isMixed_ ? common_ : ir.intType(hasWideAtomic_ ? 64 : 32);
    return bitsOf(best) == 32 || format.hasWideCells ? best : ir.intType(32);
  }

 private:
  IrType common_ = nullptr;
  bool isMixed_ = false;
  bool hasWideAtomic_ = false;
};

class Planner {
 public:
  Planner(LLVMModuleRef module, const Format& format, Interfaces& interfaces)
      : ir_(module), layout_(LLVMGetModuleDataLayout(module)), format_(format), interfaces_(interfaces) {}

  MemoryPlan plan() && {
    const std::vector<IrValue> kernels = kernelsOf(ir_.module());
    std::vector<Provenance> provenances;
    provenances.reserve(kernels.size());
    for (IrValue kernel : kernels) provenances.push_back(traceProvenance(kernel));

    keepsConstantsInBlock_ = format_.hasAddresses
                                 ? !format_.hasModuleGlobals && std::ranges::all_of(provenances, needsBlock)
                                 : isWorthBinding();
    placeLastingGlobals(provenances);
    for (size_t index = 0; index < kernels.size(); ++index) planKernel(kernels[index], provenances[index]);
    for (Region& region : plan_.regions) {
      if (region.buffer != nullptr) declareBuffer(region);
      if (region.kind == Region::Kind::array && !region.members.empty()) declareArray(region);
    }
    describeGlobals();
    if (format_.hasAddresses && !format_.hasModuleGlobals) copyLargeTables();
    return std::move(plan_);
  }

 private:
  struct Home {
    Region* region = nullptr;
    uint64_t offset = 0;
  };

  Region& addRegion(Region::Kind kind, unsigned space) {
    const uint64_t base = kind == Region::Kind::device ? 0 : (kFirstTag + plan_.regions.size()) << 32U;
    return plan_.regions.emplace_back(Region{kind, space, base});
  }

  uint64_t sizeOf(IrValue object) const {
    if (LLVMIsAAllocaInst(object) != nullptr) {
      return LLVMABISizeOfType(layout_, LLVMGetAllocatedType(object)) * constantOperand(object, 0);
    }
    return LLVMABISizeOfType(layout_, LLVMGlobalGetValueType(object));
  }

  uint32_t alignmentOf(IrValue object) const {
    const uint32_t stated = LLVMGetAlignment(object);
    return stated != 0 ? stated : LLVMPreferredAlignmentOfGlobal(layout_, object);
  }

  /// Whether the module has a block of globals anyway, or so many constants that they should have one.
  bool isWorthBinding() const {
    uint64_t constantBytes = 0;
    for (IrValue global : globalsOf(ir_.module())) {
      if (addressSpaceOf(global) == kShared || !isVariable(global)) continue;
      if (LLVMIsGlobalConstant(global) == 0) return true;
      if (LLVMGetFirstUse(global) != nullptr) constantBytes += sizeOf(global);
    }
    return constantBytes > kLargestUncopiedTable;
  }

  Home place(IrValue object, Region& region) {
    // A host of WebGPU can write only whole words, so two globals never share one.
    const uint32_t leastAlignment = &region == &globals_ ? sizeof(uint32_t) : 1;
    const uint64_t offset = roundUp(region.size, std::max(alignmentOf(object), leastAlignment));
    const bool isGlobal = LLVMIsAGlobalVariable(object) != nullptr;
    if (!isSizedByHost(object)) region.size = offset + std::max<uint64_t>(sizeOf(object), 1);
    if (region.size > kLargestRegion) {
      throw Failure::about(
          nameOf(isGlobal ? object : functionOf(object)),
          fmt::format("variables of one kind cannot take 2 GiB or more in {}", format_.name));
    }
    region.members.push_back({object, offset});
    return {&region, offset};
  }

  /// Places what must have one address in all kernels, since a pointer to it may outlast a launch.
  void placeLastingGlobals(const std::vector<Provenance>& provenances) {
    std::unordered_set<IrValue> escaped;
    for (const Provenance& provenance : provenances) {
      for (const Origin& origin : provenance.origins) {
        if (origin.escapes) escaped.insert(origin.value);
      }
    }
    const std::vector<IrValue> globals = globalsOf(ir_.module());
    for (IrValue global : globals) {
      if (LLVMIsDeclaration(global) != 0) continue;
      for (IrValue target : globalsIn(LLVMGetInitializer(global))) escaped.insert(target);
    }
    for (IrValue global : globals) {
      Region* region = lastingRegionOf(global, escaped.contains(global));
      if (region == nullptr) continue;
      const Home home = lasting_[global] = place(global, *region);
      addresses_[global] = region->base + home.offset;
      region->escapes = region->escapes || escaped.contains(global);
    }
  }

  Region* lastingRegionOf(IrValue global, bool escapes) {
    const unsigned space = addressSpaceOf(global);
    if (isBound(space)) return &addRegion(Region::Kind::array, space);
    if (!isVariable(global)) return nullptr;
    if (LLVMIsDeclaration(global) != 0) {
      throw Failure::about(nameOf(global), fmt::format("'{}' is not defined, and {} has no linker",
                                                       nameOf(global), format_.name));
    }
    if (space == kShared) return nullptr;
    if (LLVMIsGlobalConstant(global) == 0) return &globals_;
    if (keepsConstantsInBlock_ && LLVMGetFirstUse(global) != nullptr) return &globals_;
    return escapes ? &escapedConstants_ : nullptr;
  }

  Home homeOf(const Origin& origin, std::map<unsigned, Region*>& pools) {
    if (const auto found = lasting_.find(origin.value); found != lasting_.end()) return found->second;
    const bool isLocal = LLVMIsAAllocaInst(origin.value) != nullptr;
    const unsigned space =
        isLocal || addressSpaceOf(origin.value) == kShared ? addressSpaceOf(origin.value) : kConstant;
    const bool isPooled = (origin.escapes || origin.mixes) && !isSizedByHost(origin.value);
    if (isPooled && !pools.contains(space)) pools[space] = &addRegion(Region::Kind::array, space);
    if (space == kConstant && !isPooled) {
      // Kernels that only read a table share one array for it.
      Home& shared = loneConstants_[origin.value];
      if (shared.region == nullptr) shared = place(origin.value, addRegion(Region::Kind::array, space));
      return shared;
    }
    Region& region = isPooled ? *pools[space] : addRegion(Region::Kind::array, space);
    region.escapes = region.escapes || origin.escapes;
    return place(origin.value, region);
  }

  /// The homes of a kernel's origins, and the regions into which its integers may point.
  struct Homes {
    std::vector<Home> ofOrigin;
    std::vector<const Region*> escaped;
  };

  /// By binding, from 1. The last stands for the block of globals, if there is one.
  std::vector<Region*> addBufferRegions(Interface& interface) {
    const auto parameters = static_cast<uint32_t>(interface.buffers.size());
    if (!globals_.members.empty()) interface.buffers.push_back({.binding = parameters + 1});
    std::vector<Region*> regions = {nullptr};
    for (Buffer& buffer : interface.buffers) {
      Region& region = addRegion(Region::Kind::array, kGlobal);
      const bool isParameter = buffer.binding <= parameters;
      region.base = isParameter ? abi::boundPointer(buffer.binding, 0) : globals_.base;
      // The host may have written the address of any buffer into memory.
      region.escapes = isParameter || globals_.escapes;
      region.buffer = &buffer;
      regions.push_back(&region);
    }
    return regions;
  }

  Homes placeObjects(IrValue kernel, const Provenance& provenance) {
    Homes homes;
    const auto noteEscape = [&](const Region* region) {
      if (region->escapes && std::ranges::count(homes.escaped, region) == 0) homes.escaped.push_back(region);
    };
    std::vector<Region*> buffers;
    if (format_.hasAddresses) {
      homes.escaped.push_back(&device_);
      noteEscape(&globals_);
    } else {
      buffers = addBufferRegions(interfaces_.at(kernel));
      std::ranges::for_each(std::span(buffers).subspan(1), noteEscape);
    }
    noteEscape(&escapedConstants_);
    std::map<unsigned, Region*> pools;
    for (const Origin& origin : provenance.origins) {
      Home home = origin.kind == Origin::Kind::object ? homeOf(origin, pools) : Home{};
      if (home.region == &globals_ && !format_.hasAddresses) home.region = buffers.back();
      if (origin.kind == Origin::Kind::binding) {
        home.region = buffers.at(constantOperand(origin.value, 0));
        home.region->escapes = home.region->escapes || origin.escapes;
      }
      if (home.region != nullptr) noteEscape(home.region);
      homes.ofOrigin.push_back(home);
    }
    return homes;
  }

  Targets targetsOf(IrValue pointer, const Provenance& provenance, const Homes& homes) const {
    Targets targets;
    const auto add = [&](const Region* region) {
      if (std::ranges::count(targets.regions, region) == 0) targets.regions.push_back(region);
    };
    for (const uint32_t number : provenance.originsOf.at(pointer)) {
      const Origin& origin = provenance.origins[number];
      if (const Region* home = homes.ofOrigin[number].region) add(home);
      if (origin.kind == Origin::Kind::device && format_.hasAddresses) add(&device_);
      if (origin.kind == Origin::Kind::null || origin.kind == Origin::Kind::integer) targets.mayDangle = true;
      if (origin.kind != Origin::Kind::integer) continue;
      for (const Region* region : homes.escaped) {
        if (reaches(addressSpaceOf(origin.value), *region) && reaches(addressSpaceOf(pointer), *region))
          add(region);
      }
    }
    std::ranges::sort(targets.regions, {}, &Region::base);
    return targets;
  }

  void planKernel(IrValue kernel, const Provenance& provenance) {
    const Homes homes = placeObjects(kernel, provenance);
    for (const auto& [pointer, numbers] : provenance.originsOf) {
      plan_.targets[pointer] = targetsOf(pointer, provenance, homes);
      if (numbers.size() != 1) continue;
      IrValue object = provenance.origins[numbers[0]].value;
      const bool isAddress =
          LLVMIsAFreezeInst(pointer) != nullptr ? LLVMGetOperand(pointer, 0) == object : pointer == object;
      if (isAddress && homes.ofOrigin[numbers[0]].region != nullptr)
        plan_.offsets[pointer] = homes.ofOrigin[numbers[0]].offset;
    }
    for (IrValue instruction : instructionsOf(kernel)) {
      const std::optional<Access> access = accessOf(instruction);
      if (!access) continue;
      for (const Region* region : plan_.targets[pointerOperandOf(instruction)].regions) {
        cells_[region].note(*access, *region);
      }
    }
  }

  std::string contentOf(const Region& region, uint64_t size) const {
    std::string content(size, '\0');
    for (const auto& [global, offset] : region.members) {
      for (IrValue target : globalsIn(LLVMGetInitializer(global))) {
        if (addresses_.contains(target)) continue;
        throw Failure::about(nameOf(global), "a global cannot start out with the address of shared memory");
      }
      writeConstant(layout_, LLVMGetInitializer(global), addresses_, std::span(content).subspan(offset));
    }
    return content;
  }

  void declareBuffer(Region& region) {
    if (!cells_.contains(&region)) return;
    region.cell = cells_[&region].choose(ir_, region, format_);
    region.variable =
        LLVMAddGlobalInAddressSpace(ir_.module(), LLVMArrayType2(region.cell, 0), "buffer", kStorageBuffer);
    region.buffer->array = region.variable;
  }

  void declareArray(Region& region) {
    region.cell = cells_[&region].choose(ir_, region, format_);
    const uint64_t size = roundUp(region.size, bytesOf(region.cell));
    IrType type = LLVMArrayType2(region.cell, size / bytesOf(region.cell));
    IrValue first = region.members.front().object;
    if (region.space == kPrivate) {
      region.variable = addSlot(functionOf(first), type);
      if (region.members.size() == 1) setSourceName(region.variable, sourceNameOf(first));
      return;
    }
    const std::string name = region.members.size() == 1 ? fmt::format("{}.array", nameOf(first)) : "pool";
    region.variable = LLVMAddGlobalInAddressSpace(ir_.module(), type, name.c_str(), region.space);
    if (region.space == kConstant) {
      LLVMSetInitializer(region.variable,
                         LLVMConstDataArray(region.cell, contentOf(region, size).data(), size));
    }
    if (const std::vector<uint32_t> binding = metadataNumbers(first, kBindingMetadata); !binding.empty()) {
      LLVMGlobalSetMetadata(region.variable, ir_.metadataKind(kBindingMetadata),
                            ir_.metadataOf({ir_.i32(binding[0]), ir_.i32(binding[1])}));
    }
  }

  void describeGlobals() {
    Globals& described = plan_.globals;
    const auto isConstant = [](const Region::Member& member) {
      return LLVMIsGlobalConstant(member.object) != 0;
    };
    // A host binds the block only if it has a variable.
    const bool listsConstants = !format_.hasAddresses && std::ranges::all_of(globals_.members, isConstant);
    for (const auto& [global, offset] : globals_.members) {
      described.alignment = std::max(described.alignment, alignmentOf(global));
      if (LLVMIsGlobalConstant(global) != 0 && !listsConstants) continue;
      described.variables.push_back({std::string(nameOf(global)), offset, sizeOf(global)});
      for (IrValue user : usersOf(global)) {
        if (LLVMIsAGlobalAlias(user) != nullptr)
          described.variables.push_back({std::string(nameOf(user)), offset, sizeOf(global)});
      }
    }
    described.content = contentOf(globals_, roundUp(globals_.size, 8));
  }

  void copyLargeTables() {
    const Region& copies = addRegion(Region::Kind::globals, kConstant);
    std::string& block = plan_.globals.content;
    for (Region& region : plan_.regions) {
      if (region.space != kConstant || region.size <= kLargestUncopiedTable) continue;
      region.copy = &copies;
      region.copyOffset = block.size();
      block += contentOf(region, roundUp(region.size, 8));
    }
  }

  Builder ir_;
  LLVMTargetDataRef layout_;
  const Format& format_;
  Interfaces& interfaces_;
  MemoryPlan plan_;
  /// Vulkan has no constant memory: a table in the module is a variable that each item fills anew.
  bool keepsConstantsInBlock_ = false;
  Region& device_ = addRegion(Region::Kind::device, kGlobal);
  Region& globals_ = addRegion(Region::Kind::globals, kGlobal);
  Region& escapedConstants_ = addRegion(Region::Kind::array, kConstant);
  std::unordered_map<IrValue, Home> lasting_;
  std::unordered_map<IrValue, Home> loneConstants_;
  GlobalAddresses addresses_;
  std::unordered_map<const Region*, CellChoice> cells_;
};

}  // namespace

bool Region::isWritable() const { return isContended() || space == kPrivate; }

bool Region::isContended() const {
  if (buffer != nullptr) return !buffer->isReadOnly;
  return space == kGlobal || space == kShared || space == kStorageBuffer;
}

MemoryPlan planMemory(LLVMModuleRef module, const Format& format, Interfaces& interfaces) {
  return Planner(module, format, interfaces).plan();
}

}  // namespace kzig::codegen::legalize
