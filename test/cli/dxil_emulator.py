"""The emulator on DXIL that kzig has not written: Microsoft's compiler's, and small modules that are wrong."""

import json
import shutil
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from dxil_container import container, parts_of, signed, words
from harness import ROOT
from shell import Shell

FOLDER = ROOT / "test/dxil"
ALL_FEATURES = 2**32 - 1
GARBAGE = 0xCDCDCDCD
LAUNCH = ("launch", "k.dxil", "k", "--groups", "1", "out=zeros:4")

MODULE = """
%H = type {{ ptr }}
%R = type {{ i32, i32, i32, i32, i32 }}
declare %H @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %R @dx.op.bufferLoad.i32(i32, %H, i32, i32)
declare void @dx.op.bufferStore.i32(i32, %H, i32, i32, i32, i32, i32, i32, i8)
declare i32 @dx.op.threadIdInGroup.i32(i32, i32)
declare i32 @dx.op.waveGetLaneCount(i32)
declare float @dx.op.unary.f32(i32, float)
declare void @dx.op.barrier(i32, i32)
{0.declarations}
define void @k() {{
  %out = call %H @dx.op.createHandle(i32 57, i8 1, i32 0, i32 {0.register}, i1 false)
  %item = call i32 @dx.op.threadIdInGroup.i32(i32 95, i32 0)
  %at = shl i32 %item, 2
  {0.body}
  call void @dx.op.bufferStore.i32(i32 69, %H %out, i32 %at, i32 undef, i32 %x, i32 undef, i32 undef, i32 undef, i8 1)
  ret void
}}
!dx.shaderModel = !{{!0}}
!dx.entryPoints = !{{!1}}
!0 = !{{!"cs", i32 6, i32 0}}
!1 = !{{ptr @k, !"k", null, !{{null, !{{!2}}, null, null}}, !{{{0.properties}}}}}
!2 = !{{i32 0, ptr undef, !"", i32 0, i32 {0.register}, i32 1, i32 {0.kind}, i1 false, i1 false, i1 false, null}}
"""


@dataclass(frozen=True)
class Shader:
    """Each of its four items stores the `%x` of `body` in `out`. LLVM reads its own bitcode as well as DXIL's."""

    body: str = "%x = add i32 %item, 1"
    declarations: str = ""
    register: int = 1
    kind: int = 11
    properties: str = "i32 4, !{i32 4, i32 1, i32 1}"
    minor: int = 0
    features: int = ALL_FEATURES
    group_size: tuple[int, ...] = (4, 1, 1)
    changed_parts: dict[str, bytes | None] = field(default_factory=dict)

    def write(self, shell: Shell) -> None:
        shell.write("k.ll", MODULE.format(self))
        shell.run("llvm-as-22", "--disable-verify", "k.ll")
        parts = parts_of(shell.read("k.bc"), self.minor, self.features, self.group_size) | self.changed_parts
        (shell.folder / "k.dxil").write_bytes(container({name: data for name, data in parts.items() if data}))
        describe(shell, "out: [*]u32", self.group_size)

    def results(self, shell: Shell, *flags: str) -> list[int]:
        self.write(shell)
        shell.kzig(*LAUNCH, *flags, "--out", "results")
        return list(np.load(shell.folder / "results/out.npy"))

    def fails(self, shell: Shell, message: str) -> None:
        self.write(shell)
        shell.says(message, *LAUNCH)


def describe(shell: Shell, parameters: str, group_size: tuple[int, ...]) -> None:
    """Writes the kernel info of a kernel `k` with these parameters."""
    if "k.json" not in shell.files():
        used = "".join(f"_ = {parameter.split(':')[0]};" for parameter in parameters.split(","))
        shell.write("k.zig", f"export fn k({parameters}) callconv(.kernel) void {{ {used} }}")
        shell.kzig("build-obj", "k.zig", "-target", "spirv64-vulkan", "-O", "fast", "-femit-kernel-info")
    info = json.loads(shell.read("k.json"))
    info["target"] = "dxil-direct3d"
    info["kernels"][0]["group_size"] = group_size
    shell.write("k.json", json.dumps(info))


