"""The flags and arguments of `kzig launch`, and the files that it writes."""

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
    shell.refuses(*scalars(a="128"), saying="'a' of type 'i8': expected an integer from -128 to 127, found '128'")
    shell.refuses(*scalars(b="-1"), saying="'b' .* from 0 to 18446744073709551615")
    shell.refuses(*scalars(b="1.5"), saying="'b' .* expected an integer")
    shell.refuses(*scalars(b=""), saying="'b' .* expected an integer")
    shell.refuses(*scalars(c="1e5"), saying="'c' .* too large")
    shell.refuses(*scalars(d="2"), saying="'d' .* expected true or false")
    shell.refuses(*scalars(e="1"), saying="'e' .* expected the name or number of a field")
    shell.refuses(*scalars(out="3"), saying="'out' .* expected a .npy file or 'zeros:N'")
    shell.refuses(*scalars(out="zeros:0"), saying="'out' .* at least one element")
    shell.refuses(*scalars(out="zeros:-1"), saying="'out' .* expected a number of elements")
    shell.refuses(*scalars(out="zeros:9999999999999999"), saying="'out' .* too large")
    np.save(shell.folder / "v.npy", np.uint8(8))
    shell.refuses(*scalars(f="v.npy"), saying="'f' .* element 0 is 8, which does not fit in 'u3'")
    np.save(shell.folder / "v.npy", np.zeros(2, np.int8))
    shell.refuses(*scalars(a="v.npy"), saying=r"'a' .* 0-dimensional array, found shape \(2,\)")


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
    shell.refuses(*command, "all=all.npy", saying="'all' .* whole elements of 12 bytes, found 16 bytes")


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
    shell.refuses(*command, saying="'x' .* pickled")
    np.save(shell.folder / "x.npy", np.zeros(6, np.float32))
    (shell.folder / "x.npy").write_bytes(shell.read("x.npy")[:-1])
    shell.refuses(*command, saying="'x' .* truncated: its header describes 24 bytes of data, but 23 follow")


def test_bad_names(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    shell.refuses(*TWICE, "x=zeros:6", saying=r"missing a value for parameter 'y'; .*\(x: \[\]const f32, y: \[\]f32\)")
    shell.refuses(*TWICE, "x=zeros:6", "y=zeros:6", "z=1", saying="no parameter named 'z'")
    shell.refuses(*TWICE, "x=zeros:6", "x=zeros:6", saying="'x' is given more than once")
    shell.refuses(*TWICE, "x", saying="expected NAME=VALUE")
    shell.refuses("launch", "k.zig", "thrice", *ONE, saying="no kernel named 'thrice'; the file has: .*twice")
    shell.refuses("launch", "k.zig", *ONE, saying="expected a kernel's name")
    shell.refuses(*TWICE, "--device", "tpu", saying="unknown device 'tpu'")
    shell.refuses(*TWICE, "-target", "x86_64-linux", saying="need a GPU target")
    shell.refuses(*TWICE, "x=zeros:6", "y=zeros:6", "--out", "k.zig", saying="is not a folder")


def test_bad_grids(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    command = ("launch", "k.zig", "twice", "x=zeros:1", "y=zeros:1")
    shell.refuses(*command, "--group-size", "1", saying="exactly one of --groups and --items")
    shell.refuses(*command, *ONE, "--items", "1", saying="exactly one of --groups and --items")
    shell.refuses(*command, "--groups", "1", saying="expected --group-size")
    shell.refuses(*command, "--groups", "1,0", saying="from 1 up")
    shell.refuses(*command, "--groups", "1,1,1,1", saying="at most 3")
    shell.refuses(*command, "--groups", "1", "--group-size", "33,32", saying="1056 items .* sm_90 allows 1024")
    shell.refuses(*command, "--groups", "1", "--group-size", "1,1,65", saying="along z .* allows 64")
    shell.refuses(*command, "--groups", "1,65536", "--group-size", "1", saying="along y .* allows 65535")
    shell.refuses(*command, "--groups", "4194304", "--group-size", "1024", "-mcpu", "gfx90a", saying="allows 4194303")
    shell.refuses(*command, *ONE, "--shared", "1000000", saying="shared .* allows 49152")


def test_fixed_group_size(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    command = ("launch", "k.zig", "fixed", "--items", "1", "out=zeros:5")
    assert shell.kzig(*command).stdout == "out: uint32[5] = [1, 1, 1, 1, 0]\n"
    shell.refuses(*command, "--group-size", "4", saying=r"fixed at \(2, 2, 1\), but --group-size is \(4, 1, 1\)")


def test_summary_of_a_long_buffer_and_time(shell: Shell) -> None:
    shell.write("k.zig", SOURCE)
    np.save(shell.folder / "y.npy", np.append(np.arange(99), np.nan).astype(np.float32))
    summary, time = shell.kzig(*TWICE, "x=zeros:0", "y=y.npy", "--time").stdout.splitlines()
    assert summary == "y: float32[100] = [0, 1, 2, 3, 4, 5, ..., 94, 95, 96, 97, 98, nan], min 0, max 98, 1 NaN"
    assert time.startswith("time: ") and time.endswith(" ms")
