"""AMD's inline assembly, and its copies to shared memory. `sim` and `emu` must give the same results."""

import re

import numpy as np

from shell import Shell

CHIPS = ("gfx1100", "gfx942")
WAYS = (("sim", "debug"), ("sim", "fast"), ("emu", "fast"))
SLOTS = "var slots: [128]u32 addrspace(.shared) = undefined;"


def command(shell: Shell, body: str, top: str, chip: str, size: int = 4) -> list[str]:
    """Writes a kernel in which `i` is the item's number. `top` is on line 1, and `body` on line 4."""
    kernel = "export fn k(out: [*]addrspace(.global) u32) callconv(.kernel) void {"
    shell.write("k.zig", f"{top}\n{kernel}\nconst i = @workItemId(0); _ = .{{ &i, &out }};\n{body}\n}}\n")
    np.save(shell.folder / "in.npy", np.arange(10, 10 + size, dtype=np.uint32))
    return ["launch", "k.zig", "k", "-mcpu", chip, "--groups", "1", "--group-size", str(size), "out=in.npy"]


def expect(shell: Shell, body: str, expected: list[int], top: str = "", chips: tuple[str, ...] = CHIPS) -> None:
    for chip in chips:
        for device, mode in WAYS if chip in CHIPS else WAYS[:1]:
            shell.kzig(*command(shell, body, top, chip, len(expected)), "--device", device, "-O", mode, "--out", "out")
            assert np.load(shell.folder / "out/out.npy").tolist() == expected, (chip, device, mode)


def test_operands(shell: Shell) -> None:
    body = r"""var sum: u32 = 5; var wide: u64 = undefined;
    asm ("v_mad_u32_u24 %[sum], %[i], %[ten], %[sum]\n v_lshlrev_b64 %[wide], %[i], %[one]"
        : [sum] "+&v" (sum), [wide] "=&v" (wide) : [i] "v" (i), [ten] "n" (10), [one] "s" (@as(u64, 1) << 32));
    const half = asm ("v_add_f16 %[r], %[x], 2.0" : [r] "=v" (-> f16) : [x] "v" (@as(f16, @floatFromInt(i))));
    asm volatile ("" : [sum] "+v" (sum));
    out[i] = @intCast(sum + 100 * (wide >> 32) + 1000 * @as(u32, @intFromFloat(half)));"""
    expect(shell, body, [2105, 3215, 4425, 5835])


def test_lanes_reach_one_another(shell: Shell) -> None:
    body = r"""const third = asm volatile ("v_readlane_b32 %[r], %[x], 2" : [r] "=s" (-> u32) : [x] "v" (out[i]));
    const next = asm volatile ("s_nop 1\n v_mov_b32 %[r], %[x] quad_perm:[1,2,3,0]" : [r] "=v" (-> u32) : [x] "v" (i));
    out[i] = third * 10 + next;
    if (i > 1) out[i] += 1000 * asm volatile ("v_readfirstlane_b32 %[r], %[x]" : [r] "=s" (-> u32) : [x] "v" (i));"""
    expect(shell, body, [121, 122, 2123, 2120])


def test_barriers(shell: Shell) -> None:
    body = 'slots[i] = i; asm volatile ("{}" ::: .{{ .memory = true }}); out[i] = slots[69 - i];'
    expected = list(range(70))[::-1]
    expect(shell, body.format(r"s_waitcnt lgkmcnt(0)\n s_barrier"), expected, SLOTS)
    expect(
        shell, body.format(r"s_wait_dscnt 0\n s_barrier_signal -1\n s_barrier_wait -1"), expected, SLOTS, ("gfx1201",)
    )


def test_a_copy_to_shared_memory(shell: Shell) -> None:
    copy = '@"llvm.amdgcn.global.load.lds"'
    top = f"{SLOTS} extern fn {copy}(*addrspace(.global) u32, *addrspace(.shared) u32, u32, u32, u32) void;"
    body = f'{copy}(&out[3 - i], &slots[8], 4, 0, 0); @import("gpu").barrier(); out[i] = slots[8 + i];'
    expect(shell, body, [13, 12, 11, 10], top, ("gfx942",))


def test_what_only_the_emulator_runs(shell: Shell) -> None:
    for assembly, message in (
        ('"ds_store_b32 %[i], %[i]" : : [i] "v" (i)', "'ds_store_b32' in inline assembly; '--device emu' can"),
        (
            r'"s_branch done\n done:"',
            "assembly that is not plain instructions of gfx1100; '--device emu' runs or explains it",
        ),
        ('"v_cubeid_f32 v0, v0, v0, v0"', "the instruction 'v_cubeid_f32', nor can '--device emu'"),
        ('"s_nop 0" : : [i] "m" (i)', "assembly with the constraint 'm' for this operand; '--device emu' can"),
    ):
        stderr = shell.kzig(*command(shell, f"asm volatile ({assembly});", "", "gfx1100"), status=1).stderr
        assert re.match(rf"k.zig:4:\d+: error: the simulator cannot run {re.escape(message)}", stderr), stderr
