#pragma once

/// Declares the handler of every ZIR instruction. Only the walker calls them: what two handlers share is a
/// function of its own.

#include "sema/core/block.h"

namespace kzig::sema {

template <zir::Op>
struct ShapeOf {
  using Shape = zir::Builtin;
};

#define ZIR_OP(name, shape)       \
  template <>                     \
  struct ShapeOf<zir::Op::name> { \
    using Shape = zir::shape;     \
  };
#include "zir/ops.def"

// NOLINTBEGIN(readability-redundant-declaration): a handler may have several rows.
#define SEMA_HANDLER(op, function) Result function(Block& block, const ShapeOf<zir::Op::op>::Shape& inst);
#include "sema/core/handlers.def"
// NOLINTEND(readability-redundant-declaration)

}  // namespace kzig::sema
