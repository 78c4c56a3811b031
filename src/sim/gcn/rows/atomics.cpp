// Atomic instructions, in every space. The lanes take their turns in order.

#include <fmt/core.h>

#include <atomic>

#include "sim/float_formats.h"
#include "sim/gcn/floats.h"
#include "sim/gcn/memory_unit.h"
#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

struct Update {
  /// The new content of memory. All are the bits of the row's type.
  u64 (*apply)(u64 old, u64 first, u64 second);
  uint8_t bytes;
  uint8_t operands;
};

/// `Lambda` takes what memory holds and one or two operands, all of type `T`.
template <typename T, typename Lambda>
Update updateOf(Lambda /*lambda*/) {
  constexpr bool kIsBinary = std::is_invocable_v<Lambda, T, T, T>;
  const auto apply = [](u64 old, u64 first, u64 second) -> u64 {
    if constexpr (kIsBinary) {
      return toBits<T>(Lambda()(fromBits<T>(old), fromBits<T>(first), fromBits<T>(second)));
    } else {
      return toBits<T>(Lambda()(fromBits<T>(old), fromBits<T>(first)));
    }
  };
  return {apply, sizeof(T), kIsBinary ? 2 : 1};
}

bool isShared(const Statement& statement) { return statement.name().starts_with("ds_"); }

bool returnsOld(Statement& statement) {
  if (isShared(statement)) return statement.name().find("_rtn_") != std::string_view::npos;
  return statement.takeFlag(statement.isa.isRdna() ? "glc" : "sc0");
}

class Atomic final : public MemoryInstruction {
 public:
  Atomic(Statement& statement, Update update)
      : MemoryInstruction(statement, returnsOld(statement), isShared(statement) ? update.operands : 1),
        update_(update) {
    const uint32_t words = update.bytes / sizeof(uint32_t);
    // Outside DS, two operands are one run of registers.
    if (!isShared(statement) && update.operands == 2)
      data = {data[0].part(0, words), data[0].part(words, words)};
    if (result.isVector()) result.count = words;
  }

 private:
  void execute(Wave& wave) const override {
    u64 nowhere = 0;
    Places places;
    locate(wave, MemoryAccess::Kind::atomic, update_.bytes, 0, places, reinterpret_cast<char*>(&nowhere));
    issue(wave);
    for (const uint32_t lane : EachLane{wave.activeLanes()}) {
      const u64 first = wave.read(data[0], lane);
      const u64 second = wave.read(data[1], lane);
      nowhere = 0;
      wave.write(result, lane,
                 update_.bytes == sizeof(u64) ? apply<u64>(places[lane], first, second)
                                              : apply<u32>(places[lane], first, second));
    }
  }

  template <typename Word>
  Word apply(char* place, u64 first, u64 second) const {
    const std::atomic_ref<Word> memory(*reinterpret_cast<Word*>(place));
    Word old = memory.load(std::memory_order_relaxed);
    if (space() == Space::shared) {
      // One thread runs all of a group.
      memory.store(update_.apply(old, first, second), std::memory_order_relaxed);
    } else {
      while (!memory.compare_exchange_weak(old, update_.apply(old, first, second))) continue;
    }
    return old;
  }

  Update update_;
};

/// Names its rows for one type.
template <typename T>
struct Rows {
  Table& table;
  /// The letter before the width, at the end of a mnemonic.
  char kind;

  /// `oldStem` is what follows `atomic_` before gfx11, if that is not `stem` and the type.
  template <typename Lambda>
  void inMemory(std::string_view stem, std::string_view oldStem, Lambda lambda) const {
    std::string names = fmt::format("atomic_{}_{}{}", stem, kind, sizeof(T) * 8);
    if (!oldStem.empty()) names += fmt::format(" atomic_{}{}", oldStem, sizeof(T) == 8 ? "_x2" : "");
    table.addClass<Atomic>(inEverySegment(names), updateOf<T>(lambda));
  }

