#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "codegen/dxil/features.h"

namespace kzig::codegen::dxil {

enum class Op : uint8_t {
#define DXIL_OP(name, ...) name,
#include "codegen/dxil/ops.def"
};

/// A row of `ops.def`.
struct OpInfo {
  enum class Overload : uint8_t { none, i32, f64, last };
  enum class Result : uint8_t { none, word, same, handle, row, loaded, halves, ballot };
  enum class Effect : uint8_t { pure, reads, writes, barrier };

  uint32_t opcode;
  std::string_view name;
  std::string_view className;
  Overload overload;
  Result result;
  Effect effect;
  Feature feature;
};

inline constexpr auto kOps = std::to_array<OpInfo>({
#define DXIL_OP(name, opcode, title, className, overload, result, effect, feature) \
  {opcode,                                                                         \
   title,                                                                          \
   className,                                                                      \
   OpInfo::Overload::overload,                                                     \
   OpInfo::Result::result,                                                         \
   OpInfo::Effect::effect,                                                         \
   Feature::feature},
#include "codegen/dxil/ops.def"
});

constexpr const OpInfo& infoOf(Op op) { return kOps[static_cast<size_t>(op)]; }

}  // namespace kzig::codegen::dxil
