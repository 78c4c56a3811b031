"""`kzig launch` on modules that kzig has built, with their kernel info beside them."""

import json
import shutil
from collections.abc import Callable
from typing import Any

import numpy as np

from harness import ROOT
from shell import Shell

SOURCE = """const gpu = @import("gpu");
const Colour = enum(i8) { red = -1, green = 5 };
const Item = struct { flag: u3, at: @Vector(3, i16), colour: Colour };
const Ramp = extern struct { start: u8, step: f32 };
export fn paint(items: []Item, colour: Colour, ramp: Ramp, text: [:7]const u8, out: ?*f32) callconv(.kernel) void {
    for (items) |*item| item.* = .{ .flag = item.flag +% 1, .at = item.at + item.at, .colour = colour };
    if (out) |sum| sum.* = ramp.start + ramp.step * @as(f32, @floatFromInt(text.len));
}
export fn store(out: []u32, index: u32) callconv(.kernel) void {
    gpu.print("index {d}\\n", .{index});
    out[index] = @intCast(gpu.dynamicShared(u8).len);
}
noinline fn depth(n: u32) u32 {
    var pad: [16]u32 = @splat(n);
    return if (n == 0) 0 else depth(n - 1) + @as(*volatile u32, &pad[n % 16]).* / n;
}
export fn recur(x: *u32, n: u32) callconv(.kernel) void {
    x.* = depth(n);
}
"""
ONE = ("--groups", "1", "--group-size", "1")
BUILDS = {
    "k.ptx": ("build-obj", "-target", "nvptx64-cuda", "-mcpu", "sm_90"),
    "k.hsaco": ("build-lib", "-dynamic", "-target", "amdgcn-amdhsa", "-mcpu", "gfx1100"),
    "k.spv": ("build-obj", "-target", "spirv64-vulkan"),
}
EMULATED = ("k.ptx", "k.hsaco")
ITEM = np.dtype([("colour", "i1"), ("at", "i2", 3), ("flag", "u1")])
PAINT = {"items": "items.npy", "colour": "green", "ramp": "ramp.npy", "text": "zeros:5", "out": "zeros:1"}
KINDS = (
    *("u1", "i24", "u48", "u65", "i129", "f16", "bool", "@Vector(3, u8)", "@Vector(5, bool)", "@Vector(2, u24)"),
    *("*u65535", "*u300", "*f80", "*f128", "*c_longdouble", "*anyopaque", "*void", "*u0", "*opaque {}", "*anyerror"),
    *("*[0]u8", "*[0:1]u8", "*[2:null]?*u8", "[*:null]?*u8", "[:1.5]f16", "[:true]bool", "*[2]void", "[*c]u8"),
    *("*enum { only }", "*enum(u8) { only }", "*enum(u8) { _ }", "*enum(i3) { b = 1, a = -4, _ }", "*error{A}!u8"),
    *("*packed struct { a: bool, b: f16, c: u0, d: packed struct { e: i3 } }", "*packed union { a: u8, b: i8 }"),
    *("*struct { a: void, b: u8 align(64), comptime c: u8 = 1, d: [0]u64 }", "*struct { u8, []u8 }", "*struct {}"),
    *("*union(enum) { a, b: u8 }", "*?u8", "*@Vector(2, *u8)", "*@Vector(3, f64)", "**addrspace(.shared) u8"),
    *("extern struct { a: u8, p: ?*u8 }", "extern struct { a: u8 align(32) }"),
)
RELEASE = ROOT / "test/library/release"

Info = dict[str, Any]


def build(shell: Shell, module: str, *flags: str, source: str = SOURCE) -> None:
    shell.write("k.zig", source)
    shell.kzig(*BUILDS[module], "k.zig", "-O", "safe", f"-femit-bin={module}", "-femit-kernel-info", *flags)
    np.save(shell.folder / "items.npy", np.array([(-1, (1, 2, 3), 7), (5, (-4, 5, 6), 2)], ITEM))
    np.save(shell.folder / "ramp.npy", np.array((0.5, 3), [("step", "f4"), ("start", "u1")]))


