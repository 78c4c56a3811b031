#pragma once

#include <string>

#include "driver/reference/page.h"

namespace kzig::driver::reference {

/// One file that needs no other: page.html, filled in.
std::string writeHtml(const Page& page);

}  // namespace kzig::driver::reference
