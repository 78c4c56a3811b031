#!/usr/bin/env python3
"""Tests `--device` and `kzig devices`: CUDA and HIP on a stand-in library, Vulkan and OpenCL on real drivers.

A test is skipped by name where its driver or its vendor's header is missing.
"""

import re
import shutil
import signal
import struct
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from cli import run_test
from harness import ROOT, Outcome, execute, is_selected, parser, run_all
from shell import Shell
from spirv_drivers import SpirvDrivers

FOLDER = ROOT / "test/drivers"
KERNELS = str(FOLDER / "kernels.zig")
COMPILER = ("clang++-22", "-std=c++20", "-Wall", "-Werror", f"-I{ROOT / 'src'}")
ONE = ("--groups", "1", "--group-size", "1")
MIXED = ("launch", KERNELS, "mixed", "a=1", "pair=pair.npy", "b=4", "c=-5", "none=null", "out=out.npy")
REVERSE = ("launch", KERNELS, "reverse", "--groups", "1", "out=zeros:4")
REPORT = ("launch", KERNELS, "report", "--groups", "3", "--group-size", "4", "out=zeros:11")
PUSHED = """
extern const settings: extern struct { out: *addrspace(.global) u32 } addrspace(.push_constant);
export fn k() callconv(.kernel) void {
    settings.out.* = 1;
}
"""
TILED = """
var tile: [256]u32 addrspace(.shared) = undefined;
export fn k(x: *u32) callconv(.kernel) void {
    tile[x.*] = 1;
    @import("gpu").barrier();
    x.* = tile[@workItemId(0)];
}
"""
PRINTING = 'export fn k(x: *u32) callconv(.kernel) void { @import("gpu").print("{d}", .{x.*}); }'
STRAY = """
export fn k(x: []u32, stray: usize) callconv(.kernel) void {
    @import("gpu").print("before {d}\\n", .{x.len});
    @as(*volatile u32, @ptrFromInt(stray)).* = 1;
}
"""
STACKS = """
noinline fn fibonacci(n: u32) u32 {
    return if (n < 2) n else fibonacci(n - 1) +% fibonacci(n - 2);
}
inline fn lookUp(x: [*]u32) u32 {
    var table: [5000]u32 = undefined;
    for (&table, 0..) |*entry, at| entry.* = x[at % 2];
    return table[x[1]];
}
export fn recursive(x: [*]u32) callconv(.kernel) void { x[0] = fibonacci(x[0]); }
export fn large(x: [*]u32) callconv(.kernel) void { x[0] = lookUp(x); }
export fn large_and_recursive(x: [*]u32) callconv(.kernel) void { x[0] = fibonacci(lookUp(x)); }
"""
ALIGNED = "export fn k(a: u8, _: @Vector(8, u32), x: *u32) callconv(.kernel) void { x.* = a; }"
PANIC = "error: item (3, 0, 0) of group (2, 0, 0) panicked: "
CHIPS = {"cuda": ("nvptx64-cuda sm_89", "nvptx64-cuda sm_90"), "hip": ("amdgcn-amdhsa gfx90a", "amdgcn-amdhsa gfx1100")}

Test = Callable[[Shell], None]


def write_inputs(shell: Shell) -> None:
    np.save(shell.folder / "pair", np.array((2, 3), "u1,u4"))
    np.save(shell.folder / "out", np.full(6, 10, np.uint32))


def read_record(shell: Shell) -> dict[str, str]:
    return dict(line.split(maxsplit=1) for line in shell.read("record").decode().splitlines())


def assert_refused(outcome: Outcome, message: str) -> None:
    assert outcome.stderr.startswith("error: ") and outcome.stderr.count("\n") == 1, outcome.stderr
    assert message in outcome.stderr, outcome.stderr


