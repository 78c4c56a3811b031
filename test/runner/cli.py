#!/usr/bin/env python3
"""Runs each function `test_NAME(shell)` of the files in test/cli, in a folder of its own."""

import runpy
import sys
import tempfile
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import ROOT, Failure, is_selected, parser, run_all
from shell import Shell


def run_test(kzig: Path, test: Callable[[Shell], None]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            test(Shell(kzig, Path(folder)))
        except (AssertionError, OSError, Failure) as error:
            raise Failure(traceback.format_exc()) from error


def main() -> int:
    args = parser(__doc__).parse_args()
    tests = {
        f"{path.stem}.{name}": partial(run_test, args.kzig, test)
        for path in sorted((ROOT / "test/cli").glob("*.py"))
        for name, test in runpy.run_path(str(path)).items()
        if name.startswith("test_")
    }
    return run_all({name: test for name, test in tests.items() if is_selected(name, args.names)}, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
