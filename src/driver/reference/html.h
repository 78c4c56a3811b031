#pragma once

#include <string>

#include "driver/reference/page.h"

namespace kzig::driver::reference {

/// Safe as an element's text and as a quoted attribute.
std::string escapeHtml(std::string_view text);

/// One file that needs no other: page.html, filled in.
std::string writeHtml(const Page& page);

}  // namespace kzig::driver::reference
