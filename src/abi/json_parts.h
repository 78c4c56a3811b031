#pragma once

/// What the files that read and write the kernel info share.

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "abi/element_type.h"

namespace kzig::abi {

using Json = nlohmann::ordered_json;

// json.cpp
[[noreturn]] void failAsMalformed(std::string_view cause);
std::string toHex(std::string_view bytes);
std::string fromHex(const std::string& hex);

// json_layouts.cpp

/// The list `layouts`, in which a type follows those of its fields and names them by their index.
class LayoutWriter {
 public:
  /// Adds the type unless it is there, and gives its index; null for null.
  Json add(const SharedType& type);
  const Json& list() const { return list_; }

 private:
  Json list_ = Json::array();
  std::unordered_map<const ElementType*, size_t> indices_;
};

class LayoutReader {
 public:
  /// Throws a `Failure` unless each type is sound.
  explicit LayoutReader(const Json& list);

  const SharedType& at(const Json& index) const;

 private:
  ElementType read(const Json& object) const;

  std::vector<SharedType> types_;
};

}  // namespace kzig::abi
