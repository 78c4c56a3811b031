#pragma once

/// The functions of `helpers.wgsl`, of which a module gets those that it uses.

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "codegen/wgsl/names.h"

namespace kzig::codegen::wgsl {

/// That file's text. The build generates the definition.
std::string_view helperSource();

class Helpers {
 public:
  /// Declares their names in the module's scope, which must already have the `entryPoints`.
  Helpers(Scope& scope, std::set<std::string> entryPoints);

  /// What the module calls a helper, which it thereby gets. Any other identifier comes back as it is.
  std::string use(std::string_view identifier);

  /// The name of a helper's copy for an array whose cells are `atomic<cell>`.
  std::string useFor(std::string_view helper, const std::string& array, std::string_view cell);

  /// The declarations of those that are used, each after a blank line.
  const std::string& text() const { return text_; }

 private:
  struct Helper {
    std::string_view source;
    std::string name;
    bool isUsed = false;
  };

  Scope& scope_;
  const std::set<std::string> entryPoints_;
  std::map<std::string_view, Helper, std::less<>> helpers_;
  /// By helper and array.
  std::map<std::pair<std::string_view, std::string>, std::string> copies_;
  std::string text_;
};

}  // namespace kzig::codegen::wgsl
