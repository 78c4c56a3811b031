#pragma once

namespace kzig {

/// kzig's own release, as opposed to that of the language.
const char* kzigVersion();

}  // namespace kzig
