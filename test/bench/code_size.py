#!/usr/bin/env python3
"""Compares the machine code of each program in test/kernels with that of its CUDA twin.

For sm_90 the twin is built by nvcc, and both go through ptxas. For gfx1100 it is built by clang, as HIP.
Those compilers fuse multiplies and adds, so kzig is told to as well.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
HIP = ("clang-22", "-O3", "-xhip", "-nogpuinc", "-nogpulib", "--cuda-device-only", "--no-gpu-bundle-output")


class Cost(NamedTuple):
    code: int
    scratch: int


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


def numbers(pattern: str, text: str) -> list[int]:
    return [int(found) for found in re.findall(pattern, text)]


def code_bytes(binary: Path) -> int:
    return sum(numbers(r"(?m)^\.text\S* +(\d+)", output_of("llvm-size-22", "-A", binary)))


def cost_of_ptx(module: Path) -> Cost:
    binary = module.with_suffix(".cubin")
    report = output_of("ptxas", "-v", "-arch=sm_90", module, "-o", binary)
    return Cost(code_bytes(binary), max(numbers(r"(\d+) bytes stack frame", report)))


def cost_of_object(module: Path) -> Cost:
    notes = output_of("llvm-readelf-22", "--notes", module)
    return Cost(code_bytes(module), max(numbers(r"private_segment_fixed_size: +(\d+)", notes)))


def compare(kzig: Path, target: str, chip: str, vendor: tuple[str, ...], cost_of: Callable[[Path], Cost]) -> None:
    print(f"{chip:12} {'bytes':>7} {'twin':>7} {'scratch':>8} {'twin':>5}")
    ratios = []
    for source in sorted(ROOT.glob("test/kernels/programs/*.zig")):
        with tempfile.TemporaryDirectory() as folder:
            module = Path(folder, "module")
            flags = ("-target", target, "-mcpu", chip, "-O", "fast", "-fstrip", "-ffp-contract=fast")
            output_of(kzig, "build-obj", source, *flags, f"-femit-bin={module}")
            ours = cost_of(module)
            output_of(*vendor, ROOT / f"test/bench/twins/{source.stem}.cu", "-o", module)
            twin = cost_of(module)
        print(f"{source.stem:12} {ours.code:7} {twin.code:7} {ours.scratch:8} {twin.scratch:5}", flush=True)
        ratios.append(ours.code / twin.code)
    print(f"kzig's code is {statistics.geometric_mean(ratios):.2f} times the twins' size (geometric mean).\n")


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--kzig", type=Path, default=ROOT / "build/kzig")
    kzig = flags.parse_args().kzig
    compare(kzig, "nvptx64-cuda", "sm_90", ("nvcc", "-arch=sm_90", "-ptx"), cost_of_ptx)
    compare(kzig, "amdgcn-amdhsa", "gfx1100", (*HIP, "--offload-arch=gfx1100", "-c"), cost_of_object)


if __name__ == "__main__":
    main()
