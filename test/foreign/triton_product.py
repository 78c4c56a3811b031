"""Prints triton_product.ptx, with Triton 3.9 from PyPI. That needs no GPU."""

# The tests use only the PTX, so Triton is not among their requirements.
# mypy: ignore-errors
# ruff: noqa: ANN001, ANN201

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

TILE = tl.constexpr(32)


@triton.jit
def product(a, b, c, rows, columns, depth):
    down = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    across = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, depth, TILE):
        inner = start + tl.arange(0, TILE)
        left = tl.load(a + down * depth + inner[None, :], mask=(down < rows) & (inner[None, :] < depth), other=0.0)
        right = tl.load(
            b + inner[:, None] * columns + across, mask=(inner[:, None] < depth) & (across < columns), other=0.0
        )
        total += tl.dot(left, right)
    tl.store(c + down * columns + across, total, mask=(down < rows) & (across < columns))


signature = {"a": "*fp16", "b": "*fp16", "c": "*fp32", "rows": "i32", "columns": "i32", "depth": "i32"}
multiples = {(index,): [["tt.divisibility", 16]] for index in range(len(signature))}
triton.knobs.compilation.disable_line_info = True
kernel = triton.compile(ASTSource(product, signature, attrs=multiples), target=GPUTarget("cuda", 80, 32))
print(kernel.asm["ptx"], end="")
