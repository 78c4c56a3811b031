#!/usr/bin/env python3
"""Shows each fault of LLVM's with its workaround off, and pins the instructions that the workaround gives.

The emulator must catch the fault of each probe, and find its value right with the workaround. A fault that no
longer shows means that its workaround can go.
"""

import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cpus import CPUS
from harness import ROOT, Failure, execute, is_selected, parser, run_all
from kernels import probe_case, results_of

TABLE = ROOT / "src/codegen/llvm/workarounds/workarounds.cpp"
PROBES = ROOT / "test/kernels/probes"

# A wrong value, an item's fault, or a float as the first value of an integer, which ptxas silently makes 0.
# An instruction that the emulator lacks is none of them.
CAUGHT = r"^out\[\d+\] is |error: item \(|of the PTX: expected an integer"

EXACT_DIVISION = r"0x4f7ffffe.*v_mul_hi_u32"


@dataclass(frozen=True)
class Pinned:
    """The patterns are sought in one line: kzig's errors, or else the instructions, with `;` between them."""

    workaround: str
    probe: str
    chip: str
    mode: str
    wrong: str
    right: str


PINNED = (
    Pinned("odd-lanes", "three_lanes_of_24_bits", "gfx1100", "fast", "LLVM failed", r"(0xfffffe.*){3}store_b96"),
    Pinned("converting-access", "five_halves", "gfx1100", "debug", "LLVM failed", "v_cvt_f32_f16"),
    Pinned("converting-access", "five_halves", "gfx942", "fast", "LLVM failed", "v_cvt_f16_f32"),
    Pinned("converting-access", "stored_bits", "gfx1100", "fast", "LLVM failed", "global_store_b8"),
    Pinned("selected-zero", "least_of_zeros", "sm_90", "fast", r"min\.f32", r"selp\.f32"),
    Pinned("selected-zero", "least_of_zeros", "gfx1100", "debug", "v_max_f32", "v_cndmask_b32"),
    Pinned("narrow-conversion", "float_to_one_bit", "sm_90", "fast", r"setp\.eq\.b32", r"cvt\.rzi\.s32\.f32"),
    Pinned("narrow-conversion", "float_to_one_bit", "gfx1100", "fast", "v_cmp_eq_f32", "v_cvt_i32_f32.*v_cmp_ne_u32"),
    Pinned("truncated-index", "truncated_index", "gfx1100", "fast", "offset:1032", r"v_bfe_i32 .*, 0, 8;.*offset:544"),
    Pinned("truncated-index", "truncated_index", "sm_90", "fast", r"\+1032\]", r"\.s8 .*\+544\]"),
    Pinned("negative-index", "wrapped_signed_index", "gfx942", "fast", "offset:672", "offset:176"),
    Pinned("negative-index", "wrapped_signed_index", "sm_90", "fast", r"\+672\]", r"\+176\]"),
    Pinned("memmove", "ordinary_struct_copy", "sm_90", "fast", r"\{;ret;\}", r"ld\.b32.*st\.shared\.b32"),
    Pinned("memmove", "big_copy_to_shared", "sm_90", "debug", r"^(?!.*setp\.gt\.u64.*selp)", r"st\.shared\.b32"),
    Pinned("large-store", "swap_large_vectors", "sm_90", "fast", r"ld\.global\.b8", r"(ld\.global[^;]*;){64}st\."),
    Pinned("short-slot", "cast_to_three_lanes", "sm_90", "fast", r"\[%SP\+12\]", r"st\.global"),
    Pinned("or-all-ones", "lane_of_all_ones", "gfx942", "fast", r"^(?!.*v\d+, -1)", r"v_or_b32_e64 v\d+, -1, -1"),
    Pinned(
        "partial-byte",
        "first_bit_of_bytes",
        "sm_90",
        "fast",
        r"\.b8 (%rs\d+), .*\{\1, ",
        r"\.b8 (%rs\d+), .*and\.b16 \S+ \1, 1;",
    ),
    Pinned("sign-shift", "shift_into_sign", "sm_90", "fast", "-2147483648", r"shl\.b32 [^;]*, 31;cvt\.s64\.s32"),
    Pinned("wide-shift", "wide_shift_by_zero", "sm_90", "fast", r"selp\.b\d+ [^;]*, 1,", r"shr\.u64"),
    Pinned("atomic-float-add", "atomic_add_of_subnormals", "sm_90", "fast", r"^(?!.*\.cas\.)", r"\.cas\.b32"),
    Pinned("initializer", "split_global_half", "sm_90", "fast", r"\.b16 \S+ = 0d", r"\[2\] = \{0, 66\}"),
    Pinned("initializer", "split_global_nibbles", "sm_90", "fast", r"\[1\] = \{3\}", r"\[1\] = \{147\}"),
    Pinned("small-division", "divide_24_bits", "gfx1100", "fast", "v_trunc_f32", EXACT_DIVISION),
    Pinned("small-division", "least_by_minus_one", "gfx1100", "fast", "v_trunc_f32", EXACT_DIVISION),
    Pinned("small-division", "least_long_by_minus_one", "gfx1100", "fast", "^(?!.*0x5f7ffffc)", "0x5f7ffffc"),
    Pinned("small-division", "unsigned_of_negative", "gfx1100", "debug", "v_trunc_f32", "v_mul_hi_u32"),
    Pinned("masked-item-id", "masked_item_id", "gfx1100", "fast", "^(?!.*v_readlane)", "v_readlane"),
    Pinned("halt", "safety_checks", "gfx1100", "safe", "Bad machine code", "s_endpgm;.*s_endpgm"),
    Pinned("dot-product", "blend_of_bytes", "gfx1100", "fast", "v_dot4", r"v_lshrrev_b32_e32 v\d+, 8,.*v_mad_u32_u24"),
    Pinned("dot-product", "product_of_byte_pairs", "gfx942", "fast", "v_dot4", "0xff00ff"),
    Pinned("half-registers", "swap_bytes_of_long", "gfx1100", "debug", "v_mov_b16", "v_perm_b32"),
    Pinned("half-registers", "halves_after_loop", "gfx1100", "small", r"\.h\b", "global_store_b"),
    Pinned("product-of-24-bits", "product_of_24_bits", "gfx1100", "fast", "v_mad_u64_u32", "v_mul_hi_u32_u24"),
    Pinned("sign-bytes", "sign_bytes_packed", "gfx1100", "fast", "v_perm_b32", r"v_ashrrev_i32_e32 v\d+, 24,"),
    Pinned("sign-bytes", "shifted_i16_widened", "gfx942", "fast", r"sext\(", r"v_ashrrev_i16_e32 v\d+, 8,"),
    Pinned(
        "carry-of-sum",
        "carry_of_sum",
        "gfx1100",
        "fast",
        r"v_add_co_ci_u32_e32 v\d+, vcc_lo, v\d+,",
        r"v_add_co_ci_u32_e32 v\d+, vcc_lo, 0,",
    ),
    Pinned(
        "carry-of-sum", "carry_of_product", "gfx942", "fast", r"^(?!.*v_add3_u32|.*v_add_u32_e32 v\d+, v)", "v_addc_co"
    ),
    Pinned("scalar-carry", "carry_into_lanes", "gfx942", "fast", "LLVM failed", "v_add_co_u32.*v_addc_co_u32"),
    Pinned("scalar-carry", "carry_into_lanes", "gfx1100", "debug", "LLVM failed", "v_sub_co_u32.*v_sub_co_ci_u32"),
    Pinned(
        "wide-literal", "wide_literal", "gfx942", "fast", "s_mov_b64 [^;]*0xffffffff00000000", r"s_mov_b32 s\d+, -1"
    ),
    Pinned("shift-add-chain", "shift_add_chain_of_lanes", "gfx1100", "debug", "s_lshl3_add_u32", "v_lshl_add_u32"),
    Pinned("shift-add-chain", "shift_add_chain_through_lanes", "gfx942", "debug", "s_lshl3_add_u32", "v_lshl_add_u32"),
    Pinned("shift-add-chain", "shift_add_chain", "gfx1100", "debug", "v_readfirstlane", "v_lshl_add_u32"),
    Pinned(
        "selected-constant",
        "select_after_nan",
        "gfx1100",
        "fast",
        r"v_cmp_lg_f32_e32 vcc_lo, \w+, (v\d+);v_cndmask_b32_e32 v\d+, \1,",
        r"v_cndmask_b32_e32 v\d+, 0x40600000,",
    ),
    Pinned("half-product", "half_of_lane_product", "gfx942", "fast", "v_fma_mix", "v_cvt_f16_f32"),
    Pinned("carry-of-sum", "carry_of_lane_sum", "gfx942", "fast", r"v_addc_co\w+ v\d+, vcc, v", "v_addc_co"),
    Pinned("half-product", "half_product_zero", "gfx1100", "fast", "v_fma_mixlo_f16", "v_mul_f32.*v_cvt_f16_f32"),
    Pinned("half-pair", "minus_zero_beside_half", "gfx1100", "fast", "v_and_b32[^;]*0xffff", "0x(ffff)?8000"),
    Pinned("zero-minus", "zero_minus", "gfx1100", "fast", "v_mul_f32_e64 [^;]*-v", r"v_sub_f32_e32 v\d+, 0, v"),
    Pinned(
        "selected-stack-address",
        "select_of_stack_arrays",
        "gfx1100",
        "fast",
        r"s_cmp_eq_u32 (?:(?!s_cmp|s_bitcmp|s_cselect).)*s_add_i32 s\d+, s32(?:(?!s_cmp|s_bitcmp).)*s_cselect",
        "s_cselect",
    ),
    Pinned(
        "shared-condition",
        "compare_for_branch_and_select",
        "gfx942",
        "fast",
        r"v_cmp_gt_i64_e32 [^;]*;s_cbranch_vccnz [^;]*;s_cselect",
        r"v_cmp_gt_i64_e32 [^;]*;(s_and_b64 [^;]*;)+(s_cbranch_vccnz [^;]*;)?s_cselect",
    ),
    Pinned(
        "hoisted-value",
        "value_under_either_condition",
        "gfx1100",
        "fast",
        r"0x63;s_or_not1_b32",
        r"0x63;s_and_saveexec_b32",
    ),
)

