"""Code objects that are assembled by hand, for the tests of the AMD emulator."""

import subprocess
from pathlib import Path

import numpy as np
import numpy.typing as npt

from shell import Shell

Registers = npt.NDArray[np.uint32]

WAVE_SIZES = {"gfx1100": 32, "gfx942": 64}
UNWRITTEN = 0xCDCDCDCD
SHARED_BYTES = 1024
STACK_BYTES = 16

SOURCE = """.text
.globl k
.p2align 8
.type k,@function
k:
{code}
.size k, . - k
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_group_segment_fixed_size {shared}
.amdhsa_private_segment_fixed_size {stack}
.amdhsa_enable_private_segment 1
.amdhsa_float_denorm_mode_32 3
.amdhsa_next_free_vgpr 128
.amdhsa_next_free_sgpr 32
{settings}
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--{chip}
amdhsa.kernels:
  - {{.name: k, .symbol: k.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8, .max_flat_workgroup_size: 256,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 0, .vgpr_count: 0,
     .args: [{{.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}}]}}
.end_amdgpu_metadata
"""


def assemble(folder: Path, chip: str, code: str, settings: str = "", wave_size: int | None = None) -> bytes:
    """Writes `k.hsaco`, whose kernel `k` takes one buffer and has this code."""
    is_wave32 = (wave_size or WAVE_SIZES.get(chip, 32)) == 32
    settings += "\n.amdhsa_accum_offset 96" if chip == "gfx942" else f"\n.amdhsa_wavefront_size32 {int(is_wave32)}"
    source = SOURCE.format(code=code, chip=chip, settings=settings, shared=SHARED_BYTES, stack=STACK_BYTES)
    (folder / "k.s").write_text(source)
    target = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={chip}", *([] if is_wave32 else ["-mwavefrontsize64"])]
    subprocess.run(["clang-22", *target, "-Wl,-z,undefs", "k.s", "-o", "k.hsaco"], cwd=folder, check=True)
    return (folder / "k.hsaco").read_bytes()


def with_registers(body: str, count: int, items: int) -> str:
    """Has `count` registers from v2 on loaded from the buffer's rows before the body, and stored after it.

    In the body, v0 is the item's number, v1 four times that, and s[4:5] the buffer. `;` ends a line.
    """

    def for_rows(access: str) -> list[str]:
        return [f"v_add_u32 v95, {row * items * 4}, v1\n{access.format(row + 2)}" for row in range(count)]

    start = ["s_load_dwordx2 s[4:5], s[0:1], 0", "v_lshlrev_b32 v1, 2, v0", "s_waitcnt 0"]
    loads, stores = for_rows("global_load_dword v{}, v95, s[4:5]"), for_rows("global_store_dword v95, v{}, s[4:5]")
    return "\n".join([*start, *loads, "s_waitcnt 0", *body.split(";"), "s_waitcnt 0", *stores, "s_endpgm"])


def launch_words(items: int, groups: int = 1) -> list[str]:
    return ["launch", "k.hsaco", "k", "--groups", str(groups), "--group-size", str(items), "0=in.npy"]


def run(shell: Shell, chip: str, body: str, registers: Registers, wave_size: int | None = None) -> Registers:
    """The registers after the body, in one group. Each is a row."""
    count, items = registers.shape
    assemble(shell.folder, chip, with_registers(body, count, items), wave_size=wave_size)
    np.save(shell.folder / "in.npy", registers)
    shell.kzig(*launch_words(items), "--out", "out")
    return np.asarray(np.load(shell.folder / "out/0.npy"), np.uint32)
