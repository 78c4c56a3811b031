"""Unusual paths, files that cannot be read, and places that cannot be written."""

import os
import re

import numpy as np

from harness import execute
from shell import Shell

NVIDIA = ("-target", "nvptx64-cuda", "-O", "fast")
AMD = ("-target", "amdgcn-amdhsa", "-mcpu", "gfx1100", "-O", "fast")
ONE = ("--groups", "1", "--group-size", "1")
ADD = "export fn add(x: *u32) callconv(.kernel) void {\n    x.* += 4242;\n}\n"
LAUNCH = ("launch", "k.zig", "add", *ONE, "-O", "fast")
COMMANDS_THAT_READ = (
    ("build-obj", *NVIDIA),
    ("build-lib", "-dynamic", *AMD),
    ("build-exe",),
    ("run",),
    ("test",),
    ("test", *NVIDIA),
    ("launch",),
    ("ast-check",),
)
# Root needs this to be bound by permissions.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.getuid() == 0 else []
# A write fails once a file has 100 bytes, as it does when a disk fills up.
WITH_LITTLE_ROOM = ["env", "--ignore-signal=XFSZ", "prlimit", "--fsize=100"]

FOLDER = "café $1 #2 'x=y'"
PROGRAM = """
pub const panic = @import("std").debug.no_panic;
extern fn answer() u8;
pub export fn _start() noreturn {
    @import("std").os.linux.exit(answer());
}
"""


def test_kernels_in_paths_with_spaces_and_accents(shell: Shell) -> None:
    source = f"{FOLDER}/nöyau 1.zig"
    shell.write(source, ADD.replace("4242", '@import("pas à pas.zig").step') + "test {}\n")
    shell.write(f"{FOLDER}/pas à pas.zig", 'pub const step = @embedFile("é è.txt").len;\n')
    shell.write(f"{FOLDER}/é è.txt", "x" * 4242)
    shell.kzig("ast-check", source)
    shell.kzig("test", source, *NVIDIA)
    shell.kzig("build-obj", source, "-target", "nvptx64-cuda", "-femit-h", "--cache-dir", f"{FOLDER}/cache")
    assert b"4242" in shell.read("nöyau 1.ptx") and shell.read("nöyau 1.ptx").isascii()
    shell.run("cc", "-fsyntax-only", "nöyau 1.h")
    shell.kzig("build-obj", source, "-target", "spirv64-vulkan", f"-femit-bin={FOLDER}/ü.spv")
    shell.run("spirv-val", f"{FOLDER}/ü.spv")
    shell.run("env", f"TMPDIR={FOLDER}", shell.program, "build-lib", "-dynamic", source, *AMD)
    assert b"add.kd" in shell.read("libnöyau 1.so")

    np.save(shell.folder / FOLDER / "é.npy", np.ones(1, np.uint32))
    shell.kzig("launch", source, "add", *ONE, f"x={FOLDER}/é.npy", "--out", f"{FOLDER}/à voir")
    assert np.load(shell.folder / FOLDER / "à voir/x.npy").tolist() == [4243]


def test_programs_in_paths_with_spaces_and_accents(shell: Shell) -> None:
    shell.write(f"{FOLDER}/é 1.zig", "export fn answer() u8 { return 42; }\n")
    shell.write(f"{FOLDER}/ü 2.zig", PROGRAM)
    shell.kzig("build-lib", f"{FOLDER}/é 1.zig", "-O", "small")
    inputs = (f"{FOLDER}/ü 2.zig", "libé 1.a", "-O", "small", "-fno-compiler-rt")
    shell.run("env", f"TMPDIR={FOLDER}", shell.program, "run", *inputs, status=42)
    shell.kzig("build-exe", *inputs)
    shell.run("./ü 2", status=42)


def test_make_reads_such_paths_from_a_depfile(shell: Shell) -> None:
    source = shell.folder / "café $1 #2/k 1.zig"
    shell.write(str(source), ADD)
    shell.kzig("build-obj", str(source), *NVIDIA, "-femit-depfile=k.d")
    shell.write("Makefile", "include k.d\n%.ptx:\n\ttouch '$@'\n")
    shell.run("make", "--question", "k 1.ptx")
    shell.run("make", "--question", "k 1.ptx", f"--what-if={source}", status=1)


def test_sources_that_cannot_be_read(shell: Shell) -> None:
    shell.write("folder.zig/k.zig", ADD)
    shell.write("folder/k.zig", ADD)
    shell.write("locked.zig", ADD)
    (shell.folder / "locked.zig").chmod(0)
    for command in COMMANDS_THAT_READ:
        shell.says("unable to read 'nö ne.zig': No such file or directory", *command, "nö ne.zig")
        shell.says("unable to read 'folder.zig': Is a directory", *command, "folder.zig")
        shell.says("unable to read 'locked.zig': Permission denied", *command, "locked.zig", under=AS_A_USER)
        if command != ("ast-check",):
            shell.says("'folder' is a folder; name the root .zig file in it", *command, "folder")
    shell.says("unrecognized file extension of 'k.zg'; ...", "launch", "k.zg", "add")


