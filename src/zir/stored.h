#pragma once

/// A file's ZIR as bytes, for the same build of kzig to load. A compilation uses a small part of each library
/// file that it opens, so a routine is decoded, and its names are interned, only when it is first walked.

#include <memory>
#include <string>

#include "support/shared_bytes.h"
#include "zir/zir.h"

namespace kzig::zir {

std::string store(const File& file);

/// `bytes` must be what `store` made of this tree's ZIR. The tree and the names must outlive the result.
std::unique_ptr<File> load(SharedBytes bytes, const syntax::Tree& tree, NameTable& names);

}  // namespace kzig::zir
