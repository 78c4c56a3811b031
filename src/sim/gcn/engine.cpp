#include "sim/gcn/engine.h"

#include "support/bug.h"

namespace kzig::sim::gcn {

abi::ModuleInfo describe(std::string_view /*code*/) { bug("not written yet"); }

std::unique_ptr<runtime::LoadedModule> load(const abi::Image& /*image*/, ThreadPool& /*threads*/) {
  bug("not written yet");
}

}  // namespace kzig::sim::gcn