# ---- Microsoft's compiler

ITEMS = 48
SPECIAL_WORDS = (0, 1, 2**31, 2**32 - 1, 2**31 - 1, 0x7C00, 0x8001)
SPECIAL_FLOATS = (0.5, 1.5, 2.5, -2.5, np.inf, -np.inf, np.nan, 1e-40, 1e6, 1 + 2**-12, 1 + 3 * 2**-11)


def highest_bit(value: int) -> int:
    return value.bit_length() - 1


def half_toward_zero(x: np.float32) -> int:
    nearest = np.float16(x)
    return int((np.nextafter(nearest, np.float16(0)) if abs(nearest) > abs(x) else nearest).view(np.uint16))


def integer_results(a: int, b: int) -> list[int]:
    sa, sb, divisor = (int(np.uint32(value).view(np.int32)) for value in (a, b, b | 2))
    return [
        *(a.bit_count(), int(f"{a:032b}"[::-1], 2), highest_bit(a & -a), highest_bit(a), highest_bit(max(sa, ~sa))),
        *(min(a, b), max(a, b), min(sa, sb), max(sa, sb), a * b + 7),
        *(a << b % 32, sa >> b % 32, a // (b | 1), int(np.fmod(sa, divisor))),
        *(a * b, a * b >> 32, (a * b).bit_count(), highest_bit(a * b)),
    ]


def float_results(a: int, raw: np.float32, y: np.float32, keeps_subnormals: bool) -> list[int | np.float32]:
    def flushed(value: np.float32) -> np.float32:
        return value if keeps_subnormals or not abs(value) < np.finfo(np.float32).tiny else np.float32(0)

    x, one = flushed(raw), np.float32(1)
    fused = int(np.float64(Fraction(float(y)) * (1 + Fraction(a, 2**52)) + 1).view(np.uint64))
    return [
        *(
            abs(raw),
            np.fmin(np.fmax(x, 0 * one), one),
            np.rint(x),
            np.floor(x),
            np.ceil(x),
            np.trunc(x),
            x - np.floor(x),
        ),
        *(np.fmin(x, y), np.fmax(x, y), np.sqrt(abs(x)), flushed(x * y) - one, flushed(x * y)),
        *(int(np.isnan(x)), int(np.isinf(x)), int(np.isfinite(x))),
        0x7FFF if np.isnan(x) else half_toward_zero(x),
        np.float32(np.uint16(a % 2**16).view(np.float16)),
        *(fused, fused >> 32),
    ]


def wave_results(all_a: list[int], index: int, size: int) -> list[int]:
    first, lane = index - index % size, index % size
    wave = all_a[first : first + size]
    odd = sum((a & 1) << position for position, a in enumerate(wave))
    return [
        *(lane, size, int(lane == 0), wave[0], wave[lane ^ 3], odd, odd >> 32),
        *(int(first <= 40 < first + size), int(first + len(wave) <= 40), odd.bit_count(), (odd % 2**lane).bit_count()),
    ]


def check_operations(shell: Shell, model: str, wave_size: int) -> None:
    random = np.random.default_rng(1)
    inputs = random.integers(0, 2**32, (ITEMS, 4), np.uint32)
    inputs[: len(SPECIAL_WORDS), 0] = SPECIAL_WORDS
    floats = inputs.view(np.float32)[:, 2:]
    floats[:, 0] = (*SPECIAL_FLOATS, *random.normal(0, 9, ITEMS - len(SPECIAL_FLOATS)))
    floats[:, 1] = random.integers(1, 2**11, ITEMS) / 2**10
    np.save(shell.folder / "inputs", inputs)
    np.save(shell.folder / "cells", np.array([0, -1, 0, 0, 0, 0, -1, 0, 0, 1000, 0, 0]).astype(np.uint32))
    shutil.copy(FOLDER / f"operations_{model}.dxil", shell.folder / "k.dxil")
    describe(shell, "inputs: [*]u32, results: [*]u32, cells: [*]u32, seven: u32", (4, 3, 4))
    arguments = ["inputs=inputs.npy", f"results=zeros:{2 * ITEMS * 128}", "cells=cells.npy", "seven=7"]
    shell.kzig("launch", "k.dxil", "k", "--groups", "1,2", "--wave-size", str(wave_size), *arguments, "--out", "out")

    all_a, all_b = inputs[:, 0].tolist(), inputs[:, 1].tolist()
    for number, row in enumerate(np.load(shell.folder / "out/results.npy").reshape(-1, 128)):
        group, index = divmod(number, ITEMS)
        a, b = all_a[index], all_b[index]
        own = {(step + a) % 2**32 % 5: (2, 3, 5, 7, 11)[(step + b) % 2**32 % 5] for step in range(5)}
        with np.errstate(all="ignore"):
            expected = [
                *(index % 4, index // 4 % 3, index // 12, group, 3 * group + index // 4 % 3, index, 7),
                *integer_results(a, b),
                *float_results(a, floats[index, 0], floats[index, 1], model == "6_6"),
                *wave_results(all_a, index, wave_size),
                *(own.get(2, GARBAGE), all_a[ITEMS - 1 - index], sum(all_b)),
            ]
        for column, want in enumerate(expected):
            got = row[column] if isinstance(want, int) else row[column].view(np.float32)
            np.testing.assert_equal(got, want % 2**32 if isinstance(want, int) else want, f"{index}, {column}")
        z = (index + 1) / 64
        functions = (
            np.sin,
            np.cos,
            np.tan,
            np.arcsin,
            np.arccos,
            np.arctan,
            np.sinh,
            np.cosh,
            np.tanh,
            np.exp2,
            np.log2,
        )
        approximations = [*(function(z) for function in functions), z**-0.5, z * z + 2 * z + 3]
        np.testing.assert_allclose(row[112:125].view(np.float32), approximations, 1e-6)

    unsigned = inputs[:, 0]
    wide = 2 * sum(inputs.view(np.uint64)[:, 0].tolist()) if model == "6_6" else 0
    cells = [2 * sum(all_a), 0xFF00, 0xFF00, int(np.bitwise_xor.reduce(unsigned ^ (unsigned + 1)))]
    cells += [2**31, 2**31 - 1, 0, 2**32 - 1, 7, 7, wide, wide >> 32]
    assert np.load(shell.folder / "out/cells.npy").tolist() == [cell % 2**32 for cell in cells]


def test_shader_model_6_0(shell: Shell) -> None:
    check_operations(shell, "6_0", 8)


def test_shader_model_6_6(shell: Shell) -> None:
    check_operations(shell, "6_6", 64)


# ---- What Direct3D leaves open


def test_undefined_results_are_garbage(shell: Shell) -> None:
    for body, expected in {
        "%n = add i32 %item, 30\n%x = shl i32 1, %n": [2**30, 2**31, GARBAGE, GARBAGE],
        "%x = udiv i32 6, %item": [GARBAGE, 6, 3, 2],
        "%n = sub i32 %item, 2\n%x = sdiv i32 -2147483648, %n": [2**30, GARBAGE, GARBAGE, 2**31],
        "%f = uitofp i32 %item to float\n%g = fsub float 1.5, %f\n%x = fptoui float %g to i32": [1, 0, 0, GARBAGE],
        "%x = add i32 undef, 0": [GARBAGE] * 4,
        "%a = alloca [2 x i32]\n%x = load i32, ptr %a": [GARBAGE] * 4,
    }.items():
        assert Shader(body).results(shell) == expected, body


def test_fast_division_takes_the_reciprocal(shell: Shell) -> None:
    body = "%n = add i32 %item, 41\n%f = uitofp i32 %n to float\n%q = fdiv {} float %f, %f\n%x = fptoui float %q to i32"
    assert Shader(body.format("")).results(shell) == [1, 1, 1, 1]
    assert Shader(body.format("fast")).results(shell) == [0, 1, 1, 1]


def test_each_item_has_its_own_variables(shell: Shell) -> None:
    body = "%old = load i32, ptr @count\n%x = add i32 %old, %item\nstore i32 %x, ptr @count"
    assert Shader(body, "@count = internal global i32 10").results(shell) == [10, 11, 12, 13]


def test_faults(shell: Shell) -> None:
    item = "item (3, 0, 0) of group (0, 0, 0)"
    load = (
        "%o = {}\n%r = call %R @dx.op.bufferLoad.i32(i32 68, %H %out, i32 %o, i32 undef)\n%x = extractvalue %R %r, {}"
    )
    outside = f"{item} accessed byte 16 of 'out', which has 16 bytes, at '%r = call %R @dx.op.bufferLoad.i32(...)'"
    Shader(load.format("add i32 %at, 4", 0)).fails(shell, outside)
    Shader(load.format("add i32 %at, 0", 1)).fails(shell, outside)
    Shader(load.format("sub i32 8, %at", 0)).fails(shell, f"{item} accessed byte -4 of 'out', ...")
    Shader(load.format("udiv i32 %item, 3", 0)).fails(
        shell, f"{item} made a misaligned access: it needs a multiple of 4, but is at byte 1 of 'out', ..."
    )
    element = "%p = getelementptr [3 x i32], {0} {1}, i32 0, i32 %item\n%x = load i32, {0} %p"
    for name, shader in {
        "shared": Shader(element.format("ptr addrspace(3)", "@a"), "@a = addrspace(3) global [3 x i32] undef"),
        "constant": Shader(element.format("ptr", "@a"), "@a = constant [3 x i32] zeroinitializer"),
        "private": Shader("%a = alloca [3 x i32]\n" + element.format("ptr", "%a")),
    }.items():
        shader.fails(shell, f"{item} accessed byte 12 of a {name} array, which has 12 bytes, at '%x = load ...'")
    barrier = "%x = add i32 0, 0\nswitch i32 %item, label %all [i32 0, label %end]\n"
    barrier += "all: call void @dx.op.barrier(i32 80, i32 9)\nbr label %end\nend:"
    Shader(barrier).fails(shell, "item (1, 0, 0) ... is at a barrier that only some items of its group reach, at ...")


# ---- Modules that do not run


def test_broken_containers(shell: Shell) -> None:
    prefix = "unable to load 'k.dxil': "
    Shader().write(shell)
    whole = shell.read("k.dxil")
    for code, message in (
        (b"", "it is not a DXIL container"),
        (whole[:10], "the DXIL container is cut short"),
        (whole[:-4], "the DXIL container is cut short"),
        (
            whole[:-9] + b"?" + whole[-8:],
            "the DXIL container's digest is wrong: it has been changed, or was never signed",
        ),
        (
            signed(whole[:32] + words(2**32 - 2) + whole[36:]),
            "the DXIL container is broken: something lies outside its part",
        ),
    ):
        (shell.folder / "k.dxil").write_bytes(code)
        shell.says(prefix + message, *LAUNCH)
    Shader(changed_parts={"PSV0": None}).fails(shell, prefix + "the DXIL container lacks its part 'PSV0'")
    Shader(minor=16).fails(shell, prefix + "the DXIL container holds no compute shader of shader model 6")


def test_kernel_info_of_another_module(shell: Shell) -> None:
    Shader(register=2).fails(shell, "the DXIL needs more at binding 2 than the kernel info gives kernel 'k'")
    describe(shell, "", (5, 1, 1))
    shell.says(
        "'k.json' is not the kernel info of 'k.dxil': it gives kernel 'k' another group size than the code does",
        *LAUNCH,
    )
    (shell.folder / "k.json").unlink()
    shell.says("...: DXIL needs its kernel info, but 'k.json' is not beside it; ...", *LAUNCH)


def test_invalid_shaders(shell: Shell) -> None:
    doubles = Shader("%f = uitofp i32 %item to double\n%x = fptoui double %f to i32")
    tall = Shader(properties="i32 4, !{i32 1, i32 1, i32 65}", group_size=(1, 1, 65))
    shared = "@a = addrspace(3) global [8193 x i32] undef"
    raw = "%r = call %R @dx.op.rawBufferLoad.i32(i32 139, %H %out, i32 0, i32 undef, i8 1, i32 4)\n%x = add i32 0, 0"
    unsuited = "the operands or the result of '...' do not suit it"
    for shader, reason in (
        (Shader(changed_parts={"DXIL": parts_of(b"BC\xc0\xde", 0, 0, ())["DXIL"]}), "its bitcode is broken: ..."),
        (Shader("%x = add i32 %x, 1"), "its bitcode is broken: ..."),
        (Shader(properties='i32 4, !"four"'), "its metadata is malformed"),
        (Shader(minor=1), "its container and its metadata name different shader models"),
        (Shader(group_size=(2, 2, 1)), "its container and its metadata give different group sizes"),
        (tall, "Direct3D has no groups of (1, 1, 65)"),
        (Shader("%x = load i32, ptr addrspace(3) @a", shared), "it has more than 32768 bytes of shared memory"),
        (replace(doubles, features=0), "its container does not say that it needs doubles"),
        (replace(doubles, features=1), "its container does not say that it needs the extensions for doubles"),
        (
            Shader("%x = call i32 @dx.op.waveGetLaneCount(i32 112)", features=0),
            "its container does not say that it needs wave operations",
        ),
        (
            Shader(raw, "declare %R @dx.op.rawBufferLoad.i32(i32, %H, i32, i32, i8, i32)"),
            "'...' needs shader model 6.2",
        ),
        (Shader("%x = call i32 @dx.op.threadIdInGroup.i32(i32 95, i32 3)"), unsuited),
        (Shader("%x = call i32 @dx.op.threadIdInGroup.i32(i32 94, i32 0)"), unsuited),
        (Shader("%x = call i32 @dx.op.unary.f32(i32 6, float 1.0)"), unsuited),
        (Shader("%x = call i32 @dx.op.unary.f32(i32 6, i32 1)"), unsuited),
        (Shader("%x = add i32 0, 0\nstore i32 1, ptr @a", "@a = constant i32 0"), unsuited),
    ):
        shader.fails(shell, f"the DXIL is invalid: {reason}")


def test_what_is_not_covered(shell: Shell) -> None:
    load = "%x = load i32, ptr @a"
    for shader, what in (
        (Shader(kind=10), "a shader with other resources than a constant buffer at b0 and raw buffers from u1 on"),
        (Shader(properties="i32 11, !{i32 32}"), "an entry point with the property 11"),
        (
            Shader("%f = call float @dx.op.unary.f32(i32 83, float 1.0)\n%x = add i32 0, 0"),
            "DXIL's operation 83: '%f = ...'",
        ),
        (Shader("%x = call i32 @other()", "declare i32 @other()"), "a call of this function: '%x = call i32 @other()'"),
        (Shader("%x = freeze i32 %item"), "this instruction: '%x = freeze i32 %item'"),
        (Shader("%b = trunc i32 %item to i8\n%x = zext i8 %b to i32"), "a value of this type: '%b = trunc ...'"),
        (Shader("%x = extractvalue %R zeroinitializer, 0"), "a use of this member: '%x = extractvalue ...'"),
        (Shader(load, "@a = global { i32 } zeroinitializer"), "a variable that is no array of numbers"),
        (Shader(load, "@a = external global i32"), "a variable whose first value is not known"),
        (Shader(load, "@a = global [100000000 x i32] undef"), "arrays of more than 268435456 bytes"),
    ):
        shader.fails(shell, f"the emulator cannot run {what}")
