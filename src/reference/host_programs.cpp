#include "reference/host_programs.h"

#include <fmt/core.h>

#include "support/failure.h"

namespace kzig::reference {
namespace {

/// A panic prints its message as usual, but no stack trace, which would show this file and its addresses.
constexpr std::string_view kRootStart = R"(const std = @import("std");

pub const panic = std.debug.FullPanic(struct {
    fn report(message: []const u8, _: ?usize) noreturn {
        std.debug.print("panic: {s}\n", .{message});
        std.process.exit(1);
    }
}.report);

pub fn main(init: std.process.Init.Minimal) !void {
    const wanted = std.mem.span(init.args.vector[1]);
)";

}  // namespace

Outcome HostPrograms::build() const {
  // The baseline chip makes the output the same on every machine.
  std::vector<std::string> arguments = {"build-exe", "-target", "x86_64-linux", "-femit-bin=examples"};
  std::vector<std::string> modules = {"-Mroot=root.zig"};
  std::string root(kRootStart);
  for (const std::string& folder : folders_) {
    // As a module's root, an example has the same names in `@typeName` and `@src` as when it is run alone.
    const std::string name = fileNameOf(folder);
    arguments.insert(arguments.end(), {"--dep", name});
    modules.push_back(fmt::format("-M{0}={0}/{1}", name, kExampleFile));
    root += fmt::format("    if (std.mem.eql(u8, wanted, \"{0}\")) return @import(\"{0}\").main();\n", name);
  }
  writeFile(joinPath(workshop_.path(), "root.zig"), root + "}\n");
  arguments.insert(arguments.end(), modules.begin(), modules.end());
  return workshop_.kzig(workshop_.path(), std::move(arguments));
}

Outcome HostPrograms::run(const std::string& folder) {
  std::call_once(once_, [&] { built_ = build(); });
  if (!built_.status.succeeded())
    throw Failure("the examples for the host do not compile:\n" + built_.output);
  return capture(folder, {"../examples", fileNameOf(folder)});
}

}  // namespace kzig::reference
