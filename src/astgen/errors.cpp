#include "astgen/errors.h"

namespace kzig::astgen {

Errors& Errors::add(SourceSpan where, std::string message) {
  diagnostics_.emplace_back(where, std::move(message));
  return *this;
}

Errors& Errors::addNote(SourceSpan where, std::string message) {
  diagnostics_.back().notes.emplace_back(where, std::move(message));
  return *this;
}

}  // namespace kzig::astgen
