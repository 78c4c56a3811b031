// The C API for numpy's arrays, which only libkzig has.

#include <algorithm>

#include "api/handles.h"
#include "arrays/binding.h"
#include "arrays/npy.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::api {
namespace {

HandleTable<kzig_binding, arrays::Binding>& bindings() {
  static auto& table = *new HandleTable<kzig_binding, arrays::Binding>("binding");
  return table;
}

/// The result keeps the image.
std::shared_ptr<const abi::TypeInfo> parameterType(kzig_image* image, const char* kernel, size_t index) {
  const std::shared_ptr<const abi::Image> owner = images().at(image)->image();
  const std::vector<abi::Member>& parameters = owner->info.kernelNamed(notNull(kernel, "kernel")).parameters;
  if (index >= parameters.size())
    throw Failure(fmt::format("kernel '{}' has no parameter {}", kernel, index));
  return {owner, &parameters[index].type};
}

std::string copyOf(const void* npy, size_t size) {
  return {static_cast<const char*>(notNull(npy, "npy")), size};
}

}  // namespace
}  // namespace kzig::api

using namespace kzig;
using namespace kzig::api;

kzig_result kzig_bind_array(kzig_image* image, const char* kernel, size_t parameter, const void* npy,
                            size_t size, kzig_binding** binding) {
  return guard([&] {
    kzig_binding*& result = output(binding, "binding");
    const auto type = parameterType(image, kernel, parameter);
    result = bindings().add(
        std::make_shared<arrays::Binding>(arrays::bindArray(*type, arrays::decodeNpy(copyOf(npy, size)))));
  });
}

kzig_result kzig_bind_text(kzig_image* image, const char* kernel, size_t parameter, const char* text,
                           kzig_binding** binding) {
  return guard([&] {
    kzig_binding*& result = output(binding, "binding");
    const auto type = parameterType(image, kernel, parameter);
    notNull(text, "text");
    if (type->pointsToMemory()) throw Failure(fmt::format("expected an array, found '{}'", text));
    result = bindings().add(std::make_shared<arrays::Binding>(arrays::bindText(*type, text)));
  });
}

kzig_result kzig_check_layout(kzig_image* image, const char* kernel, size_t parameter, const void* npy,
                              size_t size) {
  return guard([&] {
    const auto type = parameterType(image, kernel, parameter);
    const arrays::Array form = arrays::decodePlainNpyHeader(copyOf(npy, size));
    arrays::checkInPlace(*type, form.dtype, form.shape);
  });
}

kzig_result kzig_binding_bytes(kzig_binding* binding, void** bytes, size_t* size) {
  return guard([&] {
    void*& start = output(bytes, "bytes");
    size_t& length = output(size, "size");
    const auto bound = bindings().at(binding);
    start = bound->bytes.data();
    length = bound->bytes.size();
  });
}

kzig_result kzig_binding_copy_back(kzig_binding* binding, void* elements, size_t size) {
  return guard([&] {
    const auto bound = bindings().at(binding);
    if (!bound->isBuffer) throw Failure("the binding is a value, not an array");
    bound->array.copyElements(bound->bytes, itemsAt(static_cast<char*>(elements), size, "elements"));
  });
}

kzig_result kzig_binding_free(kzig_binding* binding) {
  return guard([&] { bindings().remove(binding); });
}
