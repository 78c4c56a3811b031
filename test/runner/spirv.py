#!/usr/bin/env python3
"""Validates SPIR-V modules with spirv-val, and runs them on the simulator and on real drivers."""

import itertools
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from harness import ROOT, Failure, execute, is_selected, parser, run_all
from kernel_case import Case, blank
from kernels import load_cases, results_of, suits
from random_flow import GROUP_SIZE, random_kernel
from spirv_drivers import SpirvDrivers
from spirv_launches import ON_BOTH, Launcher, refuses_faulty_drivers, refuses_waves_that_part

MODES = ("debug", "safe", "fast", "small")
EXAMPLES = ROOT / "doc/examples"

DESCENT = """
fn descend(depth: u32, last: *volatile u32) u32 {
    if (depth == 0) return 0;
    const below = descend(depth - 1, last);
    last.* = below;
    return below + 1;
}
export fn k(depth: u32, out: []u32) callconv(.kernel) void {
    out[@workItemId(0)] = descend(depth + @workItemId(0), &out[@workItemId(0)]);
}
"""

Test = Callable[[Path], None]


# `probe` comes after many kernels that use the same table, variable and recursion.
IN_PARTS = """
const primes = [_]u32{ 2, 3, 5, 7, 11, 13, 17, 19 };
export var total: u32 = 77;
fn fold(x: u32) u32 {
    return if (x < 8) primes[x] else fold(x / 16) * 3 + primes[x % 8];
}
""" + "".join(
    f"""export fn {name}(in: []const u32, out: []u32) callconv(.kernel) void {{
        const i = @workGroupId(0) * @workGroupSize(0) + @workItemId(0);
        out[i] = fold(in[i]) + total + {number};
    }}
    """
    for number, name in enumerate([*(f"other{n}" for n in range(60)), "probe"])
)


@dataclass(frozen=True)
class Environment:
    name: str
    validator_version: str
    library: str

    @property
    def target(self) -> list[str]:
        return ["-target", f"spirv64-{self.name}"]


VULKAN = Environment("vulkan", "vulkan1.3", "-lvulkan")
OPENCL = Environment("opencl", "spv1.4", "-lOpenCL")


