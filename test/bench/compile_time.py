#!/usr/bin/env python3
"""Times kzig on generated sources. Given Zig 0.17.0, it times both in turns and prints the ratio.

Each figure is the least wall time of several runs. All but `unchanged` start with an empty --cache-dir.
"""

import argparse
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PTX = ("-target", "nvptx64-cuda", "-mcpu", "sm_90", "-fstrip", "-fno-emit-bin", "-femit-asm=out.ptx")

KERNEL = """
fn mix{n}(seed: u32, rounds: u32) u32 {{
    var state = seed ^ {n};
    for (0..rounds) |round| state = (state << 5 | state >> 27) *% 0x9e3779b1 +% @as(u32, @truncate(round));
    return state;
}}
export fn kernel{n}(data: [*]addrspace(.global) u32, len: u32, rounds: u32) callconv(.kernel) void {{
    const i = @workGroupId(0) * @workGroupSize(0) + @workItemId(0);
    if (i < len) data[i] = mix{n}(data[i], rounds);
}}
"""
USES_STD = """
const std = @import("std");
test {
    const Point = struct { x: f64, tags: []const []const u8 };
    const parsed = try std.json.parseFromSlice(Point, std.testing.allocator, "{}", .{});
    std.debug.print("{any}", .{parsed.value});
}
"""
COLLATZ = """
comptime {
    @setEvalBranchQuota(10_000_000);
    var lengths: [1000]u32 = @splat(0);
    for (&lengths, 1..) |*length, start| {
        var n: u64 = start;
        while (n != 1) : (length.* += 1) n = if (n % 2 == 0) n / 2 else 3 * n + 1;
    }
    if (lengths[26] != 111) @compileError("wrong result");
}
"""


def kernels(count: int) -> str:
    return "".join(KERNEL.format(n=n) for n in range(count))


@dataclass(frozen=True)
class Row:
    source: str
    command: tuple[str, ...]
    keeps_cache: bool = False


ROWS = {
    "fast": Row(kernels(1), ("build-obj", *PTX, "-O", "fast")),
    "debug": Row(kernels(1), ("build-obj", *PTX)),
    "unchanged": Row(kernels(1), ("build-obj", *PTX, "-O", "fast"), keeps_cache=True),
    "large": Row(kernels(300), ("build-obj", *PTX, "-O", "fast")),
    "syntax": Row(kernels(20_000), ("ast-check",)),
    "sema": Row(USES_STD, ("test", "-fno-emit-bin")),
    "comptime": Row(COLLATZ, ("build-obj", "-fno-emit-bin")),
}


def seconds(compiler: Path, row: Row, folder: Path, cache: str) -> float:
    caching = () if row.command[0] == "ast-check" else ("--cache-dir", cache)
    start = time.perf_counter()
    subprocess.run([compiler, *row.command, "source.zig", *caching], cwd=folder, check=True)
    return time.perf_counter() - start


def least_times(compilers: list[Path], row: Row, runs: int) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "source.zig").write_text(row.source)
        rounds = [
            [
                seconds(compiler, row, folder, f"cache-{side}-{0 if row.keeps_cache else run}")
                for side, compiler in enumerate(compilers)
            ]
            for run in range(runs)
        ]
    return [min(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--kzig", type=Path, default=ROOT / "build/kzig")
    flags.add_argument("--zig", type=Path, help="the zig program to compare with")
    flags.add_argument("--runs", type=int, default=5)
    flags.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; by default, all")
    args = flags.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        flags.error(f"no row is named {', '.join(sorted(unknown))}")

    compilers = [path.resolve() for path in (args.kzig, args.zig) if path]
    for name in args.rows or ROWS:
        ours, *peer = least_times(compilers, ROWS[name], args.runs)
        beside = f"   zig {peer[0] * 1e3:7.1f} ms   {peer[0] / ours:5.1f}x" if peer else ""
        print(f"{name:10} kzig {ours * 1e3:7.1f} ms{beside}", flush=True)


if __name__ == "__main__":
    main()