def test_other_inputs_that_cannot_be_read(shell: Shell) -> None:
    shell.write("k.zig", ADD)
    shell.write("folder.npy/x", "")
    shell.write("locked.npy", "")
    (shell.folder / "locked.npy").chmod(0)
    shell.says("parameter 'x' ...: unable to read 'folder.npy': Is a directory", *LAUNCH, "x=folder.npy")
    shell.says("...: unable to read 'locked.npy': Permission denied", *LAUNCH, "x=locked.npy", under=AS_A_USER)
    link = ("build-lib", "-dynamic", "k.zig", *AMD)
    shell.says("linking failed: cannot open .../none.o: No such file or directory", *link, "none.o")
    shell.says("linking failed: unable to find library -lnone", *link, "-lnone")


def test_folders_that_cannot_be_written(shell: Shell) -> None:
    shell.write("k.zig", ADD)
    (shell.folder / "locked").mkdir(0o555)
    build = ("build-obj", "k.zig", *NVIDIA)
    shell.says("unable to write 'locked/k': Permission denied", *build, "-femit-bin=locked/k", under=AS_A_USER)
    shell.says(
        "unable to create 'locked/a': Permission denied", *LAUNCH, "x=zeros:1", "--out=locked/a", under=AS_A_USER
    )
    link = ("build-lib", "-dynamic", "k.zig", *AMD)
    shell.says("unable to create a directory in '.../none': No such file ...", *link, under=["env", "TMPDIR=none"])
    shell.run(*AS_A_USER, shell.program, *build, "--cache-dir", "locked")


def test_a_full_disk_keeps_the_old_outputs(shell: Shell) -> None:
    shell.write("k.zig", ADD)
    shell.write("k.ptx", "old")
    shell.write("out/x.npy", "old")
    build = ("build-obj", "k.zig", *NVIDIA)
    shell.says("unable to write '/dev/full': No space left on device", *build, "-femit-llvm-ir=/dev/full")
    shell.says("unable to write 'k.ptx': File too large", *build, under=WITH_LITTLE_ROOM)
    shell.says("unable to write 'out/x.npy': File too large", *LAUNCH, "x=zeros:1", "--out=out", under=WITH_LITTLE_ROOM)
    link = ("build-lib", "-dynamic", "k.zig", *AMD)
    shell.says("unable to write '.../kzig-...k.o': File too large", *link, under=WITH_LITTLE_ROOM)
    assert shell.read("k.ptx") == shell.read("out/x.npy") == b"old"
    assert [path.name for path in (shell.folder / "out").iterdir()] == ["x.npy"]


def test_a_disk_that_fills_at_any_step_of_a_link(shell: Shell) -> None:
    if execute(["unshare", "--map-root-user", "--mount", "true"], shell.folder).status != 0:
        print("SKIPPED the test of a small file system, which this system does not let a test mount")
        return
    shell.write("k.zig", ADD)
    shell.write("w.zig", "export fn f() void {}")
    (shell.folder / "small").mkdir()
    # One page is taken from the start. With --time-report the result does not come from the cache.
    script = 'mount -t tmpfs -o "size=$0" none small && echo >small/taken && '
    script += 'TMPDIR=small exec "$@" -femit-bin=/dev/null --time-report'
    wasm = ("-target", "wasm32-freestanding", "-O", "small", "-fno-entry", "-fno-compiler-rt")
    for link in (("build-lib", "-dynamic", "k.zig", *AMD), ("build-exe", "w.zig", *wasm)):
        for pages in range(1, 9):
            command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, f"{4 * pages}k"]
            outcome = execute([*command, shell.program, *link], shell.folder)
            if outcome.status == 0:
                break
            assert outcome.status == 1 and re.fullmatch("error: .*No space left on device\n", outcome.stderr), outcome
        assert pages > 1 and outcome.status == 0


def test_full_standard_streams(shell: Shell) -> None:
    shell.write("k.zig", ADD)
    for command in (["targets"], ["help"], ["ast-check", "-t", "k.zig"], [*LAUNCH, "x=zeros:1"]):
        message = "unable to write to standard output: No space left on device"
        shell.says(message, *command, under=["sh", "-c", '"$@" >/dev/full', "sh"])
    shell.write("k.zig", "const")
    for source in ("k.zig", "none.zig"):
        shell.run("sh", "-c", '"$@" 2>/dev/full', "sh", shell.program, "ast-check", source, status=1)
