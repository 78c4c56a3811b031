#pragma once

/// What each output format allows. The passes ask this, never which format they work for.

#include <cstdint>

namespace kzig::codegen::legalize {

/// How a device's subgroups relate to kzig's waves.
enum class Subgroups : uint8_t {
  /// They may have up to 128 lanes, and need not be full unless the group is one row.
  unordered,
  /// They may have any number of lanes, and are filled in the order of the items.
  ordered,
};

struct Format {
  /// Otherwise a kernel reads its arguments from one block of push constants.
  bool hasKernelParameters;
  /// The module holds its mutable globals, and the host copies them with kernels. Otherwise the host gives a
  /// block for them, where constant tables are faster too.
  bool hasModuleGlobals;
  /// Otherwise control flow must be nested selections and loops.
  bool hasFreeControlFlow;
  /// Every array takes accesses of 8 and 16 bits. Otherwise only buffers do, as an optional feature.
  bool hasNarrowAccesses;
  /// Otherwise `f16` is computed as `f32`.
  bool hasHalfArithmetic;
  Subgroups subgroups;
  /// Some driver runs a group as loops over its items, between barriers and wave operations, as PoCL does.
  bool mayRunAsLoops;
  /// Some driver reads an address that is the same in all lanes even if none is active, as lavapipe does.
  bool mayReadWhileInactive;
};

inline constexpr Format kVulkan = {.hasKernelParameters = false,
                                   .hasModuleGlobals = false,
                                   .hasFreeControlFlow = false,
                                   .hasNarrowAccesses = false,
                                   .hasHalfArithmetic = true,
                                   .subgroups = Subgroups::unordered,
                                   .mayRunAsLoops = false,
                                   .mayReadWhileInactive = true};

/// A device with `cl_khr_fp16` also has half arithmetic.
inline constexpr Format kOpenCl = {.hasKernelParameters = true,
                                   .hasModuleGlobals = true,
                                   .hasFreeControlFlow = true,
                                   .hasNarrowAccesses = true,
                                   .hasHalfArithmetic = false,
                                   .subgroups = Subgroups::ordered,
                                   .mayRunAsLoops = true,
                                   .mayReadWhileInactive = false};

}  // namespace kzig::codegen::legalize
