#pragma once

/// A driver's shared library, found when kzig runs so that kzig starts without it.

#include <initializer_list>
#include <string_view>

namespace kzig::runtime::drivers {

/// It is never unloaded, since drivers leave threads behind.
class Library {
 public:
  /// Takes the first of `files` that loads. Throws a `Failure` if none does.
  Library(std::string_view product, std::initializer_list<const char*> files);

  /// Throws a `Failure` if the library lacks the function.
  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(addressOf(name));
  }

  bool has(const char* name) const;

 private:
  void* addressOf(const char* name) const;

  std::string_view product_;
  void* handle_ = nullptr;
};

}  // namespace kzig::runtime::drivers

/// In a struct that starts with a `Library library`: a member for a function that a header declares.
#define KZIG_ENTRY(name) decltype(&::name) name = library.find<decltype(::name)>(#name)
