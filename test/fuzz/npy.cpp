// Any bytes must be refused, or give an array that can be shown and that survives being written and read
// again.

#include "device/npy.h"

#include "support/bug.h"
#include "target.h"

using namespace kzig;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  device::Array array;
  try {
    array = device::decodeNpy(fuzz::toText(data, size));
  } catch (const UserError&) {
    return 0;
  }
  device::summarize(array);
  const std::string written = device::encodeNpy(array);
  const device::Array again = device::decodeNpy(written);
  invariant(again.bytes == array.bytes && again.shape == array.shape, "an array changed in a file");
  invariant(device::encodeNpy(again) == written, "an array's type changed in a file");
  return 0;
}
