#pragma once

/// A formula, with how its operands reach it and how its results are written.

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "sim/gcn/formula.h"
#include "sim/gcn/wave.h"

namespace kzig::sim::gcn {

/// Some of the bits of a register.
struct Field {
  uint8_t offset = 0;
  uint8_t bits = 32;

  bool isWhole() const { return bits == 32; }
};

/// An operand, and what is done to it in the order of these members.
struct Source {
  Operand operand = {};
  Field field = {};
  /// For a pair: the offset of what becomes its high half, while `field` is its low one.
  std::optional<uint8_t> highOffset = {};
  /// Whether it is an f16 that the formula takes as an f32.
  bool isWidened = false;
  /// `abs` and `neg`, as masks for its last register.
  uint32_t clearedBits = 0;
  uint32_t flippedBits = 0;

  bool isModified() const { return !field.isWhole() || (clearedBits | flippedBits) != 0; }
};

struct Destination {
  /// What becomes of the bits outside the field.
  enum class Rest : uint8_t { kept, zeroed, sign_extended };

  Operand operand = {};
  Field field = {};
  Rest rest = Rest::kept;
};

/// How the first source is moved across lanes.
struct Dpp {
  /// By lane; `kMaxLanes` for none.
  std::array<uint8_t, kMaxLanes> sources = {};
  LaneMask written = 0;
  bool readsInactive = false;
  /// Whether a lane with nothing to read gets 0, rather than being left out.
  bool fillsWithZero = false;
};

/// Of `Step::indexed`, as the top bits of M0 have them. The sources have the bits below it.
inline constexpr uint32_t kIndexedDestination = 1U << 3U;

struct Step {
  const Formula* formula = nullptr;
  /// A bit for each source that a formula cannot read straight from a vector register.
  uint8_t staged = 0;
  /// The operands to whose register numbers M0 is added.
  uint8_t indexed = 0;
  bool writesExec = false;
  bool clamps = false;
  /// `omod`: the power of two by which a float result is scaled.
  int8_t scale = 0;
  Destination destination = {};
  std::array<Source, Formula::kMaxSources> sources = {};
  /// The mask that takes the flags.
  Operand flags = {};
  std::optional<Dpp> dpp = {};
};

/// Runs one step or two. All read their sources before any writes.
using RunSteps = void (*)(std::span<const Step> steps, Wave& wave);

/// The fastest that the host can run.
RunSteps stepRunner();

}  // namespace kzig::sim::gcn
