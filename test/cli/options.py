"""`-DNAME=VALUE` and `gpu.option`. The errors at a call are in test/cases."""

from shell import Shell

NVIDIA = ("-target", "nvptx64-cuda")
KERNEL = """\
const gpu = @import("gpu");

export fn fill(out: *u32) callconv(.kernel) void {
    const row: [gpu.option(u32, "tile", 32)]u8 = undefined;
    out.* = 1000 + row.len;
}

test "the tile" {
    try @import("std").testing.expectEqual(48, gpu.option(u32, "tile", 32));
}
"""
LAUNCH = ("launch", "k.zig", "fill", "--groups", "1", "--group-size", "1", "out=zeros:1")


def test_a_launch_takes_the_flag_or_the_default(shell: Shell) -> None:
    shell.write("k.zig", KERNEL)
    assert "[1032]" in shell.kzig(*LAUNCH).stdout
    assert "[1048]" in shell.kzig(*LAUNCH, "-Dtile=48").stdout
    assert "[1048]" in shell.kzig(*LAUNCH, "-D", "tile=48", "-Dtile=48").stdout


def test_tests_on_a_gpu_take_the_flag(shell: Shell) -> None:
    shell.write("k.zig", KERNEL)
    shell.kzig("test", "k.zig", *NVIDIA, "-Dtile=48")


def test_the_cache_tells_values_apart(shell: Shell) -> None:
    shell.write("k.zig", KERNEL)
    for tile in (48, 64, 48):
        shell.kzig("build-obj", "k.zig", *NVIDIA, "-O", "fast", "--cache-dir", "cache", f"-Dtile={tile}")
        assert b"%d;" % (1000 + tile) in shell.read("k.ptx")


def test_a_string_is_never_read_as_source(shell: Shell) -> None:
    shell.write("log.zig", 'comptime { @compileError(@import("gpu").option([]const u8, "text", "") ++ "|"); }\n')
    for text in ("", "a=b", '"; const é = "\\n{s}', "null"):
        assert f"error: {text}|\n" in shell.kzig("build-obj", "log.zig", f"-Dtext={text}", status=1).stderr


def test_flags_that_are_refused(shell: Shell) -> None:
    shell.write("k.zig", KERNEL)
    for flags, message in {
        "-Dtlie=4": "'-Dtlie=4' has no effect: no call of 'gpu.option' reads 'tlie' (did you mean 'tile'?)",
        "-Dtile=4 -Dstages": "'-Dstages=true' has no effect: no call of 'gpu.option' reads 'stages'",
        "-Dtile=4 -Dtile=8": "'-Dtile' is given twice, as '4' and as '8'",
        "-D=4": "expected NAME=VALUE after '-D', found '=4'",
        "-D": "expected NAME=VALUE after '-D'",
    }.items():
        shell.says(message, "build-obj", "k.zig", *NVIDIA, *flags.split())
