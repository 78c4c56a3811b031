#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"
#include "support/process.h"

namespace kzig::reference {

/// The name that every example has on the page.
inline constexpr std::string_view kExampleFile = "example.zig";

struct Outcome {
  ExitStatus status;
  /// Standard output and standard error, in the order that they were written.
  std::string output;
};

/// Runs a program in `folder`, with no input, and waits for it. Several threads may do so at once.
Outcome capture(const std::string& folder, const std::vector<std::string>& command);

/// The temporary folder in which examples are built.
class Workshop {
 public:
  const std::string& path() const { return root_.path(); }

  /// Writes the example into a folder of its own, which is named after `origin`, and returns that.
  std::string addExample(std::string_view source, std::string_view origin) const;

  /// Runs this kzig in `folder`. It leaves nothing of the example in the user's cache, and its output names
  /// files of the libraries as if those lay in `lib`.
  Outcome kzig(const std::string& folder, std::vector<std::string> arguments) const;

 private:
  TemporaryDirectory root_;
};

}  // namespace kzig::reference