def paint(file: str, **changes: str) -> list[str]:
    return ["launch", file, "paint", *ONE, *(f"{name}={value}" for name, value in (PAINT | changes).items())]


def edit_info(shell: Shell, change: Callable[[Info], object]) -> None:
    info = json.loads(shell.read("k.json"))
    change(info)
    shell.write("k.json", json.dumps(info))


def parameters_of(info: Info, kernel: str) -> list[Info]:
    return next(list(entry["parameters"]) for entry in info["kernels"] if entry["name"] == kernel)


def layout_named(shell: Shell, name: str) -> Info:
    return next(dict(entry) for entry in json.loads(shell.read("k.json"))["layouts"] if entry["type"] == name)


def forget_layouts(info: Info) -> None:
    """Leaves the keys that the first release wrote."""
    del info["layouts"]
    for kernel in info["kernels"]:
        for parameter in kernel["parameters"]:
            for key in ("layout", "sentinel", "address_space"):
                parameter.pop(key, None)


def test_results_are_those_of_the_source(shell: Shell) -> None:
    for module in EMULATED:
        build(shell, module)
        for file in (module, "k.zig"):
            shell.kzig(*paint(file), "--out", f"{file}.out")
        items = np.load(shell.folder / f"{module}.out/items.npy")
        assert np.array_equal(items, np.array([(5, (2, 4, 6), 0), (5, (-8, 10, 12), 3)], ITEM))
        assert np.load(shell.folder / f"{module}.out/out.npy").tolist() == [5.0]
        assert all(shell.read(f"{module}.out/{n}.npy") == shell.read(f"k.zig.out/{n}.npy") for n in ("items", "out"))
        zeroed = paint(module, items="zeros:1", colour="-1", out="null")
        assert shell.kzig(*zeroed).stdout == "items: record[1] = [([0, 0, 0, 0], 1, -1)]\n"


def test_refusals_are_those_of_the_source(shell: Shell) -> None:
    build(shell, "k.ptx")
    np.save(shell.folder / "wide.npy", np.array([(5, (0, 0, 0), 8)], ITEM))
    np.save(shell.folder / "bytes.npy", np.zeros(3, np.uint8))
    for name, value, cause in (
        ("items", "wide.npy", "'.flag' of element 0 is 8, which does not fit in 'u3'"),
        ("items", "ramp.npy", "lacks the field 'flag' of 'k.Item'"),
        ("colour", "blue", "expected the name or number of a field of 'k.Colour'"),
        ("text", "bytes.npy", "expected the sentinel as the last element"),
        ("text", "null", "expected a .npy file or 'zeros:N'"),
        ("out", "zeros:1:f64", "expected dtype float32, found float64"),
        ("colours", "1", "did you mean 'colour'?"),
    ):
        built, source = (shell.kzig(*paint(file, **{name: value}), status=1).stderr for file in ("k.ptx", "k.zig"))
        assert built == source and cause in built, (built, source)


def test_prints_panics_and_flags(shell: Shell) -> None:
    for module in EMULATED:
        build(shell, module)
        store = ("launch", module, "store", *ONE, "out=zeros:2")
        lines = shell.kzig(*store, "index=1", "--shared", "48", "--time").stdout.splitlines()
        assert lines[:2] == ["index 1", "out: uint32[2] = [0, 48]"] and lines[2].startswith("time: "), lines

        panic = "item (0, 0, 0) of group (0, 0, 0) panicked: index out of bounds: index 2, len 2\n"
        failed = shell.kzig(*store, "index=2", "--out", "out", status=1)
        assert failed.stdout == "index 2\n" and "out" not in shell.files()
        assert failed.stderr.startswith(f"k.zig:11:8: error: {panic}    out[index] = "), failed.stderr
        shell.write("k.zig", "// Another file has its name now.\n")
        assert shell.kzig(*store, "index=2", status=1).stderr == f"error: k.zig:11:8: {panic}"

        recur = ("launch", module, "recur", *ONE, "x=zeros:1", "n=1000")
        shell.refuses(*recur, saying="--stack")
        assert shell.kzig(*recur, "--stack", "200000").stdout == "x: uint32[1] = [1000]\n"


