"""What the tests of the Python package share. test/runner/python_package.py runs each file as a program."""

import contextlib
import sys
import tempfile
import traceback
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import kzig

KERNELS = Path(__file__).resolve().with_name("kernels.zig")
SCALED = """const gpu = @import("gpu");
export fn add(amount: f32, y: []f32) callconv(.kernel) void {
    y[gpu.globalId(0)] += amount * gpu.option(f32, "factor", 1);
}
"""


@cache
def device() -> kzig.Device:
    """The one that the runner has named in KZIG_DEVICE."""
    return kzig.Device()


def chips(*names: str) -> list[str | None]:
    """Values for `cpu`: these on the simulator and the emulator, and on a driver its own."""
    return list(names) if device().kind in ("sim", "emu") else [None]


@cache
def kernels() -> kzig.Module:
    return device().compile(KERNELS)


@contextlib.contextmanager
def raises(kind: type[Exception], *parts: str) -> Iterator[None]:
    try:
        yield
    except kind as error:
        assert type(error) is kind and all(part in str(error) for part in parts), repr(error)
    else:
        raise AssertionError(f"no {kind.__name__} with {parts}")


def run_tests(names: Mapping[str, Any]) -> None:
    """Calls each function `test_NAME` in an empty folder, and prints how many there were."""
    tests = [test for name, test in names.items() if name.startswith("test_")]
    has_failed = False
    for test in tests:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            try:
                test()
            except Exception:
                traceback.print_exc()
                has_failed = True
    print(len(tests))
    sys.exit(int(has_failed))
