#pragma once

#include <string>

namespace kzig::cli {

/// kzig(1) in roff, with every command and flag of the tables.
std::string manPage();

}  // namespace kzig::cli