def test_a_source_on_the_emulator_has_lines(shell: Shell) -> None:
    shell.write("k.zig", "export fn k(x: [*]u32, at: u32) callconv(.kernel) void {\n    x[at] = 7;\n}\n")
    for chip in ("sm_90", "gfx1100"):
        command = ("launch", "k.zig", "k", *ONE, "--device", "emu", "-mcpu", chip, "-O", "fast", "x=zeros:2")
        assert shell.kzig(*command, "at=1").stdout == "x: uint32[2] = [0, 7]\n"
        stderr = shell.kzig(*command, "at=100000", status=1).stderr
        assert stderr.startswith("k.zig:2:") and "\n    x[at] = 7;\n" in stderr, stderr


def test_tests_on_the_emulator(shell: Shell) -> None:
    shell.write("t.zig", 'test "good" {}\ntest "bad" {\n    @panic("no");\n}\n')
    for chip in ("sm_90", "gfx1100"):
        stderr = shell.kzig("test", "t.zig", "--device", "emu", "-mcpu", chip, status=1).stderr
        assert "t.zig:3:5: error: " in stderr and stderr.endswith("1 passed; 0 skipped; 1 failed.\n"), stderr


def test_the_names_of_the_files(shell: Shell) -> None:
    build(shell, "k.ptx")
    (shell.folder / "a=b").mkdir()
    for old, new in (("k.ptx", "a=b/k.PTX"), ("k.json", "a=b/k.PTX.json")):
        shell.write(new, "\ufeff" + shell.read(old).decode().replace("\n", "\r\n"))
    shell.write("a=b/k.json", "that of another module")
    shell.kzig(*BUILDS["k.hsaco"], "k.zig", "-O", "fast", "-femit-kernel-info")
    for module in ("a=b/k.PTX", "libk.so"):
        assert shell.kzig("launch", module, "recur", *ONE, "x=zeros:1", "n=3").stdout == "x: uint32[1] = [3]\n"


def test_bad_commands(shell: Shell) -> None:
    build(shell, "k.ptx")
    store = "k.ptx store out=zeros:1 index=0"
    for words, message in {
        "k.ptx": "expected a kernel's name; the file has: ...paint...",
        "k.ptx stor": "no kernel named 'stor' (did you mean 'store'?); the file has: ...",
        "k.ptx store 0=1": "no parameter named '0'; the kernel takes (out: []u32, index: u32)",
        f"{store} -O fast": "'-O' is a flag for compiling, but 'k.ptx' is already built",
        f"{store} --color off -femit-asm=k.s": "'-femit-asm=k.s' is a flag for compiling, but 'k.ptx' is already built",
        f"{store} --device sim": "'sim' needs a kernel's source, but 'k.ptx' is already built; 'emu' runs such code",
        "k.ptx k.zig store": "expected one file to launch, found 'k.ptx' and 'k.zig'",
        "k.zig k.ptx store": "expected one file to launch, found 'k.zig' and 'k.ptx'",
        "k.o store": "unrecognized file extension of 'k.o'; 'kzig launch' takes .zig, .ptx, .hsaco, .co, .so, .spv, "
        ".dxil, .wgsl",
        ". store": "'.' is a folder; name the root .zig file in it",
        "absent.ptx store": "unable to ... 'absent.ptx': ...",
    }.items():
        shell.says(message, "launch", *ONE, *words.split())


def test_outputs_spare_the_module(shell: Shell) -> None:
    build(shell, "k.ptx")
    for file in ("k.ptx", "k.json"):
        (shell.folder / f"{file}.out").mkdir()
        (shell.folder / f"{file}.out/x.npy").symlink_to(f"../{file}")
        command = ("launch", "k.ptx", "recur", *ONE, "x=zeros:1", "n=0", "--out", f"{file}.out")
        shell.says(f"the output '{file}.out/x.npy' would overwrite an input", *command)