# Without these LLVM gives no code, or code that only its own verifier objects to, so there is nothing to catch.
SEEN_IN_COMPILING = ("odd-lanes", "converting-access", "halt", "scalar-carry")

# These faults are in code that can run here: the workaround, the CPU, and a file and test of the behaviour suite.
RUN = (
    ("odd-rotation", "x86_64", "int_widths.zig", "two rotations in a row"),
    ("single-lane", "x86_64", "vectors.zig", "a single narrow lane keeps its width"),
    ("long-odd-lanes", "aarch64", "vectors.zig", "a product of lanes wider than 32 bits"),
)


def compiled(kzig: Path, case: Pinned, flags: list[str]) -> str:
    target = "nvptx64-cuda" if case.chip.startswith("sm_") else "amdgcn-amdhsa"
    flags = [*flags, "-target", target, "-mcpu", case.chip, "-O", case.mode, "-fstrip", "--verify-air"]
    with tempfile.TemporaryDirectory() as name:
        source = PROBES / f"{case.probe}.zig"
        outcome = execute([kzig, "build-obj", source, *flags, "-fno-emit-bin", "-femit-asm=code"], Path(name))
        if outcome.status != 0:
            return outcome.stderr.replace("\n", " ")
        text = (Path(name) / "code").read_text()
    lines = (" ".join(re.sub(r"(;|//).*", "", line).split()) for line in text.splitlines())
    return ";".join(line for line in lines if line and not re.match(r"s_delay_alu|s_waitcnt|s_nop", line))


