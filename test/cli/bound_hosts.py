"""What hosts get for DXIL and WGSL: the header, the example for Direct3D, and the files of `-femit-js`."""

import json
import os
import shutil

from harness import ROOT
from shell import Shell

EXAMPLES = ROOT / "doc/examples"
MINGW = "x86_64-w64-mingw32-gcc"

KERNELS = """
export var calls: u8 = 3;
export fn k(near: u8, x: []const f32, group_counts: u16, y: ?*f32, last: u8) callconv(.kernel) void {
    y.?.* = x[near + group_counts + last + calls];
    calls += 1;
}
export fn bare() callconv(.kernel) void {}
"""
HOST = """
#include <stdio.h>
#include "k.h"
int main(void) {
  k_k_parameters parameters = {.x = KZIG_POINTER(k_k_x_BINDING, 12), .group_counts = {7, 8, 9}};
  printf("%zu %d %zu\\n", sizeof parameters, k_k_UNIFORM_BYTES, offsetof(k_k_parameters, group_counts));
  printf("%d %d %d %d\\n", k_k_x_BINDING, k_k_y_BINDING, k_k_GLOBALS_BINDING, k_k_BUFFER_COUNT);
  printf("%llx %s %d\\n", (unsigned long long)parameters.x, k_k_ENTRY_POINT, k_k_GROUP_SIZE_X);
  printf("%d %d\\n", k_globals_content[k_calls_OFFSET], k_kzig_status_OFFSET);
#ifdef k_bare_NAME
  printf("%zu %d %d %d\\n", sizeof(k_bare_parameters), k_bare_GLOBALS_BINDING, k_k_x_IS_READ_ONLY, k_k_y_IS_READ_ONLY);
#endif
}
"""


def printed_by_host(shell: Shell, *flags: str) -> list[str]:
    shell.write("k.zig", KERNELS)
    shell.write("host.c", HOST)
    shell.kzig("build-obj", "k.zig", *flags, "--group-size", "32", "-femit-h", "-femit-kernel-info=k.json")
    shell.run("clang-22", "-fsyntax-only", "-Werror", "-pedantic", "-xc++", "-std=c++11", "k.h")
    shell.run("clang-22", "-Werror", "-pedantic", "-std=c11", "host.c", "-o", "host")
    offsets = {each["name"]: each["offset"] for each in json.loads(shell.read("k.json"))["globals_block"]["variables"]}
    lines = shell.run("./host").stdout.splitlines()
    assert lines[:4] == ["64 64 48", "1 2 3 3", "10000000c k 32", f"3 {offsets['kzig_status']}"], lines
    return lines[4:]


def test_the_header_for_wgsl(shell: Shell) -> None:
    assert printed_by_host(shell, "-target", "wgsl-webgpu") == ["16 1 1 0"]


def test_the_header_for_dxil(shell: Shell) -> None:
    assert printed_by_host(shell, "-target", "dxil-direct3d", "--kernel", "k") == []
    # windows.h defines `near` as nothing.
    assert b" near_;" in shell.read("k.h")


def test_the_example_for_direct3d_compiles(shell: Shell) -> None:
    if shutil.which(MINGW) is None:
        assert os.environ.get("CI") != "true", f"{MINGW} is not installed"
        print(f"SKIPPED the example for Direct3D: {MINGW} is not installed")
        return
    for mode in ("debug", "fast"):
        flags = ("-target", "dxil-direct3d", "-O", mode, "--kernel", "saxpy", "--group-size", "64", "-femit-h")
        shell.kzig("build-obj", str(EXAMPLES / "saxpy.zig"), *flags)
        assert (b"saxpy_kzig_status_OFFSET" in shell.read("saxpy.h")) == (mode == "debug")
        source = EXAMPLES / "host/direct3d_saxpy.c"
        shell.run(MINGW, "-Wall", "-Wextra", "-Werror", "-I.", source, "-ld3d12", "-o", "saxpy.exe")


def test_a_script_has_only_the_parts_that_it_needs(shell: Shell) -> None:
    def script_of(body: str) -> bytes:
        shell.write("k.zig", f'export fn k(x: *f32) callconv(.kernel) void {{ {body}; }}\nconst gpu = @import("gpu");')
        shell.kzig("build-obj", "k.zig", "-target", "wgsl-webgpu", "-O", "fast", "--group-size", "1", "-femit-js=k.mjs")
        return shell.read("k.mjs")

    parts = (b"class Listener", b"function formatMessage", b"function formatFloat")
    for body, count in {"x.* = 1": 0, 'gpu.print("{*}", .{x})': 2, 'gpu.print("{}", .{x.*})': 3}.items():
        script = script_of(body)
        assert [part for part in parts if part in script] == list(parts[:count]), body
    assert shell.files() == ["k.d.mts", "k.mjs", "k.wgsl", "k.zig"]
