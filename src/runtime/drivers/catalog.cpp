#include "runtime/drivers/catalog.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "runtime/drivers/driver.h"
#include "support/failure.h"
#include "support/process.h"
#include "support/spelling.h"
#include "support/split_join.h"

namespace kzig::runtime::drivers {
namespace {

struct DriverEntry {
  std::string_view name;
  std::shared_ptr<Driver> (*open)();
  /// Whether `openFirstGpu` tries it.
  bool isDefault = true;
};

constexpr auto kDrivers = std::to_array<DriverEntry>({
    {"cuda", openCuda},
    {"hip", openHip},
    {"vulkan", openVulkan},
    {"opencl", openOpenCl},
    // It reaches only GPUs that Vulkan does, and with more limits.
    {"webgpu", openWebGpu, false},
});

std::optional<size_t> parseIndex(std::string_view name) {
  const size_t colon = name.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  size_t index = 0;
  const char* end = name.data() + name.size();
  const std::from_chars_result parsed = std::from_chars(name.data() + colon + 1, end, index);
  if (parsed.ec != std::errc() || parsed.ptr != end) {
    throw Failure(fmt::format("expected a number after the ':' of device '{}'", name));
  }
  return index;
}

std::vector<DeviceFacts> devicesOf(const Driver& driver, std::string_view name) {
  std::vector<DeviceFacts> devices = driver.devices();
  if (devices.empty()) throw Failure(fmt::format("there is no {} device", name));
  return devices;
}

/// If none is usable, the first stands for all.
size_t firstUsable(std::span<const DeviceFacts> devices) {
  const auto found =
      std::ranges::find_if(devices, [](const DeviceFacts& facts) { return facts.lack.empty(); });
  return found == devices.end() ? 0 : found - devices.begin();
}

std::string describe(const DeviceFacts& facts) {
  if (!facts.lack.empty()) return fmt::format("{}: unusable, since it lacks {}", facts.name, facts.lack);
  return fmt::format("{}: {}{}{}, {} items in a group, {} KiB of shared memory", facts.name, facts.triple,
                     facts.chip.empty() ? "" : " ", facts.chip, facts.limits.groupItems,
                     facts.limits.sharedBytes / 1024);
}

std::string row(std::string_view name, std::string_view text) {
  return fmt::format("{:<9} {}\n", name, text);
}

}  // namespace

std::unique_ptr<Device> openByName(std::string_view name) {
  const std::string_view kind = name.substr(0, name.find(':'));
  const auto* entry = std::ranges::find(kDrivers, kind, &DriverEntry::name);
  if (entry == kDrivers.end()) {
    throw Failure(fmt::format("unknown device '{}'{}; the choices are {}", name,
                              didYouMean(kind, deviceNames()), join(deviceNames(), ", ")));
  }
  const std::optional<size_t> asked = parseIndex(name);
  const std::shared_ptr<Driver> driver = entry->open();
  const std::vector<DeviceFacts> devices = devicesOf(*driver, entry->name);
  const size_t index = asked.value_or(firstUsable(devices));
  if (index >= devices.size()) {
    throw Failure(
        fmt::format("there is no device '{}'; the last is '{}:{}'", name, entry->name, devices.size() - 1));
  }
  const DeviceFacts& facts = devices[index];
  if (!facts.lack.empty()) throw Failure(fmt::format("{} lacks {}", facts.name, facts.lack));
  return driver->open({std::string(kind), static_cast<uint32_t>(index), facts.name});
}

std::optional<std::string> deviceFromEnvironment() { return environmentVariable("KZIG_DEVICE"); }

std::unique_ptr<Device> openFirstGpu() {
  for (const DriverEntry& entry : kDrivers) {
    if (!entry.isDefault) continue;
    std::shared_ptr<Driver> driver;
    std::vector<DeviceFacts> devices;
    try {
      driver = entry.open();
      devices = driver->devices();
    } catch (const Failure&) {
      // Most machines lack most drivers. `listDevices` says why.
      continue;
    }
    for (uint32_t index = 0; index < devices.size(); ++index) {
      const DeviceFacts& facts = devices[index];
      if (facts.isGpu && facts.lack.empty())
        return driver->open({std::string(entry.name), index, facts.name});
    }
  }
  return nullptr;
}

std::vector<std::string_view> deviceNames() {
  std::vector<std::string_view> names = {"sim", "emu"};
  std::ranges::transform(kDrivers, std::back_inserter(names), &DriverEntry::name);
  return names;
}

std::string listDevices() {
  std::string table = row("sim", "The simulator, for every GPU target");
  table += row("emu", "The emulator of PTX, DXIL, and gfx11 and gfx942 code");
  for (const DriverEntry& entry : kDrivers) {
    try {
      size_t index = 0;
      for (const DeviceFacts& facts : devicesOf(*entry.open(), entry.name)) {
        table += row(fmt::format("{}:{}", entry.name, index++), describe(facts));
      }
    } catch (const Failure& error) {
      table += row(entry.name, error.what());
    }
  }
  return table;
}

}  // namespace kzig::runtime::drivers
