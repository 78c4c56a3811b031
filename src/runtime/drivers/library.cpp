#include "runtime/drivers/library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <string>

#include "support/failure.h"

namespace kzig::runtime::drivers {

Library::Library(std::string_view product, std::initializer_list<const char*> files) : product_(product) {
  std::string firstCause;
  for (const char* file : files) {
    handle_ = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) return;
    if (firstCause.empty()) firstCause = dlerror();
  }
  throw Failure(fmt::format("cannot load the {} driver: {}", product, firstCause));
}

bool Library::has(const char* name) const { return dlsym(handle_, name) != nullptr; }

void* Library::addressOf(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw Failure(fmt::format("the {} driver is too old: it lacks {}", product_, name));
  return address;
}

}  // namespace kzig::runtime::drivers
