#include "sim/ptx/engine.h"

#include "support/bug.h"

namespace kzig::sim::ptx {

abi::ModuleInfo describe(std::string_view /*text*/) { bug("not written yet"); }

std::unique_ptr<runtime::LoadedModule> load(const abi::Image& /*image*/, ThreadPool& /*threads*/) {
  bug("not written yet");
}

}  // namespace kzig::sim::ptx
