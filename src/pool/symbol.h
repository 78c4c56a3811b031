#pragma once

/// The things that have an address in the compiled program. Sema makes and fills them; back ends read them.

#include <cstdint>
#include <optional>
#include <span>

#include "pool/type.h"

namespace kzig {

enum class Linkage : uint8_t { strong, weak };
enum class Visibility : uint8_t { default_, hidden, protected_ };

/// A name for the linker: one that is exported, or one that is defined elsewhere.
struct LinkName {
  Name name;
  /// For an `extern`, the library that it names.
  Name library;
  Linkage linkage = Linkage::strong;
  Visibility visibility = Visibility::default_;
};

struct Symbol {
  /// Counts up from 0, for side tables. Functions and globals count apart.
  uint32_t index = 0;
  /// Qualified, for people to read. It may hold any bytes, and need not be unique.
  Name name;
  syntax::Location location;
  /// Of a function, or of a global's content.
  Type type;
  /// As written; 0 if it was not.
  uint32_t alignment = 0;
  Name section;
  /// Has a name if the symbol is defined outside the program.
  LinkName external;

  bool isExtern() const { return static_cast<bool>(external.name); }
};

/// A declared function, or an instance of a generic one. The type of an instance has only the parameters
/// that are passed at run time.
struct Function : Symbol {
  /// One for each parameter of `type`.
  std::span<const Name> parameterNames;
  bool isNoinline = false;
};

/// Where a Vulkan host binds a buffer.
struct Binding {
  uint32_t set = 0;
  uint32_t number = 0;
};

/// A container-level `var`, or a `const` whose address is taken.
struct Global : Symbol {
  /// None for an extern, and until Sema has evaluated it.
  Value initial;
  AddressSpace space = AddressSpace::generic;
  bool isConst = false;
  bool isThreadLocal = false;
  std::optional<Binding> binding;
};

}  // namespace kzig
