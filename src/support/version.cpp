#include "support/version.h"

namespace kzig {

const char* kzigVersion() { return KZIG_VERSION; }

}  // namespace kzig
