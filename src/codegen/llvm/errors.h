#pragma once

/// How the LLVM back end fails, and how LLVM's own failures become errors at source lines.

#include <llvm-c/Types.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "air/air.h"
#include "codegen/refusal.h"
#include "support/diagnostic.h"

namespace kzig::codegen {

/// Finds source lines for LLVM's messages, which know only of symbols and numbered assembly statements.
class Blame {
 public:
  /// Messages that name the function or intrinsic `symbol` belong to `origin`. The first claim holds.
  void claim(std::string_view symbol, const air::Origin& origin);
  /// Gives `symbol` the origin of `original`, if that has one.
  void claimAlike(std::string_view symbol, std::string_view original);
  /// The number, never 0, by which LLVM will speak of this statement.
  uint64_t numberAssembly(const air::Origin& origin);

  /// `assembly` is such a number, or 0; `function` may be empty.
  Diagnostic diagnose(std::string_view message, uint64_t assembly, std::string_view function) const;

  /// For a message with which LLVM gives up. Unless it is about something that the program asked of LLVM
  /// itself, that is a bug.
  Diagnostic diagnoseFatal(std::string_view message, std::string_view function) const;

  /// An error at `symbol`, or at the first function if no one has claimed that.
  Diagnostic diagnoseIn(std::string_view symbol, std::string message) const;

 private:
  const air::Origin* originOf(std::string_view symbol) const;

  std::unordered_map<std::string, air::Origin> symbols_;
  std::vector<air::Origin> assembly_;
  air::Origin firstClaim_;
};

/// Calls `work()`, and throws a `Failure` if LLVM reports errors meanwhile. After a fatal one, `context` is
/// abandoned (`codegen/ir/context.h`).
void runGuarded(LLVMContextRef context, const Blame& blame, const std::function<void()>& work);

}  // namespace kzig::codegen
