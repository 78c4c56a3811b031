"""How `kzig launch` matches `.npy` files with element types, and which files its outputs may replace."""

import numpy as np
import numpy.typing as npt

from shell import Shell

TYPES = """
const Colour = enum(u8) { red, green = 5 };
const Item = struct { flag: u8, weight: f32, count: u16 };
const Point = extern struct { x: f32, y: f32, z: f32 };
const Mixed = struct { first: f32, pair: @Vector(2, f32), last: f32 };
const Nested = struct { id: u3, corners: [2]struct { on: bool, at: @Vector(3, i16) }, colour: Colour };
const Flags = packed struct(u16) { level: u8, colour: Colour };
const Either = extern union { whole: u32, real: f32 };
"""
# `show` prints the numbers of each element in order of declaration.
KERNELS = """
const gpu = @import("gpu");
fn print(x: anytype) void {
    switch (@typeInfo(@TypeOf(x))) {
        .array => for (x) |part| print(part),
        .vector => |info| print(@as([info.len]info.child, x)),
        .@"struct" => |info| inline for (info.field_names) |name| print(@field(x, name)),
        .@"enum" => print(@intFromEnum(x)),
        .bool => print(@intFromBool(x)),
        .@"union" => print(x.whole),
        .optional => if (x) |payload| print(payload),
        else => gpu.print("{d} ", .{x}),
    }
}
export fn show(x: []const T) callconv(.kernel) void {
    for (x) |element| print(element);
}
export fn swap(x: []T) callconv(.kernel) void {
    @import("std").mem.swap(T, &x[0], &x[x.len - 1]);
}
"""
ONE = ("--groups", "1", "--group-size", "1")
ITEM = [("flag", "u1"), ("weight", "f4"), ("count", "u2")]
NESTED = np.dtype([("colour", "u1"), ("corners", [("at", "i2", 3), ("on", "?")], 2), ("id", "u1")])


def counting(shape: tuple[int, ...], dtype: npt.DTypeLike = "f4") -> np.ndarray:
    return np.arange(1, np.prod(shape) + 1).astype(dtype).reshape(shape)


def prepare(shell: Shell, element: str, array: np.ndarray) -> None:
    shell.write("k.zig", f"{TYPES}const T = {element};{KERNELS}")
    np.save(shell.folder / "x.npy", array)


def reads(shell: Shell, element: str, array: np.ndarray, numbers: str) -> None:
    prepare(shell, element, array)
    shown = shell.kzig("launch", "k.zig", "show", *ONE, "x=x.npy").stdout
    assert shown.split() == numbers.split(), (element, array.dtype, array.shape, shown)


def refuses(shell: Shell, element: str, array: np.ndarray, message: str) -> None:
    prepare(shell, element, array)
    shell.says(f"parameter 'x' of type '...', given 'x.npy': {message}", "launch", "k.zig", "show", *ONE, "x=x.npy")


def test_plain_arrays(shell: Shell) -> None:
    for element, shape in (
        ("[3]f32", (2, 3)),
        ("[3]f32", (6,)),
        ("Point", (2, 1, 3)),
        ("@Vector(3, f32)", (2, 3)),
        ("@Vector(2, f32)", (1, 6)),
        ("[2]@Vector(3, f32)", (2, 3)),
        ("[6]f32", (1, 2, 3)),
        ("[3:0]f32", (2, 3)),
    ):
        reads(shell, element, counting(shape), "1 2 3 4 5 6")
    reads(shell, "@Vector(3, f32)", counting((2, 4)), "1 2 3 5 6 7")
    reads(shell, "Mixed", counting((2, 4)), "1 2 3 4 5 6 7 8")
    reads(shell, "struct { re: f64, im: f64 }", np.array([1 + 2j, 3 + 4j]), "1 2 3 4")
    reads(shell, "@Vector(3, f32)", np.zeros(0, "f4"), "")


