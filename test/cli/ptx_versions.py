"""A module declares the oldest version of PTX that will do. ptxas is the judge."""

import json
import re

from harness import execute, ptxas
from shell import Shell

VERSIONS = (63, 64, 65, *range(70, 79), *range(80, 89), 90)
REGISTERS = ".reg .b16 h; .reg .b32 r; .reg .f32 f; .reg .b64 a; .reg .f64 d; .reg .pred p;"
F4 = "{f,f,f,f}"
INSTRUCTIONS = {
    "sm_75": (
        "add.u32 r, r, r; // ldmatrix.sync",
        "mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16 {r,r,r,r}, {r,r}, {r,r}, {r,r,r,r};",
        f"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {F4}, {{r,r}}, {{r}}, {F4};",
        "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {r,r}, {r}, {r}, {r,r};",
        "mma.sync.aligned.m8n8k32.row.col.s32.s4.s4.s32 {r,r}, {r}, {r}, {r,r};",
        "mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc {r,r}, {r}, {r}, {r,r};",
        "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {r}, [a];",
        "movmatrix.sync.aligned.m8n8.trans.b16 r, r;",
        "cvt.pack.sat.u16.s32 r, r, r;",
        "abs.f16x2 r, r;",
        "tanh.approx.f32 f, f;",
        "ex2.approx.f16 h, h;",
        "alloca.u64 a, 16;",
        "stacksave.u64 a;",
        "ld.global.L1::evict_last.u32 r, [a];",
        "ld.global.L2::128B.u32 r, [a];",
        "fence.proxy.alias;",
        "bmsk.clamp.b32 r, r, r;",
        "szext.wrap.s32 r, r, r;",
        "isspacep.param p, a;",
        "ld.shared::cta.u32 r, [a];",
        "bar.cta.sync 0;",
        "mov.u64 a, %%current_graph_exec;",
        "ld.mmio.relaxed.sys.global.u32 r, [a];",
        "lop3.or.b32 r|p, r, r, r, 0x3f, p;",
        ".reg .b128 q; ld.global.b128 q, [a];",
        ".reg .b128 q; ld.relaxed.sys.global.b128 q, [a];",
    ),
    "sm_80": (
        "cp.async.cg.shared.global [r], [a], 16;",
        "cp.async.cg.shared.global.L2::128B [r], [a], 16;",
        "mbarrier.test_wait.parity.shared.b64 p, [r], r;",
        "mbarrier.arrive.release.cta.shared.b64 a, [r];",
        f"mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {F4}, {{r,r}}, {{r,r}}, {F4}, r, 0;",
        f"mma.sp::ordered_metadata.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {F4}, {{r,r}}, {{r,r}}, {F4}, r, 0;",
        "mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.and.popc {r,r}, {r}, {r}, {r,r};",
        "cvt.f32.bf16 f, h;",
        "cvt.rn.satfinite.f16.f32 h, f;",
        "cvt.rna.satfinite.tf32.f32 r, f;",
        "createpolicy.fractional.L2::evict_last.b64 a, 1.0;",
        "discard.global.L2 [a], 128;",
        "applypriority.global.L2::evict_normal [a], 128;",
        "mov.u32 r, %%reserved_smem_offset_begin;",
    ),
    "sm_86": ("max.xorsign.abs.f32 f, f, f;",),
    "sm_89": (
        "cvt.rn.satfinite.e4m3x2.f32 h, f, f;",
        "cvt.rn.f16x2.e5m2x2 r, h;",
        f"mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32 {F4}, {{r,r,r,r}}, {{r,r}}, {F4};",
        f"mma.sync.aligned.m16n8k16.row.col.f32.e4m3.e4m3.f32 {F4}, {{r,r}}, {{r}}, {F4};",
        "mma.sync.aligned.m16n8k32.row.col.f16.e5m2.e5m2.f16 {r,r}, {r,r,r,r}, {r,r}, {r,r};",
    ),
    "sm_90": (
        "cvt.rn.satfinite.e4m3x2.f32 h, f, f;",
        "elect.sync r|p, -1;",
        "cp.async.bulk.commit_group;",
        "cp.async.bulk.global.shared::cta.bulk_group [a], [r], 16;",
        "cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes [r], [a], 16, [r];",
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [a], [r], 16;",
        "fence.proxy.async;",
        "fence.mbarrier_init.release.cluster;",
        "fence.proxy.tensormap::generic.release.gpu;",
        "fence.acquire.sync_restrict::shared::cluster.cluster;",
        "mbarrier.try_wait.parity.shared::cta.b64 p, [r], r;",
        "mbarrier.arrive.expect_tx.shared.b64 a, [r], 16;",
        "mbarrier.arrive.shared::cluster.b64 _, [r];",
        "mbarrier.arrive.relaxed.cta.shared.b64 a, [r];",
        "mbarrier.expect_tx.relaxed.cta.shared.b64 [r], 16;",
        "mbarrier.complete_tx.relaxed.cta.shared.b64 [r], 16;",
        "barrier.cluster.arrive.relaxed;",
        "add.s16x2 r, r, r;",
        "max.relu.s32 r, r, r;",
        "prefetch.tensormap [a];",
        "multimem.st.global.b32 [a], r;",
        "multimem.ld_reduce.global.add.acc::f32.f16x2 r, [a];",
        "st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [r], r, [r];",
        "red.global.add.v2.f32 [a], {f,f};",
        "mov.u32 r, %%aggr_smem_size;",
    ),
    "sm_90a": (
        "wgmma.fence.sync.aligned;",
        "wgmma.mma_async.sync.aligned.m64n8k32.s32.u8.s8 {r,r,r,r}, a, a, p;",
        f"wgmma.mma_async.sp.sync.aligned.m64n8k32.f32.f16.f16 {F4}, a, a, r, 0, p, 1, 1, 0, 0;",
        "tensormap.replace.tile.rank.global.b1024.b32 [a], r;",
    ),
    "sm_100a": (
        "cvt.rs.f16x2.f32 r, f, f, r;",
        "st.async.release.gpu.global.u32 [a], r;",
        "ld.global.v4.u64 {a,a,a,a}, [a];",
        "st.global.v8.f32 [a], {f,f,f,f,f,f,f,f};",
    ),
}
FP8 = """
const Four = extern struct { a: f32, b: f32, c: f32, d: f32 };
extern fn @"llvm.nvvm.mma.m16n8k32.row.col.f32.e4m3.e4m3.f32"(u32, u32, u32, u32, u32, u32, f32, f32, f32, f32) Four;
export fn fp8(x: u32, out: *Four) callconv(.kernel) void {
    out.* = @"llvm.nvvm.mma.m16n8k32.row.col.f32.e4m3.e4m3.f32"(x, x, x, x, x, x, 0, 0, 0, 0);
}
"""


