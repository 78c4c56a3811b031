#include "support/files.h"

#include <catch2/catch.hpp>

#include "support/pipe.h"
#include "support/process.h"

namespace kzig {

TEST_CASE("a file is read back as it was written") {
  const TemporaryDirectory directory;
  const std::string bytes("a\0b\r\n", 5);
  writeFile(directory.file("f"), bytes);
  CHECK(readFile(directory.file("f")) == bytes);
  CHECK_THROWS_WITH(readFile(directory.file("f"), 5), Catch::Contains("too large"));
  CHECK_THROWS_WITH(readFile(directory.file("g")), Catch::Contains("/g': No such file"));
}

TEST_CASE("a batch that fails changes nothing") {
  const TemporaryDirectory directory;
  writeFile(directory.file("first"), "old");
  {
    FileBatch batch;
    batch.add(directory.file("first"), "new");
    CHECK_THROWS(batch.add(directory.file("missing/second"), "new"));
  }
  CHECK(readFile(directory.file("first")) == "old");
  CHECK(filesBelow(directory.path()) == std::vector{directory.file("first")});
}

TEST_CASE("output is captured through a path, however much there is") {
  const std::string bytes(size_t{1} << 20, 'x');
  CHECK(captureOutput([&](const std::string& path) {
          writeFile(path, bytes);
          writeFile(path, "end");
        }) == bytes + "end");
  CHECK(captureOutput([](const std::string& /*path*/) {}).empty());
  CHECK_THROWS_WITH(captureOutput([](const std::string& /*path*/) { throw std::runtime_error("no"); }), "no");
}

TEST_CASE("paths are taken apart and put together as text") {
  CHECK(joinPath("a/b", "../c.zig") == "a/c.zig");
  CHECK(joinPath(".", "c.zig") == "c.zig");
  CHECK(joinPath("a", "/c.zig") == "/c.zig");
  CHECK(directoryOf("c.zig") == ".");
  CHECK(stemOf("a/c.d.zig") == "c.d");
}

TEST_CASE("a program's end is reported") {
  CHECK(runProgram({"true"}).succeeded());
  CHECK(toText(runProgram({"sh", "-c", "exit 3"})) == "exit code 3");
  CHECK(toText(runProgram({"sh", "-c", "kill -TERM $$"})) == "signal TERM");
  CHECK_THROWS_WITH(runProgram({"./no such program"}), Catch::Contains("unable to run"));
}

TEST_CASE("the executable knows its build") { CHECK(binaryBuildId().size() >= 8); }

}  // namespace kzig