def test_spirv_needs_a_driver_and_its_info(shell: Shell) -> None:
    build(shell, "k.spv")
    command = ("launch", "k.spv", "recur", *ONE, "x=zeros:1", "n=0")
    shell.says("'emu' runs PTX, AMD code and DXIL; for SPIR-V use '--device vulkan' or '--device opencl'", *command)
    (shell.folder / "k.json").unlink()
    shell.says(
        "unable to load 'k.spv': SPIR-V needs its kernel info, but 'k.json' is not beside it; "
        "-femit-kernel-info writes that",
        *command,
    )


def refuses_info(shell: Shell, module: str, cause: str) -> None:
    message = f"'k.json' is not the kernel info of '{module}': {cause}\n"
    shell.says(f"{message}note: without that file, parameters go by number", *paint(module))


def test_the_info_of_another_module(shell: Shell) -> None:
    build(shell, "k.ptx")
    build(shell, "k.hsaco")
    refuses_info(shell, "k.ptx", "it is for amdgcn, and the code for nvptx64")
    build(shell, "k.hsaco", "-mcpu", "gfx942", "-fno-emit-bin")
    refuses_info(shell, "k.hsaco", "it is for gfx942, and the code for gfx1100")
    build(shell, "k.ptx", "-fno-emit-bin", source=SOURCE.replace("index: u32", "index: u64"))
    refuses_info(shell, "k.ptx", "it gives kernel 'store' other parameters than the code does")
    build(shell, "k.ptx", "-fno-emit-bin", source=SOURCE.replace("fn store", "fn keep"))
    refuses_info(shell, "k.ptx", "the code lacks kernel 'keep': ...")
    shell.write("k.json", '{"hash": "0f", "num_warps": 4}')
    refuses_info(shell, "k.ptx", "the kernel info is malformed: key 'version' not found")


def test_a_module_that_is_cut_short(shell: Shell) -> None:
    for module in EMULATED:
        build(shell, module)
        (shell.folder / module).write_bytes(shell.read(module)[:3000])
        shell.refuses(*paint(module), saying=f"'{module}': ")


def test_corrupt_layouts(shell: Shell) -> None:
    build(shell, "k.ptx")
    sound = shell.read("k.json").decode()
    unsound = "the kernel info is malformed: the layout of '{}' contradicts itself".format
    inconsistent = "the kernel info contradicts itself about kernel 'paint'"
    changes: list[tuple[str, Info, str]] = [
        ("u3", {"bits": 9}, unsound("u3")),
        ("u3", {"size": 0}, unsound("u3")),
        ("u3", {"kind": "real"}, "... a layout is of an unknown kind"),
        ("f32", {"bits": 24}, unsound("f32")),
        ("k.Colour", {"values": ["5", "-1"]}, unsound("k.Colour")),
        ("k.Colour", {"values": ["-1", "five"]}, "... a value of an enum is no integer"),
        ("@Vector(3, i16)", {"length": 1 << 63}, unsound("@Vector(3, i16)")),
        ("@Vector(3, i16)", {"sentinel": "00"}, unsound("@Vector(3, i16)")),
        ("@Vector(3, i16)", {"element": 99}, "... a layout is used before it is listed"),
        ("k.Item", {"fields": []}, unsound("k.Item")),
        ("k.Item", {"fields": [{"name": "a", "offset": -1, "layout": 0}]}, unsound("k.Item")),
        ("k.Item", {"size": 1 << 40}, inconsistent),
        ("[:7]const u8", {"sentinel": "0707"}, inconsistent),
        ("[:7]const u8", {"address_space": "outer"}, "... a pointer has an unknown address space"),
    ]
    for name, change, cause in changes:
        info = json.loads(sound)
        next(entry for entry in info["layouts"] + parameters_of(info, "paint") if entry["type"] == name).update(change)
        shell.write("k.json", json.dumps(info))
        refuses_info(shell, "k.ptx", cause)


