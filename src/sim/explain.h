#pragma once

#include <functional>
#include <string>

#include "sim/argument_memory.h"
#include "sim/group.h"
#include "sim/runtime_names.h"

namespace kzig::sim {

struct SiteText {
  SourcePlace place = {};
  /// Of final code: the instruction, and where it stands.
  std::string instruction = {};
};

/// Puts a failure into words.
Fault explain(const ItemFault& failure, const Dispatch& dispatch, const ArgumentMemory& memory,
              const std::function<SiteText(Site)>& describeSite);

}  // namespace kzig::sim
