#pragma once

/// The small part of Markdown that doc/reference/README.md describes.

#include <string>

#include "reference/page.h"
#include "support/source_file.h"

namespace kzig::reference {

/// Adds a file to the end of `page`. It may be a source, or what `writeMarkdown` gave.
void readMarkdown(const SourceFile& file, Page& page);

std::string writeMarkdown(const Page& page);

/// What stands around a listing and its title.
inline constexpr std::string_view kListingStart = "<details><summary>";
inline constexpr std::string_view kListingTitleEnd = "</summary>";
inline constexpr std::string_view kListingEnd = "</details>";

}  // namespace kzig::reference
