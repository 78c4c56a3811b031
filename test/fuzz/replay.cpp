// Stands in for libFuzzer in an ordinary build: runs a target once on each file that is named.

#include <cstdio>
#include <span>

#include "support/files.h"
#include "target.h"

int main(int count, char** words) {
  for (const char* path : std::span(words, count).subspan(1)) {
    std::fprintf(stderr, "%s\n", path);
    const std::string bytes = kzig::readFile(path);
    LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }
  return 0;
}
