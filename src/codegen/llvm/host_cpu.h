#pragma once

#include "target/query.h"

namespace kzig::codegen {

HostCpu detectHostCpu();

}  // namespace kzig::codegen
