#include "codegen/legalize/format.h"

namespace kzig::codegen::legalize {

Format formatOf(const Target& target) {
  if (target.os == Os::direct3d) return kDxil;
  if (target.os == Os::webgpu) return kWgsl;
  Format format = target.os == Os::vulkan ? kVulkan : kOpenCl;
  format.hasHalfArithmetic |= target.has("float16");
  return format;
}

}  // namespace kzig::codegen::legalize
