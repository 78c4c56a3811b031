#pragma once

/// The last rewrites of the IR, which only DXIL has a use for.

#include <array>
#include <string_view>

#include "codegen/ir/builder.h"

namespace kzig::codegen::dxil {

/// `i32 (i32 dimension)`: HLSL's `SV_DispatchThreadID`.
inline constexpr std::string_view kDispatchId = "kzig.dxil.dispatch_id";
/// `i32 ()`: HLSL's `SV_GroupIndex`.
inline constexpr std::string_view kItemIndex = "kzig.dxil.item_index";

/// Replaces the sums of ids that come to one of those two.
void recognizeIds(IrValue kernel, const std::array<uint32_t, 3>& groupSize);

/// The validator refuses a loop without an exit. This gives it one that is never taken.
void addLoopExits(IrValue kernel);

}  // namespace kzig::codegen::dxil
