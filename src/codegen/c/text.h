#pragma once

/// C as text.
///
/// An expression is a string that may stand as the operand of any unary or binary operator, and as one
/// argument of a macro, so all but the simplest come in parentheses.

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace kzig::codegen::c {

using Expression = std::string;

/// Without the parentheses that enclose all of it, for where it stands alone.
std::string_view bare(std::string_view expression);

/// A readable identifier from any bytes. `suffix` ends in a number that makes it unique, and keeps it apart
/// from keywords and from the support header's names.
std::string identifier(std::string_view name, std::string_view suffix);

/// With its quotes. A long one is split over lines.
std::string stringLiteral(std::string_view bytes);

/// Lines of statements, indented by the braces around them.
class Writer {
 public:
  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    addLine(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  /// Writes `head {` and indents what follows.
  void open(std::string_view head = {});
  void close();
  uint32_t depth() const { return depth_; }

  size_t position() const { return text_.size(); }
  /// Puts a label at an earlier position, which is inside the same braces.
  void insertLabel(size_t position, std::string_view label);
  /// Removes the last line if it is `statement` and is inside the same braces.
  bool retract(std::string_view statement);

  const std::string& text() const { return text_; }

 private:
  void addLine(std::string_view statement);

  std::string text_;
  uint32_t depth_ = 1;
};

}  // namespace kzig::codegen::c
