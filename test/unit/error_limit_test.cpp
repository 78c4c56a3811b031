#include "support/error_limit.h"

#include <catch2/catch.hpp>

namespace kzig {
namespace {

TEST_CASE("errors up to the limit are all kept") {
  std::vector<Diagnostic> errors(kMaxErrors, {{}, "bad"});
  limitErrors(errors);
  CHECK(errors.size() == kMaxErrors);
  CHECK(errors.back().message == "bad");
}

TEST_CASE("errors and notes past the limit give way to one that says so") {
  std::vector<Diagnostic> errors(2 * kMaxErrors, {{}, "bad"});
  errors.front().notes.assign(2 * kMaxErrors, {{}, "also"});
  limitErrors(errors);
  CHECK(errors.size() == kMaxErrors + 1);
  CHECK(errors.back().message == "too many errors; only the first 1000 are shown");
  CHECK(errors.front().notes.size() == kMaxErrors + 1);
  CHECK(errors.front().notes.back().message == "too many notes; only the first 1000 are shown");
}

}  // namespace
}  // namespace kzig
