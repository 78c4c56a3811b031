#include "compiler/c_spelling.h"

#include <algorithm>

#include "support/format.h"
#include "support/text.h"

namespace kzig::compiler {
namespace {

/// The keywords of C and C++, and the macros in lower case that compilers and these includes define.
constexpr std::string_view kReserved =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class co_await"
    " co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
    " default delete do double dynamic_cast else enum errno explicit export extern false float for friend"
    " goto if inline int linux long mutable namespace new noexcept not not_eq nullptr offsetof operator or"
    " or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof"
    " static static_assert static_cast struct switch template this thread_local throw true try typedef"
    " typeid typename typeof union unix unsigned using virtual void volatile while xor xor_eq ";

/// Those of windows.h and the headers of COM that are likely names.
constexpr std::string_view kWindowsMacros =
    " cdecl far hyper interface near pascal small FAR IN NEAR OPTIONAL OUT ";

bool lists(std::string_view words, std::string_view word) {
  return words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

}  // namespace

std::string quoteForC(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    const auto code = static_cast<uint8_t>(byte);
    const bool endsTrigraphStart = byte == '?' && quoted.back() == '?';
    if (byte == '"' || byte == '\\' || endsTrigraphStart) quoted += '\\';
    quoted += isControl(byte) || code >= 0x80 ? fmt::format("\\{:03o}", code) : std::string(1, byte);
  }
  return quoted + '"';
}

std::string CScope::claim(std::string_view wanted) {
  std::string base(wanted);
  std::ranges::replace_if(base, [](char byte) { return !isWordByte(byte); }, '_');
  if (base.empty() || isDigit(base[0]) || base[0] == '_') base.insert(0, "z");
  const bool mayBeTaken =
      base.ends_with("_t") || base.ends_with("_MAX") || base.ends_with("_MIN") || base == "NULL";
  if (mayBeTaken || lists(kReserved, base) || (followsWindows_ && lists(kWindowsMacros, base))) base += '_';
  std::string name = base;
  for (int number = 2; !taken_.insert(name).second; ++number) name = fmt::format("{}_{}", base, number);
  return name;
}

}  // namespace kzig::compiler
