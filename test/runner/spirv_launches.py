"""Kernels for which Vulkan or OpenCL promises less than Zig does, launched on the real drivers."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import ROOT, Failure, execute
from kernel_case import Arguments, Case, blank
from kernels import launch, results_of

IMPORTS = 'const std = @import("std");\nconst gpu = @import("gpu");\n'


@dataclass(frozen=True)
class Launcher:
    """Runs one group of the kernel `k`."""

    kzig: Path
    device: str
    mode: str
    folder: Path

    @property
    def flags(self) -> list[str]:
        return ["--device", self.device, "-O", self.mode]

    def write(self, text: str) -> Path:
        source = self.folder / "k.zig"
        source.write_text(IMPORTS + text)
        return source

    def results(self, text: str, size: tuple[int, int, int], args: Arguments) -> dict[str, np.ndarray]:
        return results_of(self.kzig, self.write(text), Case("k", (1, 1, 1), size, args, {}), self.flags, self.folder)

    def expect_failure(self, text: str, size: tuple[int, int, int], *phrases: str) -> None:
        case = Case("k", (1, 1, 1), size, {"out": np.zeros(math.prod(size), np.uint64)}, {})
        expect_phrases(
            launch(self.kzig, self.write(text), case, self.flags, self.folder).expect_status(1).stderr, *phrases
        )


def expect_phrases(report: str, *phrases: str) -> None:
    if not all(phrase in report for phrase in phrases):
        raise Failure(f"expected {phrases} in:\n{report}")


def expect_equal(what: str, found: object, expected: object) -> None:
    np.testing.assert_array_equal(np.asarray(found), np.asarray(expected), what)


def reports_traps(launcher: Launcher) -> None:
    kernel = "export fn k(out: [*]u64) callconv(.kernel) void {{ if (@workItemId(0) == 2) {}; out[0] = 1; }}\n"
    size = (4, 1, 1)
    launcher.expect_failure(kernel.format("@trap()"), size, "reached @trap", "k.zig:3:")
    launcher.expect_failure(kernel.format("@breakpoint()"), size, "trapped at @breakpoint", "k.zig:3:")
    panics = kernel.format('@panic("no")')
    launcher.expect_failure(panics + "pub const panic = std.debug.no_panic;", size, "reached @trap", "k.zig:3:")
    handler = "pub const panic = std.debug.FullPanic(stop);\nfn stop(_: []const u8, _: ?usize) noreturn { @trap(); }"
    launcher.expect_failure(panics + handler, size, "reached @trap")


def reads_no_null(launcher: Launcher) -> None:
    source = launcher.write("""
        const Job = extern struct { bias: ?*const u32, values: ?[*]const u32, len: usize };
        export fn k(bias: ?*const u32, more: []const u32, job: Job, out: []u32) callconv(.kernel) void {
            var sum: u32 = if (bias) |value| value.* else 7;
            if (job.bias) |value| sum += value.*;
            for (more) |value| sum += value;
            for (0..job.len) |index| sum += job.values.?[index];
            out[@workItemId(0)] = sum;
        }""")
    np.save(launcher.folder / "job", np.zeros((), [("bias", "u8"), ("values", "u8"), ("len", "u8")]))
    arguments = ["--groups", "1", "--group-size", "2", "bias=null", "more=zeros:0", "job=job.npy", "out=zeros:2"]
    printed = execute([launcher.kzig, "launch", source, "k", *launcher.flags, *arguments], launcher.folder)
    expect_phrases(printed.expect_status(0).stdout, "[7, 7]")


def keeps_waves_in_order(launcher: Launcher) -> None:
    text = """
        export fn k(out: [*]u64) callconv(.kernel) void {
            const index = @workItemId(0) + @workGroupSize(0) * (@workItemId(1) + @workGroupSize(1) * @workItemId(2));
            out[6 * index ..][0..6].* = .{
                gpu.waveSize(), gpu.waveId(), gpu.laneId(), gpu.ballot(index % 3 == 0),
                gpu.shuffle(index, 0), @intFromBool(gpu.waveAny(index == 70)),
            };
        }"""
    for size in ((256, 1, 1), (100, 1, 1), (96, 2, 1), (5, 3, 2)):
        index = np.arange(math.prod(size))
        found = launcher.results(text, size, {"out": blank(6 * index.size, np.uint64)})["out"].reshape(-1, 6)
        lanes = int(found[0, 0])
        if lanes > 64:
            raise Failure(f"a wave has {lanes} lanes")
        wave, lane = divmod(index, lanes)
        ballots = [sum(1 << int(bit) for bit in lane[(wave == own) & (index % 3 == 0)]) for own in wave]
        has_item_70 = (wave == 70 // lanes) & (index.size > 70)
        columns = [np.full_like(index, lanes), wave, lane, ballots, wave * lanes, has_item_70]
        expect_equal(f"in a group of {size}", found, np.array([np.array(one, np.uint64) for one in columns]).T)


def refuses_waves_that_part(launcher: Launcher) -> None:
    """Only on PoCL, where a wave is a whole row, and its operations are barriers."""
    kernel = "export fn k(out: []u64) callconv(.kernel) void {{ if (gpu.waveId() == 0) out[gpu.laneId()] = {}; }}"
    refusal = "the waves of kernel 'k' may reach different wave operations, so PoCL needs groups of one row"
    launcher.expect_failure(kernel.format("gpu.ballot(true)"), (128, 1, 1), "a ballot cannot hold the lanes")
    launcher.expect_failure(kernel.format("gpu.shuffle(gpu.laneId(), 1)"), (8, 2, 1), refusal)
    text = kernel.format("@intFromBool(gpu.ballot(gpu.laneId() == 200) != 0)")
    expect_equal("a vote", launcher.results(text, (256, 1, 1), {"out": blank(256, np.uint64)})["out"], 1)


def rounds_correctly(launcher: Launcher) -> None:
    count = 64
    rng = np.random.default_rng(1)
    for name, dtype in (("f16", np.float16), ("f32", np.float32), ("f64", np.float64)):
        text = f"""
            export fn k(x: []const {name}, y: []const {name}, out: [*]{name}) callconv(.kernel) void {{
                var at: usize = @workItemId(0);
                while (at < x.len) : (at += {count})
                    out[3 * at ..][0..3].* = .{{ x[at] / y[at], @sqrt(x[at]), x[at] / 4 }};
            }}"""
        x, y = np.exp2(rng.uniform(-6, 6, (2, 20_000))).astype(dtype)
        found = launcher.results(text, (count, 1, 1), {"x": x, "y": y, "out": blank((x.size, 3), dtype)})["out"]
        expect_equal(name, found, np.stack([x / y, np.sqrt(x), x / 4], axis=1))


def rounds_to_halves_once(launcher: Launcher) -> None:
    text = """
        export fn k(x: [*]const f64, n: [*]const i64, halves: [*]f16, singles: [*]f32) callconv(.kernel) void {
            const id = @workItemId(0);
            const pair: @Vector(2, f16) = @floatCast(@Vector(2, f64){ x[id], -x[id] });
            const near: f16 = 1 + @as(f16, @floatFromInt(id)) * 0x1p-10;
            halves[3 * id ..][0..3].* = .{ pair[0], pair[1], @mulAdd(f16, near, near, -1) };
            singles[id] = @floatFromInt(n[id]);
        }"""
    ties = np.array([1 + 2.0**-11, 1 + 3 * 2.0**-11, 65520, 2.0**-25, 3 * 2.0**-25, 1e300, 1e-300])
    x = np.concatenate([np.nextafter(ties, 0), ties, np.nextafter(ties, np.inf)])
    n = np.resize(np.array([2**60 + 2**36 + nudge for nudge in (-1, 0, 1)]), x.size)
    args: Arguments = {"x": x, "n": n, "halves": blank((x.size, 3), np.float16), "singles": blank(x.size, np.float32)}
    found = launcher.results(text, (x.size, 1, 1), args)
    near = 1 + np.arange(x.size) * 2.0**-10
    with np.errstate(over="ignore"):
        expect_equal("halves", found["halves"], np.stack([x, -x, near * near - 1], axis=1).astype(np.float16))
    expect_equal("singles", found["singles"], np.resize([2.0**60, 2.0**60, 2.0**60 + 2.0**37], x.size))


def gives_a_variable_two_names(launcher: Launcher) -> None:
    text = """
        var level: u32 = 5;
        comptime {
            @export(&level, .{ .name = "first" });
            @export(&level, .{ .name = "second" });
        }
        export fn k(out: [*]u32) callconv(.kernel) void {
            @as(*volatile u32, &level).* += 1;
            out[0] = @extern(*volatile u32, .{ .name = "second" }).*;
        }"""
    expect_equal("the variable", launcher.results(text, (1, 1, 1), {"out": blank(1, np.uint32)})["out"], [6])
    flags = ["-target", f"spirv64-{launcher.device}", "-O", launcher.mode, "-femit-kernel-info=k.json"]
    execute([launcher.kzig, "build-obj", "k.zig", *flags], launcher.folder).expect_status(0)
    variables = json.loads((launcher.folder / "k.json").read_text())["globals_block"]["variables"]
    offsets = {variable["name"]: variable["offset"] for variable in variables}
    expect_equal("the offset", offsets["first"], offsets["second"])


def launch_with_fault(launcher: Launcher, fault: str, text: str, items: int) -> str:
    """What a launch prints that must fail, on a driver with a fault of faulty_driver.c."""
    library = launcher.folder / "faulty.so"
    build: list[str | Path] = ["clang-22", "-shared", "-fPIC", ROOT / "test/spirv/faulty_driver.c", "-o", library]
    execute(build, launcher.folder).expect_status(0)
    command: list[str | Path] = ["env", f"LD_PRELOAD={library}", f"FAULT={fault}", launcher.kzig, "launch"]
    command += [launcher.write(text), "k", "--groups", "1", "--group-size", str(items), "out=zeros:64"]
    outcome = execute([*command, *launcher.flags], launcher.folder).expect_status(1)
    return outcome.stdout + outcome.stderr


def hears_from_a_lost_device(launcher: Launcher) -> None:
    kernel = 'export fn k(out: []u32) callconv(.kernel) void {{ std.debug.print("said {{}}\\n", .{{out.len}}); {} }}'
    for ending, phrase in (("", "was lost" if launcher.device == "vulkan" else "failed"), ('@panic("why");', "why")):
        expect_phrases(launch_with_fault(launcher, "lost", kernel.format(ending), 2), "said 64", phrase)


def refuses_faulty_drivers(launcher: Launcher) -> None:
    kernel = "export fn k(out: []f32) callconv(.kernel) void {{ {} }}"
    report = launch_with_fault(launcher, "gaps", kernel.format("out[gpu.laneId()] = 1;"), 21)
    expect_phrases(report, "left gaps in the waves of a group")
    report = launch_with_fault(launcher, "old", kernel.format("for (out) |*x| x.* = 1;"), 1)
    if not re.search("the lavapipe of .* may end the module's loops early; use that of Mesa 26.2 or later", report):
        raise Failure(report)


ON_BOTH = (
    reports_traps,
    reads_no_null,
    keeps_waves_in_order,
    rounds_correctly,
    rounds_to_halves_once,
    gives_a_variable_two_names,
    hears_from_a_lost_device,
)
