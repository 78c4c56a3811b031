#include "runtime/reported_faults.h"

#include "abi/bindings.h"
#include "support/format.h"

namespace kzig::runtime {
namespace {

/// 0 if the module lacks the variable.
uint32_t takeWord(GlobalsBlock& globals, std::string_view name) {
  uint32_t word = 0;
  const std::span bytes(reinterpret_cast<char*>(&word), sizeof word);
  globals.read(name, bytes);
  if (word != 0) globals.write(name, std::string(sizeof word, '\0'));
  return word;
}

}  // namespace

bool mayReportFaults(const GlobalsBlock& globals) {
  return globals.has(abi::kWaveErrorSymbol) || globals.has(abi::kAtomicErrorSymbol);
}

std::optional<Fault> takeReportedFault(GlobalsBlock& globals, std::string_view device) {
  const auto waveError = static_cast<abi::WaveError>(takeWord(globals, abi::kWaveErrorSymbol));
  if (takeWord(globals, abi::kAtomicErrorSymbol) != 0) {
    return Fault{.message = "an item made an atomic access that WGSL lacks, to memory that is not its own",
                 .notes = {{"WGSL has no atomics of 64 bits, and no order between groups but '.monotonic'"}}};
  }
  if (waveError == abi::WaveError::none) return std::nullopt;
  if (waveError == abi::WaveError::gaps) {
    return Fault{.message = fmt::format("{} left gaps in the waves of a group", device),
                 .notes = {{"make the group's size a multiple of the wave size"}}};
  }
  return Fault{
      .message = fmt::format("a ballot cannot hold the lanes of a wave on {}", device),
      .notes = {{"use groups of at most 64 items, or have the whole group reach each wave operation"}}};
}

}  // namespace kzig::runtime
