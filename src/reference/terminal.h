#pragma once

#include <string>

#include "reference/page.h"

namespace kzig::reference {

struct TerminalOptions {
  bool color = false;
  bool showsStages = false;
};

std::string entriesForTerminal(const Page& page, const TerminalOptions& options);

/// The names of the entries, by topic.
std::string indexForTerminal(const Page& page, const TerminalOptions& options);

}  // namespace kzig::reference
