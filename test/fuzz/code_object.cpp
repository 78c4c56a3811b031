// Any bytes must be refused, or give a code object that can be described and loaded, with its kernels in its
// memory.

#include "abi/code_object_metadata.h"
#include "support/bug.h"
#include "support/failure.h"
#include "target.h"

using namespace kzig;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr uint64_t kMostMemory = 1 << 20;
  const std::string code = fuzz::toText(data, size);
  try {
    const abi::CodeObject object(code);
    if (object.loadedSize() > kMostMemory) return 0;
    std::vector<char> memory(object.loadedSize());
    object.load(memory);
    for (const abi::KernelInfo& kernel : abi::infoOf(object).kernels) {
      const uint64_t entry = object.entryOf(kernel.name);
      invariant(entry < memory.size(), "a kernel starts outside its module");
      object.functionAt(entry);
    }
  } catch (const Failure&) {
  }
  return 0;
}
