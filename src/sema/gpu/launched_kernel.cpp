// Arguments and buffers cross as bytes, so the host and the GPU must lay their types out alike.

#include <set>

#include "sema/core/error.h"
#include "sema/core/resolve.h"
#include "sema/decls/function.h"
#include "sema/gpu/gpu.h"
#include "sema/gpu/launch.h"
#include "sema/types/types.h"

namespace kzig::sema {
namespace {

class LayoutComparison {
 public:
  LayoutComparison(Block& block, Name parameter, Location where)
      : block_(block), parameter_(parameter), where_(where) {}

  void compare(Type host, Type own) {
    // The host cannot have made a value of a type that it never laid out.
    if (!host.hasLayout() || !seen_.emplace(host.id(), own.id()).second) return;
    resolveLayout(block_, own, where_);
    if (host.isErrorSet() || host.isErrorUnion() || host.is(TypeKind::function))
      refuse(fmt::format("'{}' means nothing to another compilation, so it cannot go to a GPU", host));
    if (host.size() != own.size())
      refuseLayout(host, fmt::format("{} bytes", host.size()), std::to_string(own.size()));
    if (host.kind() != own.kind() || host.isSigned() != own.isSigned() || host.bits() != own.bits())
      refuse(fmt::format("'{}' is '{}' on {}", host, own, block_.pool.target.arch));
    if (host.isContainer()) return compareFields(host, own);
    if (host.isPointer() || host.isOptional() || host.isArrayOrVector()) compare(host.child(), own.child());
  }

 private:
  void compareFields(Type host, Type own) {
    const std::span<const Field> fields = host.fields();
    if (fields.size() != own.fields().size())
      refuseLayout(host, fmt::format("{} fields", fields.size()), std::to_string(own.fields().size()));
    for (size_t index = 0; index < fields.size(); ++index) {
      const Field& field = fields[index];
      const Field& other = own.fields()[index];
      if (field.isComptime) continue;
      const auto placeOf = [&](const Field& one) {
        return field.type ? fmt::format("'{}' at {}", one.name, one.offset)
                          : fmt::format("'{}' as {}", one.name, one.value.toInt());
      };
      if (field.type) compare(field.type, other.type);
      if (placeOf(field) != placeOf(other)) refuseLayout(host, placeOf(field), placeOf(other));
    }
    if (host.container().storesTag() && host.container().tagOffset != own.container().tagOffset) {
      refuseLayout(host, fmt::format("its tag at {}", host.container().tagOffset),
                   std::to_string(own.container().tagOffset));
    }
  }

  [[noreturn]] void refuseLayout(Type type, std::string_view onHost, std::string_view here) const {
    refuse(fmt::format("'{}' has two layouts: {} on the host, and {} on {}", type, onHost, here,
                       block_.pool.target.arch));
  }

  [[noreturn]] void refuse(std::string_view problem) const {
    block_.sema.launches.hasBadArgument = true;
    fail(block_, where_, "parameter '{}': {}", parameter_, problem);
  }

  Block& block_;
  Name parameter_;
  Location where_;
  std::set<std::pair<uint32_t, uint32_t>> seen_;
};

}  // namespace

void exportLaunchedKernel(Block& block, size_t index) {
  Sema& host = *block.sema.options.host;
  const auto& [function, symbol, where] = host.launches.kernels[index];
  Function& kernel = translateFromHost(block, host.pool.function(*function), where).function();
  checkSignature(block, kernel);
  const Signature& signature = kernel.type.signature();
  if (signature.convention.kind != CallingConvention::Kind::kernel)
    fail(block, where, "'{}' is not a kernel on {}", kernel.name, block.pool.target.arch);
  for (size_t number = 0; number < signature.parameters.size(); ++number) {
    const Type type = signature.parameters[number].type;
    if (isPositionParameter(type, signature.convention)) continue;
    LayoutComparison(block, kernel.parameterNames[number], where)
        .compare(function->type.signature().parameters[number].type, type);
  }
  queueBody(block, kernel, where);
  block.sema.program.exports.push_back(
      {.link = {.name = block.pool.name(symbol)}, .function = &kernel, .location = kernel.location});
}

}  // namespace kzig::sema
