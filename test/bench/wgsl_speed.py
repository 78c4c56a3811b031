#!/usr/bin/env python3
"""Compares WGSL with SPIR-V for Vulkan on the programs of test/kernels: kzig's time to compile, and lavapipe's to run.

Each figure is the least of several runs, in which the formats take turns. Run `./build.sh test` first, which installs
lavapipe, wgpu and numpy, and then this with build/python/bin/python.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "runner"))

from simulator_speed import milliseconds, print_ratios

from harness import execute, parser
from kernel_case import Case
from kernels import load_cases, suits
from spirv_drivers import TARGETS, SpirvDrivers

DEVICES = ("vulkan", "webgpu")

Measure = Callable[[Path, Case, str], float]


def time_to_compile(kzig: Path, mode: str, source: Path, case: Case, device: str) -> float:
    flags = ["-target", TARGETS[device], "-O", mode, "--group-size", ",".join(map(str, case.group_size))]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        execute([kzig, "build-obj", source, *flags, "--cache-dir", folder], Path(folder)).expect_status(0)
        return 1000 * (time.perf_counter() - start)


def time_to_run(kzig: Path, source: Path, case: Case, device: str) -> float:
    return milliseconds(kzig, source, case, ["-O", "fast", "--device", device])


def print_table(title: str, measure: Measure, cases: Iterable[tuple[Path, Case]], runs: int) -> None:
    print(f"{title:24}", *(f"{device:>12}" for device in DEVICES))
    rows = {}
    for source, case in cases:
        rounds = [[measure(source, case, device) for device in DEVICES] for _ in range(runs)]
        row = rows[source.stem] = dict(zip(DEVICES, map(min, zip(*rounds, strict=True)), strict=True))
        print(f"{source.stem:24}", *(f"{figure:12.2f}" for figure in row.values()), flush=True)
    print_ratios(rows, "webgpu", "vulkan")


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--only", choices=("compile", "run"))
    flags.add_argument("--scale", type=int, default=8, help="makes the inputs larger; default: 8")
    flags.add_argument("--runs", type=int, default=3)
    args = flags.parse_args()
    if args.only != "compile" and not all(map(SpirvDrivers(args.kzig).has, DEVICES)):
        sys.exit(1)
    cases = [
        (source, case)
        for source, case in load_cases(args.names or ["programs/"], args.scale).items()
        if all(suits(source, device) for device in DEVICES)
    ]
    if args.only != "run":
        for mode in ("debug", "fast"):
            print_table(f"ms to compile in {mode}", partial(time_to_compile, args.kzig, mode), cases, args.runs)
    if args.only != "compile":
        print_table("ms to run in fast", partial(time_to_run, args.kzig), cases, args.runs)


if __name__ == "__main__":
    main()
