// Any bytes must give tokens that follow one another and reach the end of the file.

#include "support/bug.h"
#include "syntax/token.h"
#include "target.h"

using namespace kzig;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text = fuzz::toText(data, size);
  const syntax::TokenList tokens = syntax::tokenize(text);
  invariant(tokens.kinds.back() == syntax::TokenKind::end_of_file,
            "the last token is not the end of the file");
  invariant(tokens.starts.back() <= size, "the file ends past its text");
  for (size_t index = 0; index + 1 < tokens.kinds.size(); ++index) {
    const uint32_t start = tokens.starts[index];
    const uint32_t end = syntax::findTokenEnd(text, start, tokens.kinds[index]);
    invariant(start < end, "a token is empty");
    invariant(end <= tokens.starts[index + 1], "two tokens overlap");
  }
  return 0;
}
