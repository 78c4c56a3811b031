#!/usr/bin/env python3
"""Tests the packages of `./build.sh package`, unpacked outside the checkout, and the CMake package in them."""

import ctypes
import filecmp
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from cli import run_test
from harness import ROOT, execute, is_selected, parser, run_all
from shell import Shell
from spirv_drivers import SpirvDrivers

RAMP = ("ramp", "--items", "4", "--group-size", "4", "a=2.5", "b=1", "y=zeros:4")
PYTHON_RAMP = """
import numpy as np
import kzig
y = np.zeros(4, np.float32)
kzig.Device("sim").compile("saxpy.zig").ramp.over(4)(2.5, 1, y)
print(y.tolist())
"""
# Words of each licence, by the name of its file.
LICENCES = {
    "Apache-2.0": "TERMS AND CONDITIONS",
    "Boost": "Boost Software License",
    "fmt": "Victor Zverovich",
    "LLD": "LLVM Exceptions",
    "LLVM": "LLVM Exceptions",
    "nlohmann-json": "Niels Lohmann",
    "OpenCL-Headers": "Khronos",
    "SPIRV-Headers": "Khronos",
    "SPIRV-Tools": "Apache",
    "Vulkan-Headers": "Khronos",
    "xxHash": "Yann Collet",
    "Zig": "Zig contributors",
    "zlib": "Jean-loup Gailly",
    "zstd": "Yann Collet",
}


@dataclass(frozen=True)
class Unpacked:
    """The prefixes that the two packages fill. Each has been moved since it was unpacked."""

    archive: Path
    debian: Path
    debian_file: Path
    build: Path


def unpack(packages: Path, folder: Path, build: Path) -> Unpacked:
    [archive], [debian] = packages.glob("*.tar.gz"), packages.glob("*.deb")
    execute(["tar", "-xf", archive], folder).expect_status(0)
    execute(["dpkg-deb", "--extract", debian, "root"], folder).expect_status(0)
    return Unpacked(
        archive=(folder / archive.name.removesuffix(".tar.gz")).rename(folder / "déjà moved"),
        debian=(folder / "root/usr").rename(folder / "prefix"),
        debian_file=debian,
        build=build,
    )


