// Any bytes must be refused, or give an array that can be shown and that survives being written and read
// again. If it fits an element type, it must also survive the way to a device and back.

#include "arrays/npy.h"

#include "arrays/element_map.h"
#include "support/bug.h"
#include "support/failure.h"
#include "target.h"

using namespace kzig;

namespace {

/// `struct { x: u8, y: @Vector(3, u8) }`, which both a record and a plain array can fit.
abi::ElementType paddedStruct() {
  using Kind = abi::ElementType::Kind;
  const abi::SharedType byte = abi::share({.kind = Kind::integer, .size = 1, .bits = 8});
  const abi::SharedType lanes =
      abi::share({.kind = Kind::array, .size = 4, .length = 3, .fields = {{.type = byte}}});
  return {.kind = Kind::struct_, .size = 8, .fields = {{"x", 4, byte}, {"y", 0, lanes}}};
}

void mapBothWays(const arrays::Array& array) {
  const abi::ElementType type = paddedStruct();
  arrays::MappedArray mapped;
  try {
    mapped = arrays::MappedArray(array, type);
  } catch (const Failure&) {
    return;
  }
  std::string elements = mapped.takeElements(type);
  invariant(elements.size() % type.size == 0, "an array gave part of an element");
  invariant(std::move(mapped).withElements(std::move(elements)).bytes == array.bytes,
            "mapping changed an array");
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  arrays::Array array;
  try {
    array = arrays::decodeNpy(fuzz::toText(data, size));
  } catch (const Failure&) {
    return 0;
  }
  arrays::summarize(array);
  mapBothWays(array);
  const std::string written = arrays::encodeNpy(array);
  const arrays::Array again = arrays::decodeNpy(written);
  invariant(again.bytes == array.bytes && again.shape == array.shape, "an array changed in a file");
  invariant(arrays::encodeNpy(again) == written, "an array's type changed in a file");
  return 0;
}
