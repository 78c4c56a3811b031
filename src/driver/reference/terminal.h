#pragma once

#include <string>

#include "driver/reference/page.h"

namespace kzig::driver::reference {

struct TerminalOptions {
  bool color = false;
  bool showsStages = false;
};

std::string entriesForTerminal(const Page& page, const TerminalOptions& options);

/// The names of the entries, by topic.
std::string indexForTerminal(const Page& page, const TerminalOptions& options);

}  // namespace kzig::driver::reference
