#pragma once

/// Compile errors. One is recorded, and then `UnitFailed` unwinds to the boundary of the unit being analysed.

#include <memory>
#include <string>

#include "sema/core/block.h"
#include "support/format.h"

namespace kzig {
struct Diagnostic;
}

namespace kzig::sema {

/// The unit cannot be analysed, and the reason has been reported.
struct UnitFailed {};

/// An error being put together: `Error(block, where, "...").note(...).raise()`.
/// Types, values, names and integers of any size can be formatted with `{}`.
class Error {
 public:
  template <typename... Args>
  Error(const Block& block, Location where, fmt::format_string<const Args&...> message, const Args&... args)
      : Error(block, where, message, fmt::format_args(fmt::make_format_args(args...)), Formatted{}) {}
  Error(Error&&) noexcept;
  ~Error();

  template <typename... Args>
  Error& note(Location where, fmt::format_string<const Args&...> message, const Args&... args) {
    return addNote(where, message, fmt::make_format_args(args...));
  }

  /// Adds "struct declared here" or the like, if the type is a container with a place in the source.
  Error& noteDeclaration(Type type);
  /// Adds the reason why the block is evaluated at compile time, if it is.
  Error& noteComptimeReason();

  /// Records the error, with the calls that led to it, and throws `UnitFailed`.
  [[noreturn]] void raise();

 private:
  struct Formatted {};
  Error(const Block& block, Location where, fmt::string_view message, fmt::format_args args, Formatted);
  Error& addNote(Location where, fmt::string_view message, fmt::format_args args);

  const Block& block_;
  std::unique_ptr<Diagnostic> diagnostic_;
};

template <typename... Args>
[[noreturn]] void fail(const Block& block, Location where, fmt::format_string<const Args&...> message,
                       const Args&... args) {
  Error(block, where, message, args...).raise();
}

/// "struct", "union", "enum" or "opaque".
std::string_view keywordOf(TypeKind container);

/// An error if a value that must outlast this analysis reaches a comptime variable. `role` starts the
/// message, as in "global variable", and `name` is what the note calls the value.
void refuseComptimeVariable(const Block& block, Value value, std::string_view role, std::string_view name,
                            Location where);

/// "use of undefined value here causes illegal behavior".
[[noreturn]] void failUndefined(const Block& block, Location where);

/// The operand's value if it is comptime-known; an error if that is `undefined`.
Value definedValue(const Block& block, const Operand& operand);

/// The operand's value, which may be undefined. If it has none, an error with `reason` as its note.
Value requireKnown(const Block& block, const Operand& operand, std::string_view reason);

/// An error at compile time, which blames the operand at `cause`. `emit` makes the same check, with no cause.
void requireRuntime(const Block& block, Location cause);

}  // namespace kzig::sema
