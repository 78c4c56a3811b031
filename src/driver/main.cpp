#include <fmt/core.h>

#include "driver/version.h"

int main() { fmt::print("kzig {}\n", kzig::driver::kzigVersion()); }
