#pragma once

/// Values that a kernel sent to the host, as Zig's `std.fmt` would show them.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/big_int.h"
#include "support/float.h"

namespace kzig::runtime {

/// What a placeholder asks for: `[specifier][:[[fill]alignment][width][.precision]]`.
struct FormatOptions {
  /// 0 for none.
  char specifier = 0;
  char fill = ' ';
  char alignment = '>';
  uint32_t width = 0;
  std::optional<uint32_t> precision = {};
};

FormatOptions parseFormatOptions(std::string_view text);

std::string formatInteger(const BigInt& value, bool isSigned, const FormatOptions& options);
std::string formatFloat(Float value, FloatFormat format, const FormatOptions& options);
std::string formatText(std::string_view text, const FormatOptions& options);

}  // namespace kzig::runtime
