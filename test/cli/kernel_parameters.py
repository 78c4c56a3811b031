"""The kernel info and the header put each parameter where the chip's code looks for it."""

import json
import random
import re
import struct

from harness import ptxas
from shell import Shell

KERNEL_COUNT = 40
TYPES = (
    *(
        "u8",
        "bool",
        "i16",
        "u24",
        "f16",
        "f32",
        "u64",
        "f64",
        "u128",
        "*u32",
        "?*u8",
        "[]u32",
        "packed struct { a: u16 }",
    ),
    *(f"@Vector({lanes}, {element})" for lanes in (2, 3, 4, 8) for element in ("u8", "f16", "f32", "u64")),
    *(f"Aligned({1 << power}, {size})" for power in range(7) for size in (1, 40)),
)
ALIGNED = """
fn Aligned(comptime alignment: u32, comptime size: u32) type {
    return extern struct { bytes: [size]u8 align(alignment) };
}
"""
PASSED_ON = """
const Wide = extern struct { words: [40]u32 align(64) };
noinline fn use(wide: Wide, at: u32) u32 {
    return wide.words[at];
}
export fn k(at: u32, wide: Wide, lanes: @Vector(8, u32), out: *u32) callconv(.kernel) void {
    out.* = use(wide, at) + @reduce(.Add, lanes);
}
"""

# For each kernel, the offset and the size of each argument.
Layouts = dict[str, list[tuple[int, int]]]


def build(shell: Shell, target: str, chip: str) -> Layouts:
    """Builds kernels with random signatures, and gives what the kernel info says."""
    chance = random.Random(chip)
    signatures = (chance.choices(TYPES, k=chance.randint(1, 7)) for _ in range(KERNEL_COUNT))
    kernels = (
        f"export fn k{number}({', '.join(f'_: {name}' for name in types)}) callconv(.kernel) void {{}}\n"
        for number, types in enumerate(signatures)
    )
    shell.write("k.zig", ALIGNED + "".join(kernels))
    outputs = ("-femit-bin=module", "-femit-kernel-info=k.json", "-femit-h")
    shell.kzig("build-obj", "k.zig", "-target", target, "-mcpu", chip, "-O", "fast", *outputs)
    # The header asserts the same offsets.
    shell.write("host.c", '#include "k.h"\n')
    for language, standard in (("c", "c11"), ("c++", "c++11")):
        shell.run("clang-22", "-fsyntax-only", "-Werror", "-pedantic", f"-x{language}", f"-std={standard}", "host.c")

    layouts: Layouts = {}
    for kernel in json.loads(shell.read("k.json"))["kernels"]:
        arguments = layouts[kernel["name"]] = []
        for parameter in kernel["parameters"]:
            offset = parameter["offset"]
            assert offset % parameter["alignment"] == 0, kernel
            is_slice = parameter["kind"] == "slice"
            arguments += [(offset, 8), (offset + 8, 8)] if is_slice else [(offset, parameter["size"])]
        assert kernel["parameter_bytes"] == sum(arguments[-1]), kernel
    assert len(layouts) == KERNEL_COUNT
    return layouts


def arguments_in_cubin(section: bytes) -> list[tuple[int, int]]:
    """Reads the records EIATTR_KPARAM_INFO of a section `.nv.info.KERNEL`."""
    sized_format, parameter_attribute = 4, 0x17
    arguments = {}
    while section:
        form, attribute, size = struct.unpack_from("<BBH", section)
        if attribute == parameter_attribute:
            _, ordinal, offset, bits = struct.unpack_from("<IHHI", section, 4)
            arguments[ordinal] = (offset, bits >> 18)
        section = section[4 + (size if form == sized_format else 0) :]
    return [arguments[ordinal] for ordinal in sorted(arguments)]


def test_offsets_are_those_of_the_cubin(shell: Shell) -> None:
    for chip in ("sm_75", "sm_90", "sm_100"):
        layouts = build(shell, "nvptx64-cuda", chip)
        shell.run(ptxas(), f"-arch={chip}", "module", "-o", "cubin")
        table = shell.run("llvm-readelf-22", "--section-headers", "--wide", "cubin").stdout
        sections = re.findall(r"\.nv\.info\.(k\d+) .*? [0-9a-f]{16} (\w+) (\w+)", table)
        cubin = shell.read("cubin")
        found = {name: arguments_in_cubin(cubin[int(at, 16) :][: int(size, 16)]) for name, at, size in sections}
        assert found == layouts, (chip, found, layouts)


def test_offsets_are_those_of_the_code_object(shell: Shell) -> None:
    for chip in ("gfx942", "gfx1100"):
        layouts = build(shell, "amdgcn-amdhsa", chip)
        found = {}
        for kernel in shell.run("llvm-readelf-22", "--notes", "module").stdout.split(".args:")[1:]:
            (name,) = re.findall(r"\.symbol: +(\w+)\.kd", kernel)
            arguments = re.findall(r"\.offset: +(\d+)\s+\.size: +(\d+)\s+\.value_kind: +(?!hidden| )", kernel)
            found[name] = [(int(offset), int(size)) for offset, size in arguments]
        assert found == layouts, (chip, found, layouts)


def test_code_assumes_no_more_alignment_than_a_parameter_has(shell: Shell) -> None:
    shell.write("k.zig", PASSED_ON)
    shell.kzig("build-obj", "k.zig", "-target", "nvptx64-cuda", "-mcpu", "sm_90", "-fstrip", "-femit-llvm-ir")
    (kernel,) = re.findall(r"define [^\n]*ptx_kernel .*?\n}", shell.read("k.ll").decode(), re.DOTALL)
    wide, lanes = re.findall(r"byval\(.*?\) align 16 (%\w+)", kernel)
    assert f"load <8 x i32>, ptr {lanes}, align 16" in kernel, kernel
    (copy,) = re.findall(rf"memcpy\S*\(ptr align 64 (%\w+), ptr align 16 {wide},", kernel)
    assert re.search(rf"call .*use.?\(ptr {copy},", kernel), kernel


def test_a_device_function_takes_any_alignment(shell: Shell) -> None:
    source = """
    export fn same(value: Aligned(256, 3)) Aligned(256, 3) { return value; }
    export fn k(value: *Aligned(256, 3)) callconv(.kernel) void { value.* = same(value.*); }
    """
    shell.write("k.zig", ALIGNED + source)
    for mode in ("debug", "fast"):
        shell.kzig("build-obj", "k.zig", "-target", "nvptx64-cuda", "-mcpu", "sm_90", "-O", mode)
        assert b".param .align 128 .b8 same_param_0[256]" in shell.read("k.ptx")
        shell.run(ptxas(), "-arch=sm_90", "k.ptx", "-o", "cubin")
