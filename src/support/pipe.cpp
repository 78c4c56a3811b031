#include "support/pipe.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <future>

#include "support/failure.h"
#include "support/files.h"

namespace kzig {
namespace {

class PipeEnd {
 public:
  explicit PipeEnd(int descriptor) : descriptor_(descriptor) {}
  PipeEnd(const PipeEnd&) = delete;
  PipeEnd& operator=(const PipeEnd&) = delete;
  ~PipeEnd() { close(descriptor_); }

  std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

 private:
  int descriptor_;
};

}  // namespace

std::string captureOutput(const std::function<void(const std::string& path)>& write) {
  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw systemFailure(fmt::format("unable to make a pipe: {}", std::strerror(errno)));
  const PipeEnd reading(ends[0]);
  std::future<std::string> output;
  {
    // The reader comes to the end once this is closed, which also happens if `write` throws.
    const PipeEnd writing(ends[1]);
    output = std::async(std::launch::async, readFile, reading.path(), UINT64_MAX);
    write(writing.path());
  }
  return output.get();
}

}  // namespace kzig
