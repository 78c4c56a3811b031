#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace kzig {

/// The tags of `std.lang.AddressSpace`, with the same values. `private` is a C++ keyword, hence `private_`.
enum class AddressSpace : uint8_t {
  generic,
  gs,
  fs,
  ss,
  far,
  global,
  constant,
  param,
  shared,
  local,
  private_,
  input,
  output,
  uniform,
  push_constant,
  storage_buffer,
  physical_storage_buffer,
  flash,
  flash1,
  flash2,
  flash3,
  flash4,
  flash5,
  cog,
  hub,
  lut,
  externref,
  funcref,
};

/// Where an `addrspace` is written. A target may allow a space in one place only.
enum class AddressSpaceUse : uint8_t { function, variable, constant, pointer };

/// The tag as Zig spells it.
std::string_view toText(AddressSpace space);
std::optional<AddressSpace> addressSpaceNamed(std::string_view name);

}  // namespace kzig
