"""A module of many kernels is compiled in parts, on all cores, and must come out as one."""

import os
import re

import numpy as np

from harness import ptxas
from shell import Shell

NVIDIA = ("-target", "nvptx64-cuda", "-mcpu", "sm_90", "-O", "safe", "-fstrip")
AMD = ("-target", "amdgcn-amdhsa", "-mcpu", "gfx1100", "-O", "safe")
VULKAN = ("-target", "spirv64-vulkan", "-O", "safe")
KERNEL_COUNT = 100
PAGE_SIZE = 4096

COMMON = """\
const gpu = @import("gpu");
const primes = [_]u32{ 2, 3, 5, 7, 11, 13, 17, 19 };
export var total: u32 = 77;
var calls: u32 = 0;
var tile: [64]u32 addrspace(.shared) = undefined;

noinline fn mix(x: u32) u32 {
    tile[@workItemId(0)] = x + primes[x % 8];
    gpu.barrier();
    return tile[x] + gpu.dynamicShared(u32)[0];
}
"""


def write_module(shell: Shell, last_statement: str = "") -> None:
    kernels = (
        f"export fn k{n}(out: []u32) callconv(.kernel) void {{ out[{n}] = mix(out[0]) + total;"
        f" {'calls += 1; out[1] = calls;' if n % 20 == 19 else ''} }}\n"
        for n in range(KERNEL_COUNT)
    )
    last = f"export fn last() callconv(.kernel) void {{ {last_statement} }}\n"
    shell.write("k.zig", COMMON + "".join(kernels) + last)


def build(shell: Shell, *arguments: str, output: str) -> bytes:
    """Builds on one core and on all, which must give the same bytes."""
    command = (*arguments, "k.zig", "--time-report", f"-femit-bin={output}")
    shell.run("taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), shell.program, *command)
    on_one_core = shell.read(output)
    assert "parallel parts" in shell.kzig(*command).stderr
    assert shell.read(output) == on_one_core
    return on_one_core


def test_parts_of_ptx_are_joined(shell: Shell) -> None:
    write_module(shell)
    text = build(shell, "build-obj", *NVIDIA, "-femit-asm", "-femit-kernel-info", output="k.ptx").decode()
    assert shell.read("k.s").decode() == text
    assert f'"k{KERNEL_COUNT - 1}"'.encode() in shell.read("k.json")
    assert text.count(".address_size") == 1
    assert len(set(re.findall(r"\.entry (k\d+)", text))) == KERNEL_COUNT
    for variable in ("total", r"k_\$_calls\b", "kzig_status"):
        assert len(re.findall(rf"(?m)^\S*.*\.global \.align .* {variable}", text)) == 1
    shell.run(ptxas(), "-arch=sm_90", "-O0", "k.ptx")


def test_parts_of_a_code_object_are_linked(shell: Shell) -> None:
    write_module(shell)
    build(shell, "build-lib", "-dynamic", *AMD, output="k.so")
    symbols = shell.run("llvm-nm-22", "k.so").stdout.split()
    for variable in ("total", "k$calls", "kzig_status"):
        assert sum(symbol.startswith(variable) for symbol in symbols) == 1
    notes = shell.run("llvm-readelf-22", "--notes", "k.so").stdout
    assert len(set(re.findall(r"\.symbol: +(k\d+)\.kd", notes))) == KERNEL_COUNT


def test_parts_for_spirv_are_joined(shell: Shell) -> None:
    write_module(shell)
    build(shell, "build-obj", *VULKAN, "-femit-llvm-ir", output="k.spv")
    text = shell.read("k.ll").decode()
    assert len(set(re.findall(r"define .* @(k\d+)\(", text))) == KERNEL_COUNT
    for variable in ("total", r'"?k\$calls', "kzig_status", r".*i32 17, i32 19"):
        assert len(re.findall(rf"(?m)^@(?:{variable})", text)) == 1, variable


def write_addresses(shell: Shell, name: str, text: str) -> None:
    """Each kernel gives the addresses of some constants, and then a letter of the text."""
    constants = f"""
        const Node = struct {{ next: *const Node }};
        const ring: Node = .{{ .next = &.{{ .next = &ring }} }};
        const primes = [_]u32{{ 2, 3, 5, 7, 11, 13, 17, 19 }};
        const texts = [_][]const u8{{ "{text}", "other" }};
    """
    kernels = (
        f"""export fn {name}{n}(out: []u64) callconv(.kernel) void {{
            out[4] = texts[out[0]][out[1] + out[2] * {n}];
            out[0..4].* = .{{ @intFromPtr(&primes), @intFromPtr(&ring), @intFromPtr(ring.next), @intFromPtr(&texts) }};
        }}
        """
        for n in range(2 * KERNEL_COUNT)
    )
    shell.write("k.zig", constants + "".join(kernels))


def results_of(shell: Shell, module: str, kernel: str) -> list[int]:
    """Each launch puts the module on other pages, so only places within a page are given."""
    shell.kzig("launch", module, kernel, "--device", "emu", "--items", "1", "0=zeros:5:u64", "1=5", "--out", ".")
    return [int(number) % PAGE_SIZE for number in np.load(shell.folder / "0.npy")]


def test_a_constant_has_one_address_in_all_parts(shell: Shell) -> None:
    write_addresses(shell, "k", "a")
    build(shell, "build-obj", *NVIDIA, output="k.ptx")
    shell.run(ptxas(), "-arch=sm_90", "-O0", "k.ptx")
    assert re.findall(r"\.weak .* (\w+)", shell.read("k.ptx").decode()) == ["kzig_status"]
    build(shell, "build-lib", "-dynamic", *AMD, output="k.so")
    for module in ("k.ptx", "k.so"):
        first = results_of(shell, module, "k0")
        assert len(set(first[:4])) == 4
        assert results_of(shell, module, f"k{2 * KERNEL_COUNT - 1}") == first


def test_linked_objects_keep_their_own_constants(shell: Shell) -> None:
    for letter in "ab":
        write_addresses(shell, letter, letter)
        build(shell, "build-obj", *AMD, output=f"{letter}.o")
    shell.run("ld.lld-22", "-shared", "a.o", "b.o", "-o", "both.so")
    for letter in "ab":
        assert results_of(shell, "both.so", f"{letter}{KERNEL_COUNT}")[-1] == ord(letter)


def test_an_error_in_a_part_has_its_line(shell: Shell) -> None:
    write_module(shell, 'asm volatile ("no_such_instruction");')
    stderr = shell.kzig("build-obj", "k.zig", *AMD, status=1).stderr
    line = COMMON.count("\n") + KERNEL_COUNT + 1
    assert re.match(rf"k.zig:{line}:\d+: error: invalid assembly", stderr), stderr
