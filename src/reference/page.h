#pragma once

/// The builtin reference as data. Its sources and the finished page have the same form, but for the commands
/// of the first, which become their output in the second.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kzig::reference {

/// A run of prose.
struct Span {
  std::string text;
  bool isCode = false;
};

struct Block {
  enum class Kind : uint8_t {
    paragraph,
    /// One item of a list.
    item,
    code,
    /// A line of the sources that says what to do with the example before it.
    command,
  };

  Kind kind;
  /// Of a paragraph or item.
  std::vector<Span> prose = {};
  /// Of a command; or of code, where each line ends in a newline.
  std::string text = {};
  /// Of code: `zig`, `console`, or empty.
  std::string language = {};
  /// Code that has a title is a listing of one stage of the compiler, and is shown only on request.
  std::string title = {};
  /// The file and line, for messages.
  std::string origin = {};
};

/// What the page says of one builtin, such as `@sizeOf`, or one name of `gpu`, such as `gpu.barrier`. It
/// starts with the signature and a paragraph that names the targets.
struct Entry {
  std::string name;
  std::string origin;
  std::vector<Block> blocks = {};
};

struct Topic {
  std::string title;
  std::vector<Block> introduction = {};
  std::vector<Entry> entries = {};
};

struct Page {
  std::string title;
  std::vector<Block> introduction;
  std::vector<Topic> topics;
};

/// In the order of the page.
std::vector<Entry*> entriesOf(Page& page);
std::vector<std::string_view> entryNames(const Page& page);

/// Drops the entries that are not in `names`, and the topics that then have none.
void keepOnly(Page& page, const std::vector<std::string>& names);

/// The lines of a text, without their endings.
std::vector<std::string_view> linesOf(std::string_view text);

}  // namespace kzig::reference
