#pragma once

#include <cstdint>
#include <vector>

#include "air/air.h"
#include "air/liveness.h"
#include "codegen/llvm/shapes.h"

namespace kzig::codegen {

/// Finds the copies that a function's in-memory values can do without.
///
/// A `load` need not copy if nothing is written before its last use. A value whose only use copies it to
/// memory that nothing else can see yet can be built there instead.
class Placement {
 public:
  /// With `keepsNamedValues`, what a `debug_value` names has memory of its own.
  Placement(const air::Code& code, const air::Liveness& liveness, Shapes& shapes, bool keepsNamedValues);

  /// Whether the memory that the `load` reads can stand for its result.
  bool canBorrow(const air::Inst& load) const { return !facts_[load.index].mustCopy; }

  /// Whether the value's memory is the program's own, which a `store` of this very value may overlap.
  bool isBorrowed(const air::Inst& value) const {
    const air::Inst* source = facts_[value.index].source;
    return source != nullptr && canBorrow(*source);
  }

  struct Consumer {
    /// Null if there is none.
    const air::Inst* inst = nullptr;
    /// Of the value among its operands.
    uint32_t position = 0;
  };
  /// The instruction in whose destination the value can be built: one that makes a larger value of it, a
  /// `br`, a `ret`, or the first `store` to an `alloc`. It is in the same body, and control reaches it unless
  /// the function ends first, so two values never need one destination at once.
  Consumer consumerOf(const air::Inst& value) const {
    const Facts& facts = facts_[value.index];
    return facts.uses == 1 ? facts.consumer : Consumer();
  }

 private:
  /// Counts instructions from 1, in the order in which they are written.
  using Time = uint32_t;

  struct Facts {
    Time time = 0;
    /// Of the innermost loop around the instruction; 0 for none.
    Time loop = 0;
    const air::Body* body = nullptr;
    uint32_t uses = 0;
    Consumer consumer;
    /// The `load` of changeable memory that the value is, or is a part of.
    const air::Inst* source = nullptr;
    bool mustCopy = false;
    /// For a `block`, the latest write on any path to its end.
    Time lastWriteAtEnd = 0;
  };

  void walk(const air::Body& body);
  void noteUse(const air::Inst& user, uint32_t position, Time lastEscape);
  bool canReceive(const air::Inst& user, uint32_t position) const;
  void noteResult(const air::Inst& inst);
  void followControl(const air::Inst& inst);

  const air::Liveness& liveness_;
  Shapes& shapes_;
  bool keepsNamedValues_;
  std::vector<Facts> facts_;
  Time now_ = 0;
  Time loop_ = 0;
  /// The latest write on any path to here.
  Time lastWrite_ = 0;
  /// The earliest instruction that a jump inside the current one goes to.
  Time earliestTarget_ = 0;
};

}  // namespace kzig::codegen