def test_plain_arrays_that_could_be_misread(shell: Shell) -> None:
    refuses(shell, "[3]f32", counting((2, 3), "f8"), "expected dtype float32, found float64")
    refuses(shell, "Item", counting((2, 3)), "field 'flag': expected dtype uint8, found float32")
    refuses(shell, "f32", counting((2,), "c8"), "expected dtype float32, found complex64")
    refuses(shell, "[2]f32", counting((2,), "c16"), "... found float64 (complex128 counts as a row of two floats)")
    refuses(shell, "f16", np.zeros(2, "V2"), "expected dtype float16, found V2")
    refuses(shell, "Flags", counting((2, 2), "u1"), "expected dtype uint16, found uint8")
    for element, shape, ending in (
        ("[3]f32", (3, 6), "(3,) for '[3]f32'"),
        ("Point", (3, 4), "(3,) for 'k.Point'"),
        ("[2][4]f32", (5, 4, 2), "(2, 4) for '[2][4]f32'"),
        ("@Vector(3, f32)", (12,), "(3,) for '@Vector(3, f32)', or (4,) with the padding"),
    ):
        message = f"expected a shape that ends in {ending}; found float32 of shape {shape}"
        refuses(shell, element, counting(shape), message)


def test_records(shell: Shell) -> None:
    for dtype in (np.dtype(ITEM), np.dtype(ITEM, align=True), np.dtype("u1,>f4,u2")):
        reads(shell, "Item", np.array([(1, 2.5, 3), (4, 5, 6)], dtype), "1 2.5 3 4 5 6")
    reads(shell, "Point", np.array([(3, 2, 1)], [("z", "f4"), (("A title", "y"), "f4"), ("x", "f4")]), "1 2 3")
    reads(shell, "struct { u8, f32, u16 }", np.array([(1, 2, 3)], ITEM), "1 2 3")
    reads(shell, "struct { f1: u8, f0: u8 }", np.array([(2, 1)], "u1,u1"), "1 2")
    reads(shell, 'struct { @"é\\n": u8, @"\'": u8 }', np.array([(2, 1)], [("'", "u1"), ("é\n", "u1")]), "1 2")
    reads(shell, "Nested", np.array([(5, [((1, 2, 3), 1), ((4, 5, -6), 0)], 7)], NESTED), "7 1 1 2 3 0 4 5 -6 5")


def test_records_that_could_be_misread(shell: Shell) -> None:
    message = "record (flag: uint8, weight: float32) lacks the field 'count' of 'k.Item'"
    refuses(shell, "Item", np.zeros(1, ITEM[:2]), message)
    refuses(shell, "Item", np.zeros(1, [*ITEM, ("z", "u1")]), "'k.Item' has no place for the field 'z' of record (...)")
    refuses(shell, "Item", np.zeros(1, "u1,f4,u2,u1"), "'k.Item' has no place for the field 'f3' of record (...)")
    refuses(shell, "Item", np.zeros(1, "u1,i4,u2"), "field 'weight': expected dtype float32, found int32")
    message = "field 'weight': expected one 'f32', found float32 of shape (2,)"
    refuses(shell, "Item", np.zeros(1, "u1,2f4,u2"), message)
    refuses(shell, "u32", np.zeros(1, "u2,u2"), "expected dtype uint32, found record (f0: uint16, f1: uint16)")


def test_values_are_checked_at_every_depth(shell: Shell) -> None:
    nested = np.zeros(2, NESTED)
    nested["corners"]["on"].view("u1")[1, 1] = 2
    refuses(shell, "Nested", nested, "'.corners[1].on' of element 1 is 2, which does not fit in 'bool'")
    refuses(shell, "[2]i3", np.array([-4, 4], "i1"), "'[1]' of element 0 is 4, which does not fit in 'i3'")
    refuses(shell, "Colour", np.array([5, 1], "u1"), "element 1 is 1, which is no value of 'k.Colour'")
    refuses(shell, "Flags", np.array([256], "u2"), "'.colour' of element 0 is 1, which is no value of 'k.Colour'")
    refuses(shell, "[2:9]u8", counting((1, 3), "u1"), "element 0 does not end with the sentinel of '[2:9]u8'")
    reads(shell, "Flags", np.array([0x0507], "u2"), "7 5")


def test_types_that_numpy_lacks(shell: Shell) -> None:
    words = np.array([[1, 1]], "u8")
    reads(shell, "u128", words, str(2**64 + 1))
    reads(shell, "i128", words.view("V16"), str(2**64 + 1))
    reads(shell, "Either", np.array([7], "u4").view("V4"), "7")
    reads(shell, "Point", counting((3,)).view("V12"), "1 2 3")
    reads(shell, "f80", np.array([1.5], np.longdouble), "1.5")
    message = "expected a shape that ends in (2,) for 'u128'; found uint64 of shape (4,)"
    refuses(shell, "u128", counting((4,), "u8"), message)
    message = "numpy has no dtype for 'f128'; expected its bytes as V16 or as a row of unsigned words, found longdouble"
    refuses(shell, "f128", np.ones(1, np.longdouble), message)
    message = "numpy has no dtype for '@Vector(8, bool)'; expected its bytes as V1, found bool"
    refuses(shell, "@Vector(8, bool)", np.ones((1, 8), bool), message)
    refuses(shell, "?u8", np.ones(2, "u1"), "numpy has no dtype for '?u8'; expected its bytes as V2, found uint8")