class Suite:
    def __init__(self, kzig: Path) -> None:
        self.kzig = kzig
        self.drivers = SpirvDrivers(kzig)
        self.turns = itertools.count()
        self.tests: dict[str, Callable[[], None]] = {}

    def add(self, name: str, test: Test, driver: Environment | None = None) -> None:
        def run() -> None:
            with tempfile.TemporaryDirectory() as folder:
                test(Path(folder))

        if driver is None or self.drivers.has(driver.name):
            self.tests[name] = run

    def build(self, source: Path, environment: Environment, mode: str, folder: Path) -> None:
        execute([self.kzig, "build-obj", source, *environment.target, "-O", mode], folder).expect_status(0)
        validate = ["spirv-val", "--target-env", environment.validator_version, f"{source.stem}.spv"]
        execute(validate, folder).expect_status(0)

    def validate(self, source: Path, folder: Path) -> None:
        for environment, mode in itertools.product((VULKAN, OPENCL), MODES):
            self.build(source, environment, mode, folder)

    def run(self, source: Path, case: Case, environment: Environment, mode: str, device: str, folder: Path) -> None:
        case.check(results_of(self.kzig, source, case, [*environment.target, "-O", mode, "--device", device], folder))

    def compare(self, text: str, environment: Environment, mode: str, device: str, folder: Path) -> None:
        """The kernel `probe` must give what it gives on the simulator, compiled for nvptx."""
        source = folder / "probe.zig"
        source.write_text(text)
        inputs = np.random.default_rng(len(text)).integers(0, 2**32, 4 * GROUP_SIZE, np.uint32)
        args = {"in": inputs, "out": blank(2 * GROUP_SIZE, np.uint32)}
        case = Case("probe", (2, 1, 1), (GROUP_SIZE, 1, 1), dict(args), {})
        expected = results_of(self.kzig, source, case, ["-O", "debug"], folder)
        self.build(source, environment, mode, folder)
        self.run(source, replace(case, expected=expected), environment, mode, device, folder)

    def host(self, kernel: Path, program: Path, environment: Environment, output: str, folder: Path) -> None:
        execute(["clang-22", "-Wall", "-Werror", program, environment.library, "-o", "host"], folder).expect_status(0)
        for mode in ("debug", "fast"):
            self.build(kernel, environment, mode, folder)
            printed = execute(["./host"], folder).expect_status(0).stdout
            if printed.split() != output.split():
                raise Failure(f"in {mode} it printed {printed!r}, not {output!r}")

    def survive_crash(self, folder: Path) -> None:
        """The drivers run on the CPU, so a store to nowhere ends their process."""
        crash = "@as(*volatile u32, @ptrFromInt(16)).* = 1;"
        (folder / "t.zig").write_text(f'test "before" {{}}\ntest "crash" {{ {crash} }}\ntest "after" {{}}\n')
        report = execute([self.kzig, "test", "t.zig", "--device", "vulkan"], folder).expect_status(1).stderr
        if report.splitlines() != [
            "1/3 t.test.before...OK",
            "2/3 t.test.crash...FAIL",
            "error: the driver crashed with signal SEGV",
            "3/3 t.test.after...OK",
            "2 passed; 0 skipped; 1 failed.",
        ]:
            raise Failure(report)
        (folder / "k.zig").write_text(f"export fn k() callconv(.kernel) void {{ {crash} }}\n")
        shape = ["--groups", "1", "--group-size", "1"]
        report = execute([self.kzig, "launch", "k.zig", "k", "--device", "vulkan", *shape], folder).stderr
        if not report.startswith("error: the driver crashed with signal SEGV\n"):
            raise Failure(report)

    def run_library_recursion(self, environment: Environment, folder: Path) -> None:
        source = ROOT / "test/spirv/library_recursion.zig"
        execute([self.kzig, "test", source, "--device", environment.name, "-O", "fast"], folder).expect_status(0)

    def overflow_stack(self, environment: Environment, folder: Path) -> None:
        (folder / "k.zig").write_text(DESCENT)
        for mode in ("debug", "fast"):
            launch: list[str | Path] = [self.kzig, "launch", "k.zig", "k", "--device", environment.name, "-O", mode]
            launch += ["--groups", "1", "--group-size", "2", "depth=3000", "out=zeros:2"]
            report = execute(launch, folder).expect_status(1).stderr
            if not re.match(r"k.zig:2:.* overflowed its stack of 16384 bytes; '--stack'", report):
                raise Failure(report)
            printed = execute([*launch, "--stack", "100000"], folder).expect_status(0).stdout
            if printed != "out: uint32[2] = [3000, 3001]\n":
                raise Failure(printed)

    def refuse_missing_feature(self, folder: Path) -> None:
        (folder / "t.zig").write_text("var x: f16 = 3;\ntest { x *= x; }\n")
        command: list[str | Path] = [self.kzig, "test", "t.zig", "--device", "opencl", "-mcpu", "generic+float16"]
        report = execute(command, folder).expect_status(1).stderr
        if not re.search("the module needs SPIR-V's Float16, but .* lacks cl_khr_fp16", report):
            raise Failure(report)

    def ask_for_little(self, mode: str, folder: Path) -> None:
        """A kernel of f32 and u32 must load on a phone, whatever its checks, tables and prints."""
        self.build(ROOT / "test/spirv/singles.zig", VULKAN, mode, folder)
        text = execute(["spirv-dis", "singles.spv"], folder).expect_status(0).stdout
        if extras := re.findall(r"OpCapability (\w*(?:8|16|Float64|Int64Atomics)\w*)", text):
            raise Failure(f"it asks for {', '.join(extras)}")

    def stay_plain(self, environment: Environment, folder: Path) -> None:
        self.build(EXAMPLES / "saxpy.zig", environment, "fast", folder)
        text = execute(["spirv-dis", "saxpy.spv"], folder).expect_status(0).stdout
        operations = re.findall(r"\bOp\w+", text[text.index("OpFunction ") :])
        # These are the marks of a private array, a tag test and an access by bytes.
        if {"OpVariable", "OpPhi", "OpShiftRightLogical", "OpBitwiseAnd"} & set(operations):
            raise Failure(text)

    def read_table(self, folder: Path) -> None:
        """The last run shows that a kernel which is given the block of globals reads the table there."""
        sources = ROOT / "test/spirv"
        build: list[str | Path] = [self.kzig, "build-obj", sources / "table.zig", *VULKAN.target, "-O", "fast"]
        execute([*build, "-femit-h"], folder).expect_status(0)
        execute(["clang-22", "-I.", sources / "table.c", VULKAN.library, "-o", "host"], folder).expect_status(0)
        printed = execute(["./host"], folder).expect_status(0).stdout
        if printed.splitlines() != ["1 898 13 19", "1 898 13 19", "0 0 0 0"]:
            raise Failure(printed)

    def correct_estimates(self, folder: Path) -> None:
        modules = [f"-Mroot={ROOT}/test/spirv/rounding.zig", f"-Mrounding={ROOT}/lib/runtime/math/rounding.zig"]
        execute([self.kzig, "test", "-O", "safe", "--dep", "rounding", *modules], folder).expect_status(0)

    def compute_in_integers(self, folder: Path) -> None:
        modules = [f"-Mroot={ROOT}/test/spirv/soft_double.zig", f"-Msoft_double={ROOT}/lib/runtime/soft_double.zig"]
        execute([self.kzig, "test", "-O", "safe", "--dep", "soft_double", *modules], folder).expect_status(0)

    def keep_spin_loops(self, folder: Path) -> None:
        source = folder / "k.zig"
        for body, fences in {
            "while (@atomicLoad(u32, flag, .monotonic) == 0) {}": 1,
            "while (@as(*volatile u32, flag).* == 0) {}": 1,
            "while (@atomicLoad(u32, flag, .acquire) == 0) {}": 0,
            "while (@atomicLoad(u32, flag, .monotonic) == 0) _ = @atomicRmw(u32, flag, .Add, 2, .monotonic);": 0,
            "flag.* = @atomicLoad(u32, flag, .monotonic) + 1;": 0,
        }.items():
            source.write_text(f"export fn k(flag: *u32) callconv(.kernel) void {{ {body} }}")
            self.build(source, VULKAN, "fast", folder)
            text = execute(["spirv-dis", "k.spv"], folder).expect_status(0).stdout
            if text.count("OpMemoryBarrier") != fences:
                raise Failure(f"{body}\n{text}")

    def list_requirements(self, environment: Environment, expected: set[str], folder: Path) -> None:
        (folder / "k.zig").write_text("""
            var count: u64 addrspace(.shared) = undefined;
            export fn k(x: *f32, y: *f64) callconv(.kernel) void {
                x.* = @import("gpu").shuffle(x.*, 1) / x.*;
                y.* = @floatFromInt(@atomicRmw(u64, &count, .Add, 1, .monotonic));
            }""")
        flags = [*environment.target, "-O", "fast", "-femit-kernel-info=k.json"]
        execute([self.kzig, "build-obj", "k.zig", *flags], folder).expect_status(0)
        info = json.loads((folder / "k.json").read_text())
        if (found := {*info["extensions"], *info["features"]}) != expected:
            raise Failure(f"these differ: {sorted(found ^ expected)}")

    def add_launches(self, test: Callable[[Launcher], None], environment: Environment) -> None:
        def run(mode: str, folder: Path) -> None:
            test(Launcher(self.kzig, environment.name, mode, folder))

        for mode in ("debug", "fast"):
            name = f"launch {test.__name__.replace('_', ' ')} on {environment.name} in {mode}"
            self.add(name, partial(run, mode), environment)

    def add_everywhere(self, source: Path, test: Callable[[Environment, str, str, Path], None]) -> None:
        """Drivers are slow, so the kernels take turns with the modes. All are validated in every mode."""
        name, turn = source.stem, next(self.turns)
        runs = [
            (OPENCL, MODES[turn % 4], "opencl"),
            (VULKAN, "debug", "vulkan"),
            (VULKAN, MODES[1 + turn % 3], "vulkan"),
        ]
        for environment, mode, device in runs:
            if not suits(source, device):
                continue
            self.add(f"{name} on {device} in {mode}", partial(test, environment, mode, device), environment)
        environment, mode = ((VULKAN, "fast"), (OPENCL, "debug"))[turn % 2]
        self.add(f"{name} for {environment.name} on sim in {mode}", partial(test, environment, mode, "sim"))
        self.add(f"{name} is valid", partial(self.validate, source))


