"""The flags and arguments of `kzig launch`, and the files that it writes."""

import os

import numpy as np
from numpy.lib import format as npy

from shell import Shell

SOURCE = """
const Colour = enum(u8) { red, green = 5 };
const Pair = extern struct { tag: u8, weights: [2]f32 };
export fn twice(x: []const f32, y: []f32) callconv(.kernel) void {
    const i = @workGroupId(0) * @workGroupSize(0) + @workItemId(0);
    if (i < x.len) y[i] = 2 * x[i];
}
export fn scalars(a: i8, b: u64, c: f16, d: bool, e: Colour, f: u3, g: i128, out: *[7]f64) callconv(.kernel) void {
    out.* = .{ a, @floatFromInt(b), c, @intFromBool(d), @intFromEnum(e), f, @floatFromInt(g) };
}
export fn pairs(all: []Pair, first: Pair, scale: @Vector(3, f32)) callconv(.kernel) void {
    all[0] = first;
    for (all) |*pair| pair.weights[1] *= scale[2];
}
export fn optional(x: ?[*]const u32, _: u32, out: *u32) callconv(.kernel) void {
    out.* = if (x) |values| values[0] else 99;
}
export fn fixed(out: [*]u32) callconv(@import("gpu").kernel(.{ 2, 2, 1 })) void {
    out[@workItemId(1) * 2 + @workItemId(0)] += 1;
}
"""
ONE = ("--groups", "1", "--group-size", "1")
TWICE = ("launch", "k.zig", "twice", "--items", "6", "--group-size", "4")
SCALARS = {"a": "-128", "b": "0xff_00", "c": "-1.5e1", "d": "true", "e": "green", "f": "7", "g": "-5", "out": "zeros:1"}
PAIR = np.dtype([("tag", "u1"), ("weights", "f4", 2)], align=True)


def scalars(**changes: str) -> list[str]:
    return ["launch", "k.zig", "scalars", *ONE, *(f"{name}={value}" for name, value in (SCALARS | changes).items())]


