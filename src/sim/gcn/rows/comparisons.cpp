// Comparing, and choosing by order.

#include <fmt/core.h>

#include "sim/gcn/floats.h"
#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

/// A predicate is the set of outcomes for which it holds.
enum Outcome : uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };

/// By that set.
constexpr std::array<std::string_view, 16> kPredicates = {
    "f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};

template <typename T>
bool compare(T a, T b, u32 predicate) {
  const u32 outcome = (a < b ? less : 0) | (a == b ? equal : 0) | (a > b ? greater : 0);
  return ((kIsFloat<T> && outcome == 0 ? u32{unordered} : outcome) & predicate) != 0;
}

/// Each of `prefixes` is followed by a predicate and the type. Some predicates have two names.
void addPredicates(Table& table, std::initializer_list<std::string_view> prefixes, std::string_view type,
                   Formula formula) {
  const bool isFloat = formula.sources[0].isFloat();
  for (u32 predicate = 0; predicate < (isFloat ? kPredicates.size() : u32{unordered}); ++predicate) {
    std::string names;
    const auto addName = [&](std::string_view name) {
      for (const std::string_view prefix : prefixes)
        names.append(" ").append(prefix).append(name).append(type);
    };
    addName(kPredicates[predicate]);
    if (!isFloat && predicate == (less | greater)) addName("ne");
    if (predicate == (less | equal | greater | (isFloat ? unordered : 0))) addName("t");
    formula.selector = predicate;
    addFormula(table, std::string_view(names).substr(1), formula);
  }
}

template <typename T>
void addComparisons(Table& table, std::string_view type) {
  addPredicates(table, {"v_cmp_", "v_cmpx_", "s_cmp_"}, type,
                formulaOf([](T a, T b, u32 predicate) { return compare(a, b, predicate); }));
}

/// The bit that `v_cmp_class` has for the value.
template <typename T>
u32 classOf(T value) {
  if (isNan(value)) return isSignaling(value) ? 0 : 1;
  // From zero through subnormals and normals to infinity.
  const u32 size = !isFinite(value) ? 3 : exponentOf(value) != 0 ? 2 : magnitudeOf(value) != 0 ? 1 : 0;
  return hasSign(value) ? 5 - size : 6 + size;
}

template <typename T>
void addClassTest(Table& table) {
  using Mask = std::conditional_t<sizeof(T) == 2, u16, u32>;
  Formula formula = formulaOf([](T a, Mask classes) { return bitsAt(classes, classOf(a), 1) != 0; });
  formula.keepsSubnormals = true;
  addFormula(table, fmt::format("v_cmp_class_f{0} v_cmpx_class_f{0}", sizeof(T) * 8), formula);
}

template <typename T>
T median(T a, T b, T c) {
  if constexpr (kIsFloat<T>) {
    if (isNan(a) || isNan(b) || isNan(c)) return minimum(minimum(a, b), c);
  }
  return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

template <typename T>
void addChoices(Table& table, std::string_view type) {
  const auto names = [&](std::string_view stem) {
    std::string list = fmt::format("v_{0}{1} v_pk_{0}{1}", stem, type);
    return kIsFloat<T> ? fmt::format("{} s_{}{}", list, stem, type) : list;
  };
  add(table, names("min"), [](T a, T b) { return minimum(a, b); });
  add(table, names("max"), [](T a, T b) { return maximum(a, b); });
  if constexpr (sizeof(T) < 8) {
    const auto row = [&](std::string_view stem, auto lambda) {
      if constexpr (sizeof(T) == 2) addSerial(table, fmt::format("v_{}{}", stem, type), lambda);
      if constexpr (sizeof(T) == 4) add(table, fmt::format("v_{}{}", stem, type), lambda);
    };
    row("min3", [](T a, T b, T c) { return minimum(minimum(a, b), c); });
    row("max3", [](T a, T b, T c) { return maximum(maximum(a, b), c); });
    row("med3", [](T a, T b, T c) { return median(a, b, c); });
    row("minmax", [](T a, T b, T c) { return maximum(minimum(a, b), c); });
    row("maxmin", [](T a, T b, T c) { return minimum(maximum(a, b), c); });
  }
}

template <typename T>
void addType(Table& table, std::string_view type) {
  addComparisons<T>(table, type);
  if constexpr (kIsFloat<T> || sizeof(T) < 8) addChoices<T>(table, type);
  if constexpr (kIsFloat<T>) addClassTest<T>(table);
}

}  // namespace

void addComparisonRows(Table& table) {
  addType<u16>(table, "_u16");
  addType<u32>(table, "_u32");
  addType<u64>(table, "_u64");
  addType<i16>(table, "_i16");
  addType<i32>(table, "_i32");
  addType<i64>(table, "_i64");
  addType<f16>(table, "_f16");
  addType<f32>(table, "_f32");
  addType<f64>(table, "_f64");
  addPredicates(table, {"s_cmpk_"}, "_u32",
                formulaOf([](u32 a, u16 b, u32 predicate) { return compare<u32>(a, b, predicate); }));
  addPredicates(table, {"s_cmpk_"}, "_i32",
                formulaOf([](i32 a, i16 b, u32 predicate) { return compare<i32>(a, b, predicate); }));
}

}  // namespace kzig::sim::gcn
