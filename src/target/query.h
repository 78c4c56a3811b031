#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "target/target.h"

namespace kzig {

/// The processor that kzig runs on, in LLVM's words.
struct HostCpu {
  std::string name;
  /// Such as `+avx2,-avx512f`.
  std::string features;
};

/// What the user asked for.
struct TargetQuery {
  /// The value of `-target`; empty for the host.
  std::string triple = {};
  /// The value of `-mcpu`: a chip, `baseline` or `native`, then any number of `+feature` and `-feature`.
  std::string cpu = {};
  /// The system's C library is glibc, so linking it changes the default ABI.
  bool linksLibc = false;
};

/// Throws a `Failure` that lists the choices. `detectHost` is called only if the chip is the host's.
Target resolveTarget(const TargetQuery& query, HostCpu (*detectHost)() = nullptr);

/// The values of `-target`, as ARCH-OS.
std::vector<std::string_view> platformNames();

/// What can follow a `+` or `-` in `-mcpu`.
std::vector<std::string_view> featureNames(Arch arch);

/// The chips of the architecture that a value of `-target` names; if it names none, those of all.
std::vector<std::string_view> chipsFor(std::string_view triple);

/// The values of `-mcpu` that kzig compiles for, oldest first within a naming scheme.
std::vector<std::string_view> supportedChips(Arch arch);

}  // namespace kzig
