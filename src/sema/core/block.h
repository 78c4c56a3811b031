#pragma once

/// The state that every part of Sema works on. The logic is in free functions, one topic to a file.

#include <cstdint>
#include <string_view>

#include "air/air.h"
#include "pool/pool.h"
#include "syntax/location.h"
#include "zir/zir.h"

namespace kzig::sema {

using Location = syntax::Location;
/// A piece of a syntax node, as opposed to `kzig::Part`, a piece of a type.
using Piece = syntax::Part;

struct File;
struct Label;
struct Namespace;
struct Sema;
struct Unit;

/// A value, known or not, and where to point if it is at fault.
struct Operand {
  air::Ref ref;
  Location location;

  Type type() const { return ref.type(); }
  /// No value unless it is comptime-known.
  Value value() const { return ref.value(); }
  /// Another value that stands for the same piece of source.
  Operand with(air::Ref other) const { return {other, location}; }
};

/// What an instruction or body comes to.
class Result {
 public:
  Result() = default;
  Result(air::Ref value) : ref_(value) {}
  Result(Value value) : ref_(value) {}
  Result(const Operand& value) : ref_(value.ref) {}

  /// What a single-item or C pointer points to.
  static Result place(air::Ref pointer) {
    Result result(pointer);
    result.isPlace_ = true;
    return result;
  }
  /// Control does not go on: the AIR has ended in a `noreturn` instruction, or a jump is under way.
  static Result exit() { return {}; }

  bool isExit() const { return !ref_; }
  bool isPlace() const { return isPlace_; }
  /// The value, or the pointer to the place.
  air::Ref ref() const { return ref_; }
  /// Of the value, or of what the place holds.
  Type type() const { return isPlace_ ? ref_.type().child() : ref_.type(); }

 private:
  air::Ref ref_;
  bool isPlace_ = false;
};

/// One walk through one routine.
struct Frame {
  File* file = nullptr;
  const syntax::Tree* tree = nullptr;
  /// The container that holds the routine.
  Namespace* scope = nullptr;
  const zir::Inst* insts = nullptr;
  /// One for each instruction.
  Result* slots = nullptr;
  /// The instruction being analysed; outside any, the routine's first placeholder.
  const zir::Inst* current = nullptr;
  /// The declaration that the routine belongs to; null for a container's routine.
  const zir::Decl* decl = nullptr;
  /// The qualified name of that declaration or container.
  Name name;

  /// These are set while the code of a function runs.
  Function* function = nullptr;
  Type returnType;

  /// These are set if the function was called at compile time or inline.
  const Frame* caller = nullptr;
  Location callSite;
  Label* returnLabel = nullptr;
  const air::InlineCall* inlineCall = nullptr;
};

/// Why some code is evaluated at compile time, for the note on an error.
struct ComptimeReason {
  Location location;
  /// A whole note, such as "array length must be comptime-known".
  std::string_view text;
};

/// Where analysis stands. A nested scope that differs in anything works on a copy.
struct Block {
  Sema& sema;
  Pool& pool;
  Unit& unit;
  air::Builder& air;
  Frame* frame = nullptr;
  /// The innermost enclosing `Join`, or run-time branch.
  Label* label = nullptr;
  /// Null in code that runs at run time.
  const ComptimeReason* comptime = nullptr;
  /// Where `@branchHint` leaves its hint for the innermost run-time branch or function.
  air::BranchHint* hint = nullptr;

  /// How many run-time conditions and loops decide whether this code runs, and the innermost of them.
  uint32_t runtimeDepth = 0;
  Location runtimeCause;
  bool runtimeCauseIsLoop = false;

  bool wantsSafety = false;
  bool isFastMath = false;
  /// After `kzig.approximate`. See `approximates`.
  bool isApproximate = false;
  /// In the operand of `@TypeOf`, whose AIR is dropped.
  bool isTypeOf = false;

  bool isComptime() const { return comptime != nullptr; }
  /// Whether to emit run-time safety checks.
  bool isSafe() const { return wantsSafety && !isComptime() && !isTypeOf; }

  zir::Op op() const { return frame->current->op(); }
  /// The current instruction's node, or a piece of it.
  Location here(Piece piece = Piece::whole, size_t index = 0) const {
    return at(frame->current->node()).at(piece, index);
  }
  Location at(syntax::Node node) const { return {frame->tree, node}; }
};

}  // namespace kzig::sema
