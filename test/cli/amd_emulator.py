"""AMD machine code that is assembled by hand: what it computes on `emu`, and how it fails."""

import re
import struct

import numpy as np

from amd_module import SHARED_BYTES, STACK_BYTES, UNWRITTEN, WAVE_SIZES, assemble, launch_words, run, with_registers
from shell import Shell

LOAD = "global_load_dword v{}, v1, s[4:5]"
FLAT_LOAD = "v_mov_b32 v8, s4; v_mov_b32 v9, s5; flat_load_dword v3, v[8:9]"


def result(shell: Shell, chip: str, body: str, items: int | None = None) -> list[int]:
    """v2 after the body. Before it, that is 100 more than the item's number."""
    start = np.arange(items or WAVE_SIZES[chip], dtype=np.uint32)[None] + np.uint32(100)
    return [int(value) for value in run(shell, chip, body, start)[0]]


def failure(shell: Shell, chip: str, body: str, settings: str = "", groups: int = 1) -> str:
    assemble(shell.folder, chip, with_registers(body, 1, 4), settings)
    np.save(shell.folder / "in.npy", np.zeros(4, np.uint32))
    return shell.kzig(*launch_words(4, groups), status=1).stderr


def test_waits_that_suffice(shell: Shell) -> None:
    in_order = f"{LOAD.format(3)}; {LOAD.format(4)}; s_waitcnt vmcnt(1); v_mov_b32 v2, v3"
    behind_scalar = "ds_write_b32 v1, v2; ds_read_b32 v3, v1; s_load_dword s6, s[4:5], 0; ds_read_b32 v4, v1"
    for chip in WAVE_SIZES:
        for body in in_order, f"{behind_scalar}; s_waitcnt lgkmcnt(1); v_mov_b32 v2, v3", f"{LOAD.format(2)};" * 70:
            assert result(shell, chip, body, 2) == [100, 101]
        after_flat = f"{FLAT_LOAD}; s_waitcnt lgkmcnt(0); {LOAD.format(3)}; s_waitcnt vmcnt(0); v_mov_b32 v2, v3"
        assert result(shell, chip, after_flat, 2) == [100, 101]
    store = f"{LOAD.format(3)}; global_store_dword v1, v0, s[4:5]; s_waitcnt vmcnt(1); v_mov_b32 v2, v3"
    assert result(shell, "gfx942", store, 2) == [100, 101]
    assert "used v3 before" in failure(shell, "gfx1100", store)


def test_a_register_is_used_before_its_wait(shell: Shell) -> None:
    scalar_loads = "s_load_dword s6, s[4:5], 0; s_load_dword s7, s[4:5], 4"
    for body, register, counter in (
        (f"{LOAD.format(3)}; {LOAD.format(4)}; s_waitcnt vmcnt(1); v_mov_b32 v2, v4", "v4", "vmcnt"),
        (f"{LOAD.format(3)}; s_waitcnt lgkmcnt(0); v_mov_b32 v3, 0", "v3", "vmcnt"),
        (f"{LOAD.format(3)}; ds_read_b32 v3, v1", "v3", "vmcnt"),
        (f"{scalar_loads}; s_waitcnt lgkmcnt(1); v_mov_b32 v2, s6", "s6", "lgkmcnt"),
        (f"{FLAT_LOAD}; s_waitcnt vmcnt(0); v_mov_b32 v2, v3", "v3", "lgkmcnt"),
        (f"{FLAT_LOAD}; {LOAD.format(3)}", "v3", "vmcnt"),
        ("ds_bpermute_b32 v3, v1, v2; v_mov_b32 v2, v3", "v3", "lgkmcnt"),
    ):
        for chip in WAVE_SIZES:
            stderr = failure(shell, chip, body)
            assert f"used {register} before an 's_waitcnt' on {counter} made sure that it was loaded" in stderr, stderr
            assert re.search(f"note: the load is '\\w+ {register}, .*', at 0x\\w+ in 'k'", stderr), stderr
    overtaken = f"{FLAT_LOAD}; {LOAD.format(4)}; s_waitcnt vmcnt(1) lgkmcnt(0); v_mov_b32 v2, v3"
    assert "used v3 before" in failure(shell, "gfx942", overtaken)