def calling(intrinsic: str, argument: str, result: str) -> str:
    return (
        f'extern fn @"{intrinsic}"({argument}) {result};\n'
        f'export fn k(x: {argument}, out: *{result}) callconv(.kernel) void {{ out.* = @"{intrinsic}"(x); }}\n'
    )


def taking(size: int) -> str:
    return f"export fn k(_: extern struct {{ bytes: [{size}]u8 }}) callconv(.kernel) void {{}}\n"


def version_of(shell: Shell, source: str, cpu: str, *flags: str) -> int:
    shell.write("k.zig", source)
    shell.kzig("build-obj", "k.zig", "-target", "nvptx64-cuda", "-mcpu", cpu, "-O", "fast", *flags)
    ((major, minor),) = re.findall(r"^\.version (\d+)\.(\d)", shell.read("k.ptx").decode(), re.MULTILINE)
    return int(major + minor)


def objection(shell: Shell, chip: str, version: int) -> str:
    """What ptxas has against k.ptx in that version."""
    shell.write("v.ptx", re.sub(r"\.version .*", f".version {version / 10}", shell.read("k.ptx").decode()))
    outcome = execute([ptxas(), f"-arch={chip}", "v.ptx", "-o", "v.cubin"], shell.folder)
    return outcome.stderr if outcome.status != 0 else ""


def misjudgement(shell: Shell, source: str, chip: str) -> str:
    version = version_of(shell, source, chip)
    if version != VERSIONS[0] and not objection(shell, chip, VERSIONS[VERSIONS.index(version) - 1]):
        return f"{version} is newer than it must be"
    return objection(shell, chip, version)


