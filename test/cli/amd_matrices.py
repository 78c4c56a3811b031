"""AMD's matrix instructions against numpy: by hand on `emu`, and as intrinsics on `sim` and `emu`.

The layouts here are written from the formulas of AMD's matrix instruction calculator.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from amd_module import WAVE_SIZES, run
from shell import Shell

Array = npt.NDArray[Any]
# From a lane and the number of its element, to the block, row and column.
Layout = Callable[[Array, Array], tuple[Array | int, Array, Array]]

# Small whole numbers are exact in every type.
ENCODINGS: dict[str, Callable[[Array], Array]] = {
    "f64": lambda values: values.astype("f8"),
    "f32": lambda values: values.astype("f4"),
    "f16": lambda values: values.astype("f2"),
    "bf16": lambda values: (values.astype("f4").view("u4") >> 16).astype("u2"),
    "fp8": lambda values: np.array([0xCC, 0xC8, 0xC0, 0, 0x40, 0x48, 0x4C], "u1")[values + 3],
    "i32": lambda values: values.astype("i4"),
    "i8": lambda values: values.astype("i1"),
}


@dataclass(frozen=True)
class Product:
    lanes: int
    factor: str
    sum: str
    # Blocks, size and depth.
    shape: tuple[int, int, int]
    factor_items: int
    factor_layout: Layout
    sum_layout: Layout

    def operands(self) -> list[Array]:
        """The left factor, the right one, the sum and the result, with a row of words for each lane."""
        blocks, size, depth = self.shape
        random = np.random.default_rng(1)
        left, right = random.integers(-3, 4, (2, blocks, size, depth))
        addend = random.integers(-9, 10, (blocks, size, size))

        def dealt(values: Array, layout: Layout, items: int, kind: str) -> Array:
            lane, item = np.indices((self.lanes, items))
            return np.ascontiguousarray(ENCODINGS[kind](values[layout(lane, item)])).view("u4")

        sums = addend, left @ right.transpose(0, 2, 1) + addend
        return [dealt(each, self.factor_layout, self.factor_items, self.factor) for each in (left, right)] + [
            dealt(each, self.sum_layout, addend.size // self.lanes, self.sum) for each in sums
        ]


def gfx11(factor: str, total: str, lanes: int = 32) -> Product:
    rows = lanes // 16
    return Product(
        lanes,
        factor,
        total,
        (1, 16, 16),
        16,
        lambda lane, n: (0, lane % 16, n),
        lambda lane, n: (0, rows * n + lane // 16, lane % 16),
    )


def dense(factor: str, total: str, size: int, depth: int, sum_layout: Layout, lanes: int = 64) -> Product:
    items = size * depth // lanes
    return Product(
        lanes,
        factor,
        total,
        (1, size, depth),
        items,
        lambda lane, n: (0, lane % size, lane // size * items + n),
        sum_layout,
    )


def mfma16(factor: str, total: str, depth: int) -> Product:
    return dense(factor, total, 16, depth, lambda lane, n: (0, lane // 16 * 4 + n, lane % 16))


def in_blocks(blocks: int, size: int, sum_layout: Layout) -> Product:
    return Product(64, "f16", "f32", (blocks, size, 4), 4, lambda lane, n: (lane // size, lane % size, n), sum_layout)


MFMA32 = dense("f16", "f32", 32, 8, lambda lane, n: (0, n // 4 * 8 + lane // 32 * 4 + n % 4, lane % 32))
INSTRUCTIONS = (
    ("v_wmma_f32_16x16x16_f16", gfx11("f16", "f32")),
    ("v_wmma_f32_16x16x16_bf16", gfx11("bf16", "f32", lanes=64)),
    ("v_wmma_i32_16x16x16_iu8 neg_lo:[1,1,0]", gfx11("i8", "i32")),
    ("v_mfma_f32_16x16x16_f16", mfma16("f16", "f32", 16)),
    ("v_mfma_f32_16x16x4_f32", mfma16("f32", "f32", 4)),
    ("v_mfma_f32_16x16x32_fp8_fp8", mfma16("fp8", "f32", 32)),
    ("v_mfma_i32_16x16x32_i8", mfma16("i8", "i32", 32)),
    ("v_mfma_f32_32x32x8_f16", MFMA32),
    ("v_mfma_f64_16x16x4_f64", dense("f64", "f64", 16, 4, lambda lane, n: (0, n * 4 + lane // 16, lane % 16))),
    ("v_mfma_f32_4x4x4_16b_f16", in_blocks(16, 4, lambda lane, n: (lane // 4, n, lane % 4))),
    ("v_mfma_f32_16x16x4_4b_f16", in_blocks(4, 16, lambda lane, n: (n // 4, lane // 16 * 4 + n % 4, lane % 16))),
)


def test_instructions(shell: Shell) -> None:
    for text, product in INSTRUCTIONS:
        *operands, expected = product.operands()
        registers = np.zeros((32, product.lanes), np.uint32)
        names = []
        for first, operand in zip((0, 8, 16), operands, strict=True):
            registers[first : first + operand.shape[1]] = operand.T
            names.append(f"v[{first + 2}:{first + 1 + operand.shape[1]}]")
        mnemonic, _, modifiers = text.partition(" ")
        body = f"{mnemonic} {names[2]}, {', '.join(names)} {modifiers}"
        after = run(shell, "gfx1100" if "wmma" in text else "gfx942", body, registers, product.lanes)
        assert (after[16 : 16 + expected.shape[1]] == expected.T).all(), text


def write_kernel(shell: Shell, intrinsic: str, factor: str, total: str, guard: str = "") -> None:
    """The intrinsic is a name and a list of parameters, in which `A`, `B` and `C` stand for the operands."""
    name, _, parameters = intrinsic.partition(" ")
    types = {"A": factor, "B": factor, "C": total, "true": "bool", "false": "bool", "0": "u32"}
    arguments = [f"{each.lower()}[i]" if each.isupper() else each for each in parameters.split()]
    shell.write(
        "k.zig",
        f'extern fn @"llvm.amdgcn.{name}"({", ".join(types[each] for each in parameters.split())}) {total};\n'
        "export fn k(left: [*]const u32, right: [*]const u32, sum: [*]u32) callconv(.kernel) void {\n"
        f"const a: [*]const {factor} = @ptrCast(@alignCast(left)); const b: @TypeOf(a) = @ptrCast(@alignCast(right));\n"
        f"const c: [*]{total} = @ptrCast(@alignCast(sum)); const i = @workItemId(0);\n"
        f'{guard} c[i] = @"llvm.amdgcn.{name}"({", ".join(arguments)});\n}}\n',
    )


def launch(shell: Shell, product: Product, chip: str) -> list[str]:
    """Two waves have the same operands."""
    names = "left", "right", "sum"
    for name, operand in zip(names, product.operands()[:3], strict=True):
        np.save(shell.folder / f"{name}.npy", np.tile(operand.ravel(), 2))
    grid = ["--groups", "1", "--group-size", str(2 * product.lanes)]
    return ["launch", "k.zig", "k", "-mcpu", chip, *grid, *(f"{name}={name}.npy" for name in names), "--out", "out"]


def test_intrinsics(shell: Shell) -> None:
    gfx12 = dense("f16", "f32", 16, 16, lambda lane, n: (0, lane // 16 * 8 + n, lane % 16), lanes=32)
    for chip, intrinsic, factor, total, product in (
        ("gfx1100", "wmma.f32.16x16x16.f16 A B C", "@Vector(16, f16)", "@Vector(8, f32)", gfx11("f16", "f32")),
        (
            "gfx1100",
            "wmma.i32.16x16x16.iu8 true A true B C false",
            "@Vector(4, u32)",
            "@Vector(8, i32)",
            gfx11("i8", "i32"),
        ),
        ("gfx1201", "wmma.f32.16x16x16.f16 A B C", "@Vector(8, f16)", "@Vector(8, f32)", gfx12),
        ("gfx942", "mfma.f32.32x32x8f16 A B C 0 0 0", "@Vector(4, f16)", "@Vector(16, f32)", MFMA32),
        ("gfx942", "mfma.f32.16x16x32.fp8.fp8 A B C 0 0 0", "u64", "@Vector(4, f32)", mfma16("fp8", "f32", 32)),
        (
            "gfx90a",
            "mfma.f32.16x16x16bf16.1k A B C 0 0 0",
            "@Vector(4, u16)",
            "@Vector(4, f32)",
            mfma16("bf16", "f32", 16),
        ),
    ):
        write_kernel(shell, intrinsic, factor, total)
        for device, mode in [("sim", "debug"), ("sim", "fast"), ("emu", "fast")][: 3 if chip in WAVE_SIZES else 2]:
            shell.kzig(*launch(shell, product, chip), "--device", device, "-O", mode)
            expected = np.tile(product.operands()[3].ravel(), 2)
            assert (np.load(shell.folder / "out/sum.npy") == expected).all(), (chip, intrinsic, device, mode)


def test_a_partial_wave_is_an_error(shell: Shell) -> None:
    write_kernel(shell, "wmma.f32.16x16x16.f16 A B C", "@Vector(16, f16)", "@Vector(8, f32)", "if (i != 3)")
    for device in "sim", "emu":
        words = launch(shell, gfx11("f16", "f32"), "gfx1100")
        stderr = shell.kzig(*words, "--device", device, "-O", "fast", status=1).stderr
        assert stderr.startswith("k.zig:5:"), stderr
        assert "is at a matrix operation that only some items of its wave reach" in stderr, stderr
