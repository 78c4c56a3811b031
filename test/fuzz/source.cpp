#include "source.h"

#include "support/bug.h"
#include "support/stack.h"

namespace kzig::fuzz {
namespace {

void checkSpan(const SourceSpan& span) {
  if (span.file == nullptr) return;
  invariant(span.begin <= span.caret && span.caret <= span.file->text().size(),
            "a message points outside its file");
}

}  // namespace

void limitStack() {
  constexpr uintptr_t kRoom = uintptr_t{4} << 20;
  stack_detail::lowWaterMark = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kRoom;
}

void checkDiagnostics(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    checkSpan(diagnostic.where);
    for (const Note& note : diagnostic.notes) checkSpan(note.where);
    render(diagnostic, {});
  }
}

}  // namespace kzig::fuzz
