#pragma once

/// The steps of a call: binding its arguments, and then one of three ways to make it.

#include <optional>
#include <vector>

#include "sema/calls/call.h"
#include "sema/core/unit.h"

namespace kzig::sema {

/// One call, as far as it has been worked out.
struct Call {
  Operand callee;
  const Signature& signature;
  CallModifier modifier;
  /// Null unless the callee is comptime-known.
  Function* function = nullptr;
  /// Null unless that has code.
  const Decl* decl = nullptr;
  /// The callee's, for the types that depend on arguments, and for its code if that is walked here.
  std::optional<OwnedFrame> frame = {};

  std::vector<Operand> arguments = {};
  /// For each parameter, the argument if it is not passed at run time.
  std::vector<Value> comptimeArguments = {};
  bool isGeneric = false;

  bool isInline() const {
    return signature.convention.kind == CallingConvention::Kind::inline_ ||
           modifier == CallModifier::always_inline;
  }
  const zir::Signature* declared() const { return decl != nullptr ? decl->zir->signature : nullptr; }
  bool infersErrors() const { return declared() != nullptr && declared()->infersErrors; }
};

/// Evaluates and coerces the arguments in order, each of which the types of later parameters can see.
void bindArguments(Block& block, Call& call, const Arguments& arguments);

/// Whether a signature's result depends on the arguments.
inline bool isUnsettled(Type result) { return (result.isErrorUnion() ? result.child() : result).isUnknown(); }

/// The return type for the bound arguments, as written: without the error set, if that is inferred.
Type writtenReturnType(Block& block, Call& call);

/// An error unless the code of a generic callee is at hand.
void requireGenericCallee(const Block& block, const Call& call);

// In the rest, `written` is what `writtenReturnType` gives.

/// Walks the callee's code, or finds the result of a like call. `written` may be absent, and is then worked
/// out only if the code must run.
Result callAtComptime(Block& block, Call& call, Type written);
Result callInline(Block& block, Call& call, Type written);
/// Of the function itself or, if it is generic, of an instance.
Result callAtRuntime(Block& block, Call& call, Type written);

}  // namespace kzig::sema
