#!/usr/bin/env python3
"""Runs seeded random programs on the host, the simulator, the emulators, Vulkan and WebGPU. All must agree.

Each module of programs has other chips and modes, which follow from its seeds. So `--first SEED --count 1` runs one
program as it ran among the others, and `--keep` then leaves it to be read.
"""

import argparse
import itertools
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from harness import Failure, parser, run_all
from random_executors import ROTATIONS, Executor
from random_programs import inputs
from random_programs.topics import TOPICS, random_program
from random_programs.writer import Program
from spirv_drivers import TARGETS, SpirvDrivers

PROGRAMS_IN_MODULE = 100
AGREED = "agreed"


def difference(program: Program, got: np.ndarray, expected: np.ndarray) -> str | None:
    """The first wrong bytes, as they lie in memory."""
    shape = (program.groups * inputs.ITEMS, -1)
    got, expected = got.reshape(shape), expected.reshape(shape)
    if np.array_equal(got, expected):
        return None
    rows = np.flatnonzero((got != expected).any(axis=1))
    row = int(rows[0])
    offset = int(np.flatnonzero(got[row] != expected[row])[0])
    shown = slice(offset & ~7, (offset & ~7) + 8)
    return (
        f"{len(rows)} items differ; item {row % inputs.ITEMS} of group {row // inputs.ITEMS} has at {shown.start} "
        f"{got[row, shown].tobytes().hex(' ')}, not {expected[row, shown].tobytes().hex(' ')}"
    )


def faults_of(program: Program, results: dict[Executor, np.ndarray | Failure]) -> list[str]:
    """The first executor that has a result is the measure of the others."""
    faults = [f"{executor} failed: {result}" for executor, result in results.items() if isinstance(result, Failure)]
    blocks = [(executor, result) for executor, result in results.items() if not isinstance(result, Failure)]
    for executor, block in blocks[1:]:
        if text := difference(program, block, blocks[0][1]):
            faults.append(f"{executor} against {blocks[0][0]}: {text}")
    return faults


def chosen_executor(choice: str, turn: int) -> Executor:
    """From a name, which a chip or a mode may follow, as in `amd:gfx942:fast`."""
    name, *settings = choice.split(":")
    executor = Executor.in_turn(name, turn)
    for setting in settings:
        is_chip = setting.startswith(("sm_", "gfx"))
        executor = replace(executor, chip=setting) if is_chip else replace(executor, mode=setting)
    return executor


def compare(args: argparse.Namespace, seeds: list[int]) -> int:
    programs = [random_program(seed, args.topics) for seed in seeds]
    executors = [chosen_executor(choice, seeds[0] // PROGRAMS_IN_MODULE) for choice in args.on]
    flags = ["--skip-workaround", args.skip_workaround] if args.skip_workaround else []
    with tempfile.TemporaryDirectory() as name:
        folder = args.keep or Path(name)
        columns = {executor: executor.results_by_seed(args.kzig, programs, flags, folder) for executor in executors}
    report, log = [], []
    for program in programs:
        results = {executor: column[program.seed] for executor, column in columns.items() if program.seed in column}
        faults = faults_of(program, results)
        report += [f"seed {program.seed} ({program.topic}): {fault.rstrip()}" for fault in faults]
        log.append(f"{program.seed} {'differed' if faults else AGREED} {program.topic} {' '.join(map(str, results))}\n")
    if args.log:
        with args.log.open("a") as file:
            file.write("".join(log))
    if report:
        raise Failure("\n".join(["", *report]))
    return len(programs)


def agreed_seeds(log: Path | None) -> set[int]:
    lines = log.read_text().splitlines() if log and log.exists() else []
    return {int(seed) for seed, verdict, *_ in map(str.split, lines) if verdict == AGREED}


def list_of(known: list[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        if unknown := [each for each in text.split(",") if each.split(":")[0] not in known]:
            raise argparse.ArgumentTypeError(f"'{unknown[0]}' is none of {', '.join(known)}")
        return text.split(",")

    return parse


def main() -> int:
    flags = parser(__doc__)
    flags.add_argument("--first", type=int, default=0, help="the first seed; default: 0")
    flags.add_argument("--count", type=int, default=500, help="how many programs; default: %(default)s")
    flags.add_argument(
        "--on",
        type=list_of(list(ROTATIONS)),
        default="host,sim,ptx,amd,vulkan,dxil,wgsl",
        help="these or opencl, each perhaps with a chip or mode, as in amd:gfx942:fast; default: %(default)s",
    )
    flags.add_argument("--topics", type=list_of(list(TOPICS)), default=",".join(TOPICS), help="default: %(default)s")
    flags.add_argument("--skip-workaround", metavar="NAME", help="let a known fault of LLVM's through")
    flags.add_argument("--keep", type=Path, help="a folder in which to leave the last module; use with --jobs 1")
    flags.add_argument("--log", type=Path, help="gets a line for each program; those that agreed there are left out")
    args = flags.parse_args()
    SpirvDrivers.skip_optimizers()
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
    drivers = SpirvDrivers(args.kzig)
    devices = {each: ROTATIONS[each.split(":")[0]].device for each in args.on}
    args.on = [each for each, device in devices.items() if device not in TARGETS or drivers.has(device)]
    seeds = sorted(set(range(args.first, args.first + args.count)) - agreed_seeds(args.log))
    modules = [list(some) for _, some in itertools.groupby(seeds, lambda seed: seed // PROGRAMS_IN_MODULE)]
    return run_all({f"seeds {some[0]} to {some[-1]}": partial(compare, args, some) for some in modules}, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