def test_numbers_of_every_kind(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    for chip in ("sm_90", "gfx1100"):
        assert shell.kzig(*scalars(), "-mcpu", chip).stdout == "out: float64[1][7] = [-128, 65280, -15, 1, 5, 7, -5]\n"


def test_bad_numbers(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    for given, message in {
        "a=128": "parameter 'a' of type 'i8': expected an integer from -128 to 127, found '128'",
        "b=-1": "parameter 'b' of type 'u64': expected an integer from 0 to 18446744073709551615, found '-1'",
        "b=1.5": "parameter 'b' ...: expected an integer from ..., found '1.5'",
        "b=": "parameter 'b' ...: expected an integer from ..., found ''",
        "c=1e5": "parameter 'c' ...: 1e5 is too large for 'f16'",
        "c=1,5": "parameter 'c' ...: expected a number, found '1,5'",
        "d=2": "parameter 'd' ...: expected true or false, found '2'",
        "e=1": "parameter 'e' ...: expected the name or number of a field of 'k.Colour', found '1'",
        "out=3": "parameter 'out' ...: expected a .npy file or 'zeros:N', found '3'",
        "out=zeros:0": "parameter 'out' ...: expected at least one element, found none",
        "out=zeros:-1": "parameter 'out' ...: expected a number of elements after 'zeros:'",
        "out=zeros:9999999999999999": "parameter 'out' ...: the array is too large for any memory",
    }.items():
        name, value = given.split("=")
        shell.says(message, *scalars(**{name: value}))
    np.save(shell.folder / "v.npy", np.uint8(8))
    shell.refuses(*scalars(f="v.npy"), saying="'f' .* element 0 is 8, which does not fit in 'u3'")
    np.save(shell.folder / "v.npy", np.zeros(2, np.int8))
    shell.says("parameter 'a' ...: expected one value, found 2", *scalars(a="v.npy"))


def test_every_form_of_a_file_gives_the_same_result(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    x = np.arange(6, dtype=np.float32).reshape(2, 3)
    results = set()
    for version in ((1, 0), (2, 0), (3, 0)):
        for form in (x, np.asfortranarray(x), np.asfortranarray(x.astype(">f4"))):
            with (shell.folder / "x.npy").open("wb") as file:
                npy.write_array(file, form, version)
            shell.kzig(*TWICE, "x=x.npy", "y=x.npy", "--out", "out/deep")
            results.add(shell.read("out/deep/y.npy"))
    y = np.load(shell.folder / "out/deep/y.npy")
    assert len(results) == 1 and y.dtype == x.dtype and np.array_equal(y, 2 * x)
    assert not (shell.folder / "out/deep/x.npy").exists()


def test_records_and_vectors(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    np.save(shell.folder / "all.npy", np.array([(1, (2, 3)), (4, (5, 6))], PAIR.newbyteorder(">")))
    np.save(shell.folder / "first.npy", np.array((7, (8, 9)), PAIR))
    np.save(shell.folder / "scale.npy", np.array([0, 0, 10], np.float32))
    command = ("launch", "k.zig", "pairs", *ONE, "first=first.npy", "scale=scale.npy")
    assert shell.kzig(*command, "all=all.npy").stdout == "all: record[2] = [(7, [8, 90]), (4, [5, 60])]\n"
    shell.kzig(*command, "all=zeros:2", "-mcpu", "gfx1100", "--out", "out")
    assert np.array_equal(np.load(shell.folder / "out/all.npy"), np.array([(7, (8, 90)), (0, (0, 0))], PAIR))
    np.save(shell.folder / "all.npy", np.zeros(4, np.float32))
    shell.says("parameter 'all' ...: field 'tag': expected dtype uint8, found float32", *command, "all=all.npy")
    np.save(shell.folder / "all.npy", np.zeros(2, PAIR))
    command = ("launch", "k.zig", "pairs", *ONE, "all=zeros:1", "scale=scale.npy")
    shell.says("parameter 'first' ...: expected one value, found 2", *command, "first=all.npy")
    shell.says("parameter 'first' ...: expected a .npy file with one value of 12 bytes, found '1'", *command, "first=1")


def test_null_and_discarded_parameters(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    command = ("launch", "k.zig", "optional", *ONE, "out=zeros:1")
    assert shell.kzig(*command, "x=null").stdout == "out: uint32[1] = [99]\n"
    assert shell.kzig(*command, "x=zeros:1").stdout == "out: uint32[1] = [0]\n"


def test_bad_files(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    command = (*TWICE, "x=x.npy", "y=zeros:6", "--out", "out")
    shell.refuses(*command, saying="'x' .*x.npy.*No such file")
    np.save(shell.folder / "x.npy", np.zeros(6))
    shell.refuses(*command, saying="'x' .* expected dtype float32, found float64")
    np.save(shell.folder / "x.npy", np.array([{}, 1], object))
    shell.says("parameter 'x' ...: the file holds pickled Python objects; expected an array of numbers", *command)
    shell.write("x.npy", "1,2,3\n")
    shell.says("parameter 'x' of type '[]const f32', given 'x.npy': the file is not in the .npy format", *command)
    np.save(shell.folder / "x.npy", np.zeros(6, np.float32))
    (shell.folder / "x.npy").write_bytes(shell.read("x.npy")[:-1])
    shell.says("...: the file is truncated: its header describes 24 bytes of data, but 23 follow", *command)


def test_bad_names(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    takes = "the kernel takes (x: []const f32, y: []f32)"
    for words, message in {
        "twice x=zeros:6": f"missing a value for parameter 'y'; {takes}",
        "twice z=1": f"no parameter named 'z'; {takes}",
        "optional otu=1": "no parameter named 'otu' (did you mean 'out'?); the kernel takes ...",
        "twice x=zeros:6 x=zeros:6": "parameter 'x' is given more than once",
        "twice x": "expected NAME=VALUE after the kernel's name 'twice', found 'x'",
        "twise": "no kernel named 'twise' (did you mean 'twice'?); the file has: ...twice...",
        "": "expected a kernel's name; the file has: ...twice...",
        "twice --device tpu": "unknown device 'tpu'; the choices are sim, emu, cuda, hip, vulkan, opencl, webgpu",
        "twice --device vulcan:1": "unknown device 'vulcan:1' (did you mean 'vulkan'?); the choices are ...",
        "twice --device cuda --wave-size 8": "'--wave-size' is for the simulator; a real device has its own",
        "twice x=zeros:6 y=zeros:6 --wave-size 8": "'--wave-size' is for SPIR-V, DXIL and WGSL; "
        "this code for sm_90 has waves of 32",
        "twice -target x86_64-linux": "kernels need a GPU target, such as nvptx64-cuda, not x86_64",
        "twice x=zeros:6 y=zeros:6 --out k.zig": "'--out k.zig' is not a folder",
    }.items():
        shell.says(message, "launch", "k.zig", *ONE, *words.split())


def test_files_that_cannot_be_launched(shell: Shell) -> None:
    command = ("launch", "k.zig", "k", *ONE)
    shell.write("k.zig", "export fn k() void {}")
    shell.says("the file has no kernel; that is an 'export fn' with 'callconv(.kernel)'", *command)
    shell.write("k.zig", 'export fn k(@"../x": *u8) callconv(.kernel) void { @"../x".* = 1; }')
    shell.says("parameter '../x' cannot give its name to a file", *command, "../x=zeros:1", "--out", "out")
    shell.write("k.zig", "export fn k(x: *addrspace(.shared) u8) callconv(.kernel) void { x.* = 1; }")
    shell.says("parameter 'x' ...: the host cannot point into shared memory", *command, "x=zeros:1")


def test_too_little_address_space(shell: Shell) -> None:
    if "ASAN_OPTIONS" in os.environ:
        return  # The sanitizer itself needs more.
    shell.write("k.zig", SOURCE)
    limited = ["prlimit", f"--as={8 << 30}"]
    command = (*TWICE, "x=zeros:6", "y=zeros:6")
    shell.says("the simulator cannot get ... bytes of address space: Cannot allocate memory", *command, under=limited)
    compiling = ("build-obj", "k.zig", "-target", "nvptx64-cuda")
    shell.run("prlimit", f"--as={1500 << 20}", shell.program, *compiling)
    shell.says("out of memory", *compiling, under=["prlimit", f"--as={400 << 20}"])


def test_bad_grids(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    command = ("launch", "k.zig", "twice", "x=zeros:1", "y=zeros:1")
    for flags, message in {
        "--group-size 1": "expected exactly one of --groups and --items",
        "--group-size 1 --groups 1 --items 1": "expected exactly one of --groups and --items",
        "--groups 1": "expected --group-size, since the kernel does not fix one",
        "--groups 1,0": "expected numbers from 1 up after '--groups', found '1,0'",
        "--groups 1,1,1,1": "expected at most 3 numbers after '--groups', found '1,1,1,1'",
        "--groups 4000000000,4000000000,4 --group-size 1 -mcpu gfx90a": "(4000000000, 4000000000, 4) groups "
        "are too many to count in 64 bits",
        "--groups 1 --group-size 1 --shared 1000000": "1000000 bytes of dynamic shared memory "
        "and 0 of shared variables are too many; sm_90 allows 232448",
    }.items():
        shell.says(message, *command, *flags.split())
    shell.refuses(*command, "--groups", "1", "--group-size", "33,32", saying="1056 items .* sm_90 allows 1024")
    shell.refuses(*command, "--groups", "1", "--group-size", "1,1,65", saying="along z .* allows 64")
    shell.refuses(*command, "--groups", "1,65536", "--group-size", "1", saying="along y .* allows 65535")
    shell.refuses(*command, "--groups", "4194304", "--group-size", "1024", "-mcpu", "gfx90a", saying="allows 4194303")


def test_fixed_group_size(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    command = ("launch", "k.zig", "fixed", "--items", "1", "out=zeros:5")
    assert shell.kzig(*command).stdout == "out: uint32[5] = [1, 1, 1, 1, 0]\n"
    shell.says(
        "the kernel's group size is fixed at (2, 2, 1), but --group-size is (4, 1, 1)", *command, "--group-size=4"
    )


def test_summary_of_a_long_buffer_and_time(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    np.save(shell.folder / "y.npy", np.append(np.arange(99), np.nan).astype(np.float32))
    summary, time = shell.kzig(*TWICE, "x=zeros:0", "y=y.npy", "--time").stdout.splitlines()
    assert summary == "y: float32[100] = [0, 1, 2, 3, 4, 5, ..., 94, 95, 96, 97, 98, nan], min 0, max 98, 1 NaN"
    assert time.startswith("time: ") and time.endswith(" ms")
