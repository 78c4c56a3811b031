#pragma once

/// Units of analysis. A declaration's type, its value, a function's body, a container's layout, a struct's
/// defaults and a `comptime` block are each analysed once, with their own quota, and fail on their own.

#include <string>
#include <vector>

#include "sema/core/error.h"
#include "sema/core/state.h"
#include "support/activity.h"

namespace kzig::sema {

struct Unit {
  static constexpr uint32_t kDefaultQuota = 1000;

  /// For reference traces.
  Name name;
  const Reason* reason = nullptr;
  uint32_t branches = 0;
  uint32_t quota = kDefaultQuota;
  /// The most that `@setEvalBranchQuota` has asked for during the innermost call at compile time.
  uint32_t requestedQuota = 0;
  /// Whether that call has done something that remembering its result would lose.
  bool hasEffects = false;

  /// In a function whose errors are traced: how long the trace was when it was called, and whether a call
  /// that can fail has been analysed since.
  air::Ref traceLengthOnEntry;
  bool mayHaveGrownTrace = false;
};

/// A frame with its slots.
class OwnedFrame : public Frame {
 public:
  OwnedFrame(Namespace& holder, const zir::Routine& routine, Name qualifiedName);
  explicit OwnedFrame(const Decl& owner);
  OwnedFrame(const OwnedFrame&) = delete;

 private:
  std::vector<Result> storage_;
};

/// Everything that one unit is analysed with. It starts at compile time, and outside any frame.
class UnitScope {
 public:
  /// The AIR goes to `code`; without one, it is dropped.
  UnitScope(Sema& sema, Frame* frame, const Reason* reason, std::string_view whyComptime,
            air::Code* code = nullptr);
  UnitScope(const UnitScope&) = delete;

 private:
  Unit unit_;
  Activity activity_;
  air::Code scratch_;
  air::Builder builder_;
  ComptimeReason comptime_;

 public:
  Block block;
};

/// The reason for a unit that `block` needs at `where`.
const Reason* reasonAt(const Block& block, Location where);

/// An error if analysis has nested so deeply that the stack is nearly gone.
void checkStack(const Block& block, Location where);

/// An error if generic code seems to make new instances without end. `what` names the kind of the next one,
/// and `count` is how many of that kind there are.
void checkInstantiation(const Block& block, std::string_view what, size_t count);

/// Whether a file's code has safety checks until it says otherwise.
bool isSafeByDefault(const Sema& sema, const File& file);

/// Reports that a unit which is under way is needed, by itself or by one that it waits for.
[[noreturn]] void failLoop(const Block& block, const Need& need);

/// Marks a unit as under way, and as failed unless `finish` is called. That unwinds a deep chain of units
/// once, where a catch and rethrow in each would do so many times.
class RunningUnit {
 public:
  RunningUnit(Sema& sema, const Need& need);
  RunningUnit(const RunningUnit&) = delete;
  ~RunningUnit();

  void finish() { progress_ = Progress::done; }

 private:
  Sema& sema_;
  Progress& progress_;
};

/// Does `work()` if the unit has not been analysed. One that failed before fails its user without a message.
template <typename Work>
void resolveOnce(const Block& user, const Need& need, const Work& work) {
  switch (*need.progress) {
    case Progress::done: return;
    case Progress::failed: throw UnitFailed();
    case Progress::running: failLoop(user, need);
    case Progress::untouched: break;
  }
  RunningUnit unit(user.sema, need);
  work();
  unit.finish();
}

}  // namespace kzig::sema