  template <typename Lambda>
  void inShared(std::string_view stem, Lambda lambda) const {
    table.addClass<Atomic>(fmt::format("ds_{0}_{1}{2} ds_{0}_rtn_{1}{2}", stem, kind, sizeof(T) * 8),
                           updateOf<T>(lambda));
  }

  template <typename Lambda>
  void inBoth(std::string_view stem, std::string_view oldStem, Lambda lambda) const {
    inMemory(stem, oldStem, lambda);
    inShared(stem, lambda);
  }

  void compareAndSwap(std::string_view oldStem) const {
    const auto swap = [](T old, T value, T expected) { return old == expected ? value : old; };
    inMemory("cmpswap", oldStem, swap);
    inShared("cmpstore", swap);
    inShared("cmpst", [](T old, T expected, T value) { return old == expected ? value : old; });
  }

  void extremes(std::string_view oldMin, std::string_view oldMax) const {
    inBoth("min", oldMin, [](T old, T a) { return minimum(old, a); });
    inBoth("max", oldMax, [](T old, T a) { return maximum(old, a); });
  }
};

template <typename T>
void addIntegers(Table& table) {
  const Rows<T> bits = {table, 'b'};
  const auto replace = [](T /*old*/, T a) { return a; };
  bits.inMemory("swap", "swap", replace);
  bits.inShared("storexchg", replace);
  bits.inShared("wrxchg", replace);
  bits.compareAndSwap("cmpswap");
  bits.inBoth("and", "and", [](T old, T a) { return old & a; });
  bits.inBoth("or", "or", [](T old, T a) { return old | a; });
  bits.inBoth("xor", "xor", [](T old, T a) { return old ^ a; });
  bits.inShared("mskor", [](T old, T cleared, T set) { return (old & ~cleared) | set; });
  bits.inShared("wrap", [](T old, T a, T b) { return old >= a ? old - a : old + b; });

  const Rows<T> numbers = {table, 'u'};
  numbers.inBoth("add", "add", [](T old, T a) { return old + a; });
  numbers.inBoth("sub", "sub", [](T old, T a) { return old - a; });
  numbers.inShared("rsub", [](T old, T a) { return a - old; });
  numbers.inMemory("csub", "", [](T old, T a) { return old < a ? 0 : old - a; });
  numbers.inBoth("inc", "inc", [](T old, T last) { return old >= last ? 0 : old + 1; });
  numbers.inBoth("dec", "dec", [](T old, T last) { return old == 0 || old > last ? last : old - 1; });
  numbers.extremes("umin", "umax");
  Rows<std::make_signed_t<T>>{table, 'i'}.extremes("smin", "smax");
}

template <typename T>
void addFloats(Table& table) {
  const Rows<T> floats = {table, 'f'};
  floats.inBoth("add", "", [](T old, T a) { return old + a; });
  floats.extremes("", "");
  floats.compareAndSwap("");
}

BFloat16 operator+(BFloat16 a, BFloat16 b) {
  return fromBits<BFloat16>(
      computeRounded(FloatOperation::add, kBrainFloat, Rounding::nearest_even, a.bits, b.bits, 0));
}

template <typename T>
void addPacked(Table& table, const std::string& type) {
  const auto sum = [](Pair<T> old, Pair<T> a) { return Pair<T>{T(old.low + a.low), T(old.high + a.high)}; };
  table.addClass<Atomic>(
      inEverySegment("atomic_pk_add_" + type) + fmt::format(" ds_pk_add_{0} ds_pk_add_rtn_{0}", type),
      updateOf<Pair<T>>(sum));
}

}  // namespace

void addAtomicRows(Table& table) {
  addIntegers<u32>(table);
  addIntegers<u64>(table);
  addFloats<f32>(table);
  addFloats<f64>(table);
  addPacked<f16>(table, "f16");
  addPacked<BFloat16>(table, "bf16");
}

}  // namespace kzig::sim::gcn
