#include "sema/gpu/launch.h"

#include <algorithm>

#include "sema/calls/call.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/lang.h"
#include "sema/core/state.h"
#include "sema/decls/function.h"
#include "sema/ops/composite.h"
#include "sema/types/types.h"
#include "support/bug.h"
#include "support/text.h"

namespace kzig::sema {
namespace {

constexpr std::string_view kHookFile = "gpu/host/compiler.zig";

/// The user's call from which the library's inline functions led here.
Location usersCall(const Block& block) {
  const Frame* frame = block.frame;
  while (frame->caller != nullptr && frame->caller->file->module == block.sema.options.gpu)
    frame = frame->caller;
  return frame->caller != nullptr ? frame->callSite : block.here();
}

std::string symbolFor(const Function& kernel, size_t index) {
  const std::string_view name = kernel.name.text();
  std::string symbol = fmt::format("k{}_{}", index, name.substr(name.rfind('.') + 1));
  std::ranges::replace_if(symbol, [](char byte) { return !isWordByte(byte); }, '_');
  return symbol;
}

/// Gives its symbol, and then the name of each parameter.
Value addKernel(Block& block, const Operand& argument) {
  Pool& pool = block.pool;
  const Location where = usersCall(block);
  const Value value = argument.value();
  if (value.kind() != ValueKind::function || !isKernelOnCpu(block, value.type()) ||
      value.function().isExtern())
    fail(block, where, "expected a function with 'callconv(.kernel)' to launch, found '{}'", argument.type());
  Function& function = value.function();
  checkSignature(block, function);

  std::vector<LaunchedKernel>& kernels = block.sema.launches.kernels;
  const size_t index = std::ranges::find(kernels, &function, &LaunchedKernel::function) - kernels.begin();
  if (index == kernels.size()) kernels.push_back({&function, symbolFor(function, index), where});
  std::vector<Value> names = {pool.stringSlice(pool.terminatedStringType, kernels[index].symbol)};
  for (const Name name : function.parameterNames)
    names.push_back(pool.stringSlice(pool.terminatedStringType, name ? name.text() : "_"));
  return pool.aggregate(pool.arrayType(names.size(), pool.terminatedStringType), names);
}

void noteDevice(Block& block, const Operand& name) {
  Launches& launches = block.sema.launches;
  const Value value = name.value();
  if (!value || value.hasUndefined()) {
    launches.opensUnknownDevice = true;
  } else {
    launches.devices.insert(value.isNull() ? "" : loadString(block, value.payload(), name.location));
  }
}

/// An error in the call is moved to the user's line, and gets `context` in front.
Result callForUser(Block& block, const Operand& context, const Operand& callee, const Operand& tuple) {
  std::vector<Diagnostic>& errors = block.sema.errors;
  const size_t known = errors.size();
  std::vector<Operand> arguments;
  for (uint32_t index = 0; index < tuple.type().length(); ++index)
    arguments.push_back({extractPart(block, tuple.ref, index), block.here()});
  try {
    return callFunction(block, callee, arguments);
  } catch (const UnitFailed&) {
    if (errors.size() == known) throw;
    Diagnostic& error = errors.back();
    error.where = usersCall(block).span();
    error.message.insert(0, loadString(block, context.value(), context.location));
    error.notes.clear();
    throw;
  }
}

}  // namespace

bool isKernelOnCpu(const Block& block, Type type) {
  return type.is(TypeKind::function) && type.signature().convention.kind == CallingConvention::Kind::kernel &&
         !block.pool.target.isGpu();
}

bool isHostHook(const Block& block, const Decl& decl) {
  const File& file = *decl.scope->file;
  return file.module == block.sema.options.gpu && file.relativePath == kHookFile;
}

Result callHostHook(Block& block, const Decl& hook, std::span<const Operand> arguments) {
  if (block.pool.target.isGpu())
    fail(block, usersCall(block), "'gpu.Device' is for programs that run on a CPU");
  const Name name = hook.zir->name;
  if (name == "addKernel") return addKernel(block, arguments[0]);
  if (name == "callForUser") return callForUser(block, arguments[0], arguments[1], arguments[2]);
  Launches& launches = block.sema.launches;
  if (name == "noteDevice") {
    noteDevice(block, arguments[0]);
  } else {
    invariant(name == "fillLater", "lib/ has a hook that the compiler lacks");
    launches.table = arguments[0].value().address().global;
    resolveLayout(block, launches.table->type.child(), block.here());
  }
  return block.pool.voidValue;
}

}  // namespace kzig::sema
