"""The conversions of gpu.BFloat16 and the two kinds of fp8, against ml_dtypes."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np
import numpy.typing as npt

import kzig
from fixture import chips, device, run_tests

Array = npt.NDArray[Any]

SOURCE = """const gpu = @import("gpu");

fn Conversions(comptime T: type) type {
    return struct {
        fn narrow(in: []const f32, out: []T) callconv(.kernel) void {
            if (gpu.globalId(0) < in.len) out[gpu.globalId(0)] = .from(in[gpu.globalId(0)]);
        }
        fn widen(in: []const T, out: []f32) callconv(.kernel) void {
            if (gpu.globalId(0) < in.len) out[gpu.globalId(0)] = in[gpu.globalId(0)].toFloat();
        }
    };
}

comptime {
    for (.{ "BFloat16", "Float8E4M3", "Float8E5M2" }) |name| {
        const T = @field(gpu, name);
        @export(&Conversions(T).narrow, .{ .name = "to" ++ name });
        @export(&Conversions(T).widen, .{ .name = "from" ++ name });
        if (T.from(-1.5001).toFloat() != -1.5) @compileError("wrong at compile time");
    }
}
"""
TYPES: dict[str, tuple[Any, Any]] = {
    "BFloat16": (ml_dtypes.bfloat16, np.uint16),
    "Float8E4M3": (ml_dtypes.float8_e4m3fn, np.uint8),
    "Float8E5M2": (ml_dtypes.float8_e5m2, np.uint8),
}


@cache
def modules() -> list[kzig.Module]:
    """NVIDIA's chips convert bf16 from sm_80, and fp8 from sm_89."""
    return [device().compile(source=SOURCE, optimize="fast", cpu=chip) for chip in chips("sm_75", "sm_89", "gfx942")]


def converted(kernel: str, values: Array, result_type: npt.DTypeLike) -> Iterator[Array]:
    for module in modules():
        result = np.zeros(len(values), result_type)
        getattr(module, kernel).over(len(values), group_size=64)(values, result)
        yield result


def expect_same(actual: Array, expected: Array) -> None:
    """To the bit, but that all NaNs are alike."""
    bits = [np.where(np.isnan(floats), np.float32("nan"), floats).view(np.uint32) for floats in (actual, expected)]
    np.testing.assert_array_equal(bits[0], bits[1])


def test_every_pattern_widens() -> None:
    for name, (small, bits) in TYPES.items():
        patterns = np.arange(np.iinfo(bits).max + 1).astype(bits)
        for result in converted(f"from{name}", patterns, np.float32):
            expect_same(result, patterns.view(small).astype(np.float32))


def test_every_pattern_and_tie_narrows() -> None:
    """The values of bf16 include those of fp8 and their ties. Each comes with its own tie, and their neighbours."""
    patterns = np.arange(1 << 16, dtype=np.uint32)
    around = [patterns << 16 | low for low in (0, 1, 0x7FFF, 0x8000, 0x8001, 0xFFFF)]
    halves = patterns.astype(np.uint16).view(np.float16).astype(np.float32)
    values = np.concatenate([np.concatenate(around).view(np.float32), halves])
    for name, (small, bits) in TYPES.items():
        for result in converted(f"to{name}", values, bits):
            expect_same(result.view(small).astype(np.float32), values.astype(small).astype(np.float32))


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        run_tests(globals())
