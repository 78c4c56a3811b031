// What libkzig_runtime has in place of compiling.cpp.

#include "api/handles.h"
#include "runtime/drivers/catalog.h"
#include "runtime/failures.h"

std::unique_ptr<kzig::runtime::Device> kzig::api::openDevice(std::string_view name) {
  if (name == "sim" || name == "emu")
    throw runtime::NoGpu("the simulator is in libkzig, not in libkzig_runtime");
  return runtime::drivers::openByName(name);
}

std::unique_ptr<kzig::runtime::Device> kzig::api::openWithoutGpu() {
  throw runtime::NoGpu("there is no GPU, and the simulator is in libkzig, not in libkzig_runtime");
}
