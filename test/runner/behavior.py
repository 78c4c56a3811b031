#!/usr/bin/env python3
"""Runs the Zig tests of test/behavior with `kzig test`: the whole suite at once, or each named topic alone."""

import re
import sys
from functools import partial
from pathlib import Path

from harness import ROOT, Failure, execute, is_selected, parser, run_all

BEHAVIOR = ROOT / "test/behavior"
SUITE = BEHAVIOR / "all.zig"

HOST = "host"
# Tests for a GPU run on the simulator.
TARGETS = {
    HOST: "",
    "nvptx": "-target nvptx64-cuda -mcpu sm_90",
    "amdgcn-32": "-target amdgcn-amdhsa -mcpu gfx1100",
    "amdgcn-64": "-target amdgcn-amdhsa -mcpu gfx90a",
}


def topics() -> list[Path]:
    return [path for path in sorted(BEHAVIOR.glob("*.zig")) if re.search(rb"(?m)^\s*test\b", path.read_bytes())]


def check_suite_is_whole() -> None:
    imports = SUITE.read_text(encoding="utf-8")
    if missing := [path.name for path in topics() if path != SUITE and f'"{path.name}"' not in imports]:
        raise Failure(f"{SUITE.name} does not import {', '.join(missing)}")


def run_tests(kzig: Path, root: Path, target: str, mode: str) -> int:
    if root == SUITE:
        check_suite_is_whole()
    outcome = execute([kzig, "test", root.name, *TARGETS[target].split(), "-O", mode, "--verify-air"], BEHAVIOR)
    rest, passed = re.subn(r"(?m)^\d+/\d+ .*\.\.\.OK\n", "", outcome.stderr)
    if outcome.status != 0:
        raise Failure(f"exit status {outcome.status} after {passed} passed\n{rest}")
    skipped = len(re.findall(r"(?m)\.\.\.SKIP$", rest))
    print(f"{root.name:24} {target:10} {mode:6} {passed:5} passed {skipped:3} skipped\n", end="", flush=True)
    return passed


def main() -> int:
    flags = parser(__doc__)
    flags.add_argument("--modes", help="default: debug,fast on the host, and debug elsewhere")
    flags.add_argument("--targets", default=",".join(TARGETS), help="default: %(default)s")
    args = flags.parse_args()
    roots = [path for path in topics() if is_selected(path.name, args.names)] if args.names else [SUITE]
    tests = {
        f"{root.name} on {target} in {mode}": partial(run_tests, args.kzig, root, target, mode)
        for root in roots
        for target in args.targets.split(",")
        for mode in (args.modes or ("debug,fast" if target == HOST else "debug")).split(",")
    }
    return run_all(tests, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
