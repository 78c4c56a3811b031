"""NVIDIA's matrix instructions, against numpy."""

import numpy as np
from numpy.typing import NDArray

from harness import ROOT
from ptx_kernel import run_kernel, write_kernel
from shell import Shell

PART_BYTES = 2048


def encode(values: NDArray[np.int64], kind: str) -> bytes:
    if kind == "bf16":
        return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16).tobytes()
    if kind == "s4":
        pairs = values.reshape(-1, 2) & 15
        return (pairs[:, 0] | pairs[:, 1] << 4).astype(np.uint8).tobytes()
    dtypes = {"f16": "f2", "tf32": "f4", "f32": "f4", "f64": "f8", "s8": "i1", "s32": "i4"}
    return values.astype(dtypes[kind]).tobytes()


def registers(prefix: str, first: int, count: int) -> str:
    return "{" + ", ".join(f"{prefix}{first + n}" for n in range(count)) + "}"


def test_tritons_product(shell: Shell) -> None:
    """That code is right on real chips, so it shows the layouts of `mma` and `ldmatrix`, and `cp.async`."""
    chance = np.random.default_rng(0)
    rows, columns, depth = 48, 80, 112
    a, b = (chance.integers(-8, 8, shape).astype(np.float16) for shape in ((rows, depth), (depth, columns)))
    np.save(shell.folder / "a.npy", a)
    np.save(shell.folder / "b.npy", b)
    values = ("a.npy", "b.npy", f"zeros:{rows * columns}:f32", rows, columns, depth, "null", "null")
    arguments = [f"{index}={value}" for index, value in enumerate(values)]
    module = str(ROOT / "test/foreign/triton_product.ptx")
    shell.kzig("launch", module, "product", "--groups", "2,3", "--shared", "8192", *arguments, "--out", "out")
    assert np.array_equal(np.load(shell.folder / "out/2.npy").reshape(rows, columns), a.astype(int) @ b.astype(int))


def test_wmma(shell: Shell) -> None:
    chance = np.random.default_rng(1)
    for (m, n, k), factor, total, counts, orders in (
        ((16, 16, 16), "f16", "f32", (8, 8, 8), "row.row"),
        ((32, 8, 16), "f16", "f16", (8, 8, 4), "col.col"),
        ((8, 32, 16), "bf16", "f32", (2, 8, 8), "col.row"),
        ((32, 8, 16), "s8", "s32", (4, 1, 8), "row.col"),
        ((16, 16, 8), "tf32", "f32", (4, 4, 8), "row.row"),
        ((8, 8, 4), "f64", "f64", (1, 1, 2), "row.col"),
        ((8, 8, 32), "s4", "s32", (1, 1, 2), "row.col"),
    ):
        a, b, c = (chance.integers(-4, 4, size) for size in ((m, k), (k, n), (m, n)))
        left, right = orders.split(".")
        parts = (encode(a if left == "row" else a.T, factor), encode(b if right == "row" else b.T, factor))
        data = b"".join(part.ljust(PART_BYTES, b"\0") for part in (*parts, encode(c, total)))
        x, y, z = (registers("w", 8 * index, count) for index, count in enumerate(counts))
        shape = f"m{m}n{n}k{k}"
        types = f"{total}.{total}" if factor == "f16" else f"{total}.{factor}.{factor}.{total}"
        body = f""".reg .b{64 if factor == "f64" else 32} w<24>;
        wmma.load.a.sync.aligned.{left}.{shape}.{factor} {x}, [out];
        wmma.load.b.sync.aligned.{right}.{shape}.global.{factor} {y}, [out+{PART_BYTES}];
        wmma.load.c.sync.aligned.row.{shape}.{total} {z}, [out+{2 * PART_BYTES}], {n};
        wmma.mma.sync.aligned.{orders}.{shape}.{types} {z}, {x}, {y}, {z};
        wmma.store.d.sync.aligned.col.{shape}.{total} [out], {z}, {m};"""
        write_kernel(shell, body)
        result = run_kernel(shell, np.frombuffer(data, np.uint8), items=32).tobytes()
        assert result.startswith(encode((a @ b + c).T, total)), (shape, factor)


def test_moves_that_transpose(shell: Shell) -> None:
    matrix = np.arange(64, dtype=np.uint16).reshape(8, 8)
    through_shared = """.shared .align 16 .b16 cells[64]; mov.u32 b, cells; and.b32 c, i, 7; mad.lo.u32 b, c, 16, b;
    stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [b], {a}; ldmatrix.sync.aligned.m8n8.x1.shared.b16 {a}, [b];"""
    for move in (through_shared, "movmatrix.sync.aligned.m8n8.trans.b16 a, a;"):
        write_kernel(shell, f"ld.b32 a, [mine]; {move} st.b32 [mine], a;")
        assert np.array_equal(run_kernel(shell, matrix, items=32), matrix.T)
