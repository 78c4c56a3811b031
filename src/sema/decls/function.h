#pragma once

/// Functions: their types, their instances and their bodies.

#include <span>

#include "sema/core/block.h"

namespace kzig::sema {

struct Decl;

/// Whether only a call can settle what is passed and returned at run time. Lays out the signature's types.
bool isGeneric(Block& block, const Signature& signature, Location where);

/// Errors for the types that no function can take or give.
void checkParameterType(const Block& block, Type type, Location where);
void checkReturnType(const Block& block, Type type, Location where);

/// Whether the code is emitted into a naked function, which has no frame for variables or calls.
bool isInNakedFunction(const Block& block);

/// The type of the signature of a `fn` type or declaration. `owner` is the declared function, or null.
Type evaluateSignature(Block& block, const zir::Signature& signature, Function* owner);

/// A new function, with Sema's state for it. `decl` is null for one that `@extern` names.
Function& newFunction(Sema& sema, Decl* decl);

/// The value of a function or test declaration, in the block of that declaration.
Value declareFunction(Block& block, Decl& decl);

/// A function of this type that is defined outside the program, and has no `fn` declaration.
Function& newExternFunction(Sema& sema, Type type, const LinkName& link, Location where);

/// Lays out those types of a function's parameters and result that no call has to settle.
void layOutSignature(Block& block, const Signature& signature, Location where);
/// What is asked of each declared function, even one that is only named or only called at compile time.
void checkSignature(Block& block, const Function& function);
/// An error unless the function's calling convention can pass its parameters and result.
void checkFunctionDefinition(Block& block, const Function& function);

/// The instance of `generic` with these comptime arguments (no value for the others) and run-time signature.
/// If the function infers its errors, `signature.result` is just the payload.
Function& instanceOf(Block& block, const Function& generic, std::span<const Value> comptimeArguments,
                     const Signature& signature);

/// Has the body analysed at some point, unless the function is extern, generic or inline.
void queueBody(Block& block, const Function& function, Location where);

/// Analyses the body now, unless that is done or under way. Throws `UnitFailed` if it has errors.
void analyzeBody(const Block& user, const Function& function, Location where);

/// Walks the code of the function in the block's frame, whose parameters are set, up to its last return.
void walkFunctionCode(Block& block);

/// `return`, from a function at run time or to the site of an inline or comptime call.
Result returnFromFunction(Block& block, const Operand& result);

}  // namespace kzig::sema
