#!/usr/bin/env python3
"""Runs the behaviour suite through kzig1 and each C compiler, with warnings as errors."""

import re
import sys
from functools import partial
from pathlib import Path

from behavior import BEHAVIOR, SUITE
from harness import Failure, execute, is_selected, parser, run_all

COMPILERS = {
    "gcc": "gcc",
    "clang under UBSan": "clang-22 -fsanitize=undefined -fsanitize-trap=undefined",
}
MOST_SKIPPED = 0.01


def run_suite(kzig1: Path, name: str) -> int:
    compiler = f"CC={COMPILERS[name]} -Wall -Wextra -Werror"
    outcome = execute(["env", compiler, kzig1, "test", SUITE.name, "--verify-air"], BEHAVIOR)
    rest, passed = re.subn(r"(?m)^\d+/\d+ .*\.\.\.OK\n", "", outcome.stderr)
    skipped = rest.count("...SKIP")
    if outcome.status != 0 or skipped > MOST_SKIPPED * (passed + skipped):
        raise Failure(f"exit status {outcome.status} after {passed} passed and {skipped} were skipped\n{rest}")
    print(f"C, {name}: {passed} passed, {skipped} skipped")
    return passed


def main() -> int:
    args = parser(__doc__).parse_args()
    kzig1 = args.kzig.with_name("kzig1")
    return run_all(
        {name: partial(run_suite, kzig1, name) for name in COMPILERS if is_selected(name, args.names)}, args.jobs
    )


if __name__ == "__main__":
    sys.exit(main())
