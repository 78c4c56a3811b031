#pragma once

#include <string>

#include "reference/page.h"

namespace kzig::reference {

/// Safe as an element's text and as a quoted attribute.
std::string escapeHtml(std::string_view text);

/// One file that needs no other: page.html, filled in.
std::string writeHtml(const Page& page);

}  // namespace kzig::reference
