"""Programs, libraries and tests for the host."""

import re

from shell import Shell

# With this root, a program leaves out most of std and compiles in a moment.
SMALL_ROOT = """
const std = @import("std");
pub const panic = std.debug.no_panic;
pub const std_options_debug_threaded_io = null;
pub const std_options: std.Options = .{
    .enable_segfault_handler = false,
    .signal_stack_size = null,
    .unexpected_error_tracing = false,
};
"""
ECHO = """
pub fn main(init: std.process.Init.Minimal) u8 {
    for (init.args.vector[1..]) |word| _ = std.os.linux.write(1, word, std.mem.len(word));
    return 3;
}
"""
LIBRARY = "export fn triple(x: u8) u8 { return x *% 3; }\n"
CALLER = "extern fn triple(x: u8) u8;\npub fn main() u8 { return triple(5); }\n"
TESTS = 'test "good one" {}\ntest "good two" {}\ntest "bad" { return error.Bad; }\n'
COUNTING_RUNNER = 'pub fn main() u8 { return @intCast(@import("builtin").test_functions.len); }\n'


def test_run_passes_arguments_and_status_and_leaves_nothing(shell: Shell) -> None:
    shell.write("echo.zig", SMALL_ROOT + ECHO)
    assert shell.kzig("run", "echo.zig", "--", "--help", " $HOME", status=3).stdout == "--help $HOME"
    assert shell.files() == ["echo.zig"]


def test_build_exe(shell: Shell) -> None:
    shell.write("echo.zig", SMALL_ROOT + ECHO)
    for flags in ([], ["-fPIE"], ["-lc"], ["-O", "small"]):
        shell.kzig("build-exe", "echo.zig", *flags)
        assert shell.run("./echo", "hi", status=3).stdout == "hi"


def test_objects_and_libraries_link(shell: Shell) -> None:
    shell.write("maths.zig", SMALL_ROOT + LIBRARY)
    shell.write("main.zig", SMALL_ROOT + CALLER)
    shell.refuses("build-exe", "main.zig", saying="linking failed: undefined symbol: triple")
    shell.kzig("build-obj", "maths.zig")
    shell.kzig("run", "main.zig", "maths.o", status=15)
    shell.kzig("build-lib", "maths.zig")
    shell.kzig("run", "main.zig", "libmaths.a", status=15)
    shell.kzig("build-lib", "-dynamic", "maths.zig")
    shell.kzig("build-exe", "main.zig", "-lc", "-L.", "-lmaths")
    shell.run("env", "LD_LIBRARY_PATH=.", "./main", status=15)


def test_what_a_target_cannot_link(shell: Shell) -> None:
    shell.write("maths.zig", SMALL_ROOT + LIBRARY)
    for flags, message in {
        "-target wasm32-freestanding": "wasm32 has no shared libraries, C library or position-independent executables",
        "-target aarch64-linux-gnu -lc": "kzig links only this machine's glibc; "
        "use the target 'x86_64-linux-gnu' with '-lc'",
    }.items():
        shell.says(message, "build-lib", "-dynamic", "maths.zig", "-O", "small", "-fno-compiler-rt", *flags.split())


def test_filters_choose_the_tests(shell: Shell) -> None:
    shell.write("t.zig", TESTS)
    stderr = shell.kzig("test", "t.zig", "--test-filter", "good").stderr
    assert re.findall(r"(?m)^\d/2 (.*)\.\.\.OK$", stderr) == ["t.test.good one", "t.test.good two"]
    shell.refuses("test", "t.zig", saying="the following test command failed with exit code 1:")


def test_a_custom_runner_and_command(shell: Shell) -> None:
    shell.write("t.zig", TESTS)
    shell.write("runner.zig", SMALL_ROOT + COUNTING_RUNNER)
    test = ("test", "t.zig", "--test-runner", "runner.zig")
    shell.refuses(*test, saying="failed with exit code 3")
    assert shell.kzig(*test, "--test-cmd", "basename", "--test-cmd-bin").stdout == "test\n"
    shell.kzig(*test, "--test-no-exec", "-femit-bin=kept")
    shell.run("./kept", status=3)


def test_compiler_rt_is_kept_in_the_global_cache(shell: Shell) -> None:
    shell.write("echo.zig", SMALL_ROOT + ECHO)

    def build(name: str) -> list[int]:
        """Returns which files the global cache then holds."""
        shell.kzig("build-exe", "echo.zig", "--name", name, "--cache-dir", "local", "--global-cache-dir", "global")
        shell.run(f"./{name}", status=3)
        return [path.stat().st_ino for path in shell.folder.glob("global/results/*/*")]

    first = build("first")
    assert len(first) == 1 and build("second") == first