class StandIn:
    """The tests of one vendor's driver."""

    def __init__(self, libraries: Path, driver: str) -> None:
        self.libraries = libraries
        self.driver = driver

    def kzig(self, shell: Shell, *arguments: str, role: str = "", status: int = 0) -> Outcome:
        settings = [f"LD_LIBRARY_PATH={self.libraries}", f"STAND_IN={role}"]
        return shell.run("env", *settings, shell.program, *arguments, status=status)

    def listing(self, shell: Shell) -> None:
        rows = [row.split(maxsplit=1) for row in self.kzig(shell, "devices").stdout.splitlines()]
        for index, chip in enumerate(CHIPS[self.driver]):
            facts = f"Stand-in: {chip}, 512 items in a group, 64 KiB of shared memory"
            assert [f"{self.driver}:{index}", facts] in rows, rows
        assert f"there is no {self.driver} device" in self.kzig(shell, "devices", role="absent").stdout

    def launch(self, shell: Shell) -> None:
        write_inputs(shell)
        shape = ["--groups", "2,3,4", "--group-size", "5,6,7", "--shared", "96"]
        flags = ["--device", f"{self.driver}:1", "--time", "--out", "results"]
        assert self.kzig(shell, *MIXED, *shape, *flags).stdout == "time: 1.250 ms\n"
        assert np.load(shell.folder / "results/out.npy").tolist() == [0x0101010B] * 6
        record = read_record(shell)
        parameters = struct.pack("BHBxxxIdhQQQ", 1, 0, 2, 3, 4, -5, 0, int(record.pop("buffer")), 6)
        end = {"cuda": "0", "hip": "3"}[self.driver]
        grid = {"groups": "2 3 4", "size": "5 6 7", "shared": "96", "stack": "1024"}
        assert record == {"device": "1", "kernel": "mixed", "end": end, "bytes": parameters.hex()} | grid, record
        image = shell.read("image")
        if self.driver == "cuda":
            assert b".target sm_90" in image and b".entry mixed" in image
        else:
            assert image[:4] == b"\x7fELF" and image[16] == 3, "not a shared object"
            assert b"amdgcn-amd-amdhsa--gfx1100" in image and b"mixed.kd" in image

    def built_module(self, shell: Shell) -> None:
        """The driver gets the file as it is, and the same arguments by name and by number."""
        shell.write("k.zig", ALIGNED.replace("@Vector(8, u32)", "f32"))
        target, chip = CHIPS[self.driver][0].split()
        build = ["build-obj"] if self.driver == "cuda" else ["build-lib", "-dynamic"]
        module = "k.ptx" if self.driver == "cuda" else "k.hsaco"
        shell.kzig(*build, "k.zig", "-target", target, "-mcpu", chip, f"-femit-bin={module}", "-femit-kernel-info")
        for arguments in (["a=9", "x=zeros:1"], ["0=9", "1=0.0", "2=zeros:1:u32"]):
            self.kzig(shell, "launch", module, "k", *ONE, "--device", self.driver, *arguments)
            record = read_record(shell)
            assert record["bytes"] == struct.pack("BfQ", 9, 0, int(record["buffer"])).hex(), record
            assert shell.read("image").rstrip(b"\0") == shell.read(module).rstrip(b"\0")
            (shell.folder / "k.json").unlink(missing_ok=True)

    def named_by_the_environment(self, shell: Shell) -> None:
        shell.write("t.zig", "test {}")
        settings = ["env", f"LD_LIBRARY_PATH={self.libraries}", f"KZIG_DEVICE={self.driver}:1", str(shell.program)]
        launch = ["launch", KERNELS, "reverse", "--items", "1000", "out=zeros:4"]
        shell.run(*settings, *launch)
        assert [read_record(shell)[key] for key in ("device", "groups", "size")] == ["1", "4 1 1", "250 1 1"]
        target, chip = CHIPS[self.driver][1].split()
        shell.run(*settings, "test", "t.zig", "-target", target, "-mcpu", chip)
        shell.run(*settings, *launch, "--device", "sim", status=1)
        assert len(shell.read("launches").split()) == 2

    def reports(self, shell: Shell) -> None:
        shell.write("k.zig", PRINTING)
        launch = ["launch", "k.zig", "k", *ONE, "-O", "fast", "--device", self.driver, "x=zeros:1", "--out", "results"]
        outcome = self.kzig(shell, *launch, role="report", status=1)
        assert outcome.stdout == "7" and PANIC + "7" in outcome.stderr, outcome
        assert_refused(self.kzig(shell, *launch, role="fault", status=1), "failed on Stand-in: ILLEGAL_ADDRESS")
        assert "results" not in shell.files()

    def reports_after_a_fault(self, shell: Shell) -> None:
        shell.write("k.zig", PRINTING)
        launch = ["launch", "k.zig", "k", *ONE, "-O", "fast", "--device", self.driver, "x=zeros:1"]
        for ending, status in (("fault", 1), ("blocking fault", 1), ("abort", -signal.SIGABRT)):
            outcome = self.kzig(shell, *launch, role=f"ragged report {ending}", status=status)
            assert outcome.stdout == "7" and PANIC + "7" in outcome.stderr, outcome
            assert "prints dropped: 5 or more" in outcome.stderr, outcome
        assert_refused(self.kzig(shell, *launch, role="busy", status=1), "cannot start the kernel: INVALID_VALUE")

    def tests_after_a_fault(self, shell: Shell) -> None:
        for ending, cause in (("fault", "failed on Stand-in: ILLEGAL_ADDRESS"), ("abort", "the driver crashed with")):
            for count in (2, 4):
                shell.write("t.zig", "".join(f'test "t{number}" {{}}\n' for number in range(count)))
                shell.write("launches", "")
                stderr = self.kzig(
                    shell, "test", "t.zig", "--device", self.driver, role=f"second {ending}", status=1
                ).stderr
                assert "t1...FAIL\n" in stderr and cause in stderr, stderr
                assert (
                    stderr.endswith(f"\n{count - 1} passed; 0 skipped; 1 failed.\n") and stderr.count("passed") == 1
                ), stderr
                processes = Counter(shell.read("launches").split())
                assert list(processes.values()) == [2] * (count // 2), processes

    def rejected_module(self, shell: Shell) -> None:
        stderr = self.kzig(shell, *REPORT, "--device", self.driver, role="reject", status=1).stderr
        if self.driver == "cuda":
            assert stderr == "error: CUDA cannot load the module: INVALID_IMAGE\nline 9; error\n", stderr
        else:
            assert stderr == "error: HIP cannot load the module: INVALID_IMAGE\n", stderr

    def stack(self, shell: Shell) -> None:
        shell.write("k.zig", STACKS)
        launch = ["launch", "k.zig", "recursive", *ONE, "-O", "fast", "--device", self.driver, "x=zeros:2", "--stack"]
        for asked, limit in (("512", "1024"), ("40000", "40000")):
            self.kzig(shell, *launch, asked)
            assert read_record(shell)["stack"] == limit
        for asked, role, cause in (("100016", "", "INVALID_VALUE"), ("4096", "clamp", "it gives less")):
            assert_refused(self.kzig(shell, *launch, asked, role=role, status=1), f"{asked} bytes: {cause}; '--stack'")

    def stack_without_a_call(self, shell: Shell) -> None:
        shell.write("k.zig", STACKS)
        shell.run(*COMPILER, "-shared", "-fPIC", "-DROCM_5_2", FOLDER / "stand_in.cpp", "-o", "libamdhip64.so")
        old = StandIn(shell.folder, self.driver)
        launch = ["launch", "k.zig", *ONE, "-O", "fast", "--device", self.driver, "x=zeros:2", "--stack"]
        old.kzig(shell, *launch, "40000", "large")
        assert_refused(old.kzig(shell, *launch, "4096", "recursive", status=1), "this release has no call for it")

    def clamped_stack(self, shell: Shell) -> None:
        """ROCm 6 gives a fixed frame all that it needs, but a dynamic stack only 16 KiB."""
        shell.write("k.zig", STACKS)
        launch = ["launch", "k.zig", *ONE, "-O", "fast", "--device", self.driver, "x=zeros:2"]
        self.kzig(shell, *launch, "large", role="rocm6")
        self.kzig(shell, *launch, "large_and_recursive")
        stderr = self.kzig(shell, *launch, "large_and_recursive", role="rocm6", status=1).stderr
        cause = "before ROCm 7, a kernel that recurses or calls through a pointer gets at most 16384"
        assert re.fullmatch(
            rf"error: HIP cannot give each item a stack of \d+ bytes: {cause}; '--stack' sets the size\n", stderr
        ), stderr

    def large_shared_memory(self, shell: Shell) -> None:
        for size in ("48152", "48153", "64536"):
            self.kzig(shell, *REVERSE, "--group-size", "4", "--device", self.driver, "--shared", size)
            assert read_record(shell)["shared"] == size

    def aligned_parameter(self, shell: Shell) -> None:
        shell.write("k.zig", ALIGNED)
        self.kzig(shell, "launch", "k.zig", "k", *ONE, "--device", self.driver, "a=9", "x=zeros:1")
        record = read_record(shell)
        layout = "B47xQ" if self.driver == "cuda" else "B63xQ"
        assert record["bytes"] == struct.pack(layout, 9, int(record["buffer"])).hex(), record

    def refusals(self, shell: Shell) -> None:
        shell.write("k.zig", "export fn k(_: u32, x: [*]u8) callconv(.kernel) void { x[0] = 1; }")

        def refuses(flags: str, message: str, role: str = "", size: int = 1) -> None:
            launch = ["launch", "k.zig", "k", "--device", self.driver, *ONE, *flags.split(), f"x=zeros:{size}"]
            assert_refused(self.kzig(shell, *launch, role=role, status=1), message)
            assert "record" not in shell.files()

        refuses("--group-size 1,1,33", "33 items in a group along z are too many; Stand-in allows 32")
        refuses("--group-size 32,17", "544 items in a group are too many; Stand-in allows 512")
        refuses("--group-size 257", "257 items in a group of this kernel are too many; Stand-in allows 256")
        refuses("--groups 1,60001", "60001 groups along y are too many; Stand-in allows 60000")
        refuses("--shared 64537", "65537 bytes of shared memory are too many; Stand-in allows 65536")
        refuses("", "33554433 bytes in 'x' are too many", size=2**25 + 1)
        refuses(
            "-target spirv64-vulkan",
            f"Stand-in runs code for {CHIPS[self.driver][0].split()[0]}, not for spirv64-vulkan",
        )
        refuses(f"--device {self.driver}:2", f"there is no device '{self.driver}:2'; the last is '{self.driver}:1'")
        refuses(f"--device {self.driver}:-1", f"expected a number after the ':' of device '{self.driver}:-1'")
        refuses("", f"there is no {self.driver} device", role="absent")


def runs_parameters(driver: str, shell: Shell) -> None:
    write_inputs(shell)
    summary, time = shell.kzig(*MIXED, *ONE, "--device", driver, "--time").stdout.splitlines()
    assert summary == "out: uint32[6] = [11, 12, 13, 14, 15, 11]", summary
    assert time.startswith("time: ") and time.endswith(" ms"), time


def runs_a_built_module(driver: str, shell: Shell) -> None:
    write_inputs(shell)
    shell.kzig("build-obj", KERNELS, "-target", f"spirv64-{driver}", "-O", "safe", "-femit-kernel-info")
    shown = shell.kzig("launch", "kernels.spv", *MIXED[2:], *ONE, "--device", driver).stdout
    assert shown == "out: uint32[6] = [11, 12, 13, 14, 15, 11]\n", shown
    outcome = shell.kzig("launch", "kernels.spv", *REPORT[2:], "--device", driver, status=1)
    assert f"kernels.zig:25:8: {PANIC}index out of bounds" in outcome.stderr, outcome


def runs_globals_and_dynamic_shared(driver: str, shell: Shell) -> None:
    launch = [*REVERSE, "--group-size", "4", "--device", driver]
    assert shell.kzig(*launch, "--shared", "16").stdout == "out: uint32[4] = [103, 102, 101, 100]\n"
    assert_refused(shell.kzig(*launch, "--shared", "2000000000", status=1), "bytes of shared memory are too many")


def counts_all_shared_memory(shell: Shell) -> None:
    """A kernel that may panic before a barrier has one word more than its variables."""
    shell.write("k.zig", TILED)
    launch = ["launch", "k.zig", "k", *ONE, "--device", "vulkan", "--shared", "2000000000", "x=zeros:1"]
    assert_refused(shell.kzig(*launch, "-O", "fast", status=1), "2000001024 bytes of shared memory")
    assert_refused(shell.kzig(*launch, "-O", "safe", status=1), "2000001028 bytes of shared memory")


def runs_panics_and_prints(driver: str, shell: Shell) -> None:
    outcome = shell.kzig(*REPORT, "--device", driver, status=1)
    assert outcome.stdout == "group 0\ngroup 1\ngroup 2\n", outcome
    assert f"kernels.zig:25:8: {PANIC}index out of bounds: index 11, len 11" in outcome.stderr, outcome


def shows_prints_after_a_crash(driver: str, shell: Shell) -> None:
    """These drivers run kernels in kzig's own process."""
    shell.write("k.zig", STRAY)
    launch = ["launch", "k.zig", "k", *ONE, "--device", driver, "x=zeros:3", "stray=64"]
    outcome = shell.kzig(*launch, status=-signal.SIGSEGV)
    assert outcome.stdout == "before 3\n" and "error: the driver crashed with" in outcome.stderr, outcome


def runs_a_lone_item_once(driver: str, shell: Shell) -> None:
    shell.write(
        "t.zig",
        "var runs: u8 = 0;\n"
        "test { var a: [3]struct { u8, ?u32 } = undefined;"
        " @memset(&a, .{ 1, null }); if (a[2][1] != null) return error.A; }\n"
        "test { runs += 1; if (runs != 1) return error.RanTwice; }",
    )
    shell.kzig("test", "t.zig", "--device", driver)


def names_a_missing_driver(driver: str, shell: Shell) -> None:
    hidden = [f"{name}={shell.folder}" for name in ("VK_ICD_FILENAMES", "VK_DRIVER_FILES", "OCL_ICD_VENDORS")]
    outcome = shell.run("env", *hidden, shell.program, *REPORT, "--device", driver, status=1)
    assert_refused(outcome, "no driver is installed")


def refuses_bound_buffers(shell: Shell) -> None:
    shell.write("k.zig", PUSHED)
    launch = ["launch", "k.zig", "k", *ONE, "--device", "vulkan"]
    shell.says("kernel 'k' uses a bound buffer or a push constant variable, and kzig can pass only parameters", *launch)


def names_an_unusable_library(shell: Shell) -> None:
    in_folder = ["env", f"LD_LIBRARY_PATH={shell.folder}"]
    shell.write("libcuda.so.1", "")
    shell.says("cannot load the CUDA driver: .../libcuda.so.1: ...", *REPORT, "--device", "cuda", under=in_folder)
    shell.run(*COMPILER, "-shared", "-x", "c++", "/dev/null", "-o", "libcuda.so.1")
    shell.says("the CUDA driver is too old: it lacks cu...", *REPORT, "--device", "cuda", under=in_folder)


def agrees_with_header(folder: Path, flags: list[str], shell: Shell) -> None:
    shell.run(*COMPILER, "-fsyntax-only", "-idirafter", folder, *flags, FOLDER / "headers.cpp")


def build_stand_in(libraries: Path) -> None:
    execute([*COMPILER, "-shared", "-fPIC", FOLDER / "stand_in.cpp", "-o", "libcuda.so.1"], libraries).expect_status(0)
    (libraries / "libamdhip64.so").symlink_to("libcuda.so.1")


def stand_in_tests(libraries: Path) -> dict[str, Test]:
    build_stand_in(libraries)
    tests: dict[str, Test] = {"cuda names_an_unusable_library": names_an_unusable_library}
    tests["hip clamped_stack"] = StandIn(libraries, "hip").clamped_stack
    tests["hip stack_without_a_call"] = StandIn(libraries, "hip").stack_without_a_call
    for driver in CHIPS:
        for test in (
            StandIn.listing,
            StandIn.launch,
            StandIn.built_module,
            StandIn.named_by_the_environment,
            StandIn.reports,
            StandIn.reports_after_a_fault,
            StandIn.tests_after_a_fault,
            StandIn.rejected_module,
            StandIn.large_shared_memory,
            StandIn.aligned_parameter,
            StandIn.stack,
            StandIn.refusals,
        ):
            tests[f"{driver} {test.__name__}"] = partial(test, StandIn(libraries, driver))
    return tests


def header_tests(hip_headers: Path) -> dict[str, Test]:
    cuda_headers = Path(shutil.which("nvcc") or "/usr/bin/nvcc").resolve().parents[1] / "include"
    tests: dict[str, Test] = {}
    for folder, header, flags in (
        (cuda_headers, "cuda.h", ["-DCHECK_CUDA"]),
        (
            hip_headers,
            "hip/hip_runtime_api.h",
            ["-DCHECK_HIP", "-D__HIP_PLATFORM_AMD__", "-D__HIP_DISABLE_CPP_FUNCTIONS__"],
        ),
    ):
        if (folder / header).is_file():
            tests[f"header {header}"] = partial(agrees_with_header, folder, flags)
        else:
            print(f"SKIPPED the comparison with {header}, which is not in {folder}")
    return tests


def real_driver_tests(kzig: Path) -> dict[str, Test]:
    tests: dict[str, Test] = {}
    for driver in filter(SpirvDrivers(kzig).has, ("vulkan", "opencl")):
        for test in (
            runs_parameters,
            runs_a_built_module,
            runs_globals_and_dynamic_shared,
            runs_panics_and_prints,
            shows_prints_after_a_crash,
            runs_a_lone_item_once,
            names_a_missing_driver,
        ):
            tests[f"{driver} {test.__name__}"] = partial(test, driver)
        if driver == "vulkan":
            tests["vulkan counts_all_shared_memory"] = counts_all_shared_memory
            tests["vulkan refuses_bound_buffers"] = refuses_bound_buffers
    return tests


def main() -> int:
    flags = parser(__doc__)
    flags.add_argument("--hip-headers", type=Path, default=Path("/usr/include"), help="default: /usr/include")
    args = flags.parse_args()
    with tempfile.TemporaryDirectory() as libraries:
        tests = stand_in_tests(Path(libraries)) | header_tests(args.hip_headers) | real_driver_tests(args.kzig)
        chosen = {
            name: partial(run_test, args.kzig, test) for name, test in tests.items() if is_selected(name, args.names)
        }
        return run_all(chosen, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
