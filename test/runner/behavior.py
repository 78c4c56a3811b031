#!/usr/bin/env python3
"""Runs the Zig tests of test/behavior with `kzig test`: the whole suite at once, or each named topic alone."""

import re
import sys
from functools import partial
from pathlib import Path

from harness import ROOT, Failure, execute, is_selected, parser, run_all

BEHAVIOR = ROOT / "test/behavior"
SUITE = BEHAVIOR / "all.zig"


def topics() -> list[Path]:
    return [path for path in sorted(BEHAVIOR.glob("*.zig")) if re.search(rb"(?m)^\s*test\b", path.read_bytes())]


def check_suite_is_whole() -> None:
    imports = SUITE.read_text(encoding="utf-8")
    if missing := [path.name for path in topics() if path != SUITE and f'"{path.name}"' not in imports]:
        raise Failure(f"{SUITE.name} does not import {', '.join(missing)}")


def run_tests(kzig: Path, root: Path, mode: str) -> int:
    if root == SUITE:
        check_suite_is_whole()
    outcome = execute([kzig, "test", root.name, "-O", mode, "--verify-air"], BEHAVIOR)
    rest, passed = re.subn(r"(?m)^\d+/\d+ .*\.\.\.OK\n", "", outcome.stderr)
    if outcome.status != 0:
        raise Failure(f"exit status {outcome.status} after {passed} passed\n{rest}")
    return passed


def main() -> int:
    flags = parser(__doc__)
    flags.add_argument("--modes", default="debug,fast", help="default: debug,fast")
    args = flags.parse_args()
    roots = [path for path in topics() if is_selected(path.name, args.names)] if args.names else [SUITE]
    tests = {
        f"{root.name} in {mode}": partial(run_tests, args.kzig, root, mode)
        for root in roots
        for mode in args.modes.split(",")
    }
    return run_all(tests, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
