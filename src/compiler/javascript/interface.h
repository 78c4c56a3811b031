#pragma once

/// What a module's JavaScript and its types must agree on.

#include <string>
#include <string_view>
#include <vector>

#include "abi/element_type.h"
#include "abi/image.h"

namespace kzig::compiler::javascript {

// Literals are in ASCII, and hold nothing that would end an HTML `script` element.

/// Of UTF-8 text. Any other byte becomes a lone surrogate, so that different names stay different.
std::string quoteText(std::string_view text);
/// The same as a template literal, which keeps its lines.
std::string quoteLines(std::string_view text);
/// With one character for each byte.
std::string quoteBytes(std::string_view bytes);

/// A parameter without a name takes no argument.
bool isDiscarded(const abi::Member& parameter);

// These three are of a pointer or slice.
bool takesNull(const abi::TypeInfo& type);
bool takesText(const abi::TypeInfo& type);
/// The classes of typed array that can hold its elements. None if they are not made of one kind of number;
/// then any bytes will do.
std::vector<std::string> typedArraysFor(const abi::TypeInfo& type);

/// Whether it is a packed struct whose fields cover all its bits. Any other is taken as an integer.
bool hasBitFields(const abi::ElementType& layout);

/// Null if no kernel binds the block of globals, or that has no such variable.
const abi::Globals::Variable* findVariable(const abi::ModuleInfo& info, std::string_view symbol);

/// An exported global that JavaScript can read. Those that are pointers, or constants that hold one, are not.
struct VisibleGlobal {
  const abi::GlobalInfo* info = nullptr;
  /// Null for a constant.
  const abi::Globals::Variable* variable = nullptr;
};

std::vector<VisibleGlobal> visibleGlobals(const abi::ModuleInfo& info);

}  // namespace kzig::compiler::javascript
