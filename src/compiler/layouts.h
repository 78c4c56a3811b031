#pragma once

/// From the compiler's types to the plain descriptions that a host checks its arguments against.

#include <string>
#include <unordered_map>

#include "abi/element_type.h"
#include "pool/type.h"

namespace kzig::compiler {

/// Describes each type of one pool once. A pointer is only an address, so no description leads back to
/// itself.
class LayoutDescriber {
 public:
  /// The type must have run-time bits.
  abi::SharedType describe(Type type);

 private:
  abi::ElementType describeAnew(Type type);
  std::vector<abi::ElementField> describeFields(Type type);

  /// By the type's id.
  std::unordered_map<uint32_t, abi::SharedType> known_;
};

/// The sentinel of an array or pointer as memory holds it. Empty unless that is a scalar.
std::string sentinelBytes(Type type);

}  // namespace kzig::compiler
