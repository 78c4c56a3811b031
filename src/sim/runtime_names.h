#pragma once

/// The runtime's words for what the simulator handles throughout.

#include "runtime/device.h"

namespace kzig::sim {

using runtime::Fault;
using runtime::Grid;
using runtime::itemText;
using runtime::kMaxGroupItems;
using runtime::Launch;
using runtime::positionOf;
using runtime::SourcePlace;
using runtime::Triple;
using runtime::tripleText;
using runtime::volume;

}  // namespace kzig::sim