def add_hosts(suite: Suite) -> None:
    for environment in (VULKAN, OPENCL):
        program = EXAMPLES / f"host/{environment.name}_saxpy.c"
        test = partial(suite.host, EXAMPLES / "saxpy.zig", program, environment, "1 3.5 ... 248.5")
        suite.add(f"example {program.name}", test, environment)
    program = ROOT / "test/spirv/bound_buffers.c"
    output = "8 5140 5130 5120 5110 5180 5170 5160 5150"
    suite.add("bound buffers", partial(suite.host, EXAMPLES / "bound_buffers.zig", program, VULKAN, output), VULKAN)


def add_guarantees(suite: Suite) -> None:
    """What kzig promises, and the drivers do not."""
    for test, environment in itertools.product(ON_BOTH, (VULKAN, OPENCL)):
        suite.add_launches(test, environment)
    suite.add_launches(refuses_faulty_drivers, VULKAN)
    suite.add_launches(refuses_waves_that_part, OPENCL)
    suite.add("a table with and without the block of globals", suite.read_table, VULKAN)
    for environment in (VULKAN, OPENCL):
        in_parts = partial(suite.compare, IN_PARTS, environment, "safe", environment.name)
        suite.add(f"a module that is optimised in parts on {environment.name}", in_parts, environment)
    suite.add("corrected estimates", suite.correct_estimates)
    suite.add("floats in integers", suite.compute_in_integers)
    suite.add("spin loops", suite.keep_spin_loops)
    on_vulkan = {
        *("shaderInt64", "shaderFloat64", "shaderSharedInt64Atomics", "bufferDeviceAddress", "maintenance4"),
        *("VK_KHR_shader_subgroup_uniform_control_flow", "shaderSubgroupUniformControlFlow"),
        "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
        *(f"shader{mode}Float{bits}" for mode in ("SignedZeroInfNanPreserve", "RoundingModeRTE") for bits in (32, 64)),
    }
    on_opencl = {
        "cl_khr_fp64",
        "cl_khr_int64_base_atomics",
        "cl_khr_subgroup_shuffle",
        "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT",
    }
    for environment, names in ((VULKAN, on_vulkan), (OPENCL, on_opencl)):
        suite.add(f"requirements on {environment.name}", partial(suite.list_requirements, environment, names))


