"""Commands that compile nothing, and command lines that are wrong."""

import re
import shutil
from pathlib import Path

from shell import Shell

NVIDIA = ("-target", "nvptx64-cuda")


def test_help_lists_commands_that_each_have_help(shell: Shell) -> None:
    commands = re.findall(r"(?m)^  (\S+)", shell.kzig("help").stdout)
    assert {"build-obj", "test", "ast-check"} <= set(commands)
    for command in commands:
        assert shell.kzig(command, "--help").stdout.startswith(f"Usage: kzig {command}")


def test_only_the_test_command_has_test_flags(shell: Shell) -> None:
    assert "--test-filter" in shell.kzig("help", "test").stdout
    shell.refuses("build-obj", "a.zig", "--test-filter", "x", saying="unrecognized parameter: '--test-filter'")


def test_version_starts_with_the_language_release(shell: Shell) -> None:
    assert re.fullmatch(r"0\.17\.0\+kzig\.\d+\.\d+\.\d+\n", shell.kzig("version").stdout)


def test_targets_and_env_print_zon(shell: Shell) -> None:
    targets, env = shell.kzig("targets").stdout, shell.kzig("env").stdout
    for text in (targets, env):
        shell.kzig("ast-check", "--zon", stdin=text)
    assert ".gfx1100 = .{" in targets
    assert ".sm_20 = .{" not in targets
    assert Path(re.findall(r'\.std_dir = "(.*)"', env)[0], "std.zig").is_file()


def test_an_installed_kzig_finds_its_libraries(shell: Shell) -> None:
    (shell.folder / "bin").mkdir()
    shutil.copy(shell.program, shell.folder / "bin")
    assert "there is no lib/kzig" in shell.run("bin/kzig", "env", status=1).stderr
    (shell.folder / "lib").symlink_to(shell.program.parent / "lib")
    assert ".std_dir" in shell.run("bin/kzig", "env").stdout


def test_wrong_commands(shell: Shell) -> None:
    shell.refuses(saying="expected a command")
    shell.refuses("bild-obj", saying="unknown command 'bild-obj'")
    shell.refuses("version", "now", saying="unexpected argument 'now'")


def test_wrong_flags(shell: Shell) -> None:
    for flags, message in {
        "-fstripp": "unrecognized parameter: '-fstripp'",
        "-target": "expected ARCH-OS after '-target'",
        "-femit-bin=": "expected FILE after '-femit-bin'",
        "-O quick": "the choices are debug, safe, fast, small",
        "--color red": "expected auto, off or on",
        "-freference-trace=many": "expected a number",
        "-ffp-contract=on": "expected fast or off",
        "-ofmt=coff": "unsupported object format 'coff'",
        "--name out/a": "is a path",
        "--zig-lib-dir .": "is not the lib folder of Zig",
        "b.zig": "found another zig file 'b.zig'",
        "b.c": "unrecognized file extension of 'b.c'",
        "b.o": "can only be linked into an executable",
        "-dynamic": "an object file cannot be dynamic",
        "-target x86_64-linux-musl -lc": "glibc",
    }.items():
        shell.refuses("build-obj", "a.zig", *flags.split(), saying=message)


def test_wrong_targets_list_the_choices(shell: Shell) -> None:
    shell.refuses("build-obj", "a.zig", "-target", "z80-cpm", saying="the choices are nvptx64-cuda")
    shell.refuses("build-obj", "a.zig", "-target", "amdgcn-amdhsa", saying="needs -mcpu.*gfx1100")
    shell.refuses("build-obj", "a.zig", *NVIDIA, "-mcpu=sm_35", saying="too old.*sm_50")
    shell.refuses("build-exe", "a.zig", *NVIDIA, saying="nvptx64 has no executables")


def test_wrong_modules(shell: Shell) -> None:
    for flags, message in {
        "": "expected a .zig file",
        "-Ma": "expected NAME=FILE",
        "-Ma=a.zig -Ma=b.zig": "module 'a' is declared twice",
        "-Ma=a.zig -Mb=b.zig": "module 'b' declared but not used",
        "--dep b -Ma=a.zig": "depends on non-existent module 'b'",
        "-Ma=a.zig --dep b": "not followed by a module",
        "--dep std=b -Ma=a.zig -Mb=b.zig": "conflicts with builtin import",
        "--dep b -Ma=a.zig -O fast -Mb=b.zig": "module 'b' has flags of its own",
    }.items():
        shell.refuses("build-obj", *flags.split(), saying=message)


def test_show_builtin_follows_the_flags(shell: Shell) -> None:
    source = shell.kzig("build-obj", "--show-builtin", *NVIDIA, "-mcpu", "sm_90", "-OReleaseSmall").stdout
    assert "cpu.sm_90," in source
    assert "optimize: std.lang.Optimize = .small;" in source
    assert "strip_debug_info = true;" in source
    shell.kzig("ast-check", stdin=source)
    source = shell.kzig("test", "--show-builtin", "-lc").stdout
    assert "is_test = true;" in source
    assert "link_mode: std.lang.LinkMode = .dynamic;" in source


def test_ast_check_reads_a_file_or_standard_input(shell: Shell) -> None:
    shell.write("bad.zig", "const a = 1\n")
    assert shell.kzig("ast-check", "bad.zig", status=1).stderr.startswith("bad.zig:1:12: error: expected ';'")
    assert shell.kzig("ast-check", stdin="const a = 1\n", status=1).stderr.startswith("<stdin>:1:12: error:")
    assert "\x1b[" in shell.kzig("ast-check", "bad.zig", "--color", "on", status=1).stderr
    shell.refuses("ast-check", "missing.zig", saying="unable to read 'missing.zig': No such file")
    shell.refuses("ast-check", ".", saying="Is a directory")
