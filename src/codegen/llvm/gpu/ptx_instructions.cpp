/// After the "PTX ISA Notes" of NVIDIA's manual. test/cli/ptx_versions.py compares them with ptxas.

#include "codegen/llvm/gpu/ptx_instructions.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "support/split_join.h"
#include "support/text.h"

namespace kzig::codegen {
namespace {

/// What a version brought to chips that older ones know too.
struct Release {
  uint32_t version;
  /// Patterns, between commas. Each is how an instruction starts, or `*` for any, and then modifiers that it
  /// has in any order. A part that ends in `:` or `_` may go on.
  std::string_view patterns;
  /// If not 0, this holds only for that generation of chips.
  uint32_t generation = 0;
};

constexpr auto kReleases = std::to_array<Release>({
    {64, "mma"},
    {65, "mma m16n8k8, mma m8n8k16, mma m8n8k32, ldmatrix, cvt.pack, abs f16, abs f16x2"},
    {70, "tanh, ex2 f16, ex2 f16x2, mma b1"},
    {71, "mma.sp, mma and, wmma and, mbarrier parity, cvt f32.bf16"},
    {72, "* xorsign"},
    {73, "alloca, stacksave, stackrestore"},
    {74, "* L1::, * L2::, createpolicy, applypriority, discard"},
    {75, "fence.proxy, membar.proxy"},
    {76, "bmsk, szext, %reserved_smem_"},
    {77, "cvta param, isspacep param"},
    {78, "* shared::, bar.cta, barrier.cta, movmatrix"},
    {80,
     "elect, cp.async.bulk, cp.reduce, fence.mbarrier_init, fence.proxy.async, mbarrier expect_tx, "
     "mbarrier complete_tx, mbarrier acquire, mbarrier release, mbarrier cta, mbarrier cluster, "
     "mbarrier shared::cluster, barrier.cluster acquire, barrier.cluster release, "
     "barrier.cluster relaxed, * s16x2, * u16x2, min relu, max relu, prefetch tensormap, "
     "prefetch const, prefetch param, %current_graph_exec"},
    {81,
     "multimem, st.async, red.async, atom v2, atom v4, atom v8, red v2, red v4, red v8, "
     "cvt satfinite f16.f32, cvt satfinite bf16.f32, cvt satfinite f16x2.f32, "
     "cvt satfinite bf16x2.f32, cvt satfinite tf32, %aggr_smem_size"},
    {82, "* mmio, wgmma sp, lop3 and, lop3 or, multimem acc::f32"},
    {83, "* b128, tensormap, * tensormap::, * param::"},
    {84, "mma e4m3, mma e5m2, * b128 sys, wgmma s8.u8, wgmma u8.s8"},
    {85, "mma.sp::ordered_metadata"},
    {86,
     "mbarrier.arrive relaxed, mbarrier.arrive_drop relaxed, mbarrier.test_wait relaxed, "
     "mbarrier.try_wait relaxed, fence.acquire, fence.release, * sync_restrict::, "
     "cp.async.bulk shared::cta.global"},
    {87,
     "mma m16n8k16 e4m3, mma m16n8k16 e5m2, mma f16.e4m3, mma f16.e5m2, cvt rs, st.async release, "
     "red.async release, tcgen05 kind::mxf4nvf4"},
    {88,
     "ld v8, st v8, ld v4 b64, ld v4 u64, ld v4 s64, ld v4 f64, st v4 b64, st v4 u64, st v4 s64, "
     "st v4 f64, ld L2::evict_, st L2::evict_, tcgen05.ld.red, * block16, * block32"},
    {81, "cvt e4m3x2, cvt e5m2x2", 89},
});

/// `word` has a `.` at each end.
bool matches(std::string_view word, std::string_view pattern) {
  bool isFirst = true;
  for (const std::string_view part : split(pattern, ' ')) {
    if (part.empty()) continue;
    const bool isOpen = part.ends_with(':') || part.ends_with('_');
    const size_t at = part == "*" ? 0 : word.find('.' + std::string(part) + (isOpen ? "" : "."));
    if (at == std::string_view::npos || (isFirst && at != 0)) return false;
    isFirst = false;
  }
  return true;
}

/// The instructions with their modifiers, and other names, outside comments. Each gets a `.` at both ends.
std::set<std::string> wordsOf(std::string_view text) {
  const auto isInWord = [](char byte) { return isWordByte(byte) || byte == '.' || byte == ':'; };
  const auto skipTo = [&](std::string_view end) {
    text.remove_prefix(std::min(text.find(end), text.size()));
  };
  std::set<std::string> words;
  while (!text.empty()) {
    if (text.starts_with("//")) {
      skipTo("\n");
    } else if (text.starts_with("/*")) {
      skipTo("*/");
    } else if (text.starts_with("%[")) {
      skipTo("]");
    } else if (text.starts_with("%%") || (text[0] != '%' && !isInWord(text[0]))) {
      text.remove_prefix(1);
    } else {
      const size_t length = std::find_if_not(text.begin() + 1, text.end(), isInWord) - text.begin();
      words.insert('.' + std::string(text.substr(0, length)) + '.');
      text.remove_prefix(length);
    }
  }
  return words;
}

}  // namespace

uint32_t ptxVersionOfText(std::string_view text, const Target& target) {
  uint32_t version = 0;
  const std::set<std::string> words = wordsOf(text);
  for (const Release& release : kReleases) {
    if (release.generation != 0 && release.generation != target.generation()) continue;
    for (const std::string_view pattern : split(release.patterns, ',')) {
      const auto isMatch = [&](const std::string& word) { return matches(word, pattern); };
      if (std::ranges::any_of(words, isMatch)) version = std::max(version, release.version);
    }
  }
  return version;
}

}  // namespace kzig::codegen
