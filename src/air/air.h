#pragma once

/// AIR: the typed instructions of one function, in single-assignment form with structured control flow.
/// An instruction may use only those that come before it in its own body or an enclosing one.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "pool/symbol.h"
#include "pool/type.h"
#include "support/arena.h"
#include "syntax/location.h"

namespace kzig::air {

enum class Op : uint8_t {
#define AIR_OP(name, operands, bodies, detail, result, effect) name,
#include "air/ops.def"
};

struct Inst;

/// An operand: a comptime-known value, or the result of an instruction. Default-constructed, it is neither.
class Ref {
 public:
  Ref() = default;
  Ref(Value value) : bits_(reinterpret_cast<uintptr_t>(value.node())) {}
  Ref(const Inst* inst) : bits_(reinterpret_cast<uintptr_t>(inst) | kInstBit) {}

  explicit operator bool() const { return bits_ != 0; }
  bool operator==(const Ref&) const = default;

  /// No value if this is an instruction.
  Value value() const { return isInst() ? Value() : Value(reinterpret_cast<const ValueNode*>(bits_)); }
  /// Null if this is a value.
  Inst* inst() const { return isInst() ? reinterpret_cast<Inst*>(bits_ & ~kInstBit) : nullptr; }
  Type type() const;

 private:
  static constexpr uintptr_t kInstBit = 1;
  bool isInst() const { return (bits_ & kInstBit) != 0; }

  uintptr_t bits_ = 0;
};

/// The next four follow the order of their namesakes in `std.lang`.
enum class BranchHint : uint8_t { none, likely, unlikely, cold, unpredictable };
enum class AtomicOrder : uint8_t { unordered, monotonic, acquire, release, acq_rel, seq_cst };
enum class AtomicOp : uint8_t { exchange, add, sub, bit_and, nand, bit_or, bit_xor, max, min };
enum class Reduction : uint8_t { bit_and, bit_or, bit_xor, min, max, add, mul };

/// Whom an atomic operation or fence synchronises with. A CPU has only `system`.
enum class Scope : uint8_t { wave, group, device, system };

/// A lane with no source keeps its own value.
enum class LaneChoice : uint8_t { index, bit_xor, up, down };

enum class CallMode : uint8_t { automatic, never_inline, never_tail, always_tail };

struct Atomic {
  AtomicOrder order;
  Scope scope;
  /// For `atomic_rmw`.
  AtomicOp op;
  /// For `cmpxchg`.
  AtomicOrder failureOrder;
  bool isWeak;
};

/// The values from `first` to `last` select the body with this index. Cases do not overlap.
struct Case {
  Value first;
  Value last;
  uint32_t body;
};

struct Cases {
  std::span<const Case> items;
  /// Whether some `dispatch` targets the switch.
  bool isDispatched = false;
};

struct AssemblyOperand {
  Name name;
  Name constraint;
  /// The output that is the instruction's result.
  bool isResult = false;
};

/// In Zig's own syntax for templates and constraints.
struct Assembly {
  Name source;
  std::span<const AssemblyOperand> outputs;
  std::span<const AssemblyOperand> inputs;
  /// The fields of `std.lang.assembly.Clobbers` that are set.
  std::span<const Name> clobbers;
  bool isVolatile = false;
};

struct InlineCall;

/// Where an instruction came from.
struct Origin {
  syntax::Location location;
  /// The call whose callee holds `location`; null if the function being compiled does.
  const InlineCall* inlinedBy = nullptr;
};

struct InlineCall {
  const kzig::Function* callee = nullptr;
  Origin site;
};

struct Body {
  std::span<Inst* const> insts;
  BranchHint hint = BranchHint::none;
};

/// The row of ops.def says which member an instruction has.
union Detail {
  uint64_t number = 0;
  Name name;
  const Inst* target;
  Atomic atomic;
  Reduction reduction;
  LaneChoice laneChoice;
  CallMode call;
  const Cases* cases;
  const Assembly* assembly;
};

struct Inst {
  Op op = Op::unreachable;
  /// Whether run-time safety is on, and whether floats are in `.optimized` mode, where it was written.
  bool isSafe = false;
  bool isFastMath = false;
  /// Whether the chip's approximations will do there. Unlike `.optimized`, that keeps infinities and NaNs.
  bool isApproximate = false;
  /// Unique in the function and below its `instCount`, for side tables. It says nothing of order.
  uint32_t index = 0;
  Type type;
  std::span<const Ref> operands;
  std::span<const Body> bodies;
  Detail detail = {};
  Origin origin;

  bool isNoreturn() const { return type.is(TypeKind::noreturn); }
};

inline Type Ref::type() const { return isInst() ? inst()->type : value().type(); }

struct Code {
  /// Null while Sema evaluates something other than a function.
  const Function* function = nullptr;
  Body body;
  uint32_t instCount = 0;
  /// From `@disableIntrinsics`: the back end must not turn loops into calls of `memcpy` and the like.
  bool disablesIntrinsics = false;
  /// Owns the instructions and all that they point to, but for types and values.
  Arena arena;
};

/// Appends instructions to a function. Those of all unfinished bodies wait on one stack, so that a run of
/// them can become a body, stay where it is, or be dropped, as Sema learns what it was.
class Builder {
 public:
  using Mark = size_t;

  explicit Builder(Code& code) : code_(code) {}

  Code& code() const { return code_; }

  /// An instruction that is in no body yet.
  Inst* create(Op op, Type type, std::span<const Ref> operands, const Origin& origin);
  void append(Inst* inst) { open_.push_back(inst); }

  Mark mark() const { return open_.size(); }
  /// The latest instruction after `start`, or null.
  Inst* lastSince(Mark start) const { return open_.size() > start ? open_.back() : nullptr; }
  /// Removes the instructions after `start`, as a body.
  Body take(Mark start, BranchHint hint = BranchHint::none);
  void drop(Mark start) { open_.resize(start); }

  void setBodies(Inst& inst, std::span<const Body> bodies) { inst.bodies = code_.arena.copy(bodies); }

 private:
  Code& code_;
  std::vector<Inst*> open_;
};

}  // namespace kzig::air