def files_below(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def compiles_and_launches_through_a_link(packages: Unpacked, shell: Shell) -> None:
    for prefix in (packages.archive, packages.debian):
        link = shell.folder / f"link to {prefix.name}"
        link.symlink_to(prefix / "bin/kzig")
        kzig = partial(shell.run, "env", "-i", f"HOME={shell.folder}", link)
        example = prefix / "share/doc/kzig/doc/examples/saxpy.zig"
        for target in ("-mcpu=sm_90", "-mcpu=gfx1100", "-target=spirv64-vulkan", "-target=spirv64-opencl"):
            assert kzig("launch", example, *RAMP, target).stdout == "y: float32[4] = [1, 3.5, 6, 8.5]\n"
        kzig("build-lib", "-dynamic", example, "-target", "amdgcn-amdhsa", "-mcpu", "gfx1100", "-femit-depfile")
        assert b"saxpy.kd" in shell.read("libsaxpy.so")
        inputs = shell.read("saxpy.d").decode().replace("\\ ", " ").splitlines()[1:]
        assert inputs and all(line.lstrip().startswith(str(prefix)) for line in inputs), inputs
        shell.write("t.zig", 'test { try @import("std").testing.expect(@workItemId(0) == 0); }')
        assert kzig("test", "t.zig", "-target", "nvptx64-cuda").stderr.endswith("All 1 tests passed.\n")


def starts_builds_and_tests_a_project(packages: Unpacked, shell: Shell) -> None:
    kzig = partial(shell.run, "env", "-i", f"HOME={shell.folder}", packages.archive / "bin/kzig")
    kzig("init")
    assert "All your codebase" in kzig("build", "run", "test").stderr
    kzig("fmt", "--check", "src")
    shell.write("a.h", "#include <stddef.h>\nsize_t length;")
    assert "length: usize" in kzig("translate-c", "a.h").stdout


def stripped_output_is_the_same_from_any_prefix(packages: Unpacked, shell: Shell) -> None:
    results = set()
    for prefix in (packages.archive, packages.debian):
        flags = ("-target", "amdgcn-amdhsa", "-mcpu", "gfx1100", "-fstrip", f"-femit-bin={shell.folder}/k")
        examples = Shell(prefix / "bin/kzig", prefix / "share/doc/kzig/doc/examples")
        examples.kzig("build-obj", "saxpy.zig", *flags, "--cache-dir", str(shell.folder))
        results.add(shell.read("k"))
    assert len(results) == 1


def has_the_libraries_of_the_build(packages: Unpacked, _: Shell) -> None:
    for part in ("modules", "zig/std", "zig/compiler_rt"):
        built, installed = packages.build / "lib/kzig" / part, packages.archive / "lib/kzig" / part
        names = [str(path) for path in files_below(built) if path.suffix not in (".py", ".pyc")]
        assert filecmp.cmpfiles(built, installed, names, shallow=False) == (names, [], [])
    for name in ("compiler_rt.zig", "compiler/test_runner.zig"):
        assert (packages.archive / "lib/kzig/zig" / name).is_file()
    assert files_below(packages.archive) == files_below(packages.debian)


def has_licences_a_man_page_and_completion(packages: Unpacked, shell: Shell) -> None:
    share = packages.debian / "share"
    assert (share / "doc/kzig/copyright").read_text() == (ROOT / "LICENSE").read_text()
    for name, words in LICENCES.items():
        assert words in (share / "doc/kzig/licenses" / name).read_text(), name
    assert (share / "man/man1/kzig.1").read_text() == shell.run(packages.debian / "bin/kzig", "help", "--man").stdout
    for script in ("bash-completion/completions/kzig", "zsh/vendor-completions/_kzig"):
        assert "complete --" in (share / script).read_text()
    assert "complete --" in (share / "fish/vendor_completions.d/kzig.fish").read_text()


def depends_on_each_shared_library(packages: Unpacked, shell: Shell) -> None:
    depends = shell.run("dpkg-deb", "--field", packages.debian_file, "Depends").stdout
    binaries = [packages.debian / name for name in ("bin/kzig", "lib/libkzig.so", "lib/libkzig_runtime.so")]
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", shell.run("readelf", "-d", *binaries).stdout))
    owners = shell.run("dpkg-query", "--search", *(f"*/x86_64-linux-gnu/{name}" for name in needed)).stdout
    assert set(re.findall(r"(?m)^[^:]+", owners.strip())) == {entry.split()[0] for entry in depends.split(",")}


def c_examples_build_by_pkg_config_and_run(packages: Unpacked, shell: Shell) -> None:
    prefix = packages.debian
    examples = prefix / "share/doc/kzig/doc/examples"
    for name, package in (("compile_and_launch", "kzig"), ("run_saved", "kzig_runtime")):
        query = shell.run("env", f"PKG_CONFIG_PATH={prefix}/lib/pkgconfig", "pkg-config", "--cflags", "--libs", package)
        source = examples / f"library/{name}.c"
        shell.run(
            "cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", source, *query.stdout.split(), "-o", name
        )
    run = partial(shell.run, "env", f"LD_LIBRARY_PATH={prefix}/lib")
    expected = "y[1] = 500, y[255] = 127500\n1000 launches ran for "
    assert run("./compile_and_launch", examples / "saxpy.zig", "sim").stdout.startswith(expected)
    assert "libkzig.so" not in run("ldd", "run_saved").stdout
    assert (prefix / "lib/libkzig_runtime.so").stat().st_size < 2 << 20
    if not SpirvDrivers(prefix / "bin/kzig").has("vulkan"):
        return
    assert run("./compile_and_launch", examples / "saxpy.zig", "vulkan").stdout.startswith(expected)
    assert run("./run_saved", "saxpy.bin", "saxpy.json").stdout == "1 3.5 6 8.5\n"
    shell.run(prefix / "bin/kzig", "build-obj", examples / "saxpy.zig", "-target=spirv64-vulkan", "-femit-kernel-info")
    assert run("./run_saved", "saxpy.spv", "saxpy.json").stdout == "1 3.5 6 8.5\n"


def cmake_links_the_libraries(packages: Unpacked, shell: Shell) -> None:
    examples = packages.archive / "share/doc/kzig/doc/examples"
    shell.run("cmake", "-S", examples / "library", "-B", "b", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={packages.archive}")
    shell.run("cmake", "--build", "b")
    assert shell.run("b/compile_and_launch", examples / "saxpy.zig", "sim").stdout.startswith("y[1] = 500,")


def the_runtime_library_has_no_simulator(packages: Unpacked, _: Shell) -> None:
    library = ctypes.CDLL(str(packages.archive / "lib/libkzig_runtime.so"))
    library.kzig_error_message.restype = ctypes.c_char_p
    no_gpu = 7
    assert library.kzig_device_open(b"sim", ctypes.byref(ctypes.c_void_p())) == no_gpu
    assert library.kzig_error_message().decode() == "error: the simulator is in libkzig, not in libkzig_runtime\n"


def cmake_rebuilds_only_what_changed(generator: str, packages: Unpacked, shell: Shell) -> None:
    source, build = shell.folder / "my café", shell.folder / "its build"
    shutil.copytree(packages.archive / "share/doc/kzig/doc/examples/cmake", source)
    shell.run("cmake", "-S", source, "-B", build, "-G", generator, f"-DCMAKE_PREFIX_PATH={packages.archive}")

    def rebuilt() -> set[str]:
        return set(re.findall(r"Compiling kernels blur_(\w+)", shell.run("cmake", "--build", build).stdout))

    everything = {"nvidia", "amd", "vulkan"}
    assert rebuilt() == everything
    assert shell.run(build / "host").stdout == f"module: {build}/blur_nvidia.ptx\nkernel: blur\nparameters: 32 bytes\n"
    assert b"blur.kd" in (build / "blur_amd.hsaco").read_bytes()
    shell.run("spirv-val", "--target-env", "vulkan1.3", build / "blur_vulkan.spv")
    (source / "host.c").touch()
    assert rebuilt() == set()
    for name, old, new in (("weights.txt", "121", "131"), ("filter.zig", "sum / total", "-sum / total")):
        before = (build / "blur_nvidia.ptx").read_text()
        (source / name).write_text((source / name).read_text().replace(old, new))
        assert rebuilt() == everything
        assert (build / "blur_nvidia.ptx").read_text() != before
    assert rebuilt() == set()


def configure(packages: Unpacked, shell: Shell, arguments: str, status: int = 0) -> str:
    """Returns CMake's errors for a project with one call of `kzig_add_kernels`."""
    start = "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\nfind_package(kzig REQUIRED)\n"
    shell.write("CMakeLists.txt", f"{start}kzig_add_kernels(k {arguments})\n")
    outcome = shell.run("cmake", "-B", "b", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={packages.debian}", status=status)
    return " ".join(outcome.stderr.split())


def cmake_passes_modules_and_options(packages: Unpacked, shell: Shell) -> None:
    shell.write("k.zig", 'export fn k(x: *u32) callconv(.kernel) void { x.* = @import("a").n; }')
    shell.write("the lib/a.zig", 'pub const n = @import("b").n + 1;')
    shell.write("the lib/b.zig", "pub const n = 4241;")
    modules = 'MODULES "a=the lib/a.zig" "b=the lib/b.zig"'
    configure(packages, shell, f"SOURCE k.zig TARGET nvptx64-cuda {modules} OPTIONS -femit-llvm-ir")
    shell.run("cmake", "--build", "b")
    assert b"4242" in shell.read("b/k.ptx") and b"4242" in shell.read("b/k.ll")
    assert json.loads(shell.read("b/k.json"))["kernels"][0]["name"] == "k"


def cmake_builds_dxil_and_wgsl(packages: Unpacked, shell: Shell) -> None:
    shell.write("k.zig", "export fn k(x: *u32) callconv(.kernel) void { x.* = 1; }")
    for target in ("dxil-direct3d", "wgsl-webgpu"):
        configure(packages, shell, f"SOURCE k.zig TARGET {target} OPTIONS --group-size 32")
        shell.run("cmake", "--build", "b")
    assert shell.read("b/k.dxil").startswith(b"DXBC") and b"@workgroup_size(32" in shell.read("b/k.wgsl")


def cmake_names_a_wrong_argument(packages: Unpacked, shell: Shell) -> None:
    for arguments, message in {
        "TARGET nvptx64-cuda": "expected SOURCE and a .zig file",
        "SOURCE k.zig l.zig": "unexpected argument 'l.zig'",
        "SOURCE k.zig TARGET x86_64-linux": "expected TARGET and a GPU target, found 'x86_64-linux'",
        "SOURCE k.zig TARGET nvptx64-cuda MODULES a.zig": "expected name=file.zig after MODULES, found 'a.zig'",
    }.items():
        assert message in configure(packages, shell, arguments, status=1)


def the_wheel_runs_a_kernel(packages: Unpacked, shell: Shell) -> None:
    """The new environment gets nothing else but numpy, and that from this one, so no registry is asked."""
    [wheel] = packages.debian_file.parent.glob("*.whl")
    shell.run(sys.executable, "-m", "venv", "--without-pip", "new env")
    python, command = shell.folder / "new env/bin/python", shell.folder / "new env/bin/kzig"
    shell.run(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", "--no-index", wheel)
    [site] = shell.folder.glob("new env/lib/*/site-packages")
    for folder in Path(np.__file__).parents[1].glob("numpy*"):
        (site / folder.name).symlink_to(folder)
    shutil.copy(ROOT / "doc/examples/saxpy.zig", shell.folder)
    bare = ("env", "-i", f"HOME={shell.folder}")
    assert shell.run(*bare, python, "-c", PYTHON_RAMP).stdout == "[1.0, 3.5, 6.0, 8.5]\n"
    assert shell.run(*bare, command, "launch", "saxpy.zig", *RAMP).stdout == "y: float32[4] = [1, 3.5, 6, 8.5]\n"
    shell.write("t.zig", "test {}")
    shell.run(*bare, command, "test", "t.zig")
    shell.run(*bare, command, "init")
    shell.run(*bare, command, "build", "run")
    assert (site / "kzig/py.typed").exists() and len(list(site.glob("kzig-*.dist-info/licenses/*"))) > len(LICENCES)
    listing = shell.run(*bare, "/usr/bin/ldd", *site.glob("kzig/lib/libkzig.so.*")).stdout
    foreign = {name for name, path in re.findall(r"(\S+) => (.*)", listing) if not path.startswith(str(site))}
    assert foreign <= {"libc.so.6", "libm.so.6", "libstdc++.so.6", "libgcc_s.so.1"}, listing


def a_clone_has_all_that_the_build_reads(packages: Unpacked, shell: Shell) -> None:
    """Ninja's dry run fails if any input is missing. test/from_clone.sh goes on to build."""
    if not (ROOT / ".git").exists():
        print("SKIPPED the test of a clone: these sources are not a git checkout")
        return
    shell.run("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), "a clöne")
    zig_lib = (packages.build / "lib/kzig/zig").resolve()
    shell.run("cmake", "-S", "a clöne", "-B", "a clöne/build", "-G", "Ninja", f"-DKZIG_ZIG_LIB={zig_lib}")
    # In a dry run Ninja stops once it would have to check whether the build file is current.
    shutil.copy(shell.folder / "a clöne/build/build.ninja", shell.folder / "a clöne/build/dry.ninja")
    steps = shell.run("ninja", "-C", "a clöne/build", "-f", "dry.ninja", "-n", "package", "unit_tests").stdout
    assert "Linking CXX executable kzig\n" in steps and "CPack" in steps, steps
    assert os.access(shell.folder / "a clöne/build.sh", os.X_OK)


def main() -> int:
    flags = parser(__doc__)
    flags.add_argument("--packages", type=Path, help="default: the folder packages beside kzig")
    args = flags.parse_args()
    packages = (args.packages or args.kzig.parent / "packages").resolve()
    if not any(packages.glob("*.deb")):
        sys.exit(f"there are no packages in {packages}; run ./build.sh package")
    tests: dict[str, Callable[[Unpacked, Shell], None]] = {
        test.__name__: test
        for test in (
            compiles_and_launches_through_a_link,
            starts_builds_and_tests_a_project,
            stripped_output_is_the_same_from_any_prefix,
            has_the_libraries_of_the_build,
            c_examples_build_by_pkg_config_and_run,
            cmake_links_the_libraries,
            the_runtime_library_has_no_simulator,
            has_licences_a_man_page_and_completion,
            depends_on_each_shared_library,
            cmake_passes_modules_and_options,
            cmake_builds_dxil_and_wgsl,
            cmake_names_a_wrong_argument,
            the_wheel_runs_a_kernel,
            a_clone_has_all_that_the_build_reads,
        )
    }
    for generator in ("Ninja", "Unix Makefiles"):
        tests[f"cmake_rebuilds_only_what_changed with {generator}"] = partial(
            cmake_rebuilds_only_what_changed, generator
        )
    with tempfile.TemporaryDirectory() as folder:
        unpacked = unpack(packages, Path(folder), args.kzig.parent)
        chosen = {
            name: partial(run_test, args.kzig, partial(test, unpacked))
            for name, test in tests.items()
            if is_selected(name, args.names)
        }
        return run_all(chosen, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
