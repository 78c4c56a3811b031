#pragma once

/// The part of Python's literal syntax in which a `.npy` file describes itself.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kzig::arrays {

struct PythonLiteral {
  enum class Kind : uint8_t {
    string,
    /// A number, `True`, `False` or `None`.
    word,
    tuple,
    list,
    /// Its items are keys and values in turn.
    dictionary,
  };

  Kind kind = Kind::word;
  /// The whole literal as it was written.
  std::string_view spelling = {};
  std::vector<PythonLiteral> items;

  /// What stands between a string's quotes, with any escapes still in it.
  std::string_view content() const { return spelling.substr(1, spelling.size() - 2); }
  /// The value of a string, in UTF-8.
  std::string text() const;
  /// Null if this is no dictionary or lacks the key.
  const PythonLiteral* find(std::string_view key) const;
};

/// None unless `text` is one literal amid white space. The result points into `text`.
std::optional<PythonLiteral> parsePythonLiteral(std::string_view text);

/// A literal for a string. Bytes that are not UTF-8 become the characters of their numbers.
std::string quotePython(std::string_view text);

}  // namespace kzig::arrays
