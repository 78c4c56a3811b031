#pragma once

/// Memory at compile time: comptime variables, and reading any object through a known pointer.
///
/// A pointer is an object and a byte offset. An access walks down from the object to the part that has the
/// pointee's type at that offset. If there is none, it reinterprets bytes, which needs defined layouts.

#include <memory>
#include <string>
#include <vector>

#include "sema/core/block.h"

namespace kzig::sema {

/// The comptime variables of a compilation.
class ComptimeMemory {
 public:
  ComptimeMemory();
  ~ComptimeMemory();

  struct Variables;
  Variables& variables() { return *variables_; }

 private:
  std::unique_ptr<Variables> variables_;
};

ComptimeMemory& memoryOf(const Block& block);

/// A new variable that holds `initial`, and its pointer, of `pointerType`. It can be written only from code
/// whose `runtimeDepth` is no more than this block's.
Value newComptimeVariable(Block& block, Type pointerType, Value initial, Location where);

/// Where the first comptime variable that a value reaches is declared.
Location comptimeVariableLocation(const Block& block, Value value);

/// Whether a defined pointer that is not a slice points into a comptime variable or a comptime field.
bool isComptimeMutable(Value pointer);

// The next four take a defined pointer that is not a slice. Its pointee is laid out. It may have a
// `hostSize`.

/// The pointee. No value if only the running program can know it: it is in a global variable, an extern, or
/// at an integer address. Reading outside the object, or a part that is not active, is an error.
Value loadKnown(Block& block, Value pointer, Location where);

/// Like `loadKnown` of an optional, error union or union, but the payload may be left undefined. It costs the
/// same however large that is.
Value loadOutline(Block& block, Value pointer, Location where);

/// Writes a value of the pointee's type, in place, where `isComptimeMutable` holds.
void storeKnown(Block& block, Value pointer, Value value, Location where);

/// Makes `Type::part(index)` the active part of the optional, error union or union there. Its content is
/// undefined unless it was active already.
void activateKnown(Block& block, Value pointer, uint32_t index, Location where);

/// The elements of a known slice, or of an array behind a known pointer, as an array with no sentinel.
/// No value in the cases where `loadKnown` gives none; an error if the pointer or length is undefined.
Value loadSequence(Block& block, Value sequence, Location where);

/// The same for text, where it is an error if that cannot be read or has an undefined byte.
std::string loadString(Block& block, Value sequence, Location where);

}  // namespace kzig::sema