def test_a_buffer_is_saved_as_it_came(shell: Shell) -> None:
    for element, array in (
        ("@Vector(3, f32)", counting((2, 3))),
        ("Mixed", counting((2, 4))),
        ("[2]f32", np.array([1 + 2j, 3 + 4j], "c8")),
        ("Item", np.array([(1, 2, 3), (4, 5, 6)], ITEM[::-1])),
    ):
        prepare(shell, element, array)
        shell.kzig("launch", "k.zig", "swap", *ONE, "x=x.npy", "--out", ".")
        saved = np.load(shell.folder / "x.npy")
        assert saved.dtype == array.dtype and np.array_equal(saved, array[::-1]), (element, saved)


def test_saved_zeros_read_back(shell: Shell) -> None:
    parts = 'Nested, Mixed, [2:7]u8, [2]u100, f80, f128, ?u16, Either, @Vector(5, u3), Flags, struct { @"π": u8 }'
    for element in (f"struct {{ {parts} }}", "[2]@Vector(3, f16)", "[1:1]u8", "[3]f128"):
        prepare(shell, element, np.zeros(0))
        shell.kzig("launch", "k.zig", "swap", *ONE, "x=zeros:2", "--out", ".")
        first = np.load(shell.folder / "x.npy")
        shell.kzig("launch", "k.zig", "swap", *ONE, "x=x.npy", "--out", ".")
        assert len(first) == 2 and np.load(shell.folder / "x.npy").tobytes() == first.tobytes(), element


def test_sentinels_of_pointers(shell: Shell) -> None:
    shell.write("k.zig", "export fn k(a: [:7]u8, b: [*:7]u8) callconv(.kernel) void { b[0] = @intCast(a.len); }")
    command = ("launch", "k.zig", "k", *ONE)
    assert shell.kzig(*command, "a=zeros:3", "b=zeros:2").stdout == "a: uint8[3] = [0, 0, 7]\nb: uint8[2] = [2, 7]\n"
    np.save(shell.folder / "early.npy", np.array([1, 7, 1], "u1"))
    np.save(shell.folder / "none.npy", np.ones(3, "u1"))
    shell.kzig(*command, "a=zeros:1", "b=early.npy")
    shell.says("parameter 'a' ...: expected the sentinel as the last element", *command, "a=early.npy", "b=zeros:1")
    shell.says("parameter 'b' ...: expected the sentinel among the elements", *command, "a=zeros:1", "b=none.npy")


def test_no_output_replaces_an_input(shell: Shell) -> None:
    body = 'y[0] = x[0] + @embedFile("table/y.npy")[0];'
    shell.write("k.zig", f"export fn k(x: []const u8, y: []u8) callconv(.kernel) void {{ {body} }}")
    shell.write("table/y.npy", "a")
    np.save(shell.folder / "y.npy", np.ones(1, "u1"))
    before = shell.read("y.npy")
    (shell.folder / "soft.npy").symlink_to("y.npy")
    (shell.folder / "hard.npy").hardlink_to(shell.folder / "y.npy")
    command = ("launch", "k.zig", "k", *ONE, "y=zeros:1")
    for name, output in (
        ("y.npy", "--out=."),
        ("soft.npy", "--out=table/.."),
        ("hard.npy", "--out=new/.."),
        ("y.npy", "-femit-asm=soft.npy"),
    ):
        message = f"the output '...' would overwrite '{name}', which parameter 'x' is read from"
        shell.says(message, *command, f"x={name}", output)
    shell.says("the output 'table/y.npy' would overwrite an input", *command, "x=y.npy", "--out=table")
    shell.says("the output 'k.zig' would overwrite an input", *command, "x=y.npy", "-femit-asm=k.zig")
    shell.says("'y.npy' is named for two outputs", *command, "x=zeros:1", "--out=.", "-femit-asm=y.npy")
    assert shell.read("y.npy") == before and shell.read("table/y.npy") == b"a"