def test_dpp(shell: Shell) -> None:
    lanes = range(64)
    for control, expected in {
        "quad_perm:[3,2,1,0]": [lane ^ 3 for lane in lanes],
        "row_shr:2": [lane - 2 if lane % 16 >= 2 else 100 + lane for lane in lanes],
        "row_shl:1 bound_ctrl:1": [lane + 1 if lane % 16 < 15 else 0 for lane in lanes],
        "row_ror:1 bank_mask:0x1": [lane & 48 | (lane - 1) % 16 if lane % 16 < 4 else 100 + lane for lane in lanes],
        "row_mirror row_mask:0x2": [lane ^ 15 if lane // 16 == 1 else 100 + lane for lane in lanes],
    }.items():
        for chip, size in WAVE_SIZES.items():
            assert result(shell, chip, f"v_mov_b32 v2, v0 {control}") == expected[:size], (chip, control)
    scan = [f"row_shr:{step}" for step in (1, 2, 4, 8)] + ["row_bcast:15 row_mask:0xa", "row_bcast:31 row_mask:0xc"]
    body = ";".join(f"v_add_u32 v2, v2, v2 {control}" for control in scan)
    assert result(shell, "gfx942", body) == list(np.cumsum(range(100, 164)))
    assert result(shell, "gfx1100", "v_mov_b32 v2, v0 dpp8:[7,0,1,2,3,4,5,6]", 7) == [0, 0, 1, 2, 3, 4, 5]
    assert result(shell, "gfx1100", "v_mov_b32 v2, v0 row_shl:1", 2) == [1, 101]
    assert result(shell, "gfx1100", "v_mov_b32 v2, v0 row_shl:1 fi:1", 2) == [1, UNWRITTEN]


def test_permutations(shell: Shell) -> None:
    rows = "s_mov_b32 s6, 0x76543210; v_permlanex16_b32 v2, v0, s6, 0xfedcba98"
    assert result(shell, "gfx1100", rows) == [lane ^ 16 for lane in range(32)]
    assert result(shell, "gfx942", "ds_permute_b32 v2, v1, v2 offset:4", 3) == [0, 100, 101]
    assert result(shell, "gfx942", "ds_swizzle_b32 v2, v0 offset:swizzle(SWAP,8)") == [lane ^ 8 for lane in range(64)]
    # With waves of 64, gfx11 permutes within each half.
    start = np.arange(64, dtype=np.uint32)[None]
    halves = run(shell, "gfx1100", "ds_bpermute_b32 v2, v1, v0 offset:4", start, wave_size=64)
    assert halves[0].tolist() == [lane & 32 | (lane + 1) % 32 for lane in range(64)]


def test_nothing_starts_as_zero(shell: Shell) -> None:
    for body in "v_mov_b32 v2, v50", "v_mov_b32 v2, s20", "ds_read_b32 v2, v1", "scratch_load_dword v2, v1, off":
        assert result(shell, "gfx942", body, 2) == [UNWRITTEN] * 2


def test_flat_addresses_reach_every_space(shell: Shell) -> None:
    spaces = "s_mov_b64 s[6:7], src_shared_base; s_mov_b64 s[8:9], src_private_base; v_mov_b32 v4, v1"
    choice = "v_mov_b32 v5, s7; v_writelane_b32 v5, s9, 1; flat_store_dword v[4:5], v2"
    reads = "ds_read_b32 v2, v1; scratch_load_dword v3, v1, off; s_waitcnt 0; v_min_u32 v2, v2, v3"
    for chip in WAVE_SIZES:
        assert result(shell, chip, f"{spaces}; {choice}; {reads}", 3) == [100, 101, 102]


def test_buffer_instructions_stay_in_range(shell: Shell) -> None:
    descriptor = "s_mov_b32 s6, 12; s_mov_b32 s7, 0x30027000"
    for chip in WAVE_SIZES:
        body = f"{descriptor}; buffer_load_dword v2, v1, s[4:7], 0 offen offset:4"
        assert result(shell, chip, body, 4) == [101, 102, 0, 0]
    copy = "s_mov_b32 m0, 64; global_load_lds_dword v1, s[4:5]; s_waitcnt 0; ds_read_b32 v2, v1 offset:68"
    assert result(shell, "gfx942", copy, 3) == [101, 102, UNWRITTEN]


def test_a_wave_can_wait_for_a_later_one(shell: Shell) -> None:
    last = "v_mov_b32 v3, 0; v_readfirstlane_b32 s6, v0; s_cmp_eq_u32 s6, 64; s_cbranch_scc0 spin; ds_write_b32 v3, v3"
    spin = "spin: ds_read_b32 v2, v3; s_waitcnt 0; v_readfirstlane_b32 s6, v2; s_cmp_eq_u32 s6, 0; s_cbranch_scc0 spin"
    for chip in WAVE_SIZES:
        assert result(shell, chip, f"{last}; {spin}", 65) == [0] * 65


def test_arguments_are_preloaded(shell: Shell) -> None:
    code = "s_trap 2\n.p2align 8\nv_mov_b32 v1, 7\nglobal_store_dword v0, v1, s[2:3]\ns_endpgm"
    assemble(shell.folder, "gfx942", code, ".amdhsa_user_sgpr_kernarg_preload_length 2")
    np.save(shell.folder / "in.npy", np.zeros(1, np.uint32))
    assert "[7]" in shell.kzig(*launch_words(1)).stdout


def test_faults(shell: Shell) -> None:
    private = "s_mov_b64 s[6:7], src_private_base; v_mov_b32 v4, 0; v_mov_b32 v5, s7"
    for body, item, deed in (
        ("global_store_dword v1, v0, s[4:5] offset:8", 2, "accessed byte 16 of '0', which has 16 bytes"),
        ("global_store_dwordx2 v1, v[2:3], s[4:5]", 3, "accessed byte 16 of '0', which has 16 bytes"),
        ("global_load_dword v2, v1, s[4:5] offset:-4", 0, "accessed byte -4 of '0', which has 16 bytes"),
        ("v_mov_b32 v3, 0; flat_load_dword v2, v[2:3]", 0, "accessed the invalid address 0x0"),
        ("global_store_dword v1, v0, s[0:1]", 0, "wrote byte 0 of the block of arguments, .* and is read-only"),
        ("ds_write_b32 v1, v0 offset:1020", 1, "accessed byte 1024 of shared memory, which has 1024 bytes"),
        ("scratch_load_dword v2, v1, off offset:4", 3, "accessed private memory outside its stack"),
        ("ds_add_u32 v0, v0", 1, "made a misaligned access: it needs a multiple of 4, but is at byte 1 of shared"),
        ("s_load_dword s6, s[4:5], 2", 0, "made a misaligned access: it needs a multiple of 4, but is at byte 2"),
        (f"{private}; flat_atomic_add_x2 v[4:5], v[2:3]", 0, "made an atomic access of 64 bits to its stack"),
        ("s_setpc_b64 s[4:5]", 0, "jumped to the invalid address"),
        ("s_mov_b32 exec_lo, 4; s_trap 2", 2, "trapped"),
        ("v_mov_b32 v200, 0", 0, r"used v200, but the kernel's descriptor asks for only \d+ such registers"),
        ("v_cubeid_f32 v2, v2, v2, v2", 0, "reached 'v_cubeid_f32 v2, v2, v2, v2', which the emulator does not cover"),
        ("ds_add_u32 v1, v0; .long 0xffffffff", 0, "reached bytes that are no instruction"),
    ):
        for chip in WAVE_SIZES:
            stderr = failure(shell, chip, body, groups=3)
            assert re.match(rf"error: item \({item}, 0, 0\) of group \(0, 0, 0\) {deed}", stderr), stderr
            assert re.search(r"note: the instruction is '.+', at 0x\w+ in 'k'", stderr), stderr
    stderr = failure(
        shell, "gfx942", "v_mov_b32 v3, 20000; scratch_load_dword v2, v3, off", ".amdhsa_uses_dynamic_stack 1"
    )
    assert "overflowed its stack of 16384 bytes; '--stack' gives it more" in stderr
    shell.kzig(*launch_words(4), "--stack", "20004")


def test_a_fault_has_its_source_line(shell: Shell) -> None:
    put = "inline fn put(out: [*]u32, i: u32) void {\nout[i] = 1;\n}"
    shell.write("k.zig", f"{put}\nexport fn k(out: [*]u32) callconv(.kernel) void {{ put(out, @workItemId(0)); }}\n")
    for chip in WAVE_SIZES:
        words = ["launch", "k.zig", "k", "-mcpu", chip, "-O", "fast", "--device", "emu", "--items", "8", "out=zeros:4"]
        stderr = shell.kzig(*words, "--group-size", "8", status=1).stderr
        assert re.match(r"k.zig:2:\d+: error: item \(4, 0, 0\) .* accessed byte 16 of 'out'", stderr), stderr


def test_what_a_launch_may_not_ask_for(shell: Shell) -> None:
    np.save(shell.folder / "in.npy", np.zeros(1, np.uint32))
    assemble(shell.folder, "gfx1100", "s_endpgm")
    shell.says("the launch needs 257 items in a group, but the kernel allows 256", *launch_words(257))
    shared = "the launch needs 66560 bytes of shared memory, but gfx1100 allows 65536"
    shell.says(shared, *launch_words(1), "--shared", "65536")
    assemble(shell.folder, "gfx1201", "s_endpgm")
    shell.says("...'emu' runs AMD code for gfx942 and the gfx11 chips, not for gfx1201", *launch_words(1))


def test_broken_modules(shell: Shell) -> None:
    np.save(shell.folder / "in.npy", np.zeros(1, np.uint32))

    def refused(module: bytes, message: str) -> None:
        (shell.folder / "k.hsaco").write_bytes(module)
        shell.says(f"...{message}", *launch_words(1))

    def patched(module: bytes, offset: int, value: int) -> bytes:
        return module[:offset] + struct.pack("<Q", value) + module[offset + 8 :]

    refused(
        assemble(shell.folder, "gfx1100", "s_endpgm\n.data\n.quad elsewhere\n.text"),
        "the code object uses 'elsewhere', but does not define it",
    )
    good = assemble(shell.folder, "gfx1100", "s_endpgm\n.data\nhere: .quad here\n.text")
    for length in 4, 100, len(good) - 1:
        refused(good[:length], "the code object is cut short")

    # Of each program header that loads something: its type and flags, offset, addresses and sizes.
    loads = [start for start in range(64, 64 + 56 * good[56], 56) if good[start : start + 4] == b"\1\0\0\0"]
    refused(patched(good, loads[1] + 16, 0), "the code object is broken: its segments overlap")
    refused(patched(good, loads[-1] + 40, 1 << 40), "the code object needs more than 4 GiB of memory")
    descriptor = good.index(struct.pack("<II", SHARED_BYTES, STACK_BYTES))
    refused(patched(good, descriptor + 16, 0), "the code object is broken: kernel 'k' starts outside its code")
    one_segment = "'emu' needs a code object with one read-only segment of code, of up to 256 MiB"
    refused(patched(good, loads[1], 1 | 7 << 32), one_segment)

    sections = [
        struct.unpack_from("<IIQQQ", good, start)
        for start in range(struct.unpack_from("<Q", good, 40)[0], len(good), 64)
    ]
    relocation = next(offset for _, kind, _, _, offset in sections if kind == 4)
    refused(patched(good, relocation, 1 << 30), "the code object is broken: a relocation lies outside its segments")
    refused(patched(good, relocation + 8, 99), "the code object is broken: it has a relocation of type 99")
    symbols = next(offset for _, kind, _, _, offset in sections if kind == 11)
    moved = patched(patched(good, symbols + 32, 1 << 30), symbols + 56, 1 << 30)
    refused(moved, "the code object is broken: 'k.kd' lies outside its segments")

    for old, new, part in (
        (b"\xaeamdhsa.kernels", b"\xc1amdhsa.kernels", "the list of kernels"),
        (b"amdhsa.target", b"amdhsa.tarxet", "the target"),
        (b"\xa7.symbol", b"\xa7.sxmbol", "a kernel's name"),
        (b".size\x08", b".size\x09", "the place of an argument"),
        (b".kernarg_segment_size\x08", b".kernarg_segment_size\xff", "the size of the arguments"),
        (b"\xb8.max_flat_workgroup_size\xcd\1\0", b"\xb4.reqd_workgroup_size\x96\1\1\1\1\1\1", "a group size"),
    ):
        refused(good.replace(old, new), f"cannot read {part} in the code object's metadata")
