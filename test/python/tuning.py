"""`kzig.autotune`."""

from typing import Any

import numpy as np

import kzig
from fixture import device, raises, run_tests

SOURCE = """const gpu = @import("gpu");
const Way = enum { right, wrong, panics, broken };
export fn double(y: []f32) callconv(.kernel) void {
    const i = gpu.globalId(0);
    const cell: *volatile f32 = &y[i];
    for (0..gpu.option(u32, "delay", 0)) |_| cell.* = cell.*;
    switch (gpu.option(Way, "way", .right)) {
        .right => y[i] *= 2,
        .wrong => y[i] *= 3,
        .panics => y[i + 1] *= 2,
        .broken => @compileError("broken"),
    }
}
"""


def build(options: dict[str, Any]) -> kzig.Launcher:
    return device().compile(source=SOURCE, options=options).double.over(4)


def test_keeps_the_fastest_that_is_right() -> None:
    y = device().array([1, 2, 3, 4], np.float32)
    candidates: list[dict[str, Any]] = [{"way": way} for way in ("wrong", "panics", "broken")]
    candidates += [{"delay": 1000}, {"delay": 0}]
    tuning = kzig.autotune(build, candidates, [y], expected={"y": [2, 4, 6, 8]})
    wrong, panics, broken, *right = tuning.trials
    assert wrong.problem == "y[0] is 3.0, not 2 (4 of 4 wrong)", wrong
    assert "out of bounds" in str(panics) and "error: broken" in str(broken) and broken.seconds is None
    fastest = min(right, key=lambda trial: trial.seconds or 0)
    assert (tuning.options, tuning.seconds) == (fastest.options, fastest.seconds) and tuning.seconds > 0
    assert y.numpy().tolist() == [1, 2, 3, 4]
    tuning.launch(y)
    assert y.numpy().tolist() == [2, 4, 6, 8]


def test_the_first_set_is_the_reference_unless_one_is_given() -> None:
    y = np.ones(4, np.float32)
    tuning = kzig.autotune(build, {"way": ["wrong", "right"], "delay": [0, 1000]}, {"y": y}, repeats=1)
    assert [trial.problem is None for trial in tuning.trials] == [True, True, False, False]
    assert tuning.options["way"] == "wrong" and y.tolist() == [1] * 4


def test_says_why_nothing_was_right() -> None:
    y = np.ones(4, np.float32)
    with raises(kzig.Error, "no set of options gave the right result", "{'way': 'wrong'}: y[0] is 3.0"):
        kzig.autotune(build, [{"way": "wrong"}], [y], expected={"y": y * 2})
    with raises(TypeError, "'x', which is no array that the kernel writes"):
        kzig.autotune(build, [{"way": "wrong"}], [y], expected={"x": y})


def test_an_earlier_failure_is_no_fault_of_a_set() -> None:
    y = device().zeros(4, np.float32)
    build({"way": "panics"})(y)
    with raises(kzig.KernelError, "out of bounds"):
        kzig.autotune(build, [{}], [y])


if __name__ == "__main__":
    run_tests(globals())
