"""The stack of an item: how much a kernel needs, and what the simulator refuses."""

import json
import re

from harness import ptxas
from shell import Shell

ONE = ("--groups", "1", "--group-size", "1")
CHIPS = {
    "sm_90": ("build-obj", "-target", "nvptx64-cuda", "-mcpu", "sm_90"),
    "gfx1100": ("build-obj", "-target", "amdgcn-amdhsa", "-mcpu", "gfx1100"),
}
RECURSIVE = """
fn descend(depth: u32, last: *volatile u32) u32 {
    if (depth == 0) return 0;
    const below = descend(depth - 1, last);
    last.* = below + depth;
    return below + 1;
}
export fn k(depth: u32, out: *u32) callconv(.kernel) void { out.* = descend(depth, out); }
"""
INDIRECT = """
fn large(at: u32) u32 {
    var words: [1000]u32 = undefined;
    const cells: *volatile [1000]u32 = &words;
    cells[at] = at + 1;
    return cells[at];
}
fn small(at: u32) u32 { return at; }
export var table = [2]*const fn (u32) callconv(.c) u32{ wrapped, unwrapped };
fn wrapped(at: u32) callconv(.c) u32 { return @call(.never_inline, large, .{at}); }
fn unwrapped(at: u32) callconv(.c) u32 { return small(at); }
export fn k(at: u32, out: *u32) callconv(.kernel) void { out.* = table[at & 1](at); }
export fn plain(out: *u32) callconv(.kernel) void { out.* = 1; }
"""


def stack_bytes(shell: Shell, *build: str) -> dict[str, int | None]:
    shell.kzig(*build, "k.zig", "-fno-emit-bin", "-femit-kernel-info=k.json", "-femit-h=k.h")
    return {kernel["name"]: kernel["stack_bytes"] for kernel in json.loads(shell.read("k.json"))["kernels"]}


def test_calls_through_pointers_count(shell: Shell) -> None:
    shell.write("k.zig", INDIRECT)
    for chip, build in CHIPS.items():
        for mode in ("debug", "fast"):
            needs = stack_bytes(shell, *build, "-O", mode)
            need = needs["k"] or 0
            assert 4000 <= need < 4500 and needs["plain"] == 0, needs
            assert f"#define k_k_STACK_BYTES {need}\n" in shell.read("k.h").decode()
            launch = ("launch", "k.zig", "k", *ONE, "-mcpu", chip, "-O", mode, "at=2", "out=zeros:1", "--stack")
            assert shell.kzig(*launch, str(need)).stdout == "out: uint32[1] = [3]\n"
            shell.says(f"'--stack 3999' is too little; the kernel needs {need} bytes", *launch, "3999")


def test_recursion_has_no_bound(shell: Shell) -> None:
    shell.write("k.zig", RECURSIVE + "export fn plain(out: *u32) callconv(.kernel) void { out.* = 1; }")
    for build in (*CHIPS.values(), ("build-obj", "-target", "spirv64-vulkan")):
        assert stack_bytes(shell, *build) == {"k": None, "plain": 0}
        assert "k_k_STACK_BYTES" not in shell.read("k.h").decode()


def test_overflow_names_the_flag(shell: Shell) -> None:
    shell.write("k.zig", RECURSIVE)
    for target in (("-mcpu", "sm_90"), ("-mcpu", "gfx942"), ("-target", "spirv64-vulkan")):
        for mode in ("debug", "fast"):
            launch = ("launch", "k.zig", "k", *ONE, *target, "-O", mode, "out=zeros:1")
            assert shell.kzig(*launch, "depth=50").stdout == "out: uint32[1] = [50]\n"
            shell.refuses(*launch, "depth=700", saying="overflowed its stack of 16384 bytes; '--stack' gives it more")
            assert shell.kzig(*launch, "depth=700", "--stack", "131000").stdout == "out: uint32[1] = [700]\n"
    shell.says(
        "'--stack 600000' is too much; sm_90 allows 524288", *launch[:7], "depth=1", "out=zeros:1", "--stack", "600000"
    )


def real_frame(shell: Shell, chip: str, mode: str) -> int:
    shell.kzig(*CHIPS[chip], "k.zig", "-O", mode, "-fno-emit-bin", "-femit-asm=k.s")
    if chip == "sm_90":
        report = shell.run(ptxas(), "-v", "-arch=sm_90", "k.s", "-o", "k.cubin").stderr
        return int(re.findall(r"descend\s+(\d+) bytes stack frame", report)[0])
    return int(re.findall(r"descend\W*\.private_seg_size, (\d+)", shell.read("k.s").decode())[0])


def test_the_simulator_allows_no_more_depth_than_the_chip(shell: Shell) -> None:
    shell.write("k.zig", RECURSIVE)
    for chip in CHIPS:
        for mode in ("debug", "fast"):
            stack = str(100 * real_frame(shell, chip, mode))
            launch = ("launch", "k.zig", "k", *ONE, "-mcpu", chip, "-O", mode, "out=zeros:1", "--stack", stack)
            shell.refuses(*launch, "depth=100", saying="overflowed its stack")
            shell.kzig(*launch, "depth=40")


def test_a_frame_that_no_chip_has_room_for(shell: Shell) -> None:
    shell.write("k.zig", INDIRECT.replace("1000", "150_000"))
    for (chip, build), limit in zip(CHIPS.items(), (524288, 262136), strict=True):
        message = rf"kernel needs 6\d+ bytes of stack, but {chip} allows {limit}"
        for mode in ("debug", "fast"):
            shell.refuses(
                "launch", "k.zig", "k", *ONE, "-mcpu", chip, "-O", mode, "at=2", "out=zeros:1", saying=message
            )
        shell.refuses(*build, "k.zig", saying=f"(but {chip} allows|exceeds limit) \\(?{limit}")