def test_every_kind_of_element_can_be_read_back(shell: Shell) -> None:
    """Each kernel has a parameter `x`, so the error shows that the kernel info was accepted."""
    kernels = "".join(
        f"export fn k{n}(x: {kind}) callconv(.kernel) void {{ _ = x; }}\n" for n, kind in enumerate(KINDS)
    )
    for module in BUILDS:
        build(shell, module, source=kernels)
        shell.refuses("launch", module, "k0", *ONE, saying="missing a value for parameter 'x'")


def test_layouts_of_huge_types(shell: Shell) -> None:
    doubled = "".join(f"const T{n + 1} = extern struct {{ a: T{n}, b: T{n} }};\n" for n in range(40))
    kernels = """const T0 = u8;
    const Node = struct { next: ?*Node, kind: Wide };
    const Wide = enum(u128) { least = 0, greatest = (1 << 128) - 1 };
    export fn a(_: *T40, _: *Node) callconv(.kernel) void {}
    export fn b(x: *[1 << 36]@Vector(3, u8), _: *Node) callconv(.kernel) void { x[0][0] = 1; }"""
    build(shell, "k.ptx", source=doubled + kernels)
    layouts = json.loads(shell.read("k.json"))["layouts"]
    assert len(layouts) < 50
    assert [entry["values"] for entry in layouts if entry["type"] == "k.Wide"] == [["0", str((1 << 128) - 1)]]
    shell.says("parameter 'x' ...: expected a shape that ends in ...", "launch", "k.ptx", "b", *ONE, "x=zeros:3:u8")


def test_info_without_layouts(shell: Shell) -> None:
    build(shell, "k.ptx")
    offsets = {field["name"]: field["offset"] for field in layout_named(shell, "k.Item")["fields"]}
    edit_info(shell, forget_layouts)
    raw = np.zeros(16, np.uint8)
    raw[offsets["at"]] = 21
    np.save(shell.folder / "items.npy", raw)
    shell.kzig(*paint("k.ptx", colour="5"), "--out", "out")
    raw[[offsets["at"], offsets["flag"], offsets["colour"]]] = 42, 1, 5
    assert np.load(shell.folder / "out/items.npy").tolist() == raw.tolist()
    assert np.load(shell.folder / "out/out.npy").tolist() == [5.0]

    np.save(shell.folder / "odd.npy", raw[:15])
    for name, cause in {
        "items": "expected a multiple of the 16 bytes of 'k.Item', found 15",
        "colour": "expected a value of 1 bytes, found uint8 of 15 bytes",
        "text": "expected the sentinel as the last element",
        "out": "expected dtype float32, found uint8",
    }.items():
        shell.says(f"parameter '{name}' ...: {cause}", *paint("k.ptx", **{"colour": "5", name: "odd.npy"}))


def test_old_names_of_arrays_and_vectors(shell: Shell) -> None:
    source = """export fn k(x: [][2]@Vector(3, f16), tag: *const [2:-1]i8) callconv(.kernel) void {
        x[0][1][2] += tag[1];
    }
    export fn shared(x: *addrspace(.shared) u8) callconv(.kernel) void { x.* = 1; }"""
    build(shell, "k.ptx", source=source)
    edit_info(shell, forget_layouts)
    np.save(shell.folder / "x.npy", np.arange(6, dtype=np.float16).reshape(1, 2, 3))
    np.save(shell.folder / "tag.npy", np.array([1, 9], np.int8))
    shown = shell.kzig("launch", "k.ptx", "k", *ONE, "x=x.npy", "tag=tag.npy").stdout
    assert shown == "x: float16[1][2][3] = [0, 1, 2, 3, 4, 14]\n"
    shell.refuses("launch", "k.ptx", "shared", *ONE, "x=zeros:1", saying="cannot point into shared memory")


def test_the_modules_of_the_release(shell: Shell) -> None:
    for module in ("cuda.ptx", "hip.hsaco"):
        shutil.copy(RELEASE / module, shell.folder)
        shutil.copy((RELEASE / module).with_suffix(".json"), shell.folder)
        shown = shell.kzig("launch", module, "store", *ONE, "out=zeros:2", "index=1").stdout
        assert shown == "index 1\nout: uint32[2] = [0, 101]\n"