def main() -> int:
    flags = parser(__doc__)
    flags.add_argument("--seeds", type=int, default=12, help="how many random kernels; default: 12")
    args = flags.parse_args()
    suite = Suite(args.kzig)
    if shutil.which("spirv-val") is None:
        sys.exit("spirv-val is not installed; run ./build.sh test")

    add_hosts(suite)
    add_guarantees(suite)
    suite.add("a test that crashes its driver", suite.survive_crash, VULKAN)
    suite.add("a feature that the device lacks", suite.refuse_missing_feature, OPENCL)
    for mode in MODES:
        suite.add(f"capabilities in {mode}", partial(suite.ask_for_little, mode))
    for environment in (VULKAN, OPENCL):
        suite.add(f"stack overflow on {environment.name}", partial(suite.overflow_stack, environment), environment)
        suite.add(
            f"std's recursion on {environment.name}", partial(suite.run_library_recursion, environment), environment
        )
        suite.add(f"plain code for {environment.name}", partial(suite.stay_plain, environment))
    for source, case in load_cases([], 1).items():
        suite.add_everywhere(source, partial(suite.run, source, case))
    for source in sorted(ROOT.glob("test/spirv/programs/*.zig")):
        suite.add_everywhere(source, partial(suite.compare, source.read_text()))
    for seed in range(args.seeds):
        mode = MODES[seed % len(MODES)]
        test = partial(suite.compare, random_kernel(seed), VULKAN, mode, "vulkan")
        suite.add(f"random flow {seed} on vulkan in {mode}", test, VULKAN)

    return run_all({name: test for name, test in suite.tests.items() if is_selected(name, args.names)}, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
