#include "abi/image.h"

#include "support/failure.h"
#include "support/format.h"
#include "support/spelling.h"
#include "support/split_join.h"

namespace kzig::abi {

const KernelInfo& ModuleInfo::kernelNamed(std::string_view name) const {
  for (const KernelInfo& kernel : kernels) {
    if (kernel.name == name) return kernel;
  }
  std::vector<std::string_view> names;
  for (const KernelInfo& kernel : kernels) names.push_back(kernel.name);
  failToFindKernel(name, names);
}

void failToFindKernel(std::string_view name, const std::vector<std::string_view>& kernels) {
  if (kernels.empty())
    throw Failure("the file has no kernel; that is an 'export fn' with 'callconv(.kernel)'");
  const std::string problem = name.empty()
                                  ? "expected a kernel's name"
                                  : fmt::format("no kernel named '{}'{}", name, didYouMean(name, kernels));
  throw Failure(fmt::format("{}; the file has: {}", problem, join(kernels, ", ")));
}

}  // namespace kzig::abi
