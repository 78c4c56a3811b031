#!/usr/bin/env python3
"""Runs the Zig tests of test/behavior on each target, and prints a table of how many passed and were skipped.

The whole suite is one program for each target. Given names, each such topic is a program of its own.
"""

import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cpus import CPUS, Cpu
from harness import ROOT, Failure, execute, is_selected, parser, ptxas, run_all
from spirv_drivers import SpirvDrivers

BEHAVIOR = ROOT / "test/behavior"
SUITE = BEHAVIOR / "all.zig"

MOST_SKIPPED_ON_CPU = 0.01
MOST_SKIPPED_ON_GPU = 0.03

BOTH_MODES = ("fast", "debug")


@dataclass(frozen=True)
class Column:
    """One way to build and run the suite."""

    name: str
    flags: list[str]
    most_skipped: float
    modes: tuple[str, ...] = ("debug",)
    c_compiler: str | None = None
    """If given, kzig1 builds the suite with this C compiler."""
    driver: str | None = None


def on_simulator(name: str, target: str, chip: str) -> Column:
    return Column(name, ["-target", target, "-mcpu", chip], MOST_SKIPPED_ON_GPU, BOTH_MODES)


def on_emulator(name: str, target: str, chip: str) -> Column:
    return Column(name, ["--device", "emu", "-target", target, "-mcpu", chip], MOST_SKIPPED_ON_GPU, BOTH_MODES)


def on_driver(name: str, driver: str) -> Column:
    return Column(name, ["--device", driver], MOST_SKIPPED_ON_GPU, driver=driver)


def with_bindings(name: str, target: str, device: str) -> Column:
    driver = device if device != "emu" else None
    return Column(name, ["--device", device, "-target", target], MOST_SKIPPED_ON_GPU, BOTH_MODES, driver=driver)


def on_cpu(cpu: Cpu) -> Column:
    """WebAssembly has no error return traces unless they are asked for."""
    if not cpu.emulator:
        return Column(cpu.name, cpu.test_flags(), MOST_SKIPPED_ON_CPU, BOTH_MODES)
    return Column(cpu.name, [*cpu.test_flags(), "-ferror-tracing"], MOST_SKIPPED_ON_CPU)


def through_c(name: str, compiler: str) -> Column:
    return Column(name, [], MOST_SKIPPED_ON_CPU, c_compiler=f"{compiler} -Wall -Wextra -Werror")


# The slowest come first, so that the cores finish together.
COLUMNS = (
    on_driver("pocl", "opencl"),
    on_driver("lavapipe", "vulkan"),
    with_bindings("wgpu", "wgsl-webgpu", "webgpu"),
    with_bindings("emu-dxil", "dxil-direct3d", "emu"),
    on_emulator("emu-amdgcn-32", "amdgcn-amdhsa", "gfx1100"),
    on_emulator("emu-amdgcn-64", "amdgcn-amdhsa", "gfx942"),
    on_emulator("emu-nvptx", "nvptx64-cuda", "sm_90"),
    on_simulator("sim-nvptx", "nvptx64-cuda", "sm_90"),
    on_simulator("sim-amdgcn-32", "amdgcn-amdhsa", "gfx1100"),
    on_simulator("sim-amdgcn-64", "amdgcn-amdhsa", "gfx942"),
    through_c("c-gcc", "gcc"),
    through_c("c-clang-ubsan", "clang-22 -fsanitize=undefined -fsanitize-trap=undefined"),
    *map(on_cpu, CPUS),
)


def topics() -> list[Path]:
    return [path for path in sorted(BEHAVIOR.glob("*.zig")) if re.search(rb"(?m)^\s*test\b", path.read_bytes())]


def check_suite_is_whole() -> None:
    imports = SUITE.read_text(encoding="utf-8")
    if missing := [path.name for path in topics() if path != SUITE and f'"{path.name}"' not in imports]:
        raise Failure(f"{SUITE.name} does not import {', '.join(missing)}")


def run_tests(kzig: Path, root: Path, column: Column, mode: str, table: list[str]) -> int:
    compiler: list[str | Path] = [kzig]
    if column.c_compiler:
        compiler = ["env", f"CC={column.c_compiler}", kzig.with_name("kzig1")]
    outcome = execute([*compiler, "test", root.name, "-O", mode, "--verify-air", *column.flags], BEHAVIOR)
    rest, passed = re.subn(r"(?m)^\d+/\d+ .*\.\.\.OK\n", "", outcome.stderr)
    skipped = len(re.findall(r"(?m)\.\.\.SKIP$", rest))
    table.append(f"{root.name:24} {column.name:14} {mode:6} {passed:6} {skipped:7}")
    if outcome.status != 0:
        raise Failure(f"exit status {outcome.status} after {passed} passed\n{rest}")
    if root == SUITE and skipped > column.most_skipped * (passed + skipped):
        raise Failure(f"more than {column.most_skipped:.0%} were skipped\n{rest}")
    return passed


def assemble_tests(kzig: Path, root: Path, mode: str) -> None:
    """NVIDIA's assembler must take the PTX that the emulator runs."""
    with tempfile.TemporaryDirectory() as name:
        flags = ["-target", "nvptx64-cuda", "-mcpu", "sm_90", "-O", mode, "--test-no-exec", "-femit-bin=module"]
        execute([kzig, "test", root, *flags], Path(name)).expect_status(0)
        # One function at a time: as a whole, the suite's 8,000 would take ptxas more than ten minutes.
        assemble = [ptxas(), "--compile-only", "-O0", "-arch=sm_90", "module", "-o", "module.cubin"]
        execute(assemble, Path(name)).expect_status(0)


def main() -> int:
    everywhere = [*(column.name for column in COLUMNS), "ptxas"]
    flags = parser(__doc__)
    flags.add_argument("--on", default=",".join(everywhere), help="default: %(default)s")
    flags.add_argument("--modes", help="default: debug, and fast too for NVIDIA, AMD and this machine's CPU")
    args = flags.parse_args()
    drivers = SpirvDrivers(args.kzig)
    drivers.skip_optimizers()
    roots = [path for path in topics() if is_selected(path.name, args.names)] if args.names else [SUITE]
    table: list[str] = []
    tests: dict[str, Callable[[], int | None]] = {
        f"{root.name} on {column.name} in {mode}": partial(run_tests, args.kzig, root, column, mode, table)
        for root in roots
        for column in COLUMNS
        if column.name in args.on.split(",") and (column.driver is None or drivers.has(column.driver))
        for mode in (args.modes.split(",") if args.modes else column.modes)
    }
    tests |= {
        f"{root.name} through ptxas in {mode}": partial(assemble_tests, args.kzig, root, mode)
        for root in roots
        if "ptxas" in args.on.split(",")
        for mode in (args.modes.split(",") if args.modes else BOTH_MODES)
    }
    status = run_all({"the list of topics": check_suite_is_whole, **tests}, args.jobs)
    print(f"{'':24} {'target':14} {'mode':6} passed skipped", *sorted(table), sep="\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
