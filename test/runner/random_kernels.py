#!/usr/bin/env python3
"""Runs seeded random programs on the host, the simulator and lavapipe, in debug and fast. All must agree."""

import random
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from harness import ROOT, Failure, encode, execute, parser, run_all
from kernel_case import Case, blank
from kernels import results_of
from random_program import random_program
from spirv_drivers import SpirvDrivers

MODES = ("debug", "fast")
SIMULATED = (["-mcpu", "sm_90"], ["-mcpu", "gfx1100"])
PROGRAMS_IN_MODULE = 20
ITEMS = 8


def inputs() -> np.ndarray:
    chance = random.Random(0)
    rows = [[chance.getrandbits(64) for _ in range(4)] for _ in range(ITEMS - 2)]
    return np.array([*rows, [0, 1, 2, 3], [2**64 - 1, 2**63, 2**32 - 1, 2**31]], np.uint64)


def write_module(seeds: range, folder: Path) -> None:
    shutil.copytree(ROOT / "test/random", folder, dirs_exist_ok=True)
    rows = ", ".join(f".{{ {', '.join(map(str, row))} }}" for row in inputs().tolist())
    lines = [f'const {name} = @import("prelude.zig").{name};' for name in ("fold", "cast", "divide")]
    lines += [f"const seed{seed} = {random_program(seed)};" for seed in seeds]
    lines.append(f"pub const all = .{{ {', '.join(f'seed{seed}' for seed in seeds)} }};")
    lines.append(f"pub const inputs = [_][4]u64{{ {rows} }};\n")
    (folder / "programs.zig").write_text("\n".join(lines))


def on_host(kzig: Path, mode: str, folder: Path) -> np.ndarray:
    outcome = execute([kzig, "run", "host.zig", "-O", mode, "-fstrip"], folder).expect_status(0)
    return np.frombuffer(encode(outcome.stdout), np.uint64).reshape(-1, ITEMS)


def on_device(kzig: Path, count: int, flags: list[str], mode: str, folder: Path) -> np.ndarray:
    case = Case("run", (count, 1, 1), (ITEMS, 1, 1), {"inputs": inputs(), "out": blank((count, ITEMS), np.uint64)}, {})
    return results_of(kzig, folder / "kernel.zig", case, [*flags, "-O", mode], folder)["out"]


def compare(kzig: Path, seeds: range, drivers: list[str], keep: Path | None) -> int:
    ways = {"host": partial(on_host, kzig)}
    for flags in (SIMULATED[seeds.start // PROGRAMS_IN_MODULE % 2], *(["--device", name] for name in drivers)):
        ways[flags[-1]] = partial(on_device, kzig, len(seeds), flags)
    with tempfile.TemporaryDirectory() as name:
        folder = keep or Path(name)
        write_module(seeds, folder)
        results = {}
        for way, run in ways.items():
            for mode in MODES:
                try:
                    results[f"{way} in {mode}"] = run(mode, folder)
                except Failure as failure:
                    raise Failure(f"{way} in {mode}: {failure}") from None
    first, expected = next(iter(results.items()))
    if faults := [
        f"seed {seeds[index]}: {way} differs from {first}"
        for way, result in results.items()
        for index in np.flatnonzero((result != expected).any(axis=1))
    ]:
        raise Failure("\n".join(faults))
    return len(seeds)


def main() -> int:
    flags = parser(__doc__)
    flags.add_argument("--first", type=int, default=0, help="the first seed; default: 0")
    flags.add_argument("--count", type=int, default=60, help="how many programs; default: 60")
    flags.add_argument("--drivers", default="vulkan", help="of vulkan and opencl; default: vulkan")
    flags.add_argument("--keep", type=Path, help="a folder in which to leave the last module; use with --jobs 1")
    args = flags.parse_args()
    SpirvDrivers.skip_optimizers()
    drivers = list(filter(SpirvDrivers(args.kzig).has, args.drivers.split(",")))
    seeds = range(args.first, args.first + args.count)
    modules = [seeds[start : start + PROGRAMS_IN_MODULE] for start in range(0, len(seeds), PROGRAMS_IN_MODULE)]
    keep = args.keep and args.keep.resolve()
    tests = {f"seeds {some[0]} to {some[-1]}": partial(compare, args.kzig, some, drivers, keep) for some in modules}
    return run_all(tests, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
