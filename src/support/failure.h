#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostic.h"

namespace kzig {

/// Diagnostics with copies of the files that they point into, so that they outlive their compilation.
class Diagnostics {
 public:
  Diagnostics() = default;
  explicit Diagnostics(std::vector<Diagnostic> items);

  std::span<const Diagnostic> items() const { return items_; }

 private:
  std::vector<Diagnostic> items_;
  std::vector<std::shared_ptr<const SourceFile>> files_;
};

/// Work that cannot be done, for any reason but a bug of kzig's. `what()` is the first error's message.
class Failure : public std::runtime_error {
 public:
  /// One with no source line, such as a bad flag. A caller that knows the line throws a new one that has it.
  explicit Failure(const std::string& message) : std::runtime_error(message) {}
  /// `appendix` is text that follows the errors as it is.
  explicit Failure(std::vector<Diagnostic> errors, std::string appendix = {});
  /// One with no source line, from code that knows only the function or global that is to blame.
  static Failure about(std::string_view symbol, const std::string& message);

  /// Whether it has nothing but `what()`, and perhaps a symbol.
  bool isBare() const { return diagnostics_.items().empty(); }
  std::span<const Diagnostic> diagnostics() const { return diagnostics_.items(); }
  const std::string& symbol() const { return symbol_; }

  /// All of it, as the command line prints it.
  std::string render(const RenderOptions& options) const;

 private:
  Diagnostics diagnostics_;
  std::string appendix_;
  std::string symbol_;
};

/// For what no source, flag or file can cause: the system lacks a part, or a call that was made correctly has
/// failed. No test is expected to provoke it.
inline Failure systemFailure(const std::string& message) { return Failure(message); }

}  // namespace kzig
