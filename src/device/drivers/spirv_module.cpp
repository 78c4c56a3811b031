#include "device/drivers/spirv_module.h"

#include <fmt/core.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include <algorithm>
#include <cstring>

#include "codegen/llvm/gpu/inventory.h"
#include "codegen/llvm/module.h"
#include "codegen/llvm/walk.h"
#include "codegen/spirv/legal.h"
#include "support/bug.h"

namespace kzig::device::drivers {
namespace {

namespace spirv = codegen::spirv;

unsigned spaceOf(LLVMValueRef global) { return LLVMGetPointerAddressSpace(LLVMTypeOf(global)); }

/// The globals in the chosen address spaces that a kernel can reach.
std::vector<LLVMValueRef> globalsUsedBy(LLVMModuleRef module, const std::string& kernel,
                                        bool (*isChosen)(unsigned)) {
  LLVMValueRef function = LLVMGetNamedFunctionWithLength(module, kernel.data(), kernel.size());
  std::vector<LLVMValueRef> used;
  for (LLVMValueRef global : codegen::globalsOf(module)) {
    if (isChosen(spaceOf(global)) && codegen::reachersOf(global).contains(function)) used.push_back(global);
  }
  return used;
}

void refuseBoundVariables(LLVMModuleRef module, const std::string& kernel) {
  if (globalsUsedBy(module, kernel, spirv::isBound).empty()) return;
  throw UserError(fmt::format(
      "kernel '{}' uses a bound buffer or a push constant variable, and kzig can pass only parameters",
      kernel));
}

/// In a module that has been compiled to SPIR-V, which adds padding and a flag of its own to the variables.
uint64_t sharedArrayBytes(LLVMModuleRef module, const std::string& kernel) {
  uint64_t bytes = 0;
  for (LLVMValueRef array :
       globalsUsedBy(module, kernel, [](unsigned space) { return space == spirv::kShared; })) {
    bytes += LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(array));
  }
  return bytes;
}

}  // namespace

void MappedBuffer::readAt(uint64_t offset, std::span<char> bytes) const {
  std::memcpy(bytes.data(), start() + offset, bytes.size());
}

void MappedBuffer::writeAt(uint64_t offset, std::span<const char> bytes) {
  std::memcpy(start() + offset, bytes.data(), bytes.size());
}

SpirvModule::SpirvModule(DeviceFacts facts, codegen::LlvmModule& module, std::span<const std::string> kernels,
                         const Offers& offers)
    : DriverModule(std::move(facts)) {
  for (const std::string& kernel : kernels) refuseBoundVariables(module.get(), kernel);
  binary_ = module.spirvBinary(codegen::LlvmModule::Use::consume);
  for (const std::string& kernel : kernels) sharedBytes_[kernel] = sharedArrayBytes(module.get(), kernel);
  // A driver may run a module that it cannot support, and say nothing.
  for (const auto& [name, purpose] : binary_.requirements) {
    if (offers.contains(name)) continue;
    throw UserError(fmt::format("the module needs {}, but {} lacks {}", purpose, device().name, name));
  }
}

Outcome SpirvModule::dispatch(const Launch& launch, const ParameterBlock& parameters) {
  Outcome outcome = execute(launch, parameters);
  isDeviceLost_ = isDeviceLost_ || outcome.isDeviceLost;
  if (!outcome.fault) outcome.fault = takeWaveError();
  return outcome;
}

std::optional<Fault> SpirvModule::takeWaveError() {
  uint32_t number = 0;
  const std::span bytes(reinterpret_cast<char*>(&number), sizeof number);
  readGlobal(spirv::kWaveErrorSymbol, bytes);
  const auto error = static_cast<spirv::WaveError>(std::exchange(number, 0));
  if (error == spirv::WaveError::none) return std::nullopt;
  writeGlobal(spirv::kWaveErrorSymbol, bytes);
  if (error == spirv::WaveError::gaps) {
    return Fault{.message = fmt::format("{} left gaps in the waves of a group", device().name),
                 .notes = {{"make the group's size a multiple of the wave size"}}};
  }
  return Fault{
      .message = fmt::format("a ballot cannot hold the lanes of a wave on {}", device().name),
      .notes = {{"use groups of at most 64 items, or have the whole group reach each wave operation"}}};
}

Buffer* SpirvModule::globals() {
  const std::string& content = binary_.globals.content;
  if (globals_ == nullptr && !content.empty()) {
    globals_ = allocateBuffer(content.size());
    globals_->write(content);
  }
  return globals_.get();
}

const spirv::Globals::Variable* SpirvModule::findGlobal(std::string_view name, uint64_t size) const {
  const std::vector<spirv::Globals::Variable>& variables = binary_.globals.variables;
  const auto found = std::ranges::find(variables, name, &spirv::Globals::Variable::symbol);
  if (found == variables.end() || isDeviceLost_) return nullptr;
  invariant(size <= found->size, "the host copies more than a global holds");
  return &*found;
}

bool SpirvModule::readGlobal(std::string_view name, std::span<char> bytes) {
  const spirv::Globals::Variable* variable = findGlobal(name, bytes.size());
  if (variable != nullptr && !bytes.empty()) globals()->readAt(variable->offset, bytes);
  return variable != nullptr;
}

bool SpirvModule::writeGlobal(std::string_view name, std::span<const char> bytes) {
  const spirv::Globals::Variable* variable = findGlobal(name, bytes.size());
  if (variable != nullptr && !bytes.empty()) globals()->writeAt(variable->offset, bytes);
  return variable != nullptr;
}

}  // namespace kzig::device::drivers
