#pragma once

/// The binary form of SPIR-V's instructions.

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <type_traits>
#include <vector>

namespace kzig::abi::spirv {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

/// Appends an id, a literal, an enumerator, a string, or several words.
template <typename Number>
  requires std::is_integral_v<Number> || std::is_enum_v<Number>
void append(Words& words, Number number) {
  words.push_back(static_cast<uint32_t>(number));
}
void append(Words& words, std::string_view text);
void append(Words& words, const Words& more);

inline constexpr size_t kHeaderWords = 5;
inline constexpr std::string_view kReconvergenceExtension = "SPV_KHR_subgroup_uniform_control_flow";

/// Appends an instruction.
void encode(Words& words, spv::Op op, const Words& operands);

template <typename... Operands>
Words wordsOf(const Operands&... operands) {
  Words words;
  (append(words, operands), ...);
  return words;
}

/// The flags of a mask as a number, for the headers' masks have few operators.
template <typename... Flags>
constexpr uint32_t maskOf(Flags... flags) {
  return (static_cast<uint32_t>(flags) | ...);
}

/// Throws a `Failure` if the bytes are not whole words that start as a module does.
Words wordsOfModule(std::string_view code);

struct Instruction {
  spv::Op op;
  std::span<const uint32_t> operands;
};

/// Throws a `Failure` if the last one is cut short.
std::vector<Instruction> instructionsIn(std::span<const uint32_t> module);

}  // namespace kzig::abi::spirv