def check_pinned(kzig: Path, case: Pinned) -> None:
    code = compiled(kzig, case, [])
    if re.search(case.wrong, code) or not re.search(case.right, code):
        raise Failure(f"expected /{case.right}/ and no /{case.wrong}/ in {code}")
    code = compiled(kzig, case, ["--skip-workaround", case.workaround])
    if not re.search(case.wrong, code):
        raise Failure(f"LLVM no longer gives /{case.wrong}/, so the workaround may be able to go: {code}")


def check_on_emulator(kzig: Path, pinned: Pinned) -> None:
    source = PROBES / f"{pinned.probe}.zig"
    case = probe_case(source)
    flags = ["--device", "emu", "-mcpu", pinned.chip, "-O", pinned.mode, "-fstrip"]
    with tempfile.TemporaryDirectory() as name:
        case.check(results_of(kzig, source, case, flags, Path(name)))
        if pinned.workaround in SEEN_IN_COMPILING:
            return
        try:
            case.check(results_of(kzig, source, case, [*flags, "--skip-workaround", pinned.workaround], Path(name)))
        except Failure as failure:
            if re.search(CAUGHT, str(failure)):
                return
            raise
    raise Failure("the emulator gives the right value without the workaround")


def check_by_running(kzig: Path, workaround: str, cpu_name: str, file: str, test: str) -> None:
    cpu = next(cpu for cpu in CPUS if cpu.name == cpu_name)
    command: list[str | Path] = [kzig, "test", file, *cpu.test_flags(), "--test-filter", test]
    execute(command, ROOT / "test/behavior").expect_status(0)
    outcome = execute([*command, "--skip-workaround", workaround], ROOT / "test/behavior")
    if "...FAIL" not in outcome.stderr:
        raise Failure(f"the test does not fail without the workaround, so that may be able to go\n{outcome.stderr}")


def check_all_are_tested(kzig: Path) -> None:
    names = set(re.findall(r'\.name = "([\w-]+)"', TABLE.read_text()))
    tested = {case.workaround for case in PINNED} | {row[0] for row in RUN}
    if names != tested:
        raise Failure(f"the table and the tests differ in {', '.join(sorted(names ^ tested))}")
    if "no workaround is named 'halts' (did you mean 'halt'?)" not in compiled(
        kzig, PINNED[0], ["--skip-workaround", "halts"]
    ):
        raise Failure("an unknown name is not refused")


def main() -> int:
    args = parser(__doc__).parse_args()
    tests: dict[str, Callable[[], None]] = {"the list of workarounds": partial(check_all_are_tested, args.kzig)}
    for case in PINNED:
        title = f"{case.workaround} by {case.probe} on {case.chip} in {case.mode}"
        tests[f"{title}, pinned"] = partial(check_pinned, args.kzig, case)
        tests[f"{title}, emulated"] = partial(check_on_emulator, args.kzig, case)
    for row in RUN:
        tests[row[0]] = partial(check_by_running, args.kzig, *row)
    return run_all({name: test for name, test in tests.items() if is_selected(name, args.names)}, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
