#include "codegen/wgsl/names.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "support/format.h"
#include "support/text.h"

namespace kzig::codegen::wgsl {
namespace {

/// The sections "Keyword Summary" and "Reserved Words" of the specification, and words that it once reserved.
constexpr std::string_view kReserved =
    "alias break case const const_assert continue continuing default diagnostic discard else enable false fn "
    "for if let loop override requires return struct switch true var while "
    "NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become cast "
    "catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept "
    "const_cast consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do "
    "dynamic_cast enum explicit export extends extern external fallthrough filter final finally friend from "
    "fxgroup get goto groupshared highp impl implements import inline instanceof interface layout lowp macro "
    "macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept noinline "
    "nointerpolation non_coherent noncoherent noperspective null nullptr of operator package packoffset "
    "partition pass patch pixelfragment precise precision premerge priv protected pub public readonly ref "
    "regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm "
    "static "
    "static_assert static_cast std subroutine super target template this thread_local throw trait try type "
    "typedef typeid typename typeof union unless unorm unsafe unsized use using varying virtual volatile "
    "wgsl "
    "where with writeonly yield binding_array";

constexpr std::string_view kPredeclared =
    "array atomic bitcast bool f32 i32 u32 vec2u vec3u vec4u private read_write storage uniform workgroup "
    "abs ceil cos countLeadingZeros countOneBits countTrailingZeros exp exp2 floor fma inverseSqrt "
    "log "
    "log2 max min pow reverseBits round select sin sqrt tan trunc "
    "atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad atomicMax atomicMin atomicOr "
    "atomicStore atomicSub atomicXor storageBarrier subgroupBallot subgroupShuffle workgroupBarrier "
    "workgroupUniformLoad";

/// Ranges of code points that all have Unicode's property XID_Start: Latin, Greek, Cyrillic, Hebrew, Arabic,
/// Hiragana, Katakana, Han and Hangul.
constexpr auto kLetters = std::to_array<std::array<char32_t, 2>>({
    {0xc0, 0xd6},
    {0xd8, 0xf6},
    {0xf8, 0x2c1},
    {0x38e, 0x3a1},
    {0x3a3, 0x3f5},
    {0x3f7, 0x481},
    {0x5d0, 0x5ea},
    {0x620, 0x64a},
    {0x3041, 0x3096},
    {0x30a1, 0x30fa},
    {0x30fc, 0x30ff},
    {0x4e00, 0x9fff},
    {0xac00, 0xd7a3},
});

std::unordered_set<std::string_view> wordsOf(std::string_view list) {
  std::unordered_set<std::string_view> words;
  for (size_t start = 0; start < list.size();) {
    const size_t end = std::min(list.find(' ', start), list.size());
    words.insert(list.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

bool isReserved(std::string_view name) {
  static const std::unordered_set<std::string_view> kWords = wordsOf(kReserved);
  return kWords.contains(name);
}

/// The bytes of the first character if an identifier may hold it, and otherwise 0.
size_t identifierBytes(std::string_view text) {
  if (isWordByte(text.front())) return 1;
  const auto lead = static_cast<uint8_t>(text.front());
  const size_t length = lead >> 5U == 0b110 ? 2 : lead >> 4U == 0b1110 ? 3 : 0;
  if (length == 0 || length > text.size()) return 0;
  char32_t point = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (static_cast<uint8_t>(byte) >> 6U != 0b10) return 0;
    point = point << 6U | (byte & 0x3f);
  }
  const bool isOverlong = length == 3 && point < 0x800;
  const auto holds = [&](const auto& range) { return point >= range[0] && point <= range[1]; };
  return !isOverlong && std::ranges::any_of(kLetters, holds) ? length : 0;
}

/// The longest start of `text` that holds only the characters of identifiers.
std::string_view leadingWord(std::string_view text) {
  size_t length = 0;
  while (length < text.size()) {
    const size_t bytes = identifierBytes(text.substr(length));
    if (bytes == 0) break;
    length += bytes;
  }
  return text.substr(0, length);
}

/// Something of an identifier's form, though it may be reserved.
std::string sanitize(std::string_view wish) {
  std::string result;
  while (!wish.empty()) {
    const std::string_view word = leadingWord(wish);
    if (!word.empty() && !result.empty()) result += '_';
    result += word;
    wish.remove_prefix(std::max<size_t>(word.size(), 1));
  }
  if (result.starts_with("__")) result.erase(0, result.find_first_not_of('_'));
  if (result.empty() || result == "_") return "unnamed";
  return isDigit(result.front()) ? "_" + result : result;
}

}  // namespace

bool isIdentifier(std::string_view name) { return sanitize(name) == name && !isReserved(name); }

bool isPredeclared(std::string_view name) {
  static const std::unordered_set<std::string_view> kWords = wordsOf(kPredeclared);
  return kWords.contains(name);
}

std::string replaceIdentifiers(std::string_view code,
                               const std::function<std::string(std::string_view)>& replace) {
  std::string result;
  while (!code.empty()) {
    std::string_view token = leadingWord(code);
    if (!token.empty() && !isDigit(token.front()) && !result.ends_with('.')) {
      result += replace(token);
    } else {
      if (token.empty()) token = code.substr(0, code.starts_with("//") ? code.find('\n') : 1);
      result += token;
    }
    code.remove_prefix(token.size());
  }
  return result;
}

std::string Scope::declare(std::string_view wish) {
  const std::string stem = sanitize(wish);
  std::string identifier = stem;
  while (has(identifier) || isReserved(identifier) || isPredeclared(identifier))
    identifier = fmt::format("{}_{}", stem, ++suffixes_[stem]);
  reserve(identifier);
  return identifier;
}

}  // namespace kzig::codegen::wgsl
