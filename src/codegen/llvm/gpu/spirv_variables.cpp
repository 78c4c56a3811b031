/// The variables of Zig's own dialect for SPIR-V: buffers, push constants, built-in inputs, and those that
/// each item has for itself.

#include <algorithm>
#include <array>
#include <unordered_map>

#include "codegen/ir/cxx_api.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"
#include "codegen/llvm/gpu/spirv.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

constexpr uint32_t kDimensions = 3;

/// A vector of three `u32`s, under the name that `std.spirv` gives it.
struct BuiltIn {
  std::string_view name;
  /// Empty for the item's id in the whole launch.
  std::string_view intrinsic;
};

constexpr auto kBuiltIns = std::to_array<BuiltIn>({
    {"local_invocation_id", legalize::calls::kItemId},
    {"workgroup_id", legalize::calls::kGroupId},
    {"workgroup_size", legalize::calls::kGroupSize},
    {"num_workgroups", legalize::calls::kGroupCount},
    {"global_invocation_id", {}},
});

const BuiltIn& builtInOf(const Global& global) {
  const auto* found = std::ranges::find(kBuiltIns, global.external.name.text(), &BuiltIn::name);
  if (found == kBuiltIns.end()) {
    failAt(global.location, fmt::format("input '{}' is not supported in a compute kernel", global.name));
  }
  const Type type = global.type;
  if (!type.isVector() || type.length() != kDimensions || !type.child().isInt() ||
      type.child().bits() != 32) {
    failAt(global.location,
           fmt::format("built-in '{}' has type '@Vector(3, u32)', not '{}'", found->name, type));
  }
  return *found;
}

IrValue readBuiltIn(Builder& ir, const BuiltIn& builtIn, uint32_t dimension) {
  if (!builtIn.intrinsic.empty()) return readPosition(ir, builtIn.intrinsic, dimension);
  IrValue group = readPosition(ir, legalize::calls::kGroupId, dimension);
  IrValue before = ir.binary(LLVMMul, group, readPosition(ir, legalize::calls::kGroupSize, dimension));
  return ir.binary(LLVMAdd, before, readPosition(ir, legalize::calls::kItemId, dimension));
}

void bindExtern(Unit& unit, const Global& global, IrValue symbol) {
  const AddressSpace space = global.space;
  const bool isBuffer = space == AddressSpace::storage_buffer || space == AddressSpace::uniform;
  if ((isBuffer || space == AddressSpace::push_constant) && unit.target.os != Os::vulkan) {
    failAt(global.location,
           fmt::format("address space '{}' is for Vulkan; pass a pointer to the kernel", space));
  }
  if (isBuffer != global.binding.has_value()) {
    failAt(global.location, "a descriptor decoration goes with address space 'storage_buffer' or 'uniform'");
  }
  const Builder& ir = unit.ir;
  if (global.binding) {
    LLVMGlobalSetMetadata(symbol, ir.metadataKind(legalize::kBindingMetadata),
                          ir.metadataOf({ir.i32(global.binding->set), ir.i32(global.binding->number)}));
  } else if (space == AddressSpace::shared) {
    LLVMSetInitializer(symbol, LLVMGetUndef(LLVMGlobalGetValueType(symbol)));
    LLVMSetVisibility(symbol, LLVMDefaultVisibility);
    LLVMSetLinkage(symbol, LLVMInternalLinkage);
  } else if (space != AddressSpace::push_constant) {
    failAt(global.location,
           fmt::format("extern variable '{}' has no definition, and a {} module is not linked",
                       global.external.name, legalize::formatOf(unit.target).name));
  }
}

/// A stack slot at the start of `function`, with the first value of the variable that `symbol` stands for.
IrValue addCopy(Builder& ir, IrValue function, const Global& global, IrValue symbol) {
  IrType type = LLVMGlobalGetValueType(symbol);
  const Place slot = {addSlot(function, type), LLVMGetAlignment(symbol)};
  LLVMSetAlignment(slot.pointer, slot.alignment);
  LLVMPositionBuilderBefore(ir.get(), LLVMGetNextInstruction(slot.pointer));
  if (global.isExtern()) {
    for (uint32_t dimension = 0; dimension < kDimensions; ++dimension) {
      ir.store(readBuiltIn(ir, builtInOf(global), dimension), ir.at(slot, dimension * sizeof(uint32_t)));
    }
  } else if (!global.initial.isUndefined()) {
    IrValue initial = LLVMAddGlobalInAddressSpace(ir.module(), type, "initial", legalize::kConstant);
    LLVMSetInitializer(initial, LLVMGetInitializer(symbol));
    LLVMSetGlobalConstant(initial, 1);
    LLVMSetLinkage(initial, LLVMPrivateLinkage);
    LLVMSetAlignment(initial, slot.alignment);
    LLVMBuildMemCpy(ir.get(), slot.pointer, slot.alignment, initial, slot.alignment,
                    ir.i64(global.type.size()));
  }
  return slot.pointer;
}

/// Needs all functions to be inlined into the kernels.
void moveToStack(Builder& ir, const Global& global, IrValue symbol) {
  expandConstantUses(symbol);
  std::unordered_map<IrValue, IrValue> copies;
  for (IrValue user : usersOf(symbol)) {
    if (LLVMIsAInstruction(user) == nullptr) {
      failAt(global.location,
             "each item has its own copy of this variable, so no constant can hold its address");
    }
    IrValue function = functionOf(user);
    IrValue& copy = copies[function];
    if (copy == nullptr) copy = addCopy(ir, function, global, symbol);
    replaceOperand(user, symbol, copy);
  }
  LLVMDeleteGlobal(symbol);
}

}  // namespace

void bindVariables(Unit& unit) {
  std::vector<Symbols::Variable> perItem;
  for (const auto& [global, symbol] : unit.symbols.variables()) {
    if (global->space == AddressSpace::output) {
      failAt(global->location, "graphics stages, to which outputs belong, are not supported");
    }
    if (global->space == AddressSpace::input ||
        (addressSpaceOf(symbol) == legalize::kPrivate && !global->isExtern())) {
      perItem.push_back({global, symbol});
    } else if (global->isExtern()) {
      bindExtern(unit, *global, symbol);
    } else if (addressSpaceOf(symbol) >= legalize::kStorageBuffer) {
      failAt(global->location, fmt::format("a variable in address space '{}' must be extern", global->space));
    }
  }
  if (perItem.empty()) return;

  // An exported definition outlasts the inlining even if it loses all uses.
  for (const auto& [global, symbol] : perItem) {
    if (global->isExtern()) LLVMSetInitializer(symbol, LLVMGetUndef(LLVMGlobalGetValueType(symbol)));
    LLVMSetExternallyInitialized(symbol, 1);
    LLVMSetLinkage(symbol, LLVMExternalLinkage);
  }
  legalize::lowerCalls(unit.ir.module(), nullptr, legalize::Inlining::for_speed);
  Builder ir(unit.ir.module());
  for (const auto& [global, symbol] : perItem) moveToStack(ir, *global, symbol);
}

}  // namespace kzig::codegen
