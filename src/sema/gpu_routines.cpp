#include "sema/gpu.h"

namespace kzig::sema {

air::Ref emitGpuRoutine(Block& /*block*/, air::Op /*op*/, Type /*type*/,
                        std::span<const air::Ref> /*operands*/) {
  return {};
}

}  // namespace kzig::sema
