#pragma once

#include "sema/core/block.h"

namespace kzig::sema {

/// The type of the whole object that an address lies in. No type for an integer or a function.
Type objectTypeAt(const Block& block, const Address& address);

}  // namespace kzig::sema
