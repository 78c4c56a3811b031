#pragma once

/// The few things that only LLVM's C++ API can do to IR. Its headers are slow to compile, so one file has
/// them.

#include <llvm-c/Types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

namespace kzig::codegen {

struct LlvmMessage {
  std::string text;
  /// The `srcloc` of the inline assembly that it is about, or 0.
  uint64_t assembly = 0;
  /// The function that it is about, if LLVM says.
  std::string function = {};
};

LlvmMessage readDiagnostic(LLVMDiagnosticInfoRef info);

/// Reads anyone's bitcode as if it had this data layout. Throws a `Failure` with LLVM's words if it is
/// broken.
LLVMModuleRef parseWithLayout(LLVMContextRef context, std::string_view bitcode, std::string_view layout);

/// The declaration of the intrinsic with this type; null if the intrinsic cannot have that type.
LLVMValueRef declareIntrinsicOfType(LLVMModuleRef module, unsigned id, LLVMTypeRef functionType);

bool isTargetIntrinsic(unsigned id);

/// What is wrong with these constraints for inline assembly of this type, if anything.
std::optional<std::string> checkConstraints(LLVMTypeRef functionType, std::string_view constraints);

/// Keeps the code generator from running two passes for GPUs that take quadratic time in long, straight code.
void skipQuadraticPasses(LLVMContextRef context);

/// The function on which LLVM is running a pass in this thread; empty if there is none.
std::string functionInPass();

/// Makes LLVM forget the passes that an exception has left unfinished in this thread.
void forgetRunningPasses();

/// A module in the same context that has these definitions, and declares what else they use.
LLVMModuleRef cloneDefinitions(LLVMModuleRef module, const std::unordered_set<LLVMValueRef>& symbols);

struct KindsOfValues {
  bool hasVectors = false;
  /// Alone or as lanes.
  bool hasFloats = false;
  /// Of over 64 bits, and not as lanes.
  bool hasLongIntegers = false;
};
/// Of the results of a function's instructions, and of what those convert.
KindsOfValues kindsOfValuesIn(LLVMValueRef function);

/// Replaces a direct call with the body of its callee.
void inlineCall(LLVMValueRef call);

/// Makes instructions of the constant expressions through which functions use the global.
void expandConstantUses(LLVMValueRef global);

/// How many bits at each end of an integer, or of all lanes of a vector, can be proved to be zeros.
struct KnownZeros {
  unsigned leading;
  unsigned trailing;
};
KnownZeros knownZerosOf(LLVMModuleRef module, LLVMValueRef value);

/// What a load of `type` gives at this offset into the first value of a global; null if LLVM cannot say.
LLVMValueRef foldLoad(LLVMValueRef global, LLVMTypeRef type, uint64_t offset);

/// The new one may have another type.
void replaceInitializer(LLVMValueRef global, LLVMValueRef initializer);

/// Has an atomic instruction do its work with plain loads and stores.
void makeNonAtomic(LLVMValueRef access);

/// Promises that no other module overrides the symbol, so that code can reach it directly.
void markDsoLocal(LLVMValueRef symbol);

/// Makes an alias thread-local if what it stands for is.
void copyThreadLocality(LLVMValueRef alias, LLVMValueRef aliased);

}  // namespace kzig::codegen
