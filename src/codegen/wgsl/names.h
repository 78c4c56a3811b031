#pragma once

/// Identifiers: which ones WGSL allows, and how to make one of any name.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace kzig::codegen::wgsl {

/// Whether a declaration may have this name. Beyond ASCII, only the letters of the main scripts are known.
bool isIdentifier(std::string_view name);

/// Whether it is one of WGSL's own types, functions and enumerants that the writer may use. A declaration of
/// that name would hide it.
bool isPredeclared(std::string_view name);

/// A copy of `code` with `replace(identifier)` for each identifier that is not in a comment or after a dot.
std::string replaceIdentifiers(std::string_view code,
                               const std::function<std::string(std::string_view)>& replace);

/// The names that a scope has declared.
class Scope {
 public:
  /// Nothing that it declares will hide a name that `outer` has by then.
  explicit Scope(const Scope* outer = nullptr) : outer_(outer) {}

  /// Gives a new identifier that is `wish` if it can be, and otherwise resembles it.
  std::string declare(std::string_view wish);
  /// Takes this very identifier, even if it is predeclared.
  void reserve(std::string_view identifier) { suffixes_.try_emplace(std::string(identifier), 0); }

 private:
  bool has(const std::string& identifier) const {
    return suffixes_.contains(identifier) || (outer_ != nullptr && outer_->has(identifier));
  }

  const Scope* outer_;
  /// For each name that is taken, the last number that was tried after it.
  std::unordered_map<std::string, uint32_t> suffixes_;
};

}  // namespace kzig::codegen::wgsl