def test_assembly(shell: Shell) -> None:
    faults = []
    for chip, instructions in INSTRUCTIONS.items():
        for instruction in instructions:
            source = f'export fn k() callconv(.kernel) void {{ asm volatile ("{{ {REGISTERS} {instruction}\\n}}"); }}'
            if fault := misjudgement(shell, source, chip):
                faults.append(f"{chip} {instruction} {fault}")
    assert not faults, "\n".join(faults)


def test_intrinsics(shell: Shell) -> None:
    for source, chip in (
        (FP8, "sm_89"),
        (calling("llvm.nvvm.e4m3x2.to.f16x2.rn", "u16", "@Vector(2, f16)"), "sm_89"),
        (calling("llvm.nvvm.e4m3x2.to.f16x2.rn", "u16", "@Vector(2, f16)"), "sm_90"),
        (calling("llvm.nvvm.ex2.approx.f16", "f16", "f16"), "sm_75"),
        (calling("llvm.nvvm.f2tf32.rna.satfinite", "f32", "u32"), "sm_80"),
        (calling("llvm.nvvm.ex2.approx.f32", "f32", "f32"), "sm_90"),
    ):
        assert not (fault := misjudgement(shell, source, chip)), (source, chip, fault)


def test_an_intrinsic_that_no_version_has_gets_the_blame(shell: Shell) -> None:
    source = calling("llvm.nvvm.f2tf32.rna.satfinite", "f32", "u32") + FP8
    shell.write("k.zig", source)
    flags = ("-target", "nvptx64-cuda", "-mcpu", "sm_80")
    shell.refuses("build-obj", "k.zig", *flags, saying="no instruction for 'llvm.nvvm.mma")


def test_parameters(shell: Shell) -> None:
    assert version_of(shell, taking(4096), "sm_75") == 63
    assert version_of(shell, taking(4097), "sm_75") == 81
    assert not misjudgement(shell, taking(32764), "sm_90")


def test_addresses_in_globals(shell: Shell) -> None:
    for fields, value in (
        ("tag: u8 = 1, next: *const anyopaque", "&other"),
        ("tag: u8 = 1, next: *const anyopaque align(1)", "&other"),
        ("next: *const anyopaque align(1), tag: u8 = 1", "&other"),
        ("tag: u32 = 1, next: *const anyopaque align(4), end: u32 = 2", "&node"),
    ):
        declarations = f"var other: u32 = 0;\nconst Node = extern struct {{ {fields} }};\n"
        source = declarations + f"export var node: Node = .{{ .next = {value} }};"
        assert not (fault := misjudgement(shell, source, "sm_75")), (source, fault)


def test_each_chip_starts_at_its_first_version(shell: Shell) -> None:
    shell.write("k.zig", "")
    listed = shell.kzig("build-obj", "k.zig", "-target", "nvptx64-cuda", "-mcpu", "sm_0", status=1).stderr
    chips = set(re.findall(r"sm_[1-9]\w+", listed))
    assert len(chips) > 20, listed
    for chip in chips:
        assert version_of(shell, taking(1), f"{chip}+ptx60") == version_of(shell, taking(1), chip), chip


def test_a_feature_is_a_minimum(shell: Shell) -> None:
    assert version_of(shell, FP8, "sm_89+ptx87") == 87
    assert version_of(shell, FP8, "sm_89+ptx80", "-femit-kernel-info=k.json") == 84
    assert json.loads(shell.read("k.json"))["capabilities"] == ["sm_89", "ptx84"]


def test_parts_share_the_version(shell: Shell) -> None:
    body = "inline for (0..100) |at| x[at] = x[at + 1];"
    others = "".join(f"export fn k{n}(x: [*]u32) callconv(.kernel) void {{ {body} }}\n" for n in range(50))
    assert version_of(shell, others + FP8, "sm_89") == 84
    assert not objection(shell, "sm_89", 84)
    flags = ("-target", "nvptx64-cuda", "-mcpu", "sm_89", "-O", "fast", "--time-report")
    assert "parallel parts" in shell.kzig("build-obj", "k.zig", *flags).stderr
