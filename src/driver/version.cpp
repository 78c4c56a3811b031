#include "driver/version.h"

namespace kzig::driver {

std::string_view kzigVersion() { return KZIG_VERSION; }

}  // namespace kzig::driver
