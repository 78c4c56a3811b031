"""Kernels written in PTX, for the tests of the emulator."""

import numpy as np
from numpy.typing import NDArray

from harness import ptxas
from shell import Shell

# The body starts on this line, if `top` has one line.
BODY_LINE = 9
TEMPLATE = """.version 8.7
.target sm_90
.address_size 64
{top}
.entry k(.param .u64 address) {{
.reg .pred p, q; .reg .b16 h, s, t; .reg .b32 r, a, b, c, i, v<24>; .reg .b64 d, x, y, out, mine;
ld.param.u64 out, [address]; mov.u32 i, %tid.x;
mad.wide.u32 mine, i, {item_bytes}, out;
{body}
}}
"""


def write_kernel(shell: Shell, body: str, top: str = "", item_bytes: int = 4) -> None:
    """In `body`, `out` is the buffer, `i` the item's number, and `mine` the address of its part."""
    shell.write("k.ptx", TEMPLATE.format(top=top, body=body, item_bytes=item_bytes))


def launch_words(items: int = 1, groups: int = 1, buffer: str = "zeros:64:u32") -> list[str]:
    return ["launch", "k.ptx", "k", "--groups", str(groups), "--group-size", str(items), f"0={buffer}"]


def run_kernel(shell: Shell, data: NDArray[np.generic], items: int = 1, groups: int = 1) -> NDArray[np.generic]:
    """What the kernel makes of the buffer. NVIDIA's assembler must accept it too."""
    shell.run(ptxas(), "-arch=sm_90", "-O0", "k.ptx", "-o", "k.cubin")
    np.save(shell.folder / "data.npy", data)
    shell.kzig(*launch_words(items, groups, "data.npy"), "--out", "out")
    result: NDArray[np.generic] = np.load(shell.folder / "out/0.npy")
    return result
