#include "device/drivers/code_object.h"

#include <llvm-c/Core.h>
#include <llvm-c/Object.h>
#include <llvm/Support/AMDHSAKernelDescriptor.h>

#include <cstring>
#include <memory>
#include <string>

#include "support/bug.h"

namespace kzig::device::drivers {
namespace {

using Descriptor = llvm::amdhsa::kernel_descriptor_t;

template <typename Object>
std::unique_ptr<Object, void (*)(Object*)> own(Object* object, void (*dispose)(Object*)) {
  return {object, dispose};
}

Descriptor findDescriptor(std::string_view image, const std::string& name) {
  const auto buffer =
      own(LLVMCreateMemoryBufferWithMemoryRange(image.data(), image.size(), "", 0), LLVMDisposeMemoryBuffer);
  char* error = nullptr;
  const auto file = own(LLVMCreateBinary(buffer.get(), nullptr, &error), LLVMDisposeBinary);
  invariant(file != nullptr, "LLVM cannot read the code object");

  const auto symbol = own(LLVMObjectFileCopySymbolIterator(file.get()), LLVMDisposeSymbolIterator);
  for (; LLVMObjectFileIsSymbolIteratorAtEnd(file.get(), symbol.get()) == 0;
       LLVMMoveToNextSymbol(symbol.get())) {
    if (name != LLVMGetSymbolName(symbol.get())) continue;
    const auto section = own(LLVMObjectFileCopySectionIterator(file.get()), LLVMDisposeSectionIterator);
    LLVMMoveToContainingSection(section.get(), symbol.get());
    const uint64_t offset = LLVMGetSymbolAddress(symbol.get()) - LLVMGetSectionAddress(section.get());
    Descriptor descriptor = {};
    std::memcpy(&descriptor, LLVMGetSectionContents(section.get()) + offset, sizeof descriptor);
    return descriptor;
  }
  bug("the code object lacks a kernel's descriptor");
}

}  // namespace

KernelStack stackInCodeObject(std::string_view image, std::string_view kernel) {
  const Descriptor descriptor = findDescriptor(image, std::string(kernel) + ".kd");
  return {descriptor.private_segment_fixed_size,
          (descriptor.kernel_code_properties & llvm::amdhsa::KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK) != 0};
}

}  // namespace kzig::device::drivers
