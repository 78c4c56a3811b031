// The C API for images.

#include "abi/packed_image.h"
#include "abi/stored_image.h"
#include "api/handles.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/format.h"

using namespace kzig;
using namespace kzig::api;

kzig_result kzig_image_save(kzig_image* image, const char* codePath, const char* infoPath) {
  return guard([&] {
    const auto record = images().at(image);
    if (canonicalPath(notNull(codePath, "code_path")) == canonicalPath(notNull(infoPath, "info_path")))
      throw Failure(fmt::format("'{}' is named for two outputs", codePath));
    FileBatch files;
    files.add(codePath, record->image()->code);
    files.add(infoPath, record->info());
    files.commit();
  });
}

kzig_result kzig_image_load(const char* codePath, const char* infoPath, kzig_image** image) {
  return guard([&] {
    kzig_image*& result = output(image, "image");
    std::string code = abi::readModuleFile(notNull(codePath, "code_path"));
    const std::string info = readFile(notNull(infoPath, "info_path"));
    result = addImage(std::make_shared<abi::Image>(abi::parseImage(std::move(code), info)));
  });
}

kzig_result kzig_image_parse(const void* code, size_t codeSize, const char* info, size_t infoSize,
                             kzig_image** image) {
  return guard([&] {
    kzig_image*& result = output(image, "image");
    std::string bytes(static_cast<const char*>(notNull(code, "code")), codeSize);
    const std::string_view text(notNull(info, "info"), infoSize);
    result = addImage(std::make_shared<abi::Image>(abi::parseImage(std::move(bytes), text)));
  });
}

kzig_result kzig_image_code(kzig_image* image, const void** code, size_t* size) {
  return guard([&] {
    const void*& start = output(code, "code");
    size_t& length = output(size, "size");
    const auto record = images().at(image);
    start = record->image()->code.data();
    length = record->image()->code.size();
  });
}

kzig_result kzig_image_info(kzig_image* image, const char** info, size_t* size) {
  return guard([&] {
    const char*& start = output(info, "info");
    size_t& length = output(size, "size");
    const auto record = images().at(image);
    start = record->info().data();
    length = record->info().size();
  });
}

kzig_result kzig_image_pack(kzig_image* image, const void** bytes, size_t* size) {
  return guard([&] {
    const void*& start = output(bytes, "bytes");
    size_t& length = output(size, "size");
    const auto record = images().at(image);
    start = record->packed().data();
    length = record->packed().size();
  });
}

kzig_result kzig_image_unpack(const void* bytes, size_t size, kzig_image** image) {
  return guard([&] {
    kzig_image*& result = output(image, "image");
    const std::string_view packed(static_cast<const char*>(notNull(bytes, "bytes")), size);
    result = addImage(std::make_shared<abi::Image>(abi::unpackImage(packed)));
  });
}

kzig_result kzig_image_free(kzig_image* image) {
  return guard([&] { images().remove(image); });
}
